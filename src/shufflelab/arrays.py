"""Small tools for arrays."""

from collections.abc import Sequence

import numpy as np


def grown(array: np.ndarray, length: int) -> np.ndarray:
    """Give an array of at least that length, padded with zeros, with room to grow again."""
    if length <= len(array):
        return array
    larger = np.zeros(max(length, 2 * len(array)), array.dtype)
    larger[: len(array)] = array
    return larger


def spread(low: float, high: float, points: int) -> np.ndarray:
    """Give whole numbers from low to high, evenly spaced on a log scale, all at least 1.

    >>> spread(1, 100, 5).tolist()
    [1, 3, 10, 32, 100]
    """
    return np.unique(np.geomspace(max(low, 1), max(high, 1), points).round().astype(np.int64))


def thinned(values: np.ndarray, most: int) -> np.ndarray:
    """Keep at most so many values, evenly, with the first and the last."""
    return values[np.unique(np.linspace(0, len(values) - 1, most).round().astype(int))]


def round_sizes(largest: int, leading: Sequence[int] = (1, 2, 5)) -> np.ndarray:
    """Give 1, 2, 5, 10, 20… and the largest; or other leading digits.

    >>> round_sizes(30).tolist()
    [1, 2, 5, 10, 20, 30]
    """
    steps = np.outer(10 ** np.arange(len(str(largest))), leading)
    return np.union1d(steps[steps < largest], [largest])
