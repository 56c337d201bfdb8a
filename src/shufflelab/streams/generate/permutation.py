"""A keyed permutation of 0..size−1, for orders too long to store.

A Feistel network permutes the next power of two. A value that lands past the end is sent
through again ("cycle walking"), which keeps the map one to one.
"""

import numpy as np

from shufflelab.base.compiled import compiled

Key = tuple[int, ...]
"""The size, the widths of the two halves, and six round keys."""

_FEWEST_BITS = 10  # over fewer, the network reaches some orders visibly more often than others


def draw_key(size: int, rng: np.random.Generator) -> Key:
    """Pick a permutation."""
    bits = max((size - 1).bit_length(), _FEWEST_BITS)
    return (size, bits // 2, bits - bits // 2, *rng.integers(2**32, size=6).tolist())


@compiled
def permuted(value: int, key: Key) -> int:
    """Return one value's place."""
    value = _network(value, key)
    while value >= key[0]:
        value = _network(value, key)
    return value


@compiled
def permuted_range(start: int, stop: int, key: Key) -> np.ndarray:
    """Return the places of start..stop−1. The same as `permuted`, with no branch to mispredict."""
    places = np.empty(stop - start, np.int64)
    for i in range(len(places)):
        places[i] = _network(start + i, key)
    waiting, values, left = np.empty_like(places), np.empty_like(places), 0
    for i in range(len(places)):
        waiting[left], values[left] = i, places[i]
        left += places[i] >= key[0]
    while left:
        for i in range(left):
            values[i] = _network(values[i], key)
        walking, left = left, 0
        for i in range(walking):
            place = places[waiting[i]] = values[i]
            waiting[left], values[left] = waiting[i], place
            left += place >= key[0]
    return places


@compiled
def _network(value: int, key: Key) -> int:
    _, low_bits, high_bits, a, b, c, d, e, f = key
    low_mask, high_mask = np.uint32((1 << low_bits) - 1), np.uint32((1 << high_bits) - 1)
    low, high = np.uint32(value & low_mask), np.uint32(value >> low_bits)
    high = _round(high, low, np.uint32(a), high_mask)
    low = _round(low, high, np.uint32(b), low_mask)
    high = _round(high, low, np.uint32(c), high_mask)
    low = _round(low, high, np.uint32(d), low_mask)
    high = _round(high, low, np.uint32(e), high_mask)
    low = _round(low, high, np.uint32(f), low_mask)
    return np.int64(high) << low_bits | np.int64(low)  # type: ignore[return-value]


@compiled
def _round(changed: np.uint32, half: np.uint32, round_key: np.uint32, mask: np.uint32) -> np.uint32:
    # The multipliers are those of MurmurHash3's finaliser.
    mixed = np.uint32(np.uint32(half ^ round_key) * np.uint32(0x85EBCA6B))
    mixed = np.uint32(np.uint32(mixed ^ np.uint32(mixed >> 15)) * np.uint32(0xC2B2AE35))
    return np.uint32(changed ^ np.uint32(mixed >> 12) & mask)
