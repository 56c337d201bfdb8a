"""Run a jupytext source, and give the same bytes each time."""

import re
from collections.abc import Sequence
from pathlib import Path

import jupytext
import nbformat

from shufflelab.report.kernel import execute
from shufflelab.report.links import link, without_links
from shufflelab.report.page import VISIBLE, offline_page
from shufflelab.report.standalone import Outputs

_CONTENTS = "<!-- contents -->"


def render(
    source: Path,
    folder: Path,
    signature: str,
    standalone: Outputs,
    absent: Sequence[str],
    is_ours: bool,
) -> dict[str, str]:
    """Run a notebook in a folder. Return it as `ipynb` and as `html`, both signed.

    `standalone` has the outputs of the cells that were run already. `absent` names the notebooks
    that this build does not make, to which no link may lead.
    """
    notebook = jupytext.read(source)
    texts = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    headings = re.findall(r"^## +(.+)", texts, re.M)
    contents = "\n".join(f"1. [{heading}]({link('', heading)})" for heading in headings)
    to_run = []
    for place, cell in enumerate(notebook.cells):
        tags = {"tags": [VISIBLE]} if VISIBLE in cell.metadata.get("tags", ()) else {}
        cell.id, cell.metadata = f"cell-{place}", tags
        if cell.cell_type == "markdown":
            text = cell.source.replace(_CONTENTS, f"**Contents**\n\n{contents}")
            cell.source = without_links(text, absent)
        elif str(place) in standalone:
            cell.outputs = nbformat.from_dict(standalone[str(place)])
        else:
            to_run.append(cell)
    execute(to_run, folder, may_write=not is_ours)
    _count_from_the_top(notebook)
    # No version numbers, and no jupytext pairing, which would write over a source on saving.
    notebook.metadata = nbformat.from_dict(
        {
            "generator": signature,
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python", "pygments_lexer": "ipython3"},
        }
    )
    title = [*re.findall(r"^#+ +(.+)", texts, re.M), source.stem][0]
    return {"ipynb": nbformat.writes(notebook) + "\n", "html": offline_page(notebook, title)}


def _count_from_the_top(notebook: nbformat.NotebookNode) -> None:
    """Number the cells as one run of the whole notebook would."""
    cells = (cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip())
    for count, cell in enumerate(cells, start=1):
        for numbered in (cell, *(out for out in cell.outputs if "execution_count" in out)):
            numbered.execution_count = count
