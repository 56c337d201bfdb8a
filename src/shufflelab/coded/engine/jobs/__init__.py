"""What the engine asks of a job. Each job is a module here."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from shufflelab.coded.engine.inputs import Subfile


class Job(Protocol):
    """A MapReduce job. The r servers that map a subfile must get the same bytes from it."""

    unit: int
    """A subfile is cut at a multiple of this many bytes."""
    expansion: int
    """Map is sure to put out this many bytes for each that it reads."""

    def read(self, subfile: Subfile) -> Any:
        """Do the part of Map that does not depend on which server gets which key."""

    def sample(self, content: Any, count: int) -> list:
        """Pick about `count` keys of what `read` gave. They decide each server's range of keys."""

    def partition(self, content: Any, splitters: list, servers: int) -> Sequence[np.ndarray]:
        """Return the bytes for each server. Server k's keys start at splitters[k − 1]."""

    def reduce(self, values: Sequence[np.ndarray]) -> Any:
        """Reduce one server's values, given in the order of their subfiles."""


def as_array(content: bytes) -> np.ndarray:
    """View bytes as the scheme wants them."""
    return np.frombuffer(content, np.uint8)


def spaced(length: int, count: int) -> list[int]:
    """Return at most `count` evenly spaced places in a sequence.

    >>> spaced(100, 2), spaced(2, 100)
    ([25, 75], [0, 1])
    """
    count = min(count, length)
    return [(2 * place + 1) * length // (2 * count) for place in range(count)]
