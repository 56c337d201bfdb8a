"""The smallest cache for a target miss ratio, and the smallest buffer for a target disk I/O."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from shufflelab.base.arrays import round_sizes
from shufflelab.base.chunks import Chunk
from shufflelab.base.histograms import Frequencies
from shufflelab.base.spool import Spool
from shufflelab.config.sizes import warmup_requests, whole_part
from shufflelab.streams.answers.recording import Recording
from shufflelab.streams.generate.shuffles import CHUNK
from shufflelab.streams.simulators import merging, sized_lru
from shufflelab.streams.simulators.distances import request_distances, with_distances
from shufflelab.streams.simulators.lru import MissCurve
from shufflelab.streams.simulators.spill import Spill


class CacheForTarget(NamedTuple):
    """The smallest LRU cache that meets a target miss ratio, as `smallest_cache` returns it.

    Sizes count keys, or bytes if the cache is sized in bytes.

    Attributes
    ----------
    target_miss_ratio : float
        The target: the largest share of requests that may miss.
    size : int or None
        The smallest cache that meets the target. None if no cache does.
    miss_ratio : float or None
        The miss ratio at `size`. None if `size` is.
    floor : float
        The miss ratio of an unlimited cache, which still misses each key's first request.
    safe_size : int or None
        The size from which every larger cache meets the target too. In keys, that is `size`. In
        bytes it can be more, since a larger cache may admit an object that evicts many others.
        None if no cache meets the target.
    """

    target_miss_ratio: float
    size: int | None
    miss_ratio: float | None
    floor: float
    safe_size: int | None


class BufferForTarget(NamedTuple):
    """The smallest sort buffer that meets a target disk I/O, as `smallest_buffer` returns it.

    A larger buffer can spill more, so there are two answers. The buffers tried are those of two
    significant digits, the smallest for each number of merge passes, and one that holds the whole
    input. If none meets the target, all fields but the first and last are None.

    Attributes
    ----------
    target_bytes : int
        The target: the most disk I/O allowed.
    buffer : int or None
        The smallest buffer tried that meets the target, in (key, value) pairs.
    buffer_bytes : int or None
        The size of `buffer`, in bytes.
    disk_bytes : int or None
        The disk I/O with `buffer`: the input, the output, and the runs of every merge pass,
        written and read back.
    safe_buffer : int or None
        The size, in pairs, from which every larger buffer tried meets the target too.
    floor_bytes : int
        The least possible disk I/O, with a buffer that holds the whole input.
    """

    target_bytes: int
    buffer: int | None
    buffer_bytes: int | None
    disk_bytes: int | None
    safe_buffer: int | None
    floor_bytes: int


def caches(chunks: Iterable[Chunk], targets: Sequence[float], warmup: int) -> list[CacheForTarget]:
    """Find the smallest cache, in keys, for each target miss ratio."""
    curve, items = MissCurve(warmup), 0
    for distances in request_distances(chunks):
        curve.add(distances)
        items += len(distances)
    requests = items - warmup_requests(warmup, items)
    misses = curve.misses(np.arange(curve.largest_useful + 1))
    answers = []
    for target in targets:
        enough = misses[1:] <= whole_part(target, requests)
        size = int(enough.argmax()) + 1 if enough[-1] else None
        ratio = float(misses[size] / requests) if size else None
        answers.append(CacheForTarget(target, size, ratio, int(misses[-1]) / requests, size))
    return answers


def byte_caches(trace: Recording, targets: Sequence[float], warmup: int) -> list[CacheForTarget]:
    """Find the smallest cache, in bytes, for each target miss ratio.

    A larger cache can miss more, so the search is by branch and bound, not by bisection.
    """
    requests, unlimited = trace.frequencies.items - warmup, max(int(trace.total_bytes.sum()), 1)

    @cache
    def bound(capacity: int, other: int) -> int:
        return sized_lru.simulate(trace, len(trace.counts), capacity, warmup, other)[0]

    def first(start: int, end: int, allowed: int, meets: bool) -> int | None:
        """Find the first capacity, up or down from `start`, that meets or fails a target."""
        if (bound(end, start) <= allowed) != meets:
            return None
        if start == end:
            return start
        middle = (start + end) // 2
        near, far = (middle, middle + 1) if start < end else (middle + 1, middle)
        return first(start, near, allowed, meets) or first(far, end, allowed, meets)

    answers, floor = [], bound(unlimited, unlimited) / requests
    for target in targets:
        allowed = whole_part(target, requests)
        if size := first(1, unlimited, allowed, meets=True):
            safe = (first(unlimited, size, allowed, meets=False) or size - 1) + 1
            answers.append(CacheForTarget(target, size, bound(size, size) / requests, floor, safe))
        else:
            answers.append(CacheForTarget(target, None, None, floor, None))
    return answers


def buffers(
    chunks: Iterable[np.ndarray],
    stream: Frequencies,
    targets: Sequence[int],
    pair_bytes: int,
    merge_factor: int | None,
) -> list[BufferForTarget]:
    """Find the smallest sort buffer for each target disk I/O, which is in bytes."""
    # The I/O drops where a pass is saved, so the exact size of each such buffer is worth trying.
    least = merging.least_buffers(stream.items, merge_factor)
    sizes = round_sizes(stream.items, range(1, 100))
    tried = np.union1d(sizes[sizes >= least[-1]], least).tolist()
    pairs = _disk_pairs(chunks, stream, tried, merge_factor, max(targets) // pair_bytes)
    disk = [pair_bytes * pairs[buffer] for buffer in tried]
    answers = []
    for target in targets:
        enough = np.array([used <= target for used in disk])
        if not enough[-1]:
            answers.append(BufferForTarget(target, None, None, None, None, disk[-1]))
            continue
        first, safe = enough.argmax(), np.flatnonzero(~enough).max(initial=-1) + 1
        smallest = (tried[first], tried[first] * pair_bytes, disk[first], tried[safe])
        answers.append(BufferForTarget(target, *smallest, disk[-1]))
    return answers


def _disk_pairs(
    chunks: Iterable[np.ndarray],
    stream: Frequencies,
    tried: list[int],
    merge_factor: int | None,
    most: int,
) -> dict[int, int]:
    """Measure each buffer's disk I/O in pairs; or, where that must exceed `most`, bound it below.

    Small buffers have many passes, so they are slow to measure. But a buffer needs at least the I/O
    of one ten times as large, whose runs join its own. So we go down one power of ten at a time.
    """
    disk: dict[int, int] = {}
    with Spool(np.uint32) as spool:
        for _, distances in with_distances(chunks, stream.population):
            spool.append(distances)
        for _, of_one_power in groupby(reversed(tried), key=lambda buffer: len(str(buffer))):
            bounds = {buffer: disk.get(10 * buffer, 0) for buffer in of_one_power}
            disk |= bounds
            if not (hopeful := [buffer for buffer in bounds if bounds[buffer] <= most]):
                continue
            merges = stream.items, hopeful, merge_factor
            spill = Spill(merging.all_run_lengths(*merges))
            for distances in spool.pieces(CHUNK):
                spill.add(distances)
            written = merging.pairs_written(spill.pairs, *merges).astype(np.int64)
            pairs = merging.disk_pairs(stream.items, stream.distinct, written)
            disk.update(zip(hopeful, pairs.tolist(), strict=True))
    return disk
