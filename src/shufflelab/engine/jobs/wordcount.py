"""Count words, into `word<TAB>count` lines sorted by word."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from shufflelab.engine.inputs import WHITESPACE, Subfile, texts
from shufflelab.engine.jobs import as_array, spaced

Counts = list[tuple[str, int]]
"""Words and their counts, sorted by word."""


class WordCount:
    """A word is what `str.split()` gives. A value has the form of the output."""

    unit = 1
    expansion = 0

    def read(self, subfile: Subfile) -> Counts:
        counts: Counter[str] = Counter()
        for text in texts(subfile, WHITESPACE):
            counts.update(text.split())
        return _sorted(counts)

    def sample(self, content: Counts, count: int) -> list[str]:
        return [content[place][0] for place in spaced(len(content), count)]

    def partition(self, content: Counts, splitters: list[str], servers: int) -> list[np.ndarray]:
        cuts = [bisect_left(content, (word,)) for word in splitters] or [0] * (servers - 1)
        return [_lines(content[low:high]) for low, high in pairwise([0, *cuts, len(content)])]

    def reduce(self, values: Sequence[np.ndarray]) -> np.ndarray:
        totals: dict[str, int] = {}
        for value in values:
            fields = value.tobytes().decode().split()
            for word, count in zip(fields[::2], map(int, fields[1::2]), strict=True):
                totals[word] = totals.get(word, 0) + count
        return _lines(_sorted(totals))


def _sorted(counts: dict[str, int]) -> Counts:
    # Sorting bare strings is twice as fast as sorting pairs.
    return [(word, counts[word]) for word in sorted(counts)]


def _lines(counts: Counts) -> np.ndarray:
    return as_array("".join([f"{word}\t{count}\n" for word, count in counts]).encode())
