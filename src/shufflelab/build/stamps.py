"""When a step must run again.

Snakemake goes by dates. It misses imported code, a config edited in a fresh clone, an input
with an old date, and outputs put back by git. So each step has a stamp of all that its result
depends on, and leaves a receipt: the checksums of that stamp and of its outputs. A receipt that
is no longer true is deleted, and Snakemake then runs the step to make it again.
"""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from shufflelab import files
from shufflelab.build.layout import step_file


@dataclass(frozen=True)
class Step:
    """One job of the workflow."""

    action: str
    name: str
    given: dict[str, Any]
    """Everything that the outputs depend on. The step reads its instructions from here."""
    outputs: list[Path]

    @classmethod
    def read(cls, action: str, name: str) -> "Step":
        """Load a step from its stamp."""
        stamp = json.loads(step_file(action, name, "json").read_bytes())
        return cls(action, name, stamp["given"], [Path(path) for path in stamp["outputs"]])

    def file(self, kind: str) -> Path:
        """Name one of the step's own files."""
        return step_file(self.action, self.name, kind)

    @cached_property
    def stamp(self) -> str:
        """The step, as it is stored."""
        outputs = [path.as_posix() for path in self.outputs]
        return json.dumps({"given": self.given, "outputs": outputs}, indent=1)

    @property
    def digest(self) -> str:
        """Stands for this step in the stamps of those that use its outputs."""
        return hashlib.sha256(self.stamp.encode()).hexdigest()

    def receipt(self) -> str:
        """Describe the outputs as they are now."""
        found = {p.as_posix(): files.checksum(p) for p in self.outputs if p.is_file()}
        return json.dumps({"stamp": self.digest, "outputs": found}, indent=1)

    def refresh(self) -> None:
        """Store the stamp, and withdraw a receipt that is out of date."""
        files.write_if_changed(self.file("json"), self.stamp)
        receipt = self.file("done")
        if receipt.exists() and receipt.read_text() != self.receipt():
            receipt.unlink()
        self.file("error").unlink(missing_ok=True)
