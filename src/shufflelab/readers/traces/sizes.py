"""An object's size, where a row does not tell it.

A size of 0 is no size, as of a GET that missed: the object stays as large as it was. A partial
response, such as a 304 that counts its headers, shows only that the object is at least so large.
"""

import numpy as np

from shufflelab.base.arrays import grown
from shufflelab.base.compiled import compiled


class LastSizes:
    """Remembers each key's latest size.

    >>> ids, is_partial = np.array([0, 1, 0, 0], np.uint32), np.array([0, 0, 0, 1], bool)
    >>> LastSizes().completed(ids, np.array([600, 0, 0, 190]), is_partial).tolist()
    [600, 0, 600, 600]
    """

    def __init__(self) -> None:
        self._last = np.zeros(0, np.int64)

    def completed(self, ids: np.ndarray, sizes: np.ndarray, is_partial: np.ndarray) -> np.ndarray:
        """Give the object's size at each row."""
        self._last = grown(self._last, int(ids.max()) + 1)
        return _completed(ids, np.ascontiguousarray(sizes), is_partial, self._last)


@compiled
def _completed(
    ids: np.ndarray, sizes: np.ndarray, is_partial: np.ndarray, last: np.ndarray
) -> np.ndarray:
    whole = np.empty_like(sizes)
    for row in range(len(ids)):
        before = last[ids[row]]
        size = max(sizes[row], before) if is_partial[row] else sizes[row] or before
        whole[row] = last[ids[row]] = size
    return whole
