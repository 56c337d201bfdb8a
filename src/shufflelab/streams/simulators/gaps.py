"""Measure the gaps between uses of a key, in one pass and bounded memory."""

import threading

import numpy as np

from shufflelab.base.arrays import grown
from shufflelab.base.compiled import compiled
from shufflelab.base.histograms import Gaps
from shufflelab.base.intrinsics import prefetch

# A bin is a double's exponent and so many bits of its fraction: exact up to 4096, then 0.05% wide.
_BITS = 11
_EXACT = 2 << _BITS
_SHORTEST = np.concatenate(
    [np.arange(_EXACT), *(np.arange(_EXACT // 2, _EXACT) << shift for shift in range(1, 33))]
)


class GapCounter:
    """Builds a trace's `Gaps`."""

    def __init__(self, warmup: int = 0) -> None:
        self._warmup, self._position = warmup, 0
        self._last_use = np.zeros(0, np.int64)  # from 1; 0 stands for the start of the trace
        self._bins = np.zeros((len(_SHORTEST), 3), np.int64)

    def add(self, ids: np.ndarray) -> None:
        """Take the next requests."""
        self._last_use = grown(self._last_use, int(ids.max()) + 1)
        _count(ids, self._last_use, self._position, self._warmup, self._bins)
        self._position += len(ids)

    def gaps(self) -> Gaps:
        """Close each key's last gap at the end of the trace."""
        bins = self._bins.copy()
        to_end = self._position + 1 - self._last_use[self._last_use > 0]
        places = np.searchsorted(_SHORTEST, to_end, side="right") - 1
        np.add.at(bins[:, 0], places, 1)
        np.add.at(bins[:, 1], places, to_end)
        used = np.searchsorted(_SHORTEST, self._position, side="right") + 1
        return Gaps(_SHORTEST[:used], *bins[:used].T)


class MeanGaps:
    """Averages the `Gaps` of several streams, which may come from several threads."""

    def __init__(self, warmup: int) -> None:
        self._warmup, self._adding = warmup, threading.Lock()
        self._totals, self._used, self._streams = np.zeros((3, len(_SHORTEST)), np.int64), 0, 0

    def add(self, ids: np.ndarray) -> None:
        """Take a whole stream."""
        counter = GapCounter(self._warmup)
        counter.add(ids)
        shortest, *counts = counter.gaps()
        with self._adding:
            self._totals[:, : len(shortest)] += counts
            self._used, self._streams = max(self._used, len(shortest)), self._streams + 1

    def gaps(self) -> Gaps:
        """Return the mean. Its counts are not whole."""
        return Gaps(_SHORTEST[: self._used], *self._totals[:, : self._used] / self._streams)


@compiled
def _count(
    ids: np.ndarray, last_use: np.ndarray, position: int, warmup: int, bins: np.ndarray
) -> None:
    for i in range(len(ids)):
        prefetch(last_use, ids[min(i + 24, len(ids) - 1)])
        now, before = position + i + 1, last_use[ids[i]]
        last_use[ids[i]] = now
        gap = place = now - before
        if gap >= _EXACT:
            place = (np.float64(gap).view(np.int64) >> (52 - _BITS)) - ((1022 + _BITS) << _BITS)
        bins[place, 0] += 1
        bins[place, 1] += gap
        bins[place, 2] += before > 0 and now > warmup
