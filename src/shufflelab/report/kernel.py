"""Run a notebook's cells in a fresh kernel that no setting of the user's can change."""

import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode, v4

from shufflelab.base.errors import InputError

# A module beside the notebook comes last, so that it hides no library.
_BESIDE = "__import__('sys').path.append('.')"
_COLLECT_SELDOM = "__import__('shufflelab.base.garbage').base.garbage.collect_seldom()"


def execute(
    cells: Sequence[NotebookNode], folder: Path, *, may_write: bool, set_up: Sequence[str] = ()
) -> None:
    """Run code cells in a folder, and fill in their outputs. `set_up` is lines to run first.

    A kernel can take seconds to end, so it is killed, with its garbage uncollected, unless its
    cells `may_write` files.
    """
    notebook = v4.new_notebook()
    notebook.cells = list(cells)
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
        client.shutdown_kernel = "graceful" if may_write else "immediate"
        environment = os.environ | {"IPYTHONDIR": private, "PYTHONSAFEPATH": "1"}
        environment.pop("MPLBACKEND", None)  # or else a plot would not reach the notebook
        first_lines = [_BESIDE, *set_up] if may_write else [_BESIDE, _COLLECT_SELDOM, *set_up]
        client.extra_arguments = [
            "--InteractiveShellApp.ignore_cwd=True",
            *(f"--InteractiveShellApp.exec_lines={line}" for line in first_lines),
        ]
        try:
            client.execute(cwd=str(folder), env=environment, cleanup_kc=True)
        except CellExecutionError as error:
            raise InputError(re.sub(r"\x1b\[[\d;]*m", "", str(error)).strip()) from None
