"""What a build owns: a file is ours if, and only if, we have a record of writing those bytes there.

Only a file of ours is ever replaced without a copy, or removed. Where we never wrote, a file
stops the build. The records are the manifest, a note in figures/ of what the manifest does not
list yet, and each job's log; a page is also known by its signature, as once having been ours.
"""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from shufflelab.base import files
from shufflelab.base.errors import InputError
from shufflelab.pipeline import manifest
from shufflelab.pipeline.layout import DOWNLOADS, FIGURES, KEPT, MANIFEST, RESULTS, UNLISTED

SIGNATURE = "rendered by shufflelab"
# Beside Snakemake's record of each file's params, so that neither outlives the other.
_LATEST = Path(".snakemake", "shufflelab")


def record(action: str, name: str, checksums: dict[str, str]) -> None:
    """Note files before they are written, so that a killed build still knows its own."""
    _remember(RESULTS / action / f"{name}.written", checksums.items())
    files.write(_LATEST / action / f"{name}.json", json.dumps(checksums))
    if str(MANIFEST) in checksums:
        shutil.rmtree(UNLISTED, ignore_errors=True)
    elif all(Path(path).is_relative_to(FIGURES) for path in checksums):
        # A build of one target makes no manifest, and its files may be committed all the same.
        note = UNLISTED / f"{action}.{name}.json"
        if checksums.items() <= manifest.checksums(manifest.read(MANIFEST)).items():
            note.unlink(missing_ok=True)
        else:
            files.write(note, json.dumps(checksums, indent=1))


def record_imported(action: str, name: str, checksums: dict[str, str]) -> None:
    """Note the modules of the user's that a job turned out to import."""
    note = _LATEST / action / f"{name}.imported"
    if checksums:
        files.write(note, json.dumps(checksums))
    else:
        note.unlink(missing_ok=True)


def imported(action: str, name: str) -> dict[str, str]:
    """Return those modules' checksums, as the job loaded them when it last ran."""
    return dict(_noted([_LATEST / action / f"{name}.imported"]))


def remember_committed() -> None:
    """Copy the records in figures/ to the logs, since they are deleted as the build goes on."""
    _remember(RESULTS / "manifest" / "earlier.written", _committed())


@cache
def written() -> dict[str, set[str]]:
    """Return, for each path, the checksums of everything that was ever written there."""
    history = defaultdict(set)
    for path, sha256 in _committed():
        history[path].add(sha256)
    for log in RESULTS.glob("*/*.written"):
        for path, checksums in json.loads(log.read_bytes()).items():
            history[path].update(checksums)
    return dict(history)


def latest() -> dict[str, str]:
    """Return each file's checksum as its job last left it in this folder."""
    return dict(_noted(_LATEST.glob("*/*.json")))


def checksum(path: Path) -> str | None:
    """Return a file's checksum, or None. It is read again only if it has changed."""
    return _checksum(path, files.version(path)) if path.is_file() else None


def is_ours(path: Path) -> bool:
    """Tell whether a build wrote these exact bytes at this path."""
    return checksum(path) in written().get(str(path), ())


def is_foreign(path: Path) -> bool:
    """Tell whether something stands at an output's path, where we never wrote."""
    if not path.is_file():
        return path.exists() or path.is_symlink()
    if path.suffix in (".ipynb", ".html", ".md"):
        return SIGNATURE.encode() not in path.read_bytes()
    return str(path) not in written() and path != MANIFEST


def altered(published: Iterable[Path]) -> set[Path]:
    """Find the outputs that are not as a job last left them here, as after a clone or checkout.

    Add those of each job that imported a module which has been edited since.
    """
    left = latest()
    ours = {*published, *map(Path, written())}
    changed = {path for path in ours if checksum(path) not in (None, left.get(str(path)))}
    changed |= {path for path in map(Path, left) if not path.exists()}
    for note in _LATEST.glob("*/*.imported"):
        if any(checksum(Path(module)) != loaded for module, loaded in _noted([note])):
            changed |= {Path(path) for path, _ in _noted([note.with_suffix(".json")])}
    # A download needs no note: its folder is named by its checksum.
    spoilt = {path for path in DOWNLOADS.glob("*/*") if checksum(path) != path.parent.name}
    return {path for path in changed if not path.is_relative_to(DOWNLOADS)} | spoilt


def refuse_foreign(outputs: Iterable[Path]) -> None:
    """Refuse to build over a stranger's file."""
    if foreign := list(filter(is_foreign, outputs)):
        more = f" (or {len(foreign) - 1} more such files)" if len(foreign) > 1 else ""
        raise InputError(
            f"{foreign[0]} would be replaced, but shufflelab has no record of writing it{more}; "
            "move it, rename the workload, or build in another folder"
        )


class Kept(NamedTuple):
    """A file that was about to be replaced, and its copy."""

    path: Path
    copy: Path
    has_record: bool
    """Without a record of what a build wrote there, nobody can tell whether it was edited."""

    def __str__(self) -> str:
        why = "has changed since a build wrote it"
        if not self.has_record:
            why = "may have been edited, since there is no record of its last build"
        return f"{self.path} {why}; a copy is kept as {self.copy}"


def keep_edits(outputs: Iterable[Path]) -> list[Kept]:
    """Copy the outputs that are not ours, since they are about to be replaced."""
    kept = []
    for path in outputs:
        is_published = path != MANIFEST and not path.is_relative_to(RESULTS)
        if is_published and path.is_file() and not is_ours(path):
            copy = KEPT / path.with_stem(f"{path.stem}.{checksum(path)!s:.8}")
            if checksum(copy) != checksum(path):
                with files.replacing(copy) as scratch:
                    shutil.copyfile(path, scratch)
            kept.append(Kept(path, copy, str(path) in written()))
    return kept


def remove_outdated(outputs: Sequence[Path]) -> None:
    """Given all of a folder's tables, or all its pictures, remove any others of ours."""
    folder, are_tables = outputs[0].parent, outputs[0].suffix == ".csv"
    if folder.parent == FIGURES:
        for path in set(folder.glob("*")) - set(outputs):
            if (path.suffix == ".csv") == are_tables and is_ours(path):
                path.unlink()


@cache
def _checksum(path: Path, _version: tuple[int, ...]) -> str:
    return files.checksum(path)


def _committed() -> list[tuple[str, str]]:
    in_manifest = manifest.checksums(manifest.read(MANIFEST))
    return [*in_manifest.items(), *_noted(UNLISTED.glob("*.json"))]


def _noted(notes: Iterable[Path]) -> list[tuple[str, str]]:
    checksums: list[tuple[str, str]] = []
    for note in notes:
        try:
            checksums += json.loads(note.read_bytes()).items()
        except FileNotFoundError:  # another job has just removed it
            continue
        except (ValueError, AttributeError):
            raise InputError(
                f"{note} is damaged, perhaps by a git merge; restore it, or delete it"
            ) from None
    return checksums


def _remember(log: Path, checksums: Iterable[tuple[str, str]]) -> None:
    history = json.loads(log.read_bytes()) if log.exists() else {}
    for path, sha256 in checksums:
        history[path] = sorted({*history.get(path, []), sha256})
    files.write(log, json.dumps(history))
