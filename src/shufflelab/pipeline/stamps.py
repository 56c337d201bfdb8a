"""When a step must run again.

Snakemake goes by dates. It misses imported code, a config edited in a fresh clone, an input
with an old date, and outputs put back by git. So each step has a stamp of all that its result
depends on, and leaves a receipt: the checksums of that stamp and of its outputs. When a
receipt is no longer true, it is deleted and the stamp is written anew, and Snakemake runs the step.
"""

import hashlib
import json
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from shufflelab import files
from shufflelab.pipeline.layout import step_file, wildcard


@dataclass(frozen=True)
class Step:
    """One job of the workflow."""

    action: str
    name: str
    given: dict[str, Any]
    """Everything that the outputs depend on. The step reads its instructions from here."""
    outputs: list[Path]

    @classmethod
    def read(cls, action: str, wildcard: str) -> "Step":
        """Load a step from its stamp."""
        stamp = json.loads(step_file(action, wildcard, "json").read_bytes())
        return cls(action, stamp["name"], stamp["given"], [Path(path) for path in stamp["outputs"]])

    def file(self, kind: str) -> Path:
        """Name one of the step's own files."""
        return step_file(self.action, wildcard(self.name), kind)

    @property
    def _stamp(self) -> dict[str, Any]:
        outputs = [path.as_posix() for path in self.outputs]
        return {"name": self.name, "given": self.given, "outputs": outputs}

    @cached_property
    def digest(self) -> str:
        """Stands for this step in the stamps of those that use its outputs."""
        return hashlib.sha256(json.dumps(self._stamp).encode()).hexdigest()

    def receipt(self) -> str:
        """Describe the outputs as they are now."""
        found = {p.as_posix(): files.checksum(p) for p in self.outputs if p.is_file()}
        return json.dumps({"stamp": self.digest, "outputs": found}, indent=1)

    def refresh(self) -> None:
        """Unless the receipt is still true, withdraw it and stamp the step anew."""
        stamp, receipt = self.file("json"), self.file("done")
        if stamp.exists() and receipt.exists() and receipt.read_text() == self.receipt():
            return
        receipt.unlink(missing_ok=True)
        # With the time in it, since Snakemake overlooks a newer input whose bytes are the same.
        files.write(stamp, json.dumps(self._stamp | {"stamped": time.time()}, indent=1))
