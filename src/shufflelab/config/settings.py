"""A whole config."""

import unicodedata
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, PrivateAttr, model_validator

from shufflelab.config.fields import Count, Section, TrialCount
from shufflelab.config.figures import Figures
from shufflelab.config.graph import GraphConfig
from shufflelab.config.job import JobConfig
from shufflelab.config.stream import StreamConfig
from shufflelab.config.sweeps import Comparison, Sweep
from shufflelab.studies.study import Study

EXAMPLES = "examples"
_RESERVED = {
    EXAMPLES,
    "claims.csv",
    "findings.csv",
    "studies.csv",
    "workloads.csv",
    "manifest.json",
}
_LONGEST_NAME = 100


def _folder_name(name: str) -> str:
    if name.casefold() in _RESERVED:
        raise ValueError(f"the name {name!r} is reserved; choose another")
    if not name or name != name.strip() or name.startswith((".", "-")) or name.endswith("."):
        raise ValueError(
            f"the name {name!r} is not safe as a folder's: it must not be empty, "
            "start with a dot, dash or space, or end with a dot or space"
        )
    if unsafe := [c for c in name if c in "/\\{}" or not c.isprintable()]:
        raise ValueError(f"the name {name!r} is not safe as a folder's: remove the {unsafe[0]!r}")
    if len(name.encode()) > _LONGEST_NAME:
        raise ValueError(f"the name is longer than {_LONGEST_NAME} bytes; shorten it")
    return name


Name = Annotated[str, AfterValidator(_folder_name)]


class Settings(Section):
    """The workloads that shufflelab simulates, draws and judges."""

    seed: Count = 2015
    """With a workload's name, it fixes that workload's random numbers."""
    trials: TrialCount = 200
    """How many shuffles, wirings or Map phases each workload is averaged over."""
    streams: dict[Name, StreamConfig] = {}  # noqa: RUF012 (pydantic copies a default)
    """Streams of keys, by name."""
    graphs: dict[Name, GraphConfig] = {}  # noqa: RUF012
    """Directed graphs to crawl, by name."""
    jobs: dict[Name, JobConfig] = {}  # noqa: RUF012
    """Coded MapReduce jobs, by name."""
    sweeps: dict[Name, Sweep] = {}  # noqa: RUF012
    """One workload at several values of a key, or on a grid of two; by name."""
    comparisons: dict[Name, Comparison] = {}  # noqa: RUF012
    """Workloads of one kind, overlaid; by name."""
    figures: Figures = Figures.model_validate({})
    """The size, type and formats of every figure."""
    _studies: dict[str, Study] = PrivateAttr(default_factory=dict)
    _inputs: list[Path] = PrivateAttr(default_factory=list)

    @property
    def inputs(self) -> list[Path]:
        """The config's own file and every file that it names, once it has been checked."""
        return self._inputs

    @property
    def studies(self) -> dict[str, Study]:
        """The sweeps and comparisons, by name, once `load` has expanded them."""
        return self._studies

    @property
    def workloads(self) -> dict[str, StreamConfig | GraphConfig | JobConfig]:
        """Every workload, by name."""
        return {**self.jobs, **self.streams, **self.graphs}

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        taken: dict[str, str] = {}
        for section in ("streams", "graphs", "jobs", "sweeps", "comparisons"):
            for name in getattr(self, section):
                # Some file systems ignore case, and how an accent is encoded.
                folder = unicodedata.normalize("NFC", name).casefold()
                if folder in taken:
                    raise ValueError(
                        f"{section}.{name}: the name is used twice, here and as {taken[folder]}; "
                        "each has a folder of its own, so rename one"
                    )
                taken[folder] = f"{section}.{name}"
        return self
