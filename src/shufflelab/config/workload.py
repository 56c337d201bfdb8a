"""The keys that any subject's workload has, and those that name a user's file."""

from pathlib import Path
from typing import Annotated, NamedTuple, Self
from urllib.parse import unquote, urlsplit

from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from shufflelab.base.functions import Function
from shufflelab.base.named_files import matches
from shufflelab.config.fields import Section, Texts, TrialCount, as_list, folder_of, located
from shufflelab.config.formulas import Formula
from shufflelab.config.reading import READING_KEYS
from shufflelab.readers.options import files_in, in_natural_order


def no_such_file(path: str) -> str:
    """Say that a workload's `path` leads nowhere."""
    cause = "matches no file" if "*" in path else "is not a file, nor a folder of Parquet files"
    return f"path {path!r} {cause}; paths start at the config's folder"


class TypedPath(NamedTuple):
    """A path as the config has it, and where that leads."""

    typed: str
    path: Path


class WorkloadConfig(Section):
    """One entry under a subject's key in the config."""

    trials: TrialCount | None = None
    """The number of trials for this workload, in place of the config's `trials`."""
    models: Annotated[tuple[Formula, ...], BeforeValidator(as_list)] = ()
    """Your formulas: [{function: mine.py:formula, figure: lru_size, series: lru}]."""

    @property
    def is_file(self) -> bool:
        """Whether the workload is the user's own data, with a recorded order."""
        return False

    @property
    def has_own_order(self) -> bool:
        """Whether its curves are measured in an order of its own too, as `recorded`."""
        return self.is_file

    def local_paths(self, folder: Path) -> list[TypedPath]:
        """List the user's data that it names, in order, from the config's folder."""
        return []

    def local_files(self, folder: Path) -> list[Path]:
        """List the files that those paths stand for."""
        return [file for _, path in self.local_paths(folder) for file in files_in(path)]

    @property
    def functions(self) -> list[Function]:
        """The generators, policies, placements and crawl orders that its trials call."""
        return []

    @property
    def runs_own_code(self) -> bool:
        """Whether any of those is the user's."""
        return not all(function.is_ours for function in self.functions)

    @property
    def formulas(self) -> list[Function]:
        """The functions of its `models`, which no trial calls."""
        return [model.called for model in self.models]


class FileConfig(WorkloadConfig):
    """A workload that may be read from a user's file."""

    path: Texts = ()
    """Your file, relative to this config.

    For a trace it may also be a list of files, a pattern such as logs/access.log*, or a folder of
    Parquet files.
    """
    url: str | None = None
    """Where to download the file, in place of `path`."""
    sha256: str | None = Field(None, pattern="^[0-9a-fA-F]{64}$")
    """The checksum of the file at `url`."""

    @property
    def is_file(self) -> bool:
        """Whether the workload is the user's own data, with a recorded order."""
        return bool(self.path or self.url)

    @property
    def file_names(self) -> list[Path]:
        """The names that give the files' format."""
        return (
            [Path(unquote(urlsplit(self.url).path))] if self.url else [Path(p) for p in self.path]
        )

    @property
    def file_label(self) -> str:
        """The files' names for a reader, without folders, which may be private."""
        return ", ".join(path.name for path in self.file_names)

    def local_paths(self, folder: Path) -> list[TypedPath]:
        """Find each `path` from the config's folder. A pattern gives each path that it matches."""
        matched = (in_natural_order(matches(typed, folder)) or [typed] for typed in self.path)
        names = (name for group in matched for name in group)
        return [TypedPath(name, folder / Path(name).expanduser()) for name in names]

    @model_validator(mode="after")
    def _names_a_file(self, info: ValidationInfo) -> Self:
        if self.path and self.url:
            raise ValueError("give either path or url, not both")
        if bool(self.url) != bool(self.sha256):
            raise ValueError("url and sha256 go together; `sha256sum FILE` prints the checksum")
        if self.url and urlsplit(self.url).scheme not in ("http", "https"):
            raise ValueError("url must start with https:// or http://; give a local file as a path")
        for path, _ in self.local_paths(folder_of(info)):
            is_there = any(file.is_file() for file in files_in(located(path, info)))
            if not is_there and (info.context or {}).get("must_exist"):
                raise ValueError(no_such_file(path))
        if not self.is_file and (unused := sorted(READING_KEYS & self.model_fields_set)):
            raise ValueError(
                f"{unused[0]} describes a file, but there is no path or url; add one, or remove "
                f"{unused[0]}"
            )
        return self
