"""Where a stream is measured, and so where the models are evaluated."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shufflelab.arrays import spread, thinned
from shufflelab.histograms import Frequencies

BINS = 50


class Probes(NamedTuple):
    """The times and sizes of a workload's figures."""

    times: np.ndarray
    """The edges of the bins, from 0 to T."""
    cache_sizes: np.ndarray
    followed_sizes: np.ndarray
    """The few cache sizes whose misses are kept bin by bin."""
    buffers: np.ndarray
    warmup: int

    @classmethod
    def across(
        cls,
        stream: Frequencies,
        cache_sizes: Sequence[int] = (),
        buffers: Sequence[int] = (),
        warmup: int = 0,
    ) -> "Probes":
        """Cover the whole range of each figure, and the sizes that the user asked about."""
        items, keys = stream.items, stream.distinct
        bins = min(BINS, items)
        usual = np.maximum(keys // np.array([100, 10, 2]), 1)
        followed = np.unique(cache_sizes if cache_sizes else usual).astype(np.int64)
        return cls(
            times=np.arange(bins + 1) * items // bins,
            cache_sizes=np.union1d(spread(1, keys, 33), np.array(cache_sizes, np.int64)),
            followed_sizes=thinned(followed, 3),
            buffers=np.union1d(spread(items / 1000, items, 16), np.array(buffers, np.int64)),
            warmup=warmup,
        )
