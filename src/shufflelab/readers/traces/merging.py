"""Put rows in time order, by an external merge sort: sorted runs wait on disk, and are merged.

Ties keep the order of the files, and then of the lines. A row with no time stays behind the row
before it; at the start of a file, it follows every row of the earlier files.
"""

import heapq
from collections.abc import Iterable, Iterator

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.base.spool import Spool
from shufflelab.readers.account import Account
from shufflelab.readers.tables.table import BATCH_ROWS
from shufflelab.readers.traces.rows import Rows
from shufflelab.readers.values.times import NO_TIME

_BATCHES_IN_A_RUN = 8
_BEFORE_ALL = np.iinfo(np.int64).min, 0


def by_time(files: Iterable[Iterable[Rows]], account: Account) -> Iterator[Rows]:
    """Yield all the files' rows, the earliest first, and count those that were out of order."""
    with Spool() as spool:
        bounds = [0]
        for run in _runs(_each_with_a_time(files, account)):
            spool.append(run)
            bounds.append(len(spool))
        if len(spool):
            yield from _merged(spool, bounds)


def _each_with_a_time(files: Iterable[Iterable[Rows]], account: Account) -> Iterator[Rows]:
    latest_of_all = _BEFORE_ALL
    for file in files:
        previous, latest = np.array(latest_of_all), np.array(_BEFORE_ALL)
        for rows in file:
            times = np.full((len(rows.ids), 2), NO_TIME) if rows.times is None else rows.times
            account.out_of_order += _fill_in(times, previous, latest)
            yield rows._replace(times=times)
        latest_of_all = max(latest_of_all, tuple(latest.tolist()))


@compiled
def _fill_in(times: np.ndarray, previous: np.ndarray, latest: np.ndarray) -> int:
    """Fill each missing time with `previous`. Count the times before the `latest` so far."""
    out_of_order = 0
    for row in range(len(times)):
        seconds, billionths = times[row, 0], times[row, 1]
        if billionths == NO_TIME:
            times[row, 0], times[row, 1] = previous[0], previous[1]
            continue
        previous[0], previous[1] = seconds, billionths
        if (seconds, billionths) < (latest[0], latest[1]):
            out_of_order += 1
        else:
            latest[0], latest[1] = seconds, billionths
    return out_of_order


def _runs(batches: Iterable[Rows]) -> Iterator[np.ndarray]:
    """Gather batches into sorted runs of records. Long runs are few, and so merge quickly."""
    gathered: list[np.ndarray] = []
    count = 0
    for rows in batches:
        gathered.append(rows.records())
        count += len(rows.ids)
        if count >= _BATCHES_IN_A_RUN * BATCH_ROWS:
            yield _sorted(gathered)
            gathered, count = [], 0
    if gathered:
        yield _sorted(gathered)


def _sorted(batches: list[np.ndarray]) -> np.ndarray:
    # As plain bytes, since NumPy joins records field by field.
    records = np.concatenate([batch.view(np.uint8) for batch in batches]).view(batches[0].dtype)
    seconds, billionths = records["times"].T
    return records.take(np.lexsort((billionths, seconds)))


def _merged(spool: Spool, bounds: list[int]) -> Iterator[Rows]:
    """Each run has a window of one buffer, so that memory is the same however many there are."""
    unread, ends, runs = bounds[:-1], bounds[1:], len(bounds) - 1
    width = max(_BATCHES_IN_A_RUN * BATCH_ROWS // runs, 1)
    buffer, (places, stops) = np.empty(runs * width, spool.dtype), np.zeros((2, runs), np.int64)

    def refill(run: int) -> None:
        records = spool.read(unread[run], min(width, ends[run] - unread[run]))
        unread[run] += len(records)
        places[run], stops[run] = run * width, run * width + len(records)
        buffer[places[run] : stops[run]] = records

    for run in range(runs):
        refill(run)
    while len(order := _earliest(buffer["times"], places, stops, BATCH_ROWS)):
        yield Rows.of(buffer.take(order))._replace(times=None)
        if places[run := order[-1] // width] == stops[run]:
            refill(run)


@compiled
def _earliest(times: np.ndarray, places: np.ndarray, stops: np.ndarray, most: int) -> np.ndarray:
    """Return the next rows' places, until a run's window is used up. Move each run's place on."""
    unfinished = np.flatnonzero(places < stops)
    heap = [(times[places[run], 0], times[places[run], 1], run) for run in unfinished]
    heapq.heapify(heap)
    order = np.empty(most if heap else 0, np.int64)
    run = heapq.heappop(heap)[2] if heap else np.int64(0)
    for taken in range(len(order)):
        order[taken] = places[run]
        places[run] += 1
        if places[run] == stops[run]:
            return order[: taken + 1]
        following = times[places[run], 0], times[places[run], 1], run
        # In a log that is nearly in order, the same run mostly goes on.
        if heap and heap[0] < following:
            run = heapq.heapreplace(heap, following)[2]
    return order
