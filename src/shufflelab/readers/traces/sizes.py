"""An object's size, where a row does not tell it.

A size of 0 is no size, as of a GET that missed: the object stays as large as it was, and if it has
had no size yet, it takes its first later one. A partial response, such as a 304 that counts its
headers, shows only that the object is at least so large. Each part of a sum is taken by itself,
since a missed GET still has the size of its key.
"""

from collections import Counter
from collections.abc import Generator, Iterable, Sequence

import numpy as np

from shufflelab.base.arrays import grown
from shufflelab.base.compiled import compiled
from shufflelab.base.intrinsics import prefetch
from shufflelab.base.spool import Spool
from shufflelab.readers.tables.table import BATCH_ROWS
from shufflelab.readers.traces.rows import Rows

_FIRST, _LAST = 0, 1
_AHEAD = 16


def with_whole_sizes(
    batches: Iterable[Rows], columns: Sequence[str], never_sized: Counter[str]
) -> Generator[Rows, None, None]:
    """Set each row's size to its object's. Count, by column, the requests that never get one.

    >>> ids, sizes = np.array([0, 1, 0, 0, 1], np.uint32), np.array([[600, 0, 0, 190, 70]]).T
    >>> rows = Rows(ids, sizes, is_partial=np.array([0, 0, 0, 1, 0], bool))
    >>> next(with_whole_sizes([rows], ["bytes"], Counter())).sizes.ravel().tolist()
    [600, 70, 600, 600, 70]
    """
    object_sizes = np.zeros(0, np.int64)
    with Spool() as waiting:
        for rows in batches:
            assert rows.sizes is not None and rows.is_partial is not None
            object_sizes = grown(object_sizes, (int(rows.ids.max()) + 1) * len(columns) * 2)
            by_key = object_sizes.reshape(-1, len(columns), 2)
            lacking = _take_the_last(rows.ids, rows.sizes, rows.is_partial, by_key)
            rows = rows._replace(is_partial=None)
            # From the first row that needs a later size on, the rows wait for the trace's end.
            if len(waiting) or lacking:
                waiting.append(rows.records())
            else:
                yield rows
        for rows in map(Rows.of, waiting.pieces(BATCH_ROWS)):
            assert rows.sizes is not None
            counts = _take_the_first(rows.ids, rows.sizes, rows.requests(), by_key)
            never_sized.update(dict(zip(columns, counts.tolist(), strict=True)))
            yield rows


@compiled
def _take_the_last(
    ids: np.ndarray, sizes: np.ndarray, is_partial: np.ndarray, by_key: np.ndarray
) -> int:
    """Replace each size by its object's, as the rows so far tell it. Count those that are still 0.

    by_key[key, part] stores the object's first size and its last.
    """
    lacking, parts = 0, sizes.shape[1]
    for part in range(parts):
        for row in range(len(ids)):
            prefetch(by_key, 2 * parts * ids[min(row + _AHEAD, len(ids) - 1)])
            written, before = sizes[row, part], by_key[ids[row], part, _LAST]
            least = before if is_partial[row] | (written == 0) else 0
            size = max(written, least)
            sizes[row, part] = by_key[ids[row], part, _LAST] = size
            if not before:
                by_key[ids[row], part, _FIRST] = size
                lacking += size == 0
    return lacking


@compiled
def _take_the_first(
    ids: np.ndarray, sizes: np.ndarray, requests: np.ndarray, by_key: np.ndarray
) -> np.ndarray:
    """Replace each 0 by its object's first size. Count, for each part, the requests with none."""
    parts = sizes.shape[1]
    never_sized = np.zeros(parts, np.int64)
    for row in range(len(ids)):
        for part in range(parts):
            sizes[row, part] = sizes[row, part] or by_key[ids[row], part, _FIRST]
            if not sizes[row, part]:
                never_sized[part] += requests[row]
    return never_sized
