"""The files and folders that a function's args name, and how settings are shown without folders."""

# Any text may come here. os.path takes one that could be no path for no file, where pathlib raises.
# ruff: noqa: PTH110, PTH111, PTH112, PTH113, PTH118, PTH120, PTH207

import glob
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath
from typing import Any

from shufflelab.base.errors import InputError

MOST_FILES = 100_000
_ADDRESS = re.compile(r"\w+://(?:[^/?#]*@)?([^?#]*).*")
"""It may hold a password or a token."""
_WILDCARD = re.compile(r"[*?[]")
_FILE_NAME = re.compile(r".*\.[A-Za-z]\w*(:\w+)?")
"""It has an extension, and may name a function."""
_WRITTEN_BY_A_BUILD = ("figures", "notebooks", "results")


def texts_in(value: Any) -> Iterator[str]:
    """Yield every text and path in a value, at any depth, a mapping's keys too."""
    if isinstance(value, str | PurePath):
        yield str(value)
    elif isinstance(value, Mapping):
        yield from texts_in([*value, *value.values()])
    elif isinstance(value, list | tuple | set):
        for inner in value:
            yield from texts_in(inner)


def path_of(text: str, folder: Path) -> Path | None:
    """Find the file or folder that a text names, from the config's folder, if it names one.

    A folder above that one is none, since "/" and ".." are more often separators.
    """
    path = os.path.join(folder, os.path.expanduser(text))
    if not (text and (os.path.isfile(path) or os.path.isdir(path))):
        return None
    found, folder = Path(path).resolve() if Path(path).is_dir() else Path(path), folder.resolve()
    if found in folder.parents or _is_written_by_a_build(found, folder):
        return None
    return found.parent.resolve() / found.name


def matches(pattern: str, folder: Path) -> list[str]:
    """Expand a pattern as a shell would. Any other text, or a file's very name, matches nothing."""
    expanded = os.path.expanduser(pattern)
    if not _WILDCARD.search(pattern) or os.path.exists(folder / expanded):
        return []
    # Path.glob would take hidden files, and no absolute pattern.
    return glob.glob(expanded, root_dir=folder, recursive=True)


def files_matching(text: str, folder: Path) -> list[str]:
    """List the files that a text in args matches, if it is a pattern that starts in a folder."""
    start = os.path.dirname(_WILDCARD.split(text)[0]) or "."
    if "\0" in text or not path_of(start, folder):
        return []
    found = (name for name in matches(text, folder) if (folder / name).is_file())
    return sorted(name for name in found if Path(name).parts[0] not in _WRITTEN_BY_A_BUILD)


def files_at(path: Path, folder: Path) -> list[Path]:
    """List a folder's files, without hidden ones or what a build writes. A file is itself."""
    files = [] if path.is_dir() else [path]
    for parent, inner, names in os.walk(path, followlinks=True):
        here = Path(parent)
        inner[:] = [name for name in inner if _is_entered(here / name, folder)]
        files += [here / name for name in names if name[0] != "." and (here / name).is_file()]
        if len(files) > MOST_FILES:
            raise InputError(
                f"args name the folder {path}, which has more than {MOST_FILES:,} files to track; "
                "name a smaller one, or only the files that the function reads"
            )
    return sorted(files)


def _is_entered(path: Path, folder: Path) -> bool:
    leads_back = path.is_symlink() and path.parent.resolve().is_relative_to(path.resolve())
    is_hidden = path.name.startswith(".") or path.name == "__pycache__"
    return not (leads_back or is_hidden or _is_written_by_a_build(path, folder))


def _is_written_by_a_build(path: Path, folder: Path) -> bool:
    return path.parent == folder and path.name in _WRITTEN_BY_A_BUILD


def without_folders(value: Any, folder: Path) -> Any:
    """Keep only the name of each file in a value, since its folders may be private.

    >>> without_folders(["/home/me/a.txt", {"code/mine.py:mru": "1Gbit/s"}], Path())
    ['a.txt', {'mine.py:mru': '1Gbit/s'}]
    """
    if isinstance(value, Mapping):
        pairs = [without_folders(pair, folder) for pair in value.items()]
        # Two files may have the same name.
        return dict(pairs) if len(dict(pairs)) == len(pairs) else list(map(list, pairs))
    if type(value) in (list, tuple, set):
        return type(value)(without_folders(inner, folder) for inner in value)
    if not isinstance(value, str | PurePath):
        return value
    if address := _ADDRESS.fullmatch(text := str(value)):
        return PurePath(address[1]).name
    path = PurePath(text)
    if len(path.parts) < 2:
        return text
    first = os.path.join(folder, os.path.expanduser(path.parts[0]))
    return path.name if _FILE_NAME.fullmatch(path.name) or os.path.isdir(first) else text
