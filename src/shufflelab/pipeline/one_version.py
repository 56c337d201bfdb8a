"""Let all the jobs of a build read one version of a file that several of them share.

The first to see the file pins its checksum, on disk, since a cluster's jobs share nothing else.
"""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from shufflelab.base import files
from shufflelab.base.errors import InputError
from shufflelab.pipeline import ownership
from shufflelab.pipeline.layout import RESULTS

_PINS = RESULTS / "pinned"


def unpin_all() -> None:
    """Start a build."""
    shutil.rmtree(_PINS, ignore_errors=True)


def pin(path: Path, checksum: str | None) -> bool:
    """Pin this version, unless one is pinned already. Tell whether it is the pinned one."""
    with files.locked(_PINS / "lock", wait=True):
        if not (note := _note(path)).exists():
            files.write(note, str(checksum))
        return note.read_text() == str(checksum)


@contextmanager
def as_pinned(data: Iterable[Path]) -> Iterator[None]:
    """Refuse a job if one of its pinned data files is another version, before or after it."""
    pinned = [path for path in data if _note(path).exists()]

    def check() -> None:
        for path in pinned:
            if not pin(path, ownership.checksum(path)):
                raise InputError(
                    f"{path} changed during the build, so the runs that share it would read "
                    "different data; copy the log first, and give the copy as the path"
                )

    check()
    yield
    check()


def _note(path: Path) -> Path:
    return _PINS / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()
