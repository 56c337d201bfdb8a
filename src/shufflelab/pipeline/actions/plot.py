"""Draw one folder's figures from its tables."""

from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from shufflelab.config.figures import Figures
from shufflelab.drawing.style import render
from shufflelab.results import tables
from shufflelab.results.facts import Facts
from shufflelab.workloads.drawings import drawings_of


def make(settings: dict[str, Any], job: Namespace) -> dict[str, bytes]:
    """Draw every figure in every format."""
    stored = {path.stem: path for path in job.input}
    draw, names = partial(_draw, settings, stored), dict.fromkeys(path.stem for path in job.output)
    with (ProcessPoolExecutor if job.threads > 1 else ThreadPoolExecutor)(job.threads) as pool:
        drawn = pool.map(draw, names)
        return {file: content for files in drawn for file, content in files.items()}


def _draw(settings: dict[str, Any], stored: dict[str, Path], figure: str) -> dict[str, bytes]:
    drawing = drawings_of(Facts.read({"summary": tables.read(stored["summary"])}))[figure]
    look = Figures.model_validate(settings["figures"])
    made = render(drawing, tables.read(stored[figure]), settings["name"], look)
    return {f"{figure}.{extension}": content for extension, content in made.items()}
