"""Count things by a dense id, chunk by chunk."""

import numpy as np

from shufflelab.base.arrays import grown
from shufflelab.base.chunks import Chunk
from shufflelab.base.compiled import compiled
from shufflelab.base.histograms import Frequencies
from shufflelab.base.intrinsics import prefetch


class Tally:
    """Like `numpy.bincount`, but a chunk costs its own length and not the number of ids."""

    def __init__(self) -> None:
        self._totals = np.zeros(0, np.int64)
        self._length = 0

    def add(self, ids: np.ndarray, weights: np.ndarray | None = None) -> None:
        """Add 1, or its weight, for each uint32 id."""
        if len(ids):
            self._length = max(self._length, int(ids.max()) + 1)
            self._totals = grown(self._totals, self._length)
            _add(self._totals, ids, weights)

    @property
    def totals(self) -> np.ndarray:
        """The total of each id, up to the largest met."""
        return self._totals[: self._length]


class KeyCounts:
    """Counts a trace's uses of each key, and which of them are fills."""

    def __init__(self) -> None:
        self._uses, self._fills = Tally(), Tally()

    def add(self, chunk: Chunk) -> None:
        """Count a chunk."""
        self._uses.add(chunk.ids)
        if chunk.fills is not None:
            self._fills.add(chunk.ids[chunk.fills])

    @property
    def uses(self) -> np.ndarray:
        """Each key's requests and fills together."""
        return self._uses.totals

    def requested(self) -> Frequencies:
        """Count the requests for each key that has any."""
        if not len(fills := self._fills.totals):
            return Frequencies.of(self.uses)
        counts = self.uses.copy()
        counts[: len(fills)] -= fills
        return Frequencies.of(counts[counts > 0])


@compiled
def _add(totals: np.ndarray, ids: np.ndarray, weights: np.ndarray | None) -> None:
    for i in range(len(ids)):
        prefetch(totals, ids[min(i + 24, len(ids) - 1)])
        totals[ids[i]] += 1 if weights is None else weights[i]
