"""An LRU cache sized in bytes, simulated directly at each capacity.

Stack distances are wrong here: an object too large for a cache passes it by, and one that
shrinks leaves room that nothing refills. The rules:
- A request hits if its key is cached and its size fits the cache. The object takes the size
  of its latest request, and evicts others if it has grown.
- An object larger than the cache misses, evicts nothing, and drops its older copy.
- A fill changes the cache as a request does, and is not counted.
"""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from shufflelab.base.chunks import Chunk
from shufflelab.base.compiled import compiled
from shufflelab.base.intrinsics import prefetch

_OLDER, _NEWER, _BYTES, _ABSENT = 0, 1, 2, -1
_USED, _REQUESTS, _MISSES, _MISSED_BYTES = range(4)


class Misses(NamedTuple):
    """What missed, at each capacity."""

    misses: np.ndarray
    miss_ratio: np.ndarray
    missed_bytes: np.ndarray
    byte_miss_ratio: np.ndarray


def misses(
    replay: Callable[[], Iterable[Chunk]],
    keys: int,
    capacities: Sequence[int],
    warmup: int,
    threads: int,
) -> Misses:
    """Simulate each capacity."""
    with ThreadPoolExecutor(threads) as pool:
        # No object fits a capacity of −1, so it counts every request and byte.
        totals = pool.map(lambda size: simulate(replay(), keys, size, warmup), [-1, *capacities])
        requests, volume = np.array(list(totals)).T
    return Misses(
        requests[1:], requests[1:] / requests[0], volume[1:], volume[1:] / (volume[0] or np.nan)
    )


def simulate(
    requests: Iterable[Chunk], keys: int, capacity: int, warmup: int = 0, other: int | None = None
) -> tuple[int, int]:
    """Count the misses and their bytes; or bound them, over the capacities from this to `other`.

    An object whose size lies between the two fits only some of those caches. Below `capacity`,
    it takes no room, so none of them misses less. Above, it empties the cache, so none misses more.
    """
    ring = np.full((keys + 1, 3), _ABSENT, np.int64)
    ring[keys, :2] = keys  # the last row joins the ends of the list
    state = np.zeros(4, np.int64)
    other = capacity if other is None else other
    for ids, sizes, fills in requests:
        _serve(ids, sizes, fills, ring, state, capacity, other, warmup)  # type: ignore[arg-type]
    return int(state[_MISSES]), int(state[_MISSED_BYTES])


@compiled
def _serve(
    ids: np.ndarray,
    sizes: np.ndarray,
    fills: np.ndarray | None,
    ring: np.ndarray,
    state: np.ndarray,
    capacity: int,
    other: int,
    warmup: int,
) -> None:
    ends, used, requests = len(ring) - 1, state[_USED], state[_REQUESTS]

    def unlink(key: int) -> int:
        older, newer, size = ring[key, _OLDER], ring[key, _NEWER], ring[key, _BYTES]
        ring[older, _NEWER], ring[newer, _OLDER], ring[key, _BYTES] = newer, older, _ABSENT
        return size

    for i in range(len(ids)):
        prefetch(ring, 3 * ids[min(i + 16, len(ids) - 1)])
        key, size = np.int64(ids[i]), sizes[i]
        cached = ring[key, _BYTES] != _ABSENT
        if cached:
            used -= unlink(key)  # type: ignore[arg-type]
        is_request = True if fills is None else not fills[i]
        requests += is_request
        if (size > capacity or not cached) and is_request and requests > warmup:
            state[_MISSES] += 1
            state[_MISSED_BYTES] += size
        if size <= capacity:
            size = size if size <= other else 0
            used += size
            while used > capacity:
                used -= unlink(ring[ends, _NEWER])
            newest = ring[ends, _OLDER]
            ring[key, _OLDER], ring[key, _NEWER], ring[key, _BYTES] = newest, ends, size
            ring[newest, _NEWER] = ring[ends, _OLDER] = key
        elif size <= other:
            while ring[ends, _NEWER] != ends:
                used -= unlink(ring[ends, _NEWER])
    state[_USED], state[_REQUESTS] = used, requests
