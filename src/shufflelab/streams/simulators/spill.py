"""A merge sort with a combiner: every m pairs, the buffer's distinct keys are written as a run."""

import numpy as np
from numpy.typing import ArrayLike

from shufflelab.base.compiled import compiled


class Spill:
    """Counts the pairs spilled, for several buffers at once. The last run counts too."""

    def __init__(self, *buffers: ArrayLike) -> None:
        self._buffers = np.unique(np.concatenate(buffers, dtype=np.int64, casting="unsafe"))
        self._held, self._written = np.zeros((2, len(self._buffers)), np.int64)
        self._position = 0

    def add(self, distances: np.ndarray) -> None:
        """Process the next pairs, given the LRU stack distance of each one's key."""
        _combine(distances, self._position, self._buffers, self._held, self._written)
        self._position += len(distances)

    def pairs(self, buffers: ArrayLike) -> np.ndarray:
        """Return the number of pairs spilled (L in Theorem 4) with some of its buffers."""
        return (self._written + self._held)[self._buffers.searchsorted(buffers)]


@compiled
def _combine(
    distances: np.ndarray, position: int, buffers: np.ndarray, held: np.ndarray, written: np.ndarray
) -> None:
    # The keys in the buffer are the latest used, so they are the top of the LRU stack.
    for b in range(len(buffers)):
        if b and buffers[b - 1] > position + len(distances):  # neither has been full yet
            held[b] = held[b - 1]
            continue
        keys, start, end = held[b], 0, buffers[b] - position % buffers[b]
        while start < len(distances):
            for i in range(start, min(end, len(distances))):
                keys += distances[np.uint64(i)] > keys
            if end <= len(distances):
                written[b] += keys
                keys = 0
            start, end = end, end + buffers[b]
        held[b] = keys
