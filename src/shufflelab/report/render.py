"""Run a jupytext source, and give the same bytes each time."""

import os
import re
import tempfile
from pathlib import Path

import jupytext
import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from shufflelab.base.errors import InputError
from shufflelab.report.links import link
from shufflelab.report.page import VISIBLE, offline_page

_CONTENTS = "<!-- contents -->"


def render(source: Path, folder: Path, signature: str) -> dict[str, str]:
    """Run a notebook in a folder. Give it as `ipynb` and as `html`, both signed."""
    notebook = jupytext.read(source)
    texts = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    headings = re.findall(r"^## +(.+)", texts, re.M)
    contents = "\n".join(f"1. [{heading}]({link('', heading)})" for heading in headings)
    for number, cell in enumerate(notebook.cells):
        tags = {"tags": [VISIBLE]} if VISIBLE in cell.metadata.get("tags", ()) else {}
        cell.id, cell.metadata = f"cell-{number}", tags
        if cell.cell_type == "markdown":
            cell.source = cell.source.replace(_CONTENTS, f"**Contents**\n\n{contents}")
    notebook.metadata.pop("kernelspec", None)
    _execute(notebook, folder)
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


def _execute(notebook: nbformat.NotebookNode, folder: Path) -> None:
    # A socket's path has about 100 bytes, and a cluster's TMPDIR can take them all.
    short = tempfile.gettempdir() if len(os.fsencode(tempfile.gettempdir())) < 70 else "/tmp"
    with tempfile.TemporaryDirectory(dir=short) as private:
        # This interpreter, whatever kernels the user has, and over sockets in a private folder.
        kernel = AsyncKernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            transport="ipc",
            ip=str(Path(private, "kernel")),
            connection_file=str(Path(private, "kernel.json")),
        )
        client = NotebookClient(notebook, kernel, record_timing=False, coalesce_streams=True)
        # No start-up files. A module beside the notebook comes last, so it hides no library.
        environment = os.environ | {"IPYTHONDIR": private, "PYTHONSAFEPATH": "1"}
        environment.pop("MPLBACKEND", None)  # or else a plot would not reach the notebook
        client.extra_arguments = [
            "--InteractiveShellApp.ignore_cwd=True",
            "--InteractiveShellApp.exec_lines=__import__('sys').path.append('.')",
        ]
        try:
            client.execute(cwd=str(folder), env=environment, cleanup_kc=True)
        except CellExecutionError as error:
            raise InputError(re.sub(r"\x1b\[[\d;]*m", "", str(error)).strip()) from None
