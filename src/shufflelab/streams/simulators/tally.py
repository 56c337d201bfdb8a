"""Count things by a dense id, chunk by chunk."""

import numpy as np

from shufflelab.base.arrays import grown
from shufflelab.base.chunks import Chunk
from shufflelab.base.compiled import compiled
from shufflelab.base.histograms import Frequencies
from shufflelab.base.intrinsics import prefetch

_MOST_NARROW = np.iinfo(np.uint32).max
_AHEAD = 48  # how many ids ahead to prefetch


class Tally:
    """Like `numpy.bincount`, but a chunk costs its own length and not the number of ids.

    Give weights with every chunk, or with none.
    """

    def __init__(self) -> None:
        # An id's count and its weight lie side by side, so that one wait for memory serves both.
        # Cells are narrow for as long as none can overflow, so that more stay in the CPU's cache.
        self._cells: np.ndarray = np.zeros(0, np.uint32)
        self._length, self._width, self._added = 0, 1, 0

    def add(self, ids: np.ndarray, weights: np.ndarray | None = None) -> None:
        """Count each uint32 id, and add up any weights."""
        self._added += len(ids)
        if weights is not None or self._added > _MOST_NARROW:
            self._cells = self._cells.astype(np.int64, copy=False)
        if len(ids):
            self._length = max(self._length, int(ids.max()) + 1)
            self._width = 1 if weights is None else 2
            self._cells = grown(self._cells, self._length * self._width)
            _add(self._cells, ids, weights)

    @property
    def counts(self) -> np.ndarray:
        """How often each id came, up to the largest met."""
        return self._cells[: self._length * self._width : self._width].astype(np.int64, copy=False)

    @property
    def weights(self) -> np.ndarray:
        """The sum of each id's weights; empty, if none were given."""
        return self._cells[1 : self._length * 2 : 2] if self._width == 2 else np.zeros(0, np.int64)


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
        return self._uses.counts

    def requested(self) -> Frequencies:
        """Count the requests for each key that has any."""
        if not len(fills := self._fills.counts):
            return Frequencies.of(self.uses)
        counts = self.uses.copy()
        counts[: len(fills)] -= fills
        return Frequencies.of(counts[counts > 0])


@compiled
def _add(cells: np.ndarray, ids: np.ndarray, weights: np.ndarray | None) -> None:
    width = 1 if weights is None else 2
    for i in range(len(ids)):
        prefetch(cells, width * ids[min(i + _AHEAD, len(ids) - 1)])
        cell = np.uint64(width * ids[i])
        cells[cell] += 1
        if weights is not None:
            cells[cell + np.uint64(1)] += weights[i]
