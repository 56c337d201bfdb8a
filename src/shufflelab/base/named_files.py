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
from shufflelab.base.secrets import without_secrets

MOST_FILES = 100_000
_WILDCARD = re.compile(r"[*?[]")
_FILE_NAME = re.compile(r".*\.[A-Za-z]\w*(:\w+)?")
"""It has an extension, and may name a function."""
WRITTEN_BY_A_BUILD = (
    "figures",
    "notebooks",
    ".snakemake",
    "results/shufflelab",
    "results/generated",
    "results/kept",
)


def texts_in(value: Any) -> Iterator[str]:
    """Yield every text and path in a value, at any depth, a mapping's keys too."""
    if isinstance(value, str | PurePath):
        yield str(value)
    elif isinstance(value, Mapping):
        yield from texts_in([*value, *value.values()])
    elif isinstance(value, list | tuple | set):
        for inner in value:
            yield from texts_in(inner)


def as_a_path(text: str) -> str:
    """Return the path that a function may make of a text, as of $DATA/a.txt or sqlite:///a.db."""
    return re.sub(r"^file://|^[\w+]+:///", "", os.path.expandvars(text))


def path_of(text: str, folder: Path) -> Path | None:
    """Find the file or folder that a text names, from the config's folder, if it names one.

    "/" is a separator, since no function reads the whole file system.
    """
    path = os.path.join(folder, os.path.expanduser(text))
    if not (text.strip("/") and (os.path.isfile(path) or os.path.isdir(path))):
        return None
    target = Path(path).resolve() if Path(path).is_dir() else Path(path)
    return None if target in _folders_of_builds(folder) else target.parent.resolve() / target.name


def is_pattern(text: str) -> bool:
    """Tell whether a path has a wildcard."""
    return bool(_WILDCARD.search(text))


def matches(pattern: str, folder: Path, with_hidden: bool = False) -> list[str]:
    """Expand a pattern as a shell would. Any other text, or a file's exact name, matches nothing.

    It enters no folder that a build writes, unless it starts there.
    """
    expanded, folder = os.path.expanduser(pattern), folder.resolve()
    if not is_pattern(pattern) or os.path.exists(folder / expanded):
        return []
    start = (folder / os.path.dirname(_WILDCARD.split(expanded)[0])).resolve()
    left_out = tuple(f"{f}/" for f in _folders_of_builds(folder) if not start.is_relative_to(f))
    # Path.glob would always take hidden files, and no absolute pattern.
    names = glob.glob(expanded, root_dir=folder, recursive=True, include_hidden=with_hidden)

    def is_left_out(path: Path) -> bool:  # a build's folder may be a link, and it contains links
        return any(
            f"{form}/".startswith(left_out) for form in (os.path.normpath(path), path.resolve())
        )

    return [name for name in names if not is_left_out(folder / name)]


def files_matching(text: str, folder: Path) -> list[str]:
    """List the files and folders that a text in args matches. "/*" is a route, and no pattern."""
    if "\0" in text or re.match(r"/+[*?[]", text):
        return []
    names = matches(text, folder, with_hidden=True)
    named = (name for name in names if not _is_in_a_tool_s_folder(name, folder))
    return sorted(name for name in named if _has_files(folder / name, folder))


def _has_files(path: Path, folder: Path) -> bool:
    return path.is_file() or (path.is_dir() and bool(files_at(path.resolve(), folder)))


def files_at(path: Path, folder: Path) -> list[Path]:
    """List a folder's files, without those of a build, of git or of Python. Or list one file."""
    files, left_out = [] if path.is_dir() else [path], _folders_of_builds(folder)
    for parent, inner, names in os.walk(path, followlinks=True):
        here = Path(parent)
        inner[:] = [name for name in inner if _is_entered(here / name, left_out)]
        files += [here / name for name in names if (here / name).is_file()]
        if len(files) > MOST_FILES:
            raise InputError(
                f"args name the folder {path}, which has more than {MOST_FILES:,} files to track; "
                "name a smaller one, or only the files that the function reads; if the text is "
                "not meant as a path, move it into the code"
            )
    return sorted(files)


def _is_entered(path: Path, left_out: set[Path]) -> bool:
    leads_back = path.is_symlink() and path.parent.resolve().is_relative_to(path.resolve())
    return not (leads_back or _is_a_tool_s(path) or path.resolve() in left_out)


def _is_a_tool_s(path: Path) -> bool:
    return path.name in (".git", "__pycache__") or os.path.exists(path / "pyvenv.cfg")


def _is_in_a_tool_s_folder(name: str, folder: Path) -> bool:
    path = Path(name)
    return any(_is_a_tool_s(folder / part) for part in [path, *path.parents[:-1]])


def _folders_of_builds(folder: Path) -> set[Path]:
    """Our command builds beside the config, and Snakemake in the working folder."""
    return {(top / name).resolve() for top in (folder, Path()) for name in WRITTEN_BY_A_BUILD}


def published(value: Any, folder: Path) -> Any:
    """Return a setting in a form that is safe to commit. Its paths start at the folder."""
    return without_folders(without_secrets(value), folder)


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
    path = PurePath(text := str(value))
    if len(path.parts) < 2:
        return text
    first = os.path.join(folder, os.path.expanduser(path.parts[0]))
    return path.name if _FILE_NAME.fullmatch(path.name) or os.path.isdir(first) else text
