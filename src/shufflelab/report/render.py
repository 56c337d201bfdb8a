"""Run a jupytext source, with the same output bytes each time."""

import re
from collections.abc import Sequence
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

from shufflelab.report.kernel import execute
from shufflelab.report.links import link, without_headings, without_links
from shufflelab.report.page import VISIBLE, offline_page
from shufflelab.report.standalone import Outputs

_CONTENTS = "<!-- contents -->"
OPTIONAL = "optional"
"""The tag of a heading whose section is left out if its code shows nothing."""


def run(source: Path, folder: Path, standalone: Outputs, may_write: bool) -> NotebookNode:
    """Run a notebook in a folder. `standalone` has the outputs of the cells already run."""
    notebook = jupytext.read(source)
    to_run = []
    for place, cell in enumerate(notebook.cells):
        tags = [tag for tag in cell.metadata.get("tags", ()) if tag in (VISIBLE, OPTIONAL)]
        cell.id, cell.metadata = f"cell-{place}", {"tags": tags} if tags else {}
        if str(place) in standalone:
            cell.outputs = nbformat.from_dict(standalone[str(place)])
        elif cell.cell_type != "markdown":
            to_run.append(cell)
    execute(to_run, folder, may_write=may_write)
    return notebook


def render(
    notebook: NotebookNode,
    name: str,
    signature: str,
    absent: Sequence[str],
    footer: str,
    is_in_report: bool,
) -> dict[str, str]:
    """Return a notebook that has been run as `ipynb` and as `html`, both signed.

    `absent` names the notebooks that this build does not make, to which no link may lead. A
    notebook that `is_in_report` is one of our four, and is laid out for reading.
    """
    notebook.cells = without_empty_sections(notebook.cells)
    if footer:
        notebook.cells.append(nbformat.v4.new_markdown_cell(f"---\n\n{footer}", id="footer"))
    _count_from_the_top(notebook)
    prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    for cell in prose:
        cell.source = without_links(cell.source, absent)
    texts = "\n".join(cell.source for cell in prose)
    headings = re.findall(r"^## +(.+)", texts, re.M)
    contents = "\n".join(f"1. [{heading}]({link('', heading)})" for heading in headings)
    for cell in prose:
        cell.source = cell.source.replace(_CONTENTS, f"**Contents**\n\n{contents}")
    # No version numbers, and no jupytext pairing, which would write over a source on saving.
    notebook.metadata = nbformat.from_dict(
        {
            "generator": signature,
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python", "pygments_lexer": "ipython3"},
        }
    )
    title = [*re.findall(r"^#+ +(.+)", texts, re.M), name][0]
    page = offline_page(notebook, title)
    if is_in_report:
        _drop_links_to_headings(notebook)
        _collapse_plumbing(notebook)
    return {"ipynb": nbformat.writes(notebook) + "\n", "html": page}


def without_empty_sections(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Leave out each optional section whose code shows nothing. Its heading starts a cell."""

    def levels(cell: NotebookNode) -> list[int]:
        is_prose = cell.cell_type == "markdown"
        return list(map(len, re.findall(r"^(#+) ", cell.source, re.M))) if is_prose else []

    kept, start = [], 0
    while start < len(cells):
        stop = start + 1
        if OPTIONAL in cells[start].metadata.get("tags", ()) and (opening := levels(cells[start])):
            while stop < len(cells) and min(levels(cells[stop]), default=9) > opening[0]:
                stop += 1
        code = [cell for cell in cells[start + 1 : stop] if cell.cell_type == "code"]
        if code and not any(cell.outputs for cell in code):
            start = stop
        else:
            kept.append(cells[start])
            start += 1
    return kept


def _drop_links_to_headings(notebook: NotebookNode) -> None:
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = without_headings(cell.source)
        for output in cell.get("outputs", ()):
            if "text/html" in output.get("data", ()):
                output.data["text/html"] = without_headings(output.data["text/html"])


def _collapse_plumbing(notebook: NotebookNode) -> None:
    """Have JupyterLab show the code that the page shows. A click opens the rest."""
    for cell in notebook.cells:
        if cell.cell_type == "code" and VISIBLE not in cell.metadata.get("tags", ()):
            cell.metadata["jupyter"] = {"source_hidden": True}


def _count_from_the_top(notebook: NotebookNode) -> None:
    """Number the cells as one run of the whole notebook would."""
    cells = (cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip())
    for count, cell in enumerate(cells, start=1):
        for numbered in (cell, *(out for out in cell.outputs if "execution_count" in out)):
            numbered.execution_count = count
