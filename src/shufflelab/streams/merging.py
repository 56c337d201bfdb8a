"""What it takes to merge a sort's runs."""

from math import isqrt

import numpy as np
from numpy.typing import ArrayLike


def disk_pairs(items: int, keys: int, spilled: ArrayLike) -> np.ndarray:
    """Count the disk I/O of a sort with one merge, in pairs.

    It is the input, the output, and each run written and read back.
    """
    return items + keys + 2 * np.asarray(spilled)


def passes(items: int, buffer: int, factor: int | None) -> int | None:
    """Count the rounds of merging. A merge holds a pair of each run, and takes at most `factor`.

    >>> [passes(10_000, buffer, None) for buffer in (100, 99, 10, 1)]
    [1, 2, 3, None]
    """
    runs, width, rounds = -(-items // buffer), min(buffer, factor or buffer), 1
    while runs > width:
        if width == 1:
            return None
        runs, rounds = -(-runs // width), rounds + 1
    return rounds


def least_buffer(items: int, factor: int | None) -> int:
    """Give the smallest buffer whose runs one merge can take.

    >>> least_buffer(10_000, None), least_buffer(10_000, 10)
    (100, 1000)
    """
    return max(isqrt(items - 1) + 1, -(-items // (factor or items)))


def too_many_runs(items: int, buffers: list[int], factor: int | None) -> str:
    """Say so, if one merge cannot take the runs of some buffer."""
    least = least_buffer(items, factor)
    if min(buffers) >= least:
        return ""
    return (
        f"a buffer under {least:,} pairs makes too many runs for one merge, so such a sort needs "
        "more disk I/O than is counted here"
    )
