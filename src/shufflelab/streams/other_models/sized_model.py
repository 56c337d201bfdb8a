"""Theorem 3 for a cache sized in bytes. Ours, not the talk's."""

import numpy as np

from shufflelab.base.histograms import Frequencies
from shufflelab.streams import model


def miss_ratios(
    counts: np.ndarray, object_bytes: np.ndarray, capacities: np.ndarray, warmup: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Predict the share of requests, and of bytes, that miss at each capacity.

    The cache fills when the bytes of the keys seen reach its capacity. Objects that are
    larger than the cache take no room and always miss. Each key has one size.
    """
    frequency, group, keys = np.unique(counts, return_inverse=True, return_counts=True)
    stream = Frequencies(frequency, keys)
    counted = 1 - warmup / stream.items
    ratios = np.ones((2, len(capacities)))
    for column, capacity in enumerate(capacities):
        fits = object_bytes <= capacity
        room = np.bincount(group, fits * object_bytes)
        fills_at = model.time_to_see(stream, capacity, room)
        for row, weight in enumerate((np.ones(len(counts)), object_bytes.astype(float))):
            cacheable = np.bincount(group, fits * weight)
            missed = np.diff(model.misses(stream, fills_at, [warmup, stream.items], cacheable))[0]
            hits, asked = counted * (cacheable @ frequency) - missed, counted * (weight @ counts)
            ratios[row, column] = 1 - hits / asked if asked else np.nan
    return ratios[0], ratios[1]
