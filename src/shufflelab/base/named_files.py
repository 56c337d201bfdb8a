"""The files and folders that a function's args name, and how settings are shown without folders."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath
from typing import Any

from shufflelab.base.errors import InputError

MOST_FILES = 100_000
IN_A_FILE = re.compile(r"(.+\.py):(\w+)")
_ADDRESS = re.compile(r"\w+://(?:[^/?#]*@)?([^?#]*).*")
"""It may hold a password or a token."""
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
    path = os.path.join(folder, os.path.expanduser(text))  # noqa: PTH111, PTH118
    # These two take text that could be no path, such as a very long one, for no file.
    if not (text and (os.path.isfile(path) or os.path.isdir(path))):  # noqa: PTH112, PTH113
        return None
    found, folder = Path(path).resolve() if Path(path).is_dir() else Path(path), folder.resolve()
    if found in folder.parents or _is_written_by_a_build(found, folder):
        return None
    return found.parent.resolve() / found.name


def files_at(path: Path, folder: Path) -> list[Path]:
    """List a folder's files, without hidden ones or what a build writes. A file is itself."""
    files = [] if path.is_dir() else [path]
    for parent, inner, names in os.walk(path, followlinks=True):
        here = Path(parent)
        inner[:] = [name for name in inner if _is_entered(here / name, folder)]
        files += [here / name for name in names if name[0] != "." and (here / name).is_file()]
        if len(files) > MOST_FILES:
            raise InputError(
                f"args name the folder {path}, which has more than {MOST_FILES:,} files to watch; "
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
    is_a_path = path.is_absolute() or IN_A_FILE.fullmatch(text) or path_of(text, folder)
    return (path.name or text) if is_a_path else text
