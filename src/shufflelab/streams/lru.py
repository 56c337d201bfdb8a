"""An LRU cache of so many keys: the exact misses at every size, in one pass."""

import numpy as np
from numpy.typing import ArrayLike

from shufflelab.streams.tally import Tally


class MissCurve:
    """A histogram of stack distances, and of their bytes where requests have sizes."""

    def __init__(self, warmup: int = 0) -> None:
        self._to_skip = warmup
        self._requests, self._bytes = Tally(), Tally()

    def add(self, distances: np.ndarray, sizes: np.ndarray | None = None) -> None:
        """Count the next requests."""
        skip = min(self._to_skip, len(distances))
        self._to_skip -= skip
        bins = distances[skip:] + np.uint32(1)  # COLD wraps round to bin 0
        self._requests.add(bins)
        if sizes is not None:
            self._bytes.add(bins, sizes[skip:])

    def misses(self, sizes: ArrayLike) -> np.ndarray:
        """Count the requests that miss. Size 0 gives all that were counted."""
        return _missed(self._requests.totals, sizes)

    def missed_bytes(self, sizes: ArrayLike) -> np.ndarray:
        """Add up the bytes of the requests that miss."""
        return _missed(self._bytes.totals, sizes)

    @property
    def largest_useful(self) -> int:
        """The size past which a cache misses no less."""
        return max(len(self._requests.totals) - 2, 1)


def _missed(bins: np.ndarray, sizes: ArrayLike) -> np.ndarray:
    hits = np.concatenate([[0], bins[2:].cumsum()])
    return bins.sum() - hits[np.minimum(sizes, len(hits) - 1)]
