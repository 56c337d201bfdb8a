"""Answer from the frequencies alone, by the models. A histogram gives no more than this."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from shufflelab.arrays import round_sizes, spread
from shufflelab.config.asking import CacheSizes, check_warmup
from shufflelab.histograms import Frequencies
from shufflelab.streams import model
from shufflelab.streams.spill import disk_pairs

Columns = dict[str, Any]
"""A table, as its columns."""

# Past so many sizes, a model is solved at this many and interpolated between them.
_MOST_SOLVED = 256


def lru(stream: Frequencies, caches: CacheSizes, warmup: int, more_models: bool) -> Columns:
    """Predict the miss ratio at each size."""
    caches.check(has_sizes=False)
    check_warmup(warmup, stream.items)
    sizes = np.array(caches.sizes) if caches.sizes else round_sizes(stream.distinct)
    columns = {"size": sizes, "model_miss_ratio": at_sizes(model.miss_ratio, stream, sizes, warmup)}
    if more_models:
        columns["che_miss_ratio"] = at_sizes(model.che_miss_ratio, stream, sizes)
    return columns


def smallest_caches(
    stream: Frequencies, ratios: Sequence[float], caches: CacheSizes, warmup: int
) -> Columns:
    """Predict the smallest cache for each target miss ratio. None stands for unreachable."""
    caches.check(has_sizes=False)
    check_warmup(warmup, stream.items)
    ratio = partial(model.miss_ratio, stream, warmup=warmup)
    return {
        "target_miss_ratio": ratios,
        "model_size": [_first(ratio, target, stream.distinct) for target in ratios],
        "model_floor": [float(ratio(stream.distinct))] * len(ratios),
    }


def spill(stream: Frequencies, buffers: Sequence[int], pair_bytes: int | None = None) -> Columns:
    """Predict the pairs spilled with each buffer."""
    m = np.array(buffers)
    pairs = model.spill(partial(model.seen, stream), stream.items, m)
    columns = {"buffer": m, "runs": -(-stream.items // m), "model_pairs": pairs}
    if pair_bytes:
        columns["model_disk_bytes"] = pair_bytes * disk_pairs(stream.items, stream.distinct, pairs)
    return columns


def smallest_buffers(stream: Frequencies, disk_bytes: Sequence[int], pair_bytes: int) -> Columns:
    """Predict the smallest buffer for each target disk I/O. None stands for unreachable."""

    def disk(buffer: int) -> float:
        return spill(stream, [buffer], pair_bytes)["model_disk_bytes"][0]

    buffers = [_first(disk, target, stream.items) for target in disk_bytes]
    return {
        "target_bytes": disk_bytes,
        "model_buffer": buffers,
        "model_buffer_bytes": [buffer and buffer * pair_bytes for buffer in buffers],
        "model_floor_bytes": [round(disk(stream.items))] * len(buffers),
    }


def at_sizes(predict: Callable, stream: Frequencies, sizes: np.ndarray, *more: int) -> np.ndarray:
    """Evaluate a model of the miss ratio at any number of sizes, in bounded time."""
    if len(sizes) <= _MOST_SOLVED:
        return predict(stream, sizes, *more)
    evenly = np.linspace(1, stream.distinct, _MOST_SOLVED // 2)
    solved = np.union1d(spread(1, stream.distinct, _MOST_SOLVED // 2), evenly)
    return np.interp(sizes, solved, predict(stream, solved, *more))


def _first(falling: Callable[[int], Any], target: float, largest: int) -> int | None:
    """Bisect. Unlike a real trace's spill, both models fall steadily with size."""
    sizes = range(1, largest + 1)
    place = bisect_left(sizes, True, key=lambda size: falling(size) <= target)
    return sizes[place] if place < largest else None
