"""The loops of our eviction policies. Each admits the key that missed, and counts the misses.

They take the keys, numbered from 0; the number of keys; the cache's size, which is no more than
that; the first request to count; and a source of random numbers.
"""

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.base.intrinsics import highest_bit, prefetch

_NEVER = 0
_AHEAD = 16
# What is known of a key. Each hit adds one to _CACHED, up to a policy's limit.
_ABSENT, _GHOST, _CACHED = 0, 1, 2


@compiled
def fifo(ids: np.ndarray, keys: int, size: int, warmup: int, rng: np.random.Generator) -> int:
    """Evict the key that came in first. So a key stays until `size` more have come in."""
    came_in = np.zeros(keys, np.uint32)  # as the how-manieth; 0 for never
    admitted = misses = 0
    for t in range(len(ids)):
        prefetch(came_in, ids[min(t + _AHEAD, len(ids) - 1)])
        missed = came_in[ids[t]] <= max(admitted - size, 0)
        admitted += missed
        came_in[ids[t]] = max(came_in[ids[t]], admitted * missed)
        misses += missed & (t >= warmup)
    return misses


@compiled
def random(ids: np.ndarray, keys: int, size: int, warmup: int, rng: np.random.Generator) -> int:
    """Evict any cached key, with equal chance."""
    is_cached, slots = np.zeros(keys, np.bool_), np.empty(size, np.uint32)
    used = misses = 0
    for t in range(len(ids)):
        if is_cached[ids[t]]:
            continue
        misses += t >= warmup
        if used < size:
            slot, used = used, used + 1
        else:
            slot = int(rng.random() * size)
            is_cached[slots[slot]] = False
        slots[slot], is_cached[ids[t]] = ids[t], True
    return misses


@compiled
def sieve(ids: np.ndarray, keys: int, size: int, warmup: int, rng: np.random.Generator) -> int:
    """A hand moves from old keys to new, and evicts the first with no hit since it last passed.

    The keys that it has passed and those yet to come are two queues, which change places when
    it reaches the newest.

    Source: Zhang, Yang, Yue, Vigfusson and Rashmi, "SIEVE is Simpler than LRU", NSDI 2024.
    """
    state, last = np.zeros(keys, np.uint8), _ring_mask(size)
    coming, passed = np.empty(last + 1, np.uint32), np.empty(last + 1, np.uint32)
    hand = end = spared = misses = 0
    for t in range(len(ids)):
        prefetch(state, ids[min(t + _AHEAD, len(ids) - 1)])
        if state[ids[t]] != _ABSENT:
            state[ids[t]] = _CACHED + 1
            continue
        misses += t >= warmup
        while end - hand + spared == size:
            key = coming[hand & last]
            hand += 1
            if state[key] == _CACHED:
                state[key] = _ABSENT
            else:
                state[key], passed[spared] = _CACHED, key
                spared += 1
            if hand == end:
                coming, passed, hand, end, spared = passed, coming, 0, spared, 0
        state[ids[t]], coming[end & last] = _CACHED, ids[t]
        end += 1
    return misses


@compiled
def s3fifo(ids: np.ndarray, keys: int, size: int, warmup: int, rng: np.random.Generator) -> int:
    """A new key waits in a small queue, a tenth of the cache, and joins the main one with two hits.

    Otherwise it is evicted, and kept in mind as a *ghost*; one that returns goes straight to the
    main queue. There a key goes round again for each hit, of three at most. While the cache first
    fills, new keys overflow into the main queue, as in its authors' simulator, libCacheSim.

    Source: Yang, Zhang, Qiu, Yue and Rashmi, "FIFO Queues are All You Need for Cache Eviction",
    SOSP 2023.
    """
    state, last = np.zeros(keys, np.uint8), _ring_mask(size)
    small, main = np.empty(last + 1, np.uint32), np.empty(last + 1, np.uint32)
    small_size, most_ghosts = size // 10, size * 9 // 10
    # A ghost can leave from anywhere, so they are a ring of links: [older, newer], from `keys`.
    links = np.full((keys + 1, 2), keys, np.uint32)
    small_start = small_end = main_start = main_end = ghosts = misses = 0
    is_filling = True
    for t in range(len(ids)):
        prefetch(state, ids[min(t + _AHEAD, len(ids) - 1)])
        requested = ids[t]
        if state[requested] >= _CACHED:
            state[requested] = min(state[requested] + 1, _CACHED + 3)
            continue
        misses += t >= warmup
        has_returned = state[requested] == _GHOST
        if has_returned:
            _unlink(links, requested)
            ghosts -= 1
        is_full = small_end - small_start + main_end - main_start == size
        is_filling &= not is_full
        if main_end - main_start <= size - small_size:
            while is_full and small_end > small_start:
                key = small[small_start & last]
                small_start += 1
                if state[key] >= _CACHED + 2:
                    state[key], main[main_end & last] = _CACHED, key
                    main_end += 1
                else:
                    state[key], is_full = _GHOST, False
                    _append(links, key)
                    ghosts += 1
        if ghosts > most_ghosts:
            state[links[keys, 1]] = _ABSENT
            _unlink(links, links[keys, 1])
            ghosts -= 1
        while is_full:
            key = main[main_start & last]
            main_start += 1
            if state[key] > _CACHED:
                state[key] -= 1
                main[main_end & last] = key
                main_end += 1
            else:
                state[key], is_full = _ABSENT, False
        state[requested] = _CACHED
        if has_returned or (is_filling and small_end - small_start >= small_size):
            main[main_end & last] = requested
            main_end += 1
        else:
            small[small_end & last] = requested
            small_end += 1
    return misses


@compiled
def _ring_mask(size: int) -> int:
    """Return the last index of a ring of 2^k places with room for `size` keys."""
    return (2 << highest_bit(np.uint64(size))) - 1


@compiled
def _unlink(links: np.ndarray, key: int) -> None:
    older, newer = links[key, 0], links[key, 1]
    links[older, 1], links[newer, 0] = newer, older


@compiled
def _append(links: np.ndarray, key: int) -> None:
    end = len(links) - 1
    newest = links[end, 0]
    links[key, 0], links[key, 1] = newest, end
    links[newest, 1] = links[end, 0] = key


@compiled
def optimal(
    next_use: np.ndarray, keys: int, size: int, warmup: int, rng: np.random.Generator
) -> int:
    """Evict the key that is needed latest (Belady, 1966).

    The cache is a bitmap of the times at which its keys are next needed, so a request hits if
    its own bit is set. Each further level has a bit for each word below that is not empty.
    """
    levels, words = [0], len(next_use) // 64 + 1
    while words > 1:
        levels.append(levels[-1] + words)
        words = words // 64 + 1
    starts, bits, one = np.array(levels), np.zeros(levels[-1] + 1, np.uint64), np.uint64(1)
    room, misses = size, 0  # a key that is never needed again counts as room
    for t in range(len(next_use)):
        prefetch(bits, next_use[min(t + _AHEAD, len(next_use) - 1)] >> 6)
        if not bits[t >> 6] >> np.uint64(t & 63) & one:
            misses += t >= warmup
            if room:
                room -= 1
            else:
                latest = 0
                for level in range(len(starts) - 1, -1, -1):
                    latest = latest << 6 | highest_bit(bits[starts[level] + latest])
                for level in range(len(starts)):
                    word = starts[level] + (latest >> 6)
                    bits[word] ^= one << np.uint64(latest & 63)
                    if bits[word]:
                        break
                    latest >>= 6
        needed = np.int64(next_use[t])
        if needed == _NEVER:
            room += 1
            continue
        for level in range(len(starts)):
            bits[starts[level] + (needed >> 6)] |= one << np.uint64(needed & 63)
            needed >>= 6
    return misses


@compiled
def next_uses(ids: np.ndarray, keys: int) -> np.ndarray:
    """Return, for each request, when its key is next asked for; 0 for never."""
    coming, next_use = np.zeros(keys, np.uint32), np.empty(len(ids), np.uint32)
    for t in range(len(ids) - 1, -1, -1):
        prefetch(coming, ids[max(t - _AHEAD, 0)])
        next_use[t], coming[ids[t]] = coming[ids[t]], t
    return next_use


@compiled
def by_first_appearance(ids: np.ndarray, keys: int) -> np.ndarray:
    """Number the keys from 0 as they first appear, as int64.

    >>> by_first_appearance(np.array([2, 0, 2, 1], np.uint32), 3).tolist()
    [0, 1, 0, 2]
    """
    numbers, renumbered, seen = np.full(keys, -1), np.empty(len(ids), np.int64), 0
    for t in range(len(ids)):
        if numbers[ids[t]] < 0:
            numbers[ids[t]] = seen
            seen += 1
        renumbered[t] = numbers[ids[t]]
    return renumbered
