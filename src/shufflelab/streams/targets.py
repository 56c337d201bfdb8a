"""The inverse questions: the cache for a target miss ratio, the buffer for a target disk I/O."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from shufflelab.arrays import round_sizes
from shufflelab.histograms import Frequencies
from shufflelab.streams import sized_lru
from shufflelab.streams.lru import MissCurve
from shufflelab.streams.recording import Recording
from shufflelab.streams.spill import Spill, disk_pairs


class CacheForTarget(NamedTuple):
    """The smallest cache with at most the target's miss ratio."""

    target_miss_ratio: float
    size: int | None
    """None if no cache reaches the target."""
    miss_ratio: float | None
    floor: float
    """The miss ratio of an unlimited cache, which still misses each key's first request."""


class BufferForTarget(NamedTuple):
    """Sort buffers with at most the target's disk I/O.

    The spill is not monotone in the buffer, so there are two answers. The buffers tried are
    every size up to 100 pairs, then sizes of two significant digits, and the whole stream.
    """

    target_bytes: int
    buffer: int | None
    """The smallest buffer tried that meets the target, in pairs. None if none does."""
    buffer_bytes: int | None
    disk_bytes: int | None
    safe_buffer: int | None
    """The smallest from which every larger buffer tried meets it too."""
    floor_bytes: int
    """The disk I/O with a buffer that holds everything."""


def smallest_caches(curve: MissCurve, targets: Sequence[float]) -> list[CacheForTarget]:
    """Size a cache in objects."""
    misses = curve.misses(np.arange(curve.largest_useful + 1))
    requests, floor = int(misses[0]), int(misses[-1])
    answers = []
    for target in targets:
        enough = misses[1:] <= _allowed(target, requests)
        size = int(enough.argmax()) + 1 if enough[-1] else None
        ratio = float(misses[size] / requests) if size else None
        answers.append(CacheForTarget(target, size, ratio, floor / requests))
    return answers


def smallest_byte_caches(
    trace: Recording, targets: Sequence[float], warmup: int
) -> list[CacheForTarget]:
    """Size a cache in bytes.

    The curve is not monotone, so this is branch and bound: no capacity in low..high misses
    less than one of `high` bytes in which the objects larger than `low` take no room.
    """
    requests, unlimited = trace.frequencies.items - warmup, max(int(trace.total_bytes.sum()), 1)

    def misses(low: int, high: int) -> int:
        return sized_lru.simulate(trace.replay(), len(trace.counts), high, warmup, low)[0]

    def search(low: int, high: int, allowed: int) -> int | None:
        if misses(low, high) > allowed:
            return None
        if low == high:
            return low
        middle = (low + high) // 2
        return search(low, middle, allowed) or search(middle + 1, high, allowed)

    answers = []
    for target in targets:
        size = search(1, unlimited, _allowed(target, requests))
        ratio = misses(size, size) / requests if size else None
        answers.append(CacheForTarget(target, size, ratio, misses(unlimited, unlimited) / requests))
    return answers


def smallest_buffers(
    distances: Iterable[np.ndarray], stream: Frequencies, targets: Sequence[int], pair_bytes: int
) -> list[BufferForTarget]:
    """Size a sort buffer."""
    items = stream.items
    buffers = round_sizes(items, range(1, 100)).tolist()
    spill = Spill(buffers)
    for chunk in distances:
        spill.add(chunk)
    disk = [pair_bytes * n for n in disk_pairs(items, stream.distinct, spill.pairs).tolist()]
    answers = []
    for target in targets:
        enough = np.array([used <= target for used in disk])
        if not enough[-1]:
            answers.append(BufferForTarget(target, None, None, None, None, disk[-1]))
            continue
        first, safe = enough.argmax(), np.flatnonzero(~enough).max(initial=-1) + 1
        found = (buffers[first], buffers[first] * pair_bytes, disk[first], buffers[safe])
        answers.append(BufferForTarget(target, *found, disk[-1]))
    return answers


def _allowed(target: float, requests: int) -> int:
    """Take the target as the decimal that was typed: 0.29 of 100 is 29, not 28.999."""
    return int(Fraction(str(target)) * requests)
