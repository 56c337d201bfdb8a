"""What it takes to merge a sort's runs.

A merge takes at most F runs, where F is the merge factor or the buffer's pairs, whichever is less.
While there are more than F runs, a pass merges each F neighbours into one, combines equal keys, and
rewrites every run. The runs after pass j are then exactly those that a buffer of m F^j would spill.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike


def run_lengths(items: int, buffer: int, factor: int | None) -> list[int]:
    """List how many input pairs one run stands for, at the start of each merge pass.

    The list is empty if the runs cannot be merged, since the buffer has room for only one pair.

    >>> [run_lengths(10_000, buffer, 10) for buffer in (1000, 200, 5, 1)]
    [[1000], [200, 2000], [5, 25, 125, 625, 3125], []]
    """
    width, lengths = min(int(buffer), factor or items), [buffer]
    while lengths[-1] * width < items:
        if width == 1:
            return []
        lengths.append(lengths[-1] * width)
    return lengths


def least_buffers(items: int, factor: int | None) -> list[int]:
    """Return the smallest buffer that needs at most one pass, then two, and so on.

    >>> least_buffers(100, None), least_buffers(100, 3)
    ([10, 5, 4, 3, 3, 2], [34, 12, 4, 3, 3, 2])
    """
    buffers = range(min(2, items), items + 1)

    def saved_passes(buffer: int) -> int:
        return -len(run_lengths(items, buffer, factor))

    passes = range(1, 1 - saved_passes(buffers[0]))
    return [buffers[bisect_left(buffers, -most, key=saved_passes)] for most in passes]


def all_run_lengths(items: int, buffers: Iterable[int], factor: int | None) -> np.ndarray:
    """Return the run lengths of all these buffers' passes, each once and in rising order."""
    lengths = {length for buffer in buffers for length in run_lengths(items, buffer, factor)}
    return np.array(sorted(lengths))


def pairs_written(
    spill: Callable[[np.ndarray], np.ndarray], items: int, buffers: ArrayLike, factor: int | None
) -> np.ndarray:
    """Count the pairs that all passes write as runs: L(m) + L(mF) + …, where L is `spill`.

    It is NaN for a buffer that cannot merge.
    """
    sizes = np.asarray(buffers).tolist()
    lengths = all_run_lengths(items, sizes, factor)
    spilled = dict(zip(lengths, spill(lengths) if len(lengths) else (), strict=True))
    of_passes = ([spilled[length] for length in run_lengths(items, m, factor)] for m in sizes)
    return np.array([sum(pairs) if pairs else np.nan for pairs in of_passes], float)


def disk_pairs(items: int, keys: int, written: ArrayLike) -> np.ndarray:
    """Count a sort's disk I/O in pairs: the input, the output, and each run written and read."""
    return items + keys + 2 * np.asarray(written)
