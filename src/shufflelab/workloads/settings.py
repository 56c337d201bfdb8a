"""A whole config: the keys that every config has, and a section for each subject."""

import unicodedata
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, PrivateAttr, create_model, model_validator

from shufflelab.config.fields import Count, Section, TrialCount
from shufflelab.config.figures import Figures
from shufflelab.config.sweeps import Comparison, Sweep
from shufflelab.subject import Subject
from shufflelab.workloads.study import Study
from shufflelab.workloads.subjects import SUBJECTS
from shufflelab.workloads.workload import Workload

_RESERVED = {
    *(subject.examples.kind for subject in SUBJECTS if subject.examples),
    *(subject.survey.name for subject in SUBJECTS if subject.survey),
    "claims.csv",
    "findings.csv",
    "studies.csv",
    "workloads.csv",
    "manifest.json",
    "readme.md",
}
_LONGEST_NAME = 100


def _folder_name(name: str) -> str:
    if name.casefold() in _RESERVED:
        raise ValueError(f"the name {name!r} is reserved; choose another")
    if not name or name != name.strip() or name.startswith((".", "-")) or name.endswith("."):
        raise ValueError(
            f"the name {name!r} cannot name a folder: it must not be empty, "
            "start with a dot, dash or space, or end with a dot or space"
        )
    if unsafe := [c for c in name if c in "/\\{}" or not c.isprintable()]:
        raise ValueError(f"the name {name!r} cannot name a folder; remove the {unsafe[0]!r}")
    if len(name.encode()) > _LONGEST_NAME:
        raise ValueError(f"the name is longer than {_LONGEST_NAME} bytes; shorten it")
    return name


Name = Annotated[str, AfterValidator(_folder_name)]


class _Trials(Section):
    seed: Count = 2015
    """The random seed. Together with a workload's name, it fixes that workload's random numbers."""
    trials: TrialCount = 200
    """How many random trials each workload is averaged over."""


def _section(subject: Subject[Any]) -> Any:
    return dict[Name, subject.config], Field({}, description=subject.description)  # type: ignore[name-defined]


_Sections: Any = create_model(
    "_Sections", __base__=_Trials, **{subject.section: _section(subject) for subject in SUBJECTS}
)


class Settings(_Sections):
    """The workloads that shufflelab simulates, draws and judges."""

    sweeps: dict[Name, Sweep] = {}  # noqa: RUF012 (pydantic copies a default)
    """Sweeps, by name. Each runs one workload at several values of one or two of its keys."""
    comparisons: dict[Name, Comparison] = {}  # noqa: RUF012
    """Comparisons, by name. Each draws several workloads of one kind on the same axes."""
    figures: Figures = Figures.model_validate({})
    """The size, font and file formats of every figure."""
    _folder: Path = PrivateAttr(Path())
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

    @cached_property
    def workloads(self) -> dict[str, Workload[Any]]:
        """Every workload, by name."""
        return {
            name: Workload(
                name, subject, config, self.seed, config.trials or self.trials, self._folder
            )
            for subject in SUBJECTS
            for name, config in getattr(self, subject.section).items()
        }

    def model_post_init(self, context: Any, /) -> None:
        """Keep the folder that the config's paths start at."""
        self._folder = (context or {}).get("folder", Path())

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        taken: dict[str, str] = {}
        for section in (*(subject.section for subject in SUBJECTS), "sweeps", "comparisons"):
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
