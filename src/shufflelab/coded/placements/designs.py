"""Our placements. Like the user's, each gives the holders of every subfile, or None.

Those that are regular take the multiple of their number of sets that is nearest to `subfiles`.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, product
from math import comb
from pathlib import Path

import numpy as np

from shufflelab.base.errors import InputError, TooLargeError
from shufflelab.base.functions import Function, several

Holders = Sequence[Sequence[int]]

MOST_SUBFILES = 1_000_000


def batches(rng: np.random.Generator, servers: int, copies: int, subfiles: int) -> Holders:
    """The talk's: every set of r servers holds as many subfiles. That takes C(K, r) of them."""
    return _evenly(combinations(range(servers), copies), comb(servers, copies), subfiles)


def random(rng: np.random.Generator, servers: int, copies: int, subfiles: int) -> Holders:
    """Each subfile is held by r servers picked at random."""
    return [rng.choice(servers, copies, replace=False).tolist() for _ in range(subfiles)]


def ring(rng: np.random.Generator, servers: int, copies: int, subfiles: int) -> Holders:
    """Each subfile is held by r neighbours on a ring, as under consistent hashing.

    >>> ring(None, servers=4, copies=2, subfiles=4)
    [[0, 1], [1, 2], [2, 3], [3, 0]]
    """
    sets = ([(first + step) % servers for step in range(copies)] for first in range(servers))
    return _evenly(sets, servers, subfiles)


def hypercube(rng: np.random.Generator, servers: int, copies: int, subfiles: int) -> Holders | None:
    """The servers form r equal classes, and each subfile is held by one server of every class.

    That takes only (K/r)^r subfiles, and needs r to divide K. The design is from the literature
    on coded computing, and not ours.

    >>> hypercube(None, servers=4, copies=2, subfiles=4)
    [(0, 2), (0, 3), (1, 2), (1, 3)]
    """
    side, left_over = divmod(servers, copies)
    if left_over:
        return None
    classes = (range(first, first + side) for first in range(0, servers, side))
    return _evenly(product(*classes), side**copies, subfiles)


_BY_NAME = {design.__name__: design for design in (batches, random, ring, hypercube)}


def chosen(placements: Iterable[object], folder: Path = Path()) -> tuple[Function, ...]:
    """Find the placements. If there are any, the talk's come first, as their baseline."""
    wanted = list(placements)
    return several(["batches", *wanted] if wanted else [], folder, _named, [*_BY_NAME, "limit"])


def _named(name: str) -> Callable[..., Holders | None]:
    if name not in _BY_NAME:
        raise InputError(f"{name!r} is not a placement; the choices are {', '.join(_BY_NAME)}")
    return _BY_NAME[name]


def _evenly(sets: Iterable[Sequence[int]], number: int, subfiles: int) -> Holders:
    if number > MOST_SUBFILES:
        raise TooLargeError(f"it needs more than {MOST_SUBFILES:,} subfiles")
    return list(sets) * max(min(round(subfiles / number), MOST_SUBFILES // number), 1)
