"""Run the workflow from any folder."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from shufflelab.config.load import load
from shufflelab.errors import InputError
from shufflelab.pipeline.layout import refusals, workflow_root


def snakemake(config: Path, folder: Path, cores: str, further: Sequence[str] = ()) -> int:
    """Build a config into a folder, and give Snakemake's exit status."""
    load(config)  # Snakemake names neither the file nor the line of broken YAML
    root = workflow_root()
    options = {
        "--snakefile": root / "Snakefile",
        "--workflow-profile": root / "profiles" / "default",
        "--configfile": config.absolute(),
        "--directory": folder.absolute(),
        "--cores": cores,
    }
    flags = [str(word) for option in options.items() for word in option]
    command = [sys.executable, "-P", "-m", "snakemake", *flags, *further]
    status = subprocess.run(command, check=False).returncode
    if status == 1 and refusals(folder):
        raise InputError("\n".join(path.read_text() for path in refusals(folder)))
    return status
