"""Run a stream past a seen set, LRU caches and sort buffers, all at once."""

from collections.abc import Iterable

import numpy as np

from shufflelab.compiled import compiled
from shufflelab.streams.distances import COLD, with_distances
from shufflelab.streams.probes import Probes
from shufflelab.streams.spill import Spill
from shufflelab.trials import Measurement


class Observer:
    """Measures one pass over a stream."""

    def __init__(self, probes: Probes) -> None:
        self._probes, self._position = probes, 0
        self._spill = Spill(probes.buffers)
        self._edges = np.union1d(probes.times, [probes.warmup])
        # A cache that never evicts misses exactly when the seen set grows.
        sizes = np.concatenate([[COLD], probes.followed_sizes, probes.cache_sizes])
        self._sizes = np.minimum(sizes, COLD - 1).astype(np.uint32)
        self._misses = np.zeros((len(sizes), len(self._edges)), np.int64)

    def add(self, distances: np.ndarray) -> None:
        """Take the next items, as their stack distances."""
        _count_misses(distances, self._position, self._edges, self._sizes, self._misses)
        self._spill.add(distances)
        self._position += len(distances)

    def measurement(self) -> Measurement:
        """Give the counts: running ones at the probes' times, and totals by size."""
        running = self._misses.cumsum(axis=1)
        at_times = running[:, self._edges.searchsorted(self._probes.times)]
        counted = running[:, -1] - running[:, self._edges.searchsorted(self._probes.warmup)]
        split = 1 + len(self._probes.followed_sizes)
        return {
            "seen": at_times[0],
            "running_misses": at_times[1:split],
            "misses": counted[split:],
            "pairs": self._spill.pairs,
        }


def observe(chunks: Iterable[np.ndarray], probes: Probes, keys: int) -> Measurement:
    """Measure a whole stream."""
    observer = Observer(probes)
    for _, distances in with_distances(chunks, keys):
        observer.add(distances)
    return observer.measurement()


@compiled
def _count_misses(
    distances: np.ndarray, position: int, edges: np.ndarray, sizes: np.ndarray, misses: np.ndarray
) -> None:
    for edge in range(1, len(edges)):
        part = distances[max(edges[edge - 1] - position, 0) : max(edges[edge] - position, 0)]
        for s in range(len(sizes)):
            size, found = sizes[s], np.uint32(0)
            for i in range(len(part)):
                found = np.uint32(found + (part[i] > size))
            misses[s, edge] += found
