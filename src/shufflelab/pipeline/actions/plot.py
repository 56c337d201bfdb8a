"""Draw one folder's figures from its tables."""

from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from shufflelab.base.errors import InputError
from shufflelab.config.figures import Figures
from shufflelab.config.messages import suggest
from shufflelab.drawing.selection import only, possible_series
from shufflelab.drawing.style import render
from shufflelab.results import tables
from shufflelab.results.facts import Facts, StudyFacts, facts_of_members, members_in
from shufflelab.results.formulas import marked
from shufflelab.results.labels import FORMULAS
from shufflelab.workloads.drawings import drawings_of


def make(settings: dict[str, Any], job: Namespace) -> dict[str, bytes]:
    """Draw every figure in every format."""
    stored = {path.stem: path for path in job.input}
    draw, names = partial(_draw, settings, stored), dict.fromkeys(path.stem for path in job.output)
    with (ProcessPoolExecutor if job.threads > 1 else ThreadPoolExecutor)(job.threads) as pool:
        drawn = pool.map(draw, names)
        return {file: content for files in drawn for file, content in files.items()}


def _draw(settings: dict[str, Any], stored: dict[str, Path], figure: str) -> dict[str, bytes]:
    about = {name: tables.read(stored[name]) for name in stored.keys() & {"summary", "workloads"}}
    facts = Facts.read(about)
    members = facts_of_members(about, facts.of_kind) if isinstance(facts, StudyFacts) else {}
    look, name = Figures.model_validate(settings["figures"]), settings["name"]
    declared = tables.read(stored[FORMULAS]) if FORMULAS in stored else None
    table = marked(tables.read(stored[figure]), figure, declared)
    drawing = drawings_of(facts, members_in(table, members))[figure]
    if series := look.series.get(figure):
        possible = possible_series(drawing, table)
        if unknown := [one for one in series if one not in (*possible, *settings["may_lack"])]:
            raise InputError(
                f"figures.series: {name}/{figure} has no series {unknown[0]!r} (to choose for one "
                f"folder, write FOLDER/{figure}); {suggest(unknown[0], possible)}"
            )
        drawing, table = only(drawing, table, series)
    made = render(drawing, table, name, look)
    return {f"{figure}.{extension}": content for extension, content in made.items()}
