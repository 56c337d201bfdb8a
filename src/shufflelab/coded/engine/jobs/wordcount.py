"""Count words, into `word<TAB>count` lines sorted by word."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

import numpy as np

from shufflelab.coded.engine.inputs import WHITESPACE, Subfile, texts
from shufflelab.coded.engine.jobs import spaced
from shufflelab.coded.engine.jobs.tallies import tally, total

_FEWEST_MERGED = 8


class WordCount:
    """A word is what `str.split()` gives. A value has the form of the output."""

    unit = 1
    expansion = 0

    def __init__(self) -> None:
        total([tally("")])  # loads the compiled code, which is no part of a phase's time

    def read(self, subfile: Subfile) -> np.ndarray:
        tallies = []
        for text in texts(subfile, WHITESPACE):
            tallies.append(tally(text))
            # Only once their size has doubled, so that the merging stays linear.
            if len(tallies) > _FEWEST_MERGED and sum(map(len, tallies)) > 2 * len(tallies[0]):
                tallies = [total(tallies)]
        return tallies[0] if len(tallies) == 1 else total(tallies)

    def sample(self, content: np.ndarray, count: int) -> list[bytes]:
        starts = _line_starts(content)
        return [_word(content, starts, line) for line in spaced(len(starts) - 1, count)]

    def partition(
        self, content: np.ndarray, splitters: list[bytes], servers: int
    ) -> list[np.ndarray]:
        starts = _line_starts(content)
        lines, word = range(len(starts) - 1), partial(_word, content, starts)
        cuts = [bisect_left(lines, splitter, key=word) for splitter in splitters]
        return np.split(content, starts[cuts or [0] * (servers - 1)])

    def reduce(self, values: Sequence[np.ndarray]) -> np.ndarray:
        return total(values)


def _line_starts(lines: np.ndarray) -> np.ndarray:
    return np.append(0, np.flatnonzero(lines == ord("\n")) + 1)


def _word(lines: np.ndarray, starts: np.ndarray, line: int) -> bytes:
    return lines[starts[line] : starts[line + 1]].tobytes().partition(b"\t")[0]
