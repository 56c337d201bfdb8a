"""Merge several files' rows by time, as `sort -m` does: each file keeps its own order.

The rows wait in one temporary file, so that memory follows neither the files' lengths nor their
number, and only one file is open at a time.
"""

import heapq
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.readers.tables.table import BATCH_ROWS
from shufflelab.readers.traces.rows import Rows


def by_time(files: Iterable[Iterable[Rows]]) -> Iterator[Rows]:
    """Take the earliest of the files' next rows; on a tie, that of the earlier file."""
    with tempfile.TemporaryFile() as waiting:
        bounds, first_times, dtype = [0], [], None
        for file in files:
            end = bounds[-1]
            for rows in file:
                records = _as_records(rows)
                if end == bounds[-1]:
                    first_times.append(records["times"][0].tolist())
                waiting.write(records.data)
                end, dtype = end + len(records), records.dtype
            if end > bounds[-1]:
                bounds.append(end)
        waiting.flush()
        if dtype:
            yield from _merged(waiting, dtype, np.array(bounds), np.array(first_times))


def _as_records(rows: Rows) -> np.ndarray:
    columns = {name: values for name, values in rows._asdict().items() if values is not None}
    fields = [(name, values.dtype, values.shape[1:]) for name, values in columns.items()]
    records = np.empty(len(rows.ids), np.dtype(fields, align=True))
    for name, values in columns.items():
        records[name] = values
    return records


def _merged(
    waiting: IO[bytes], dtype: np.dtype, bounds: np.ndarray, next_times: np.ndarray
) -> Iterator[Rows]:
    places, ends = bounds[:-1].copy(), bounds[1:]
    for done in range(0, bounds[-1], BATCH_ROWS):
        # Mapped afresh, so that the pages read so far are given back.
        records = np.asarray(np.memmap(waiting, dtype, "r"))
        count = min(BATCH_ROWS, bounds[-1] - done)
        taken = records[_earliest(records["times"], places, ends, next_times, count)]
        yield Rows(**{name: taken[name].copy() for name in dtype.names or ()})


@compiled
def _earliest(
    times: np.ndarray, places: np.ndarray, ends: np.ndarray, next_times: np.ndarray, count: int
) -> np.ndarray:
    """Give the next so many rows, and move each file's place and next time on."""
    unfinished = np.flatnonzero(places < ends)
    heap = [(next_times[file, 0], next_times[file, 1], file) for file in unfinished]
    heapq.heapify(heap)
    order = np.empty(count, np.int64)
    for taken in range(count):
        file = heap[0][2]
        order[taken] = places[file]
        places[file] += 1
        if places[file] == ends[file]:
            heapq.heappop(heap)
        else:
            seconds = next_times[file, 0] = times[places[file], 0]
            billionths = next_times[file, 1] = times[places[file], 1]
            heapq.heapreplace(heap, (seconds, billionths, file))
    return order
