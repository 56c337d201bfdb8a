"""Small tools for arrays."""

from collections.abc import Sequence

import numpy as np


def grown(array: np.ndarray, length: int) -> np.ndarray:
    """Return the array if it has `length` entries, or else a zero-padded copy at least doubled."""
    if length <= len(array):
        return array
    larger = np.zeros(max(length, 2 * len(array)), array.dtype)
    larger[: len(array)] = array
    return larger


def spread(low: float, high: float, points: int) -> np.ndarray:
    """Return whole numbers from low to high, evenly spaced on a log scale, all at least 1.

    >>> spread(1, 100, 5).tolist()
    [1, 3, 10, 32, 100]
    """
    return np.unique(np.geomspace(max(low, 1), max(high, 1), points).round().astype(np.int64))


def thinned(values: np.ndarray, most: int) -> np.ndarray:
    """Pick at most `most` values at evenly spaced indices, including the first and the last."""
    places = np.linspace(0, len(values) - 1, min(most, len(values)))
    return values[places.round().astype(int)]


def round_sizes(largest: int, leading: Sequence[int] = (1, 2, 5)) -> np.ndarray:
    """Return `leading` times each power of ten, while below `largest`, and then `largest`.

    >>> round_sizes(30).tolist()
    [1, 2, 5, 10, 20, 30]
    """
    steps = np.outer(10 ** np.arange(len(str(largest))), leading)
    return np.union1d(steps[steps < largest], [largest])


def grid(low: float, high: float, steps: Sequence[int] = (10, 20, 50)) -> np.ndarray:
    """Return the round whole numbers from `low` up to the first that reaches `high`.

    They are the `steps`, which lie in 10..99, times any power of ten.

    >>> grid(3, 120).tolist(), grid(1, 20, [10, 15, 20]).tolist()
    ([5, 10, 20, 50, 100, 200], [1, 2, 10, 15, 20])
    """
    tenths = (step * 10**power for power in range(19) for step in steps)
    sizes = np.array([size // 10 for size in tenths if size % 10 == 0 and size // 10 < 2**63])
    return sizes[sizes.searchsorted(low) : sizes.searchsorted(high) + 1]


def round_down(size: int) -> int:
    """Return the largest of 1, 2, 5, 10, 20… that is at most the size; or 1."""
    return int(grid(1, max(size, 1) + 1)[-2])
