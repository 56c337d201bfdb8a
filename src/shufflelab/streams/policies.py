"""Eviction policies beside LRU, for caches of so many objects. Each admits the key that missed.

To add one, write its loop and give it a line in `POLICIES`.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.base.errors import InputError
from shufflelab.base.intrinsics import highest_bit, prefetch

_NEVER = 0
_AHEAD = 16


@compiled
def _fifo(ids: np.ndarray, keys: int, size: int, warmup: int, rng: np.random.Generator) -> int:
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
def _random(ids: np.ndarray, keys: int, size: int, warmup: int, rng: np.random.Generator) -> int:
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
def _optimal(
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
    """Give, for each request, when its key is next asked for; 0 for never."""
    coming, found = np.zeros(keys, np.uint32), np.empty(len(ids), np.uint32)
    for t in range(len(ids) - 1, -1, -1):
        prefetch(coming, ids[max(t - _AHEAD, 0)])
        found[t], coming[ids[t]] = coming[ids[t]], t
    return found


class Policy(NamedTuple):
    """How a full cache chooses what to evict."""

    loop: Callable[..., int]
    """loop(ids, keys, size, warmup, rng) counts the misses from request `warmup` on."""
    is_random: bool = False
    looks_ahead: bool = False
    """The loop takes `next_uses` in place of the ids."""


POLICIES = {
    "fifo": Policy(_fifo),
    "random": Policy(_random, is_random=True),
    "optimal": Policy(_optimal, looks_ahead=True),
}
MOST_REQUESTS = 2**32 - 1


def chosen(names: Iterable[object]) -> tuple[str, ...]:
    """Check the names. LRU may be among them, and is measured in any case."""
    lowered = [str(name).lower() for name in names]
    if unknown := [name for name in lowered if name not in ("lru", *POLICIES)]:
        raise InputError(f"{unknown[0]!r} is not a policy; they are lru, {', '.join(POLICIES)}")
    return tuple(dict.fromkeys(name for name in lowered if name != "lru"))


def misses(
    names: Iterable[str], ids: np.ndarray, keys: int, sizes: np.ndarray, warmup: int, seed: int
) -> dict[str, np.ndarray]:
    """Count each policy's misses at each size. No size's count depends on the other sizes."""
    found = {}
    for name in names:
        if len(ids) > MOST_REQUESTS:
            raise InputError(f"{name} is limited to {MOST_REQUESTS:,} requests; cut the trace")
        policy = POLICIES[name]
        requests = next_uses(ids, keys) if policy.looks_ahead else ids
        found[name] = np.array(
            [
                policy.loop(
                    requests, keys, min(size, keys), warmup, np.random.default_rng([seed, size])
                )
                for size in sizes.tolist()
            ]
        )
    return found
