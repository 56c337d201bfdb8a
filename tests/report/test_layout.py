"""What a page leaves out, and what a stored notebook holds for a viewer such as GitHub's."""

import re

import nbformat
import pytest
from nbformat import v4

from shufflelab.pipeline.layout import workflow_root
from shufflelab.report.render import OPTIONAL, without_empty_sections

STORED = sorted((workflow_root() / "notebooks").glob("*.ipynb"))


def test_an_optional_section_whose_code_shows_nothing_is_left_out_with_its_parts():
    def code(*said):
        return v4.new_code_cell("code", outputs=[v4.new_output("stream", text=s) for s in said])

    def prose(text):
        return v4.new_markdown_cell(text, metadata={"tags": [OPTIONAL]})

    full = [prose("## Full"), code(), code("a")]
    empty = [prose("## Empty"), code(), prose("### Its part"), code()]
    words = [prose("## Words alone")]
    silent = [v4.new_markdown_cell("## Writes a file"), code()]
    assert without_empty_sections([*full, *empty, *words, *silent]) == [*full, *words, *silent]


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_jupyterlab_opens_only_the_cells_to_try(path):
    code = [cell.metadata for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    is_open = [not cell.get("jupyter", {}).get("source_hidden") for cell in code]
    assert is_open == ["try" in cell.get("tags", ()) for cell in code]
    assert any(is_open) and not is_open[0]


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_pictures_are_image_outputs_and_no_link_needs_a_heading(path):
    cells = nbformat.read(path, 4).cells
    shown = [output.get("data", {}) for cell in cells for output in cell.get("outputs", ())]
    assert sum("image/png" in data for data in shown) > 10
    html = "".join(data.get("text/html", "") for data in shown)
    assert re.findall(r'<img|href="[^"]*#', html) == []
    prose = "".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert re.findall(r"\]\([^)]*#", prose) == []
