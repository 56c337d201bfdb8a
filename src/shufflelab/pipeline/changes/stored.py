"""A build's tables, as they are on disk and as a commit has them."""

import io
import os
import subprocess
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from shufflelab.base.errors import InputError

FIGURES = "figures"
Stored = dict[str, bytes]
"""Each table's file, by its path inside figures/ without the extension: `zipf/seen`, `claims`."""


def tables_in(folder: Path) -> list[Path]:
    """List the tables of the build in a folder."""
    return sorted([*(folder / FIGURES).glob("*.csv"), *(folder / FIGURES).glob("*/*.csv")])


def on_disk(folder: Path) -> Stored:
    """Read the tables of the build in a folder."""
    root, paths = folder / FIGURES, tables_in(folder)
    if not paths:
        raise InputError(
            f"there are no tables in {root}; run this beside config.yaml, after shufflelab build"
        )
    stored = {path.relative_to(root).as_posix()[:-4]: path.read_bytes() for path in paths}
    return _real_tables(stored, "on disk")


def committed(folder: Path, revision: str) -> Stored:
    """Read that folder's tables from git, wherever in its repository the folder lies."""
    _git(folder, "rev-parse", "--git-dir", cure="diff compares with a commit, so it needs git init")
    tree = _git(
        folder,
        *("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{tree}}"),
        cure=f"there is no commit {revision!r}; `git log --oneline` lists those that there are",
    )
    blobs, commit = {}, tree.decode().strip()
    for entry in _git(folder, "ls-tree", "-rz", commit, FIGURES).split(b"\0")[:-1]:
        about, name = entry.split(b"\t", 1)
        path = PurePosixPath(os.fsdecode(name)).relative_to(FIGURES)
        if path.suffix == ".csv" and len(path.parts) <= 2:
            blobs[str(path)[:-4]] = about.split()[2]
    if not blobs:
        raise InputError(
            f"{revision} has no tables in {folder / FIGURES}; commit them, and diff can then "
            "compare a later build with that commit"
        )
    contents = io.BytesIO(_git(folder, "cat-file", "--batch", stdin=b"\n".join(blobs.values())))
    # Each comes as a line that ends with its size, then its bytes and a newline.
    stored = {name: contents.read(int(contents.readline().split()[2]) + 1)[:-1] for name in blobs}
    for table in _filtered(folder, blobs):  # as a checkout would write it
        stored[table] = _git(folder, "cat-file", "--filters", f"{commit}:./{FIGURES}/{table}.csv")
    return _real_tables(stored, f"in {revision}")


def _filtered(folder: Path, names: Iterable[str]) -> list[str]:
    """Pick the tables that git stores through a filter, such as Git LFS."""
    paths = {os.fsencode(f"{FIGURES}/{name}.csv"): name for name in names}
    attributes = _git(folder, "check-attr", "--stdin", "-z", "filter", stdin=b"\0".join(paths))
    fields = attributes.split(b"\0")
    filters = zip(fields[::3], fields[2::3], strict=False)
    return [paths[path] for path, name in filters if name not in (b"unspecified", b"unset")]


def _real_tables(stored: Stored, where: str) -> Stored:
    for name, content in stored.items():
        if content.startswith(b"version https://git-lfs"):
            raise InputError(
                f"{FIGURES}/{name}.csv {where} is a pointer of Git LFS, and not the table; run "
                "`git lfs install` and `git lfs pull`, with *.csv tracked in .gitattributes"
            )
    return stored


def _git(folder: Path, *arguments: str, stdin: bytes = b"", cure: str = "") -> bytes:
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], input=stdin, capture_output=True)
    except FileNotFoundError:
        raise InputError("diff compares with a commit, but git is not installed") from None
    if done.returncode:
        stderr = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        raise InputError("; ".join(filter(None, (stderr, cure))))
    return done.stdout
