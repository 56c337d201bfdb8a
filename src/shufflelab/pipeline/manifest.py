"""figures/manifest.json: what each artifact is, and what it was made from."""

import json
import platform
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from shufflelab.errors import InputError

FORMAT = 1
GENERATOR = "shufflelab"
COMPUTING = ("igraph", "llvmlite", "numba", "numpy", "pandas", "pyarrow", "scipy")
DRAWING = ("fonttools", "matplotlib", "networkx", "pillow")
RENDERING = ("ipython", "jupytext", "mistune", "nbclient", "nbconvert", "pygments", "ziamath")

Manifest = dict[str, Any]


def versions(libraries: Iterable[str]) -> dict[str, str]:
    """Look up the installed versions."""
    return {name: version(name) for name in sorted(libraries)}


def heading() -> Manifest:
    """Describe the format, and the software that two builds must share to give the same bytes."""
    environment = {
        "platform": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "libraries": versions([GENERATOR, *COMPUTING, *DRAWING, *RENDERING]),
    }
    return {"generator": GENERATOR, "format": FORMAT, "environment": environment}


def read(path: Path) -> Manifest:
    """Load a manifest; an absent one is empty. Refuse another program's, or a later format."""
    if not path.exists():
        return {}
    try:
        found = json.loads(path.read_bytes())
    except ValueError:
        found = None
    if not isinstance(found, dict) or found.get("generator") != GENERATOR:
        raise InputError(
            f"{path} is not a manifest that shufflelab wrote, or is damaged; "
            "restore it, move it, or build in another folder"
        )
    if found.get("format") != FORMAT:
        raise InputError(
            f"{path} has format {found.get('format')}, and this release reads format {FORMAT}; "
            "upgrade shufflelab"
        )
    return found


def checksums(manifest: Mapping[str, Any]) -> dict[str, str]:
    """List every file that a manifest vouches for, with those of workloads since removed."""
    current = {path: entry["sha256"] for path, entry in manifest.get("artifacts", {}).items()}
    return manifest.get("left_over", {}) | current
