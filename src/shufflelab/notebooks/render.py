"""Run a jupytext source, and give the same bytes each time."""

import os
import tempfile
from pathlib import Path

import jupytext
import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

from shufflelab.notebooks.page import offline_page


def render(source: Path, folder: Path, signature: str) -> dict[str, str]:
    """Run a notebook in a folder. Give it as `ipynb` and as `html`, both signed."""
    notebook = jupytext.read(source)
    for number, cell in enumerate(notebook.cells):
        cell.id, cell.metadata = f"cell-{number}", {}
    _execute(notebook, folder)
    # No version numbers, and no jupytext pairing, which would write over a source on saving.
    notebook.metadata = nbformat.from_dict(
        {
            "generator": signature,
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python", "pygments_lexer": "ipython3"},
        }
    )
    title = notebook.cells[0].source.splitlines()[0].lstrip("# ")
    return {"ipynb": nbformat.writes(notebook) + "\n", "html": offline_page(notebook, title)}


def _execute(notebook: nbformat.NotebookNode, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as private:
        # This interpreter, whatever kernels the user has, and over sockets in a private folder.
        kernel = AsyncKernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            transport="ipc",
            ip=str(Path(private, "kernel")),
            connection_file=str(Path(private, "kernel.json")),
        )
        client = NotebookClient(notebook, kernel, record_timing=False, coalesce_streams=True)
        # No start-up files, and no module of the user's from the notebooks' folder.
        environment = os.environ | {"IPYTHONDIR": private, "PYTHONSAFEPATH": "1"}
        client.extra_arguments = ["--InteractiveShellApp.ignore_cwd=True"]
        client.execute(cwd=str(folder), env=environment, cleanup_kc=True)
