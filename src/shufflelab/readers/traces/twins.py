"""Refuse a log that is given twice. In time order, each request would be a hit on its twin."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from shufflelab.readers.files.opening import Input
from shufflelab.readers.traces.rows import Rows

_BEYOND_CHANCE = 100
"""Two servers may well log the same few requests in the same seconds."""
_IS_A_COPY = (
    f"starts with the same {_BEYOND_CHANCE} requests, at the same times, as {{}}, so one seems to "
    "be a copy of the other; leave the shorter one out"
)


class Twins:
    """Knows a file again by its place on disk, and a copy of it by its first keys and times."""

    def __init__(self) -> None:
        self._names: dict[object, str] = {}

    def checked(self, source: Input, batches: Iterable[Rows]) -> Iterator[Rows]:
        """Pass on the rows of a file that has times."""
        if (path := Path(source.name)).exists():  # standard input does not
            self._note(source, _identity(path), "is named twice, once as {}; name it once")
        count = ids = times = 0
        for rows in batches:
            assert rows.times is not None
            if wanted := _BEYOND_CHANCE - count:
                count += len(rows.ids[:wanted])
                ids = zlib.crc32(rows.ids[:wanted].data, ids)
                times = zlib.crc32(rows.times[:wanted].data, times)
                if count == _BEYOND_CHANCE:
                    self._note(source, ("start", ids, times), _IS_A_COPY)
            yield rows

    def _note(self, source: Input, identity: object, fault: str) -> None:
        if identity in self._names:
            raise source.error(fault.format(self._names[identity]))
        self._names[identity] = source.name


def _identity(path: Path) -> object:
    status = path.stat()
    # A file system with no inodes gives 0 for each.
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
