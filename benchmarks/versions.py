"""This code and a release's, side by side in one environment."""

import compileall
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


class Version:
    """The package under a root folder, and how to run its command."""

    def __init__(self, root: Path) -> None:
        self.command = [sys.executable, "-m", "shufflelab"]
        self.environment = {"PYTHONPATH": str(root / "src")}
        compileall.compile_dir(root / "src", quiet=2)


def released(commit: str, folder: Path) -> Version:
    """Unpack a commit into a new subfolder."""
    (root := folder / commit).mkdir()
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", commit])
    subprocess.run(["tar", "x", "-C", root], input=archive, check=True)
    return Version(root)
