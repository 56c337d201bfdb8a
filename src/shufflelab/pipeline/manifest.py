"""figures/manifest.json: what each artifact is, and what it was made from."""

import json
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from shufflelab.base.errors import InputError
from shufflelab.base.named_files import published
from shufflelab.base.secrets import WITHHELD

FORMAT = 1
GENERATOR = "shufflelab"
_COMPUTING = "igraph llvmlite networkx numba numpy pandas pyarrow scipy"
_LIBRARIES = {
    "plot": "fonttools matplotlib networkx pillow",
    "notebook": "fonttools ipython jupytext matplotlib mistune nbclient nbconvert pillow pygments "
    "ziamath",
}
# Users commit the manifest. Any other setting of a file, such as `where`, may quote its contents.
_PUBLIC = {
    *("cache_sizes", "cache_unit", "warmup", "target_miss_ratio", "policies", "orders", "simple"),
    *("buffer_sizes", "pair_bytes", "target_disk_io", "merge_factor", "undirected", "size_unit"),
    *("format", "header", "delimiter", "quote", "comments", "encoding", "skip_bad_rows"),
    *("column", "size_column", "count_column", "offset_column", "offset_unit", "block_size"),
    *("status_column", "time_column", "policy_sizes", "models"),
}

Manifest = dict[str, Any]


@cache
def versions(action: str) -> dict[str, str]:
    """Look up the installed versions of the libraries that an action's bytes depend on."""
    return {name: version(name) for name in _LIBRARIES.get(action, _COMPUTING).split()}


def heading() -> Manifest:
    """Describe the format, and the software that two builds must share to give the same bytes."""
    libraries = versions("simulate") | versions("plot") | versions("notebook")
    environment = {
        "platform": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "libraries": dict(sorted({GENERATOR: version(GENERATOR), **libraries}.items())),
    }
    return {"generator": GENERATOR, "format": FORMAT, "environment": environment}


def public(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Return a workload's settings as they may be published. Its paths start at the folder."""
    settings = published(settings, folder)
    if settings.keys().isdisjoint(["path", "url"]):
        return settings
    named = (key for key in settings if key not in ("path", "url", "sha256"))
    return {key: settings[key] if key in _PUBLIC else WITHHELD for key in named}


def read(path: Path) -> Manifest:
    """Load a manifest; an absent one is empty. Refuse another program's, or a later format."""
    if not path.exists():
        return {}
    try:
        manifest = json.loads(path.read_bytes())
    except ValueError:
        manifest = None
    if not isinstance(manifest, dict) or manifest.get("generator") != GENERATOR:
        raise InputError(
            f"{path} is not a manifest that shufflelab wrote, or is damaged; "
            "restore it, move it, or build in another folder"
        )
    if manifest.get("format") != FORMAT:
        raise InputError(
            f"{path} has format {manifest.get('format')}, and this release reads format {FORMAT}; "
            "upgrade shufflelab"
        )
    return manifest


def checksums(manifest: Manifest) -> dict[str, str]:
    """List every file that a manifest vouches for, with those of workloads since removed."""
    current = {path: entry["sha256"] for path, entry in manifest.get("artifacts", {}).items()}
    return manifest.get("left_over", {}) | current
