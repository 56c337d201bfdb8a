"""Run the cells that depend on code alone, apart from their notebook, whose tables change often."""

import tempfile
from pathlib import Path
from typing import Any

import jupytext

from shufflelab.base.errors import InputError
from shufflelab.report.kernel import execute

STANDALONE = "standalone"
"""The tag of a cell that reads no file of the build, and shares no name with its notebook."""

Outputs = dict[str, list[Any]]
"""Each such cell's outputs, by its place in the notebook."""

# A plot is then the same, whatever the user's matplotlibrc.
_DEFAULT_STYLE = "__import__('matplotlib.style').style.use('default')"


def run_standalone(source: Path) -> Outputs:
    """Run them in an empty folder, so that one that does read a file fails, and is never stale."""
    cells = {
        str(place): cell
        for place, cell in enumerate(jupytext.read(source).cells)
        if cell.cell_type == "code" and STANDALONE in cell.metadata.get("tags", ())
    }
    with tempfile.TemporaryDirectory() as empty:
        try:
            execute([*cells.values()], Path(empty), may_write=False, set_up=[_DEFAULT_STYLE])
        except InputError as error:
            raise InputError(
                f"{error}\nA cell of {source.name} that is tagged {STANDALONE} runs in an empty "
                "folder, without the untagged cells. Remove its tag if it needs those, or a file."
            ) from None
    return {place: cell.outputs for place, cell in cells.items()}
