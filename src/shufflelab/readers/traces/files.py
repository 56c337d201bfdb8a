"""Turn a trace's files into one run of requests: in time order if they have times, or in turn."""

import zlib
from collections.abc import Generator, Iterable, Iterator
from functools import reduce
from itertools import chain
from pathlib import Path

import numpy as np

from shufflelab.base.ahead import read_ahead
from shufflelab.base.chunks import Chunk
from shufflelab.readers.account import BY_TIME, IN_TURN, Account
from shufflelab.readers.files.opening import Input
from shufflelab.readers.options import TraceOptions
from shufflelab.readers.tables.table import Table
from shufflelab.readers.traces.merging import by_time
from shufflelab.readers.traces.repeats import Repeats
from shufflelab.readers.traces.requests import RowReader
from shufflelab.readers.traces.rows import Rows
from shufflelab.readers.traces.sizes import with_whole_sizes

_BEYOND_CHANCE = 100
"""Two servers may well log the same few requests in the same seconds."""
_IS_A_COPY = (
    f"starts with the same {_BEYOND_CHANCE} requests, at the same times, as {{}}, so one seems to "
    "be a copy of the other; leave the shorter one out"
)


class Requests:
    """Reads the tables of a trace's files."""

    def __init__(self, options: TraceOptions, has_sizes: bool, account: Account) -> None:
        self._options, self._account, self._twins = options, account, Twins()
        self._repeats = Repeats(options) if options.offset_column or options.count_column else None
        self.reader = RowReader(options, has_sizes, self._repeats)

    def of(self, tables: Iterable[Table]) -> Iterator[Chunk]:
        """Yield the requests of all the tables."""
        batches = self._in_order(table for table in tables if table.names)
        if self._options.names_sizes:
            # Rows may wait there for a later size, which would leave the other core idle.
            ahead, columns = read_ahead(batches), self._options.size_column
            batches = with_whole_sizes(ahead, columns, self._account.never_sized)
        for rows in batches:
            chunk = Chunk(rows.ids, self._bytes(rows), rows.is_fill)
            if self._repeats is None or rows.repeats is None:
                yield chunk
            else:
                yield from self._repeats.expand(chunk, rows.repeats)

    def _in_order(self, tables: Iterator[Table]) -> Generator[Rows, None, None]:
        """Rows need not wait to be sorted until a file has times."""
        for table in tables:
            if self.reader.time_columns(table):
                yield from by_time(map(self._rows, chain([table], tables)), self._account)
            else:
                yield from self._rows(table)

    def _rows(self, table: Table) -> Iterator[Rows]:
        has_times = bool(self.reader.time_columns(table))
        batches = self.reader.rows(table)
        for rows in self._twins.checked(table.source, batches) if has_times else batches:
            self._account.joins[BY_TIME if has_times else IN_TURN] = None
            yield rows

    def _bytes(self, rows: Rows) -> np.ndarray | None:
        if rows.sizes is None:
            return None
        total = reduce(np.add, rows.sizes.T)
        return total * self._options.size_unit if self._options.size_unit else total


class Twins:
    """Refuses a log that is given twice: in time order, each request would be a hit on its twin.

    It recognises a file by its place on disk, and a copy of it by its first keys and times.
    """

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
