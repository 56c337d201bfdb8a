"""Rows that stand for several requests: one key so many times, or a range of blocks."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from shufflelab.base.chunks import Chunk
from shufflelab.base.limits import MOST_ITEMS
from shufflelab.readers.options import TraceOptions, setting
from shufflelab.readers.tables.table import BATCH_ROWS, Batch
from shufflelab.readers.traces.doubts import Sectors
from shufflelab.readers.values.interning import KeyInterner

MOST_IN_A_ROW = 10_000_000


class Repeats:
    """Turns rows into requests, a bounded number at a time."""

    def __init__(self, options: TraceOptions) -> None:
        self._options, self._blocks, self._total = options, KeyInterner(2), 0
        self.sectors = Sectors(options)

    def measure(self, batch: Batch, by_role: Mapping[str, list[np.ndarray]]) -> Batch:
        """Add a column of each row's first block, its blocks, and its requests."""
        options = self._options
        first, blocks = np.zeros(len(batch), np.int64), np.ones(len(batch), np.int64)
        is_far = np.zeros(len(batch), bool)
        if size := options.block_size:
            unit = options.offset_unit or 1
            is_far, starts = by_role["offset"][0] > 2**62 // unit, by_role["offset"][0] * unit
            ends = starts + sum(by_role["size"]) * (options.size_unit or 1)
            self.sectors.note(starts, ends - starts)
            first = starts // size
            blocks = np.where(ends > starts, (ends - 1) // size + 1 - first, 0)
        times = by_role["count"][0] if by_role["count"] else 1
        repeats = np.column_stack((first, blocks, blocks * times))
        batch = replace(batch, columns=[*batch.columns, repeats]).reject(
            is_far | (blocks.astype(float) * times > MOST_IN_A_ROW),
            f"exceeds the limits for one row ({MOST_IN_A_ROW:,} requests, and an offset of "
            f"2^62 bytes); check the columns, their units and any {setting('block_size')}",
        )
        requests = batch.columns[-1][:, 2]
        self._total += requests.sum()
        if self._total > MOST_ITEMS:
            raise batch.source.error(
                f"exceeds the limit of {MOST_ITEMS:,} requests; use only part of it"
            )
        return batch.drop(requests == 0, "of length or count 0")

    def expand(self, rows: Chunk, repeats: np.ndarray) -> Iterator[Chunk]:
        """Yield the requests of rows that have been measured."""
        first, blocks, requests = repeats.T
        ends = requests.cumsum()
        for start in range(0, ends[-1], BATCH_ROWS):
            places = np.arange(start, min(start + BATCH_ROWS, ends[-1]))
            of_row = np.searchsorted(ends, places, "right")
            ids, fills = rows.ids[of_row], None if rows.fills is None else rows.fills[of_row]
            if size := self._options.block_size:
                numbers = first[of_row] + (places - ends[of_row]) % blocks[of_row]
                pairs = [ids.astype(np.uint64), numbers.view(np.uint64)]
                yield Chunk(self._blocks.ids(pairs), np.full(len(places), size), fills)
            else:
                yield Chunk(ids, None if rows.sizes is None else rows.sizes[of_row], fills)
