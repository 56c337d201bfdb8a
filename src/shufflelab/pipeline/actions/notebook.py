"""Run one notebook's source, and store it for GitHub and as a page."""

import json
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from shufflelab.base.errors import InputError
from shufflelab.pipeline.layout import FIGURES, NOTEBOOKS
from shufflelab.pipeline.ownership import SIGNATURE
from shufflelab.report.render import render, run


def make(settings: dict[str, Any], job: Namespace) -> dict[str, bytes]:
    """Render the notebook. Its inputs are its source, any standalone cells, and what it reads."""
    source, *inputs = job.input
    standalone = json.loads(inputs.pop(0).read_bytes()) if settings["has_cells"] else {}
    only, is_ours = settings["only"], settings["is_ours"]
    with _build_of(inputs, only) if only else nullcontext(NOTEBOOKS) as folder:
        try:
            notebook = run(source, folder, standalone, may_write=not is_ours)
        except InputError as error:
            if is_ours:
                raise
            cure = f"To leave {source} out of builds, start its name with _, as in _{source.name}."
            raise InputError(f"{error}\n{cure}") from None
    page = {name: settings[name] for name in ("absent", "footer", "is_in_report")}
    forms = render(notebook, job.name, SIGNATURE, **page)
    return {f"{job.name}.{extension}": text.encode() for extension, text in forms.items()}


@contextmanager
def _build_of(stored: list[Path], names: dict[str, list[str]]) -> Iterator[Path]:
    """Yield the notebooks/ of a build that has these tables alone, with their own verdicts.

    A subject's page runs there, so it can read nothing that would not rerun it.
    """
    from shufflelab.pipeline.actions.judge import summaries  # other pages need no pandas here

    with tempfile.TemporaryDirectory() as root:
        for folder in FIGURES, NOTEBOOKS:
            Path(root, folder).mkdir()
        for folder in {table.parent for table in stored}:
            Path(root, FIGURES, folder.name).symlink_to(folder.absolute())
        for name, content in summaries(stored, **names).items():
            Path(root, FIGURES, name).write_bytes(content)
        yield Path(root, NOTEBOOKS)
