"""Run a stream past a seen set, LRU caches and sort buffers, all at once."""

from collections.abc import Iterable

import numpy as np

from shufflelab.base.chunks import Chunk
from shufflelab.base.compiled import compiled
from shufflelab.base.functions import Function
from shufflelab.base.trials import Measurement, prefixed
from shufflelab.streams.simulators import merging, policies
from shufflelab.streams.simulators.distances import COLD, request_distances, with_distances
from shufflelab.streams.simulators.lru import MissCurve
from shufflelab.streams.simulators.probes import Probes
from shufflelab.streams.simulators.spill import Spill


class Observer:
    """Measures one pass over a stream with `keys` distinct keys."""

    def __init__(self, probes: Probes, keys: int) -> None:
        self._probes, self._keys, self._position = probes, keys, 0
        self._curve = MissCurve(probes.warmup, only=probes.cache_sizes)
        self._merges = int(probes.times[-1]), probes.merged_buffers.tolist(), probes.merge_factor
        self._spill = Spill(probes.buffers, merging.all_run_lengths(*self._merges))
        # A cache that never evicts misses exactly when the seen set grows.
        self._followed = np.minimum([COLD, *probes.followed_sizes], COLD - 1).astype(np.uint32)
        self._by_bin = np.zeros((len(self._followed), len(probes.times)), np.int64)

    def add(self, distances: np.ndarray) -> None:
        """Take the next items, as their stack distances."""
        _count_misses(distances, self._position, self._probes.times, self._followed, self._by_bin)
        self._curve.add(distances)
        self._spill.add(distances)
        self._position += len(distances)

    def measurement(self) -> Measurement:
        """Return the counts: running ones at the probes' times, and totals by size."""
        running = self._by_bin.cumsum(axis=1)
        return {
            "keys": np.array([self._keys]),
            "times": self._probes.times,
            "seen": running[0],
            "running_misses": running[1:],
            "misses.lru": self._curve.misses(self._probes.cache_sizes),
            "pairs": self._spill.pairs(self._probes.buffers),
            "pairs_of_all_passes": merging.pairs_written(self._spill.pairs, *self._merges),
        }


def observe(chunks: Iterable[np.ndarray], probes: Probes, keys: int) -> Measurement:
    """Measure a whole stream."""
    observer = Observer(probes, keys)
    for _, distances in with_distances(chunks, keys):
        observer.add(distances)
    return observer.measurement()


def observe_with_fills(chunks: Iterable[Chunk], probes: Probes, keys: int) -> Measurement:
    """Measure the caches alone, on a trace that has fills."""
    observer = Observer(probes, keys)
    for distances in request_distances(chunks):
        observer.add(distances)
    measured = observer.measurement()
    return {name: measured[name] for name in ("running_misses", "misses.lru")}


def observe_policies(
    others: Iterable[Function], ids: np.ndarray, probes: Probes, keys: int, seed: int
) -> Measurement:
    """Count the misses of other policies, beside those of LRU."""
    misses = policies.misses(others, ids, keys, probes.policy_sizes, probes.warmup, seed)
    return prefixed("misses", misses)


@compiled
def _count_misses(
    distances: np.ndarray, position: int, edges: np.ndarray, sizes: np.ndarray, misses: np.ndarray
) -> None:
    for edge in range(1, len(edges)):
        part = distances[max(edges[edge - 1] - position, 0) : max(edges[edge] - position, 0)]
        for s in range(len(sizes)):
            size, missed = sizes[s], np.uint32(0)
            for i in range(len(part)):
                missed = np.uint32(missed + (part[i] > size))
            misses[s, edge] += missed
