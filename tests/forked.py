"""Run Snakemake in a fresh process that is forked from one which has imported it already.

Importing it takes longer than most tests' builds take to plan. Nothing of shufflelab is shared.
"""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "pandas",
        "pydantic.main",
        "smart_open",
        "snakemake.cli",
        "snakemake.report.html_reporter",
        "yte",
    ]
)


def snakemake(arguments, folder, environment):
    """Return its exit status, and all that it and its jobs printed."""
    with tempfile.NamedTemporaryFile() as output:
        process = _CONTEXT.Process(target=_run, args=(arguments, folder, environment, output.name))
        process.start()
        process.join(timeout=900)
        if process.is_alive():
            process.kill()
        return process.exitcode, Path(output.name).read_text()


def _run(arguments, folder, environment, output):
    from snakemake.cli import main

    descriptor = os.open(output, os.O_WRONLY | os.O_APPEND)
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    assert "shufflelab" not in sys.modules
    sys.path.insert(0, environment["PYTHONPATH"])
    sys.argv = ["snakemake", *map(str, arguments)]
    main()
