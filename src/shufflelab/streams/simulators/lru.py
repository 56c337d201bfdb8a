"""The exact misses of an LRU cache at every size, counted in keys, from one pass over a trace."""

import numpy as np
from numpy.typing import ArrayLike

from shufflelab.base.compiled import compiled
from shufflelab.streams.simulators.distances import COLD
from shufflelab.streams.simulators.tally import Tally

# `guide` is a lookup table that says where to start searching the sizes for a distance. Its index,
# a cell, is the distance's exponent as a float32 and the top 6 bits of its fraction.
_CELL_SHIFT, _FIRST_CELL, _CELLS = 23 - 6, 127 << 6, (32 << 6) + 1
_CELL_STARTS = ((_FIRST_CELL + np.arange(_CELLS, dtype=np.int32)) << _CELL_SHIFT).view(np.float32)


class MissCurve:
    """A histogram of stack distances, and of their bytes where requests have sizes.

    The first `warmup` requests are not counted. It has a bin for each key. Given `only`, an
    ascending array of cache sizes, it answers for those alone and keeps just one bin for each.
    """

    def __init__(self, warmup: int = 0, only: np.ndarray | None = None) -> None:
        self._to_skip = warmup
        self._requests = Tally()
        self._only = None if only is None else np.append(np.minimum(only, COLD - 1), COLD)

    def add(self, distances: np.ndarray, sizes: np.ndarray | None = None) -> None:
        """Count the next requests, given their stack distances and, optionally, their bytes."""
        skip = min(self._to_skip, len(distances))
        self._to_skip -= skip
        if self._only is None:
            bins = distances[skip:] + np.uint32(1)  # COLD wraps round to bin 0
        else:
            guide = self._only.searchsorted(_CELL_STARTS * 0.999)  # allow for float32 rounding
            bins = _bins(distances[skip:], self._only, guide)
        self._requests.add(bins, None if sizes is None else sizes[skip:])

    def misses(self, sizes: ArrayLike) -> np.ndarray:
        """Return the misses at each cache size. At size 0, every counted request misses."""
        return self._missed(self._requests.counts, sizes)

    def missed_bytes(self, sizes: ArrayLike) -> np.ndarray:
        """Return the total bytes of the requests that miss, at each cache size."""
        return self._missed(self._requests.weights, sizes)

    @property
    def largest_useful(self) -> int:
        """The smallest cache size that has as few misses as an unlimited cache."""
        return max(len(self._requests.counts) - 2, 1)

    def _missed(self, bins: np.ndarray, sizes: ArrayLike) -> np.ndarray:
        if self._only is not None:
            sizes = self._only.searchsorted(np.minimum(sizes, COLD - 1), side="right")
        hits = np.concatenate([[0], bins[2:].cumsum()])
        return bins.sum() - hits[np.minimum(sizes, len(hits) - 1)]


@compiled
def _bins(distances: np.ndarray, sizes: np.ndarray, guide: np.ndarray) -> np.ndarray:
    """Return each distance's bin: 2 plus the index of the smallest size at which it hits."""
    bins = np.empty(len(distances), np.uint32)
    for i in range(len(distances)):
        cell = (np.float32(distances[i]).view(np.int32) >> _CELL_SHIFT) - _FIRST_CELL
        place = np.uint64(guide[np.uint64(cell)])
        while sizes[place] < distances[i]:
            place += np.uint64(1)
        bins[i] = place + np.uint64(2)
    return bins
