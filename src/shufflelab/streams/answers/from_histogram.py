"""Answer from the frequencies alone, by the models. A histogram gives no more than this."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from shufflelab.base.arrays import round_sizes, spread
from shufflelab.base.errors import InputError
from shufflelab.base.functions import Function
from shufflelab.base.histograms import Frequencies
from shufflelab.config.sizes import Amount, CacheSizes, warmup_requests
from shufflelab.streams import model
from shufflelab.streams.other_models.eviction_model import MISS_RATIOS
from shufflelab.streams.simulators import merging

Columns = dict[str, Any]
"""A table, as its columns."""

# With more sizes than this, a model is solved at this many and interpolated between them.
_MOST_SOLVED = 256


def lru(
    stream: Frequencies,
    caches: CacheSizes,
    warmup: Amount,
    more_models: bool,
    policies: Sequence[Function] = (),
) -> Columns:
    """Predict the miss ratio at each size."""
    _refuse_bytes(caches)
    if unmodelled := [policy for policy in policies if policy.name not in MISS_RATIOS]:
        raise InputError(
            f"{unmodelled[0]} has no formula, and it cannot be simulated because a histogram has "
            f"no order of requests; keep only {' and '.join(MISS_RATIOS)} in "
            "--policies"
        )
    warmup = warmup_requests(warmup, stream.items)
    sizes = np.array(caches.of(stream.distinct)) if caches.sizes else round_sizes(stream.distinct)
    columns = {"size": sizes, "model_miss_ratio": at_sizes(model.miss_ratio, stream, sizes, warmup)}
    if more_models:
        columns["che_miss_ratio"] = at_sizes(model.che_miss_ratio, stream, sizes)
    return columns | of_policies(stream, policies, sizes, warmup)


def of_policies(
    stream: Frequencies, policies: Sequence[Function], sizes: np.ndarray, warmup: int
) -> Columns:
    """Predict the miss ratios of those policies that have a model."""
    return {
        f"model_{policy.name}_miss_ratio": at_sizes(predict, stream, sizes, warmup)
        for policy in policies
        if (predict := MISS_RATIOS.get(policy.name))
    }


def smallest_caches(
    stream: Frequencies, ratios: Sequence[float], caches: CacheSizes, warmup: Amount
) -> Columns:
    """Predict the smallest cache for each target miss ratio. None stands for unreachable."""
    _refuse_bytes(caches)
    ratio = partial(model.miss_ratio, stream, warmup=warmup_requests(warmup, stream.items))
    return {
        "target_miss_ratio": ratios,
        "model_size": [_first(ratio, target, range(1, stream.distinct + 1)) for target in ratios],
        "model_floor": [float(ratio(stream.distinct))] * len(ratios),
    }


def spill(
    stream: Frequencies,
    buffers: Sequence[int],
    pair_bytes: int | None = None,
    merge_factor: int | None = None,
) -> Columns:
    """Predict the pairs spilled with each buffer."""
    m = np.array(buffers)
    pairs = model.shuffled_spill(stream, m)
    columns = {"buffer": m, "runs": -(-stream.items // m), "model_pairs": pairs}
    if pair_bytes:
        predict = partial(model.shuffled_spill, stream)
        columns["model_disk_bytes"] = pair_bytes * disk_pairs(predict, stream, m, merge_factor)
    return columns | merge_passes(stream, buffers, pair_bytes, merge_factor)


def disk_pairs(
    spilled: model.Curve, stream: Frequencies, buffers: np.ndarray, merge_factor: int | None
) -> np.ndarray:
    """Count the disk I/O of all passes, in pairs, given the spill at any buffer size."""
    written = merging.pairs_written(spilled, stream.items, buffers, merge_factor)
    return merging.disk_pairs(stream.items, stream.distinct, written)


def merge_passes(
    stream: Frequencies, buffers: Sequence[int], pair_bytes: int | None, merge_factor: int | None
) -> Columns:
    """Return the column that counts the passes. None stands for a buffer that cannot merge."""
    if not (pair_bytes or merge_factor):
        return {}
    passes = (len(merging.run_lengths(stream.items, m, merge_factor)) for m in buffers)
    return {"merge_passes": [count or None for count in passes]}


def smallest_buffers(
    stream: Frequencies, disk_bytes: Sequence[int], pair_bytes: int, merge_factor: int | None
) -> Columns:
    """Predict the smallest buffer for each target disk I/O. None stands for unreachable."""

    def disk(buffer: int) -> float:
        return spill(stream, [buffer], pair_bytes, merge_factor)["model_disk_bytes"][0]

    mergeable = range(min(2, stream.items), stream.items + 1)
    buffers = [_first(disk, target, mergeable) for target in disk_bytes]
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


def _first(falling: Callable[[int], Any], target: float, sizes: range) -> int | None:
    """Bisect. Unlike a real trace's spill, both models fall steadily with size."""
    place = bisect_left(sizes, True, key=lambda size: falling(size) <= target)
    return sizes[place] if place < len(sizes) else None


def _refuse_bytes(caches: CacheSizes) -> None:
    if caches.in_bytes:
        raise InputError(
            "a histogram does not give the objects' sizes, so cache sizes cannot be in bytes; give "
            "sizes in objects, with no unit and no --cache-unit"
        )
