"""The notebooks that a build can run, ours and the user's, and what each one reads."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from shufflelab.base import files
from shufflelab.base.shipped import workflow_root
from shufflelab.pipeline import ownership
from shufflelab.pipeline.layout import NOTEBOOKS, safe_name
from shufflelab.pipeline.targets import FolderPlan
from shufflelab.subject import Subject
from shufflelab.workloads.subjects import SUBJECTS

CHECKSUMS = Path("workflow", "notebooks.sha256")
"""Under the workflow's root: those of our sources as shipped, which a clone's user may edit."""

_CELLS = re.compile(rb"^# ?%%|^#? *jupytext:", re.M)
_STANDALONE = re.compile(rb"\btags\b.*\bstandalone\b")
_SUBJECT_OF = {subject.topic.notebook: subject for subject in SUBJECTS if subject.topic}
OUR_PAGES = ("overview", *_SUBJECT_OF)


@dataclass(frozen=True)
class NotebookPlan:
    """A notebook's source."""

    source: Path

    @property
    def name(self) -> str:
        """The name of its outputs."""
        return self.source.stem

    @cached_property
    def is_ours(self) -> bool:
        """Whether it is just as we ship it. There is no knowing what any other reads."""
        line = f"{files.checksum(self.source)}  {NOTEBOOKS / self.source.name}"
        return line in (workflow_root() / CHECKSUMS).read_text().splitlines()

    @property
    def has_standalone_cells(self) -> bool:
        """Whether some of its cells are run by a job of their own."""
        return bool(_STANDALONE.search(self.source.read_bytes()))

    @property
    def subject(self) -> Subject[Any] | None:
        """The one subject whose results it shows, if it shows no others."""
        return _SUBJECT_OF.get(self.name) if self.is_ours else None

    def shown(self, folders: Sequence[FolderPlan]) -> list[FolderPlan]:
        """Pick the folders whose tables it reads."""
        if not (subject := self.subject):
            return list(folders)
        return [folder for folder in folders if folder.subject in (subject, subject.examples)]


def find_notebooks() -> dict[str, NotebookPlan]:
    """Find the sources, by name.

    One is left out if its name starts with _, or if it is paired with a notebook of the user's.
    """
    sources = [workflow_root() / NOTEBOOKS / f"{name}.py" for name in OUR_PAGES]
    for source in sorted([*NOTEBOOKS.glob("[!_]*.py"), *NOTEBOOKS.glob("[!_]*.md")]):
        paired = any(ownership.is_foreign(source.with_suffix(s)) for s in (".ipynb", ".html"))
        has_safe_name = safe_name(source.stem) == source.stem
        if has_safe_name and not paired and _CELLS.search(source.read_bytes()):
            sources.append(source)
    return {source.stem: NotebookPlan(source) for source in sources}
