"""Refuse a log that is given twice. In time order, each request would be a hit on its twin."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from shufflelab.readers.files.opening import Input
from shufflelab.readers.traces.rows import Rows

_BEYOND_CHANCE = 100
"""Two servers may well log the same few requests in the same seconds."""


class Twins:
    """Knows a file again by its place on disk, and a copy of it by its keys and times."""

    def __init__(self) -> None:
        self._names: dict[object, str] = {}

    def checked(self, source: Input, batches: Iterable[Rows]) -> Iterator[Rows]:
        """Pass on the rows of a file that has times."""
        if (path := Path(source.name)).exists():  # standard input does not
            self._note(source, _identity(path), "is named twice, once as {}; name it once")
        count = ids = times = 0
        for rows in batches:
            assert rows.times is not None
            count += len(rows.ids)
            ids, times = zlib.crc32(rows.ids.data, ids), zlib.crc32(rows.times.data, times)
            yield rows
        if count >= _BEYOND_CHANCE:
            fault = "has the same requests at the same times as {}; leave one of them out"
            self._note(source, (count, ids, times), fault)

    def _note(self, source: Input, identity: object, fault: str) -> None:
        if identity in self._names:
            raise source.error(fault.format(self._names[identity]))
        self._names[identity] = source.name


def _identity(path: Path) -> object:
    status = path.stat()
    # A file system with no inodes gives 0 for each.
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
