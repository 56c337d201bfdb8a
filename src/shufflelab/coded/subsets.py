"""Number the subsets of servers of one size, in colexicographic order."""

from functools import lru_cache
from math import comb

import numpy as np

from shufflelab.base.compiled import compiled


@lru_cache(maxsize=8)
def binomials(servers: int, largest: int) -> np.ndarray:
    """Return table[n, j] = C(n, j). A sorted subset's number is Σ table[member, place + 1]."""
    return np.array([[comb(n, j) for j in range(largest + 1)] for n in range(servers + 1)])


@lru_cache(maxsize=32)
def subsets(servers: int, size: int) -> np.ndarray:
    """List every subset's members, ascending, in the order of the subsets' numbers.

    >>> subsets(3, 2).tolist()
    [[0, 1], [0, 2], [1, 2]]
    """
    return _enumerate(comb(servers, size), size)


def numbers(members: np.ndarray, servers: int) -> np.ndarray:
    """Return the number of each subset, whose members ascend along the last axis."""
    size = members.shape[-1]
    return binomials(servers, size)[members, np.arange(1, size + 1)].sum(axis=-1)


@compiled
def _enumerate(count: int, size: int) -> np.ndarray:
    members_of, members = np.empty((count, size), np.int16), np.arange(size + 1)
    members[size] = -1
    for number in range(count):
        for place in range(size):
            members_of[number, place] = members[place]
        place = 0
        while members[place] + 1 == members[place + 1]:
            members[place] = place
            place += 1
        members[place] += 1
    return members_of
