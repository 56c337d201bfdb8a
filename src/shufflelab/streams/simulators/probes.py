"""Where a stream is measured, and so where the models are evaluated.

The grids are round sizes and fixed fractions of T, so that any two workloads' tables join.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shufflelab.base.arrays import grid, round_down, thinned
from shufflelab.base.errors import InputError
from shufflelab.base.histograms import Frequencies
from shufflelab.config.sizes import warmup_requests
from shufflelab.streams.answers.questions import StreamLikeConfig

BINS = 50
_CACHE_STEPS = (10, 15, 20, 30, 40, 50, 60, 80)
_BUFFER_STEPS = (10, 20, 30, 50, 70)


class Probes(NamedTuple):
    """The times and sizes of a workload's figures."""

    times: np.ndarray
    """The edges of the bins, from 0 to T."""
    cache_sizes: np.ndarray
    asked_sizes: np.ndarray
    """Those of them that the config asks about."""
    policy_sizes: np.ndarray
    """Those at which other policies are run, each in a pass of its own."""
    followed_sizes: np.ndarray
    """The few whose misses are kept bin by bin."""
    buffers: np.ndarray
    warmup: int
    merged_buffers: np.ndarray
    """Those buffers for which every merge pass is counted."""
    merge_factor: int
    """The most runs that one merge can take; or 0, if only the buffer limits that."""

    @classmethod
    def of(cls, workload: StreamLikeConfig, stream: Frequencies, only_filled: int = 0) -> "Probes":
        """Cover the whole range of each figure, and the sizes that the user asked about.

        `only_filled` counts the keys that a cache may store but that are never requested.
        """
        objects = workload.asked_objects(stream.distinct + only_filled)
        items, keys = stream.items, stream.population + only_filled
        asked_sizes = np.array(objects, np.int64)
        asked_buffers = np.array(workload.buffers, np.int64)
        sizes = policy_sizes = np.union1d(grid(1, keys, _CACHE_STEPS), asked_sizes)
        if workload.policy_sizes:
            policy_sizes = np.union1d(workload.policy_sizes, asked_sizes)
        buffers = np.union1d(grid(items / 1000, items, _BUFFER_STEPS), asked_buffers)
        return cls(
            times=_edges(items, min(BINS, items)),
            cache_sizes=np.union1d(sizes, policy_sizes),
            asked_sizes=asked_sizes,
            policy_sizes=policy_sizes,
            followed_sizes=sizes_to_follow(objects, keys),
            buffers=buffers,
            warmup=warmup_requests(workload.warmup, items),
            merged_buffers=buffers if workload.merge_factor else np.unique(asked_buffers),
            merge_factor=workload.merge_factor or 0,
        )

    def stretched(self, items: int) -> "Probes":
        """Return the same probes for a stream of another length."""
        return self._replace(times=_edges(items, len(self.times) - 1))

    def fitted(self, items: int) -> "Probes":
        """Fit the probes of a generator's first trial to another, which may have another length."""
        if items < max(len(self.times) - 1, self.warmup + 1):
            raise InputError(
                f"the generator gave only {items:,} items or links in one trial, too few to "
                f"compare with the {self.times[-1]:,} of its first trial; make it generate more, "
                "or lower warmup"
            )
        return self.stretched(items)

    @property
    def edges(self) -> np.ndarray:
        """The bins' edges as fractions of T. `times` are these, rounded down to whole items."""
        return np.arange(len(self.times)) / (len(self.times) - 1)

    @property
    def middles(self) -> np.ndarray:
        """The bins' middles as fractions of T."""
        return (np.arange(len(self.times) - 1) + 0.5) / (len(self.times) - 1)


def sizes_to_follow(cache_sizes: Sequence[int], keys: int) -> np.ndarray:
    """Choose the few caches that are followed over time: of those asked about, or else by n."""
    return thinned(np.unique(cache_sizes or [round_down(keys // part) for part in (100, 10, 2)]), 3)


def _edges(items: int, bins: int) -> np.ndarray:
    return np.arange(bins + 1) * items // bins
