"""A keyed permutation of 0..size−1, for orders too long to store.

A Feistel network permutes the next power of two. A value that lands past the end is sent
through again ("cycle walking"), which keeps the map one to one.
"""

import numpy as np

from shufflelab.compiled import compiled

_ROUND_PAIRS = 3
_FEWEST_BITS = 10  # over fewer, the network reaches some orders visibly more often than others


def draw_key(size: int, rng: np.random.Generator) -> np.ndarray:
    """Pick a permutation: its size, the widths of the two halves, and the round keys."""
    bits = max((size - 1).bit_length(), _FEWEST_BITS)
    rounds = rng.integers(2**32, size=2 * _ROUND_PAIRS)
    return np.array([size, bits // 2, bits - bits // 2, *rounds], np.int64)


@compiled
def permuted(value: int, key: np.ndarray) -> int:
    """Give one value's place."""
    value = _network(value, key)
    while value >= key[0]:
        value = _network(value, key)
    return value


@compiled
def permuted_range(start: int, stop: int, key: np.ndarray) -> np.ndarray:
    """Give the places of start..stop−1. The same as `permuted`, in loops that vectorise."""
    places = np.empty(stop - start, np.int64)
    waiting, values = np.arange(stop - start), np.arange(start, stop)
    left = len(values)
    while left:
        for i in range(left):
            values[i] = _network(values[i], key)
        walking, left = left, 0
        for i in range(walking):
            places[waiting[i]] = values[i]
            waiting[left], values[left] = waiting[i], values[i]
            left += values[i] >= key[0]
    return places


@compiled
def _network(value: int, key: np.ndarray) -> int:
    low_bits, high_bits = key[1], key[2]
    low, high = np.uint32(value & ((1 << low_bits) - 1)), np.uint32(value >> low_bits)
    for pair in range(_ROUND_PAIRS):
        high = np.uint32(high ^ _mix(low, key[3 + 2 * pair], high_bits))
        low = np.uint32(low ^ _mix(high, key[4 + 2 * pair], low_bits))
    return np.int64(high) << low_bits | np.int64(low)  # type: ignore[return-value]


@compiled
def _mix(half: np.uint32, round_key: int, bits: int) -> np.uint32:
    # The multipliers are those of MurmurHash3's finaliser.
    mixed = np.uint32(np.uint32(half + round_key) * np.uint32(0x85EBCA6B))
    mixed = np.uint32(np.uint32(mixed ^ (mixed >> np.uint32(15))) * np.uint32(0xC2B2AE35))
    return np.uint32(mixed >> np.uint32((32 - bits) & 31))
