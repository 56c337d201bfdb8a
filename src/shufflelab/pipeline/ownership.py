"""Never lose a file that shufflelab did not write.

Snakemake deletes a job's outputs before it starts, so this is settled first. A file is ours if
its checksum is in the manifest or in a log of what was written here; a notebook, if it is signed.
"""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from shufflelab import files
from shufflelab.errors import InputError
from shufflelab.pipeline import manifest
from shufflelab.pipeline.layout import KEPT, MANIFEST, NOTEBOOKS, RESULTS, step_file

SIGNATURE = "rendered by shufflelab"
Written = Mapping[str, set[str]]
"""For each path, the checksums of everything that was ever written there."""


def record(log: Path, checksums: Mapping[str, str]) -> None:
    """Note files before they are written, so that a killed build still knows its own."""
    known = json.loads(log.read_bytes()) if log.exists() else {}
    for path, checksum in checksums.items():
        known[path] = sorted({*known.get(path, []), checksum})
    files.write_if_changed(log, json.dumps(known))


def written() -> Written:
    """Gather the logs. The manifest joins them, since it is deleted before it is made again."""
    record(step_file("manifest", "earlier", "written"), manifest.checksums(manifest.read(MANIFEST)))
    known = defaultdict(set)
    for log in RESULTS.glob("*/*.written"):
        for path, checksums in json.loads(log.read_bytes()).items():
            known[path].update(checksums)
    return dict(known)


def protect(outputs: Iterable[Path], known: Written) -> list[str]:
    """Refuse to build over a stranger's file. Keep a copy of one of ours that was edited."""
    changed: list[Path] = []
    foreign: list[Path] = []
    for path in outputs:
        if not (path.exists() or path.is_symlink()) or path == MANIFEST:
            continue
        if path.is_file() and files.checksum(path) in known.get(path.as_posix(), ()):
            continue
        (changed if path.is_file() and _was_ours(path, known) else foreign).append(path)
    if foreign:
        more = f" (nor {len(foreign) - 1} more in its way)" if len(foreign) > 1 else ""
        raise InputError(
            f"{foreign[0]} would be replaced, but shufflelab has no record of writing it{more}; "
            "move it, rename the workload, or build in another folder"
        )
    return [message for path in changed if (message := _keep(path))]


def _was_ours(path: Path, known: Written) -> bool:
    if path.parent == NOTEBOOKS:
        return SIGNATURE.encode() in path.read_bytes()
    return path.as_posix() in known


def _keep(path: Path) -> str:
    copy = KEPT / path.with_stem(f"{path.stem}.{files.checksum(path)[:8]}")
    if copy.exists():
        return ""
    with files.replacing(copy) as scratch:
        shutil.copyfile(path, scratch)
    return f"{path} is not as this folder's builds left it; a copy is kept as {copy}"
