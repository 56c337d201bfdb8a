"""The notebooks that a build runs: ours, and any of the user's."""

import re
from pathlib import Path

from shufflelab.base import import_graph
from shufflelab.base.shipped import workflow_root
from shufflelab.pipeline import ownership
from shufflelab.pipeline.layout import NOTEBOOKS, safe_name
from shufflelab.workloads.subjects import SUBJECTS

OUR_NOTEBOOKS = ("overview", *(subject.notebook.name for subject in SUBJECTS if subject.notebook))
_CELLS = re.compile(rb"^# ?%%|^#? *jupytext:", re.M)


def find_sources() -> dict[str, Path]:
    """Find the sources, ours and the user's.

    One is left out if its name starts with _, or if it is paired with a notebook of the user's.
    """
    sources = {name: _shipped(name) for name in OUR_NOTEBOOKS}
    for source in sorted([*NOTEBOOKS.glob("[!_]*.py"), *NOTEBOOKS.glob("[!_]*.md")]):
        paired = any(ownership.is_foreign(source.with_suffix(s)) for s in (".ipynb", ".html"))
        if (
            not paired
            and safe_name(source.stem) == source.stem
            and _CELLS.search(source.read_bytes())
        ):
            sources[source.stem] = source
    return sources


def is_our_notebook(source: Path) -> bool:
    """Tell whether a source is one that we ship, which reads nothing but tables."""
    if (
        source.stem not in OUR_NOTEBOOKS
        or source.read_bytes() != _shipped(source.stem).read_bytes()
    ):
        return False
    # In a clone, what we ship is the user's to edit.
    beside = (source.with_name(f"{module}.py") for module in import_graph.imports(source))
    return not any(path.is_file() for path in beside)


def _shipped(name: str) -> Path:
    return workflow_root() / NOTEBOOKS / f"{name}.py"
