"""Draw one workload's figures from its tables."""

from pathlib import Path

from shufflelab import tables
from shufflelab.drawing.style import render
from shufflelab.pipeline.kinds import KINDS
from shufflelab.pipeline.layout import figure_file
from shufflelab.pipeline.stamps import Step


def make(step: Step, _threads: int) -> dict[Path, bytes]:
    """Draw every figure in every format."""
    made = {}
    for figure, drawing in KINDS[step.given["kind"]].figures.items():
        table = tables.read(figure_file(step.name, figure, "csv"))
        for extension, content in render(drawing, table, step.name).items():
            made[figure_file(step.name, figure, extension)] = content
    return made
