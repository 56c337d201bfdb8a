"""Turn a trace's files into one run of requests: merged by time if they have it, or in turn."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import chain, groupby

import numpy as np

from shufflelab.base.chunks import Chunk
from shufflelab.readers.account import Account
from shufflelab.readers.options import TraceOptions
from shufflelab.readers.tables.table import Table
from shufflelab.readers.traces.merging import by_time
from shufflelab.readers.traces.repeats import Repeats
from shufflelab.readers.traces.requests import RowReader
from shufflelab.readers.traces.rows import Rows
from shufflelab.readers.traces.sizes import LastSizes


class Requests:
    """Reads the tables of so many files."""

    def __init__(self, options: TraceOptions, has_sizes: bool, files: int) -> None:
        self._unit, self._several = options.size_unit, files > 1
        self._repeats = Repeats(options) if options.offset_column or options.count_column else None
        self.reader = RowReader(options, has_sizes, self._repeats, self._several)
        # Each part of a sum has its own, since a missed GET still has the size of its key.
        self._last_sizes = [LastSizes() for _ in options.size_column if options.names_sizes]

    def of(self, tables: Iterable[Table], account: Account) -> Iterator[Chunk]:
        """Give the requests, and note how the files were joined."""
        reader, ways = self.reader, []
        filled = (table for table in tables if table.names)
        for has_times, alike in groupby(filled, lambda table: bool(reader.time_columns(table))):
            files = map(reader.rows, alike)
            for rows in by_time(files) if has_times else chain.from_iterable(files):
                yield from self._chunks(rows)
            ways.append("merged by time" if has_times else "one after another")
        if self._several:
            account.joined = ", and some ".join(dict.fromkeys(ways))

    def _chunks(self, rows: Rows) -> Iterable[Chunk]:
        chunk = Chunk(rows.ids, self._sizes(rows), rows.is_fill)
        if self._repeats is None or rows.repeats is None:
            return [chunk]
        return self._repeats.expand(chunk, rows.repeats)

    def _sizes(self, rows: Rows) -> np.ndarray | None:
        if rows.sizes is None or rows.is_partial is None:
            return None
        parts = list(rows.sizes.T)
        for place, last in enumerate(self._last_sizes):
            parts[place] = last.completed(rows.ids, parts[place], rows.is_partial)
        total = reduce(np.add, parts)
        return total * self._unit if self._unit else total
