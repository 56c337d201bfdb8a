"""Count words, into `word<TAB>count` lines sorted by word.

Counting, and adding such tallies up, work on a table with a row for each word: its first bytes as a
number, which settles most comparisons, then where it lies in the text, and its count. UTF-8 sorts
as its code points do.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.base.intrinsics import prefetch
from shufflelab.coded.engine.inputs import WHITESPACE, Subfile, texts
from shufflelab.coded.engine.jobs import spaced

_FEWEST_MERGED = 8
_HEAD, _START, _LENGTH, _COUNT = range(4)
_HEAD_BYTES = 7
_TAB, _NEWLINE, _ZERO = b"\t\n0"
_MIXER = 0x1E3779B97F4A7C15
_BATCH = 64
_LONGEST_COUNT = 19
# What `str.split()` splits at, beyond ASCII.
_WIDE_SPACES = [space for space in map(chr, range(0x80, 0x3001)) if space.isspace()]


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


def tally(text: str) -> np.ndarray:
    """Count the words that `str.split()` gives.

    >>> tally("to be or not to be").tobytes().split()
    [b'be', b'2', b'not', b'1', b'or', b'1', b'to', b'2']
    """
    for space in _WIDE_SPACES:
        text = text.replace(space, " ")
    content = np.frombuffer(bytearray(f" {text}{' ' * _HEAD_BYTES}", "utf-8"), np.uint8)
    # ASCII's spaces are 9 to 13 and 28 to 32. Bytes wrap around.
    blank = (content - 9 < 5) | (content - 28 < 5)
    edges = np.flatnonzero(blank[1:] != blank[:-1])
    # Room for every word to differ. Only the pages that are touched take memory.
    words = np.empty((len(edges) // 2, 4), np.int64)
    slots = np.zeros(1 << (len(words) * 5 // 4).bit_length(), np.uint32)
    return _lines(content, words[: _count(content, edges, words, slots)])


def total(tallies: Sequence[np.ndarray]) -> np.ndarray:
    """Add up some tallies."""
    content = np.concatenate([*tallies, np.zeros(_HEAD_BYTES, np.uint8)])
    words = np.empty((np.count_nonzero(content == _NEWLINE), 4), np.int64)
    _parse(content, words)
    return _lines(content, words)


def _lines(content: np.ndarray, words: np.ndarray) -> np.ndarray:
    words = _sorted(content, words, np.empty_like(words), np.empty(len(words) + 2, np.int64))
    lines = np.empty(words[:, _LENGTH].sum() + (2 + _LONGEST_COUNT) * len(words), np.uint8)
    return lines[: _write(content, words, lines)].copy()


@compiled
def _head(content: np.ndarray, start: int, length: int) -> int:
    """Read a word's first bytes, padded with zeros. Its length is no branch, for speed."""
    head = 0
    for place in range(_HEAD_BYTES):
        head = head << 8 | content[np.uint64(start + place)]
    beyond = 8 * max(_HEAD_BYTES - length, 0)
    return head >> beyond << beyond


@compiled
def _count(content: np.ndarray, edges: np.ndarray, words: np.ndarray, slots: np.ndarray) -> int:
    """Fill in a row for each distinct word, and return their number. A slot is a row, from 1."""
    distinct, last_slot, hashes = 0, len(slots) - 1, np.empty(_BATCH, np.int64)
    for first in range(0, len(words), _BATCH):
        # A batch is hashed first, so that its slots are fetched side by side.
        batch = min(_BATCH, len(words) - first)
        for n in range(batch):
            start, stop = edges[2 * (first + n)] + 1, edges[2 * (first + n) + 1] + 1
            mixed = _head(content, start, stop - start) * _MIXER
            for place in range(start + _HEAD_BYTES, stop):
                mixed = (mixed ^ content[place]) * _MIXER
            hashes[n] = (mixed ^ mixed >> 32) * _MIXER >> 32 & last_slot
            prefetch(slots, hashes[n])
        for n in range(batch):
            start, stop = edges[2 * (first + n)] + 1, edges[2 * (first + n) + 1] + 1
            head, slot = _head(content, start, stop - start), hashes[n]
            while slots[slot]:
                row = np.int64(slots[slot]) - 1
                if words[row, _HEAD] == head and words[row, _LENGTH] == stop - start:
                    place, shift = start + _HEAD_BYTES, words[row, _START] - start
                    while place < stop and content[place] == content[place + shift]:
                        place += 1
                    if place >= stop:
                        words[row, _COUNT] += 1
                        break
                slot = slot + 1 & last_slot
            else:
                words[distinct, _HEAD], words[distinct, _START] = head, start
                words[distinct, _LENGTH], words[distinct, _COUNT] = stop - start, 1
                distinct += 1
                slots[slot] = distinct
    return distinct


@compiled
def _parse(content: np.ndarray, words: np.ndarray) -> None:
    place = 0
    for row in range(len(words)):
        start, count = place, 0
        while content[place] != _TAB:
            place += 1
        words[row, _HEAD] = _head(content, start, place - start)
        words[row, _START], words[row, _LENGTH] = start, place - start
        place += 1
        while content[place] != _NEWLINE:
            count = 10 * count + content[place] - _ZERO
            place += 1
        words[row, _COUNT] = count
        place += 1


@compiled
def _compare_tails(content: np.ndarray, words: np.ndarray, first: int, second: int) -> int:
    """Order two words with the same head. The result is negative if the first comes first."""
    for place in range(_HEAD_BYTES, min(words[first, _LENGTH], words[second, _LENGTH])):
        one, other = content[words[first, _START] + place], content[words[second, _START] + place]
        if one != other:
            return -1 if one < other else 1
    return words[first, _LENGTH] - words[second, _LENGTH]


@compiled
def _sorted(
    content: np.ndarray, words: np.ndarray, spare: np.ndarray, edges: np.ndarray
) -> np.ndarray:
    """Merge the rising runs in pairs, so that a few sorted tallies take a few passes."""
    runs, edges[0] = 0, 0
    for row in range(1, len(words)):
        gap = words[row - 1, _HEAD] - words[row, _HEAD]
        if gap > 0 or (gap == 0 and _compare_tails(content, words, row - 1, row) > 0):
            runs += 1
            edges[runs] = row
    runs += 1
    edges[runs] = len(words)
    while runs > 1:
        for run in range(0, runs, 2):
            left, middle, end = edges[run], edges[run + 1], edges[min(run + 2, runs)]
            edges[run // 2], right = left, middle
            for row in range(left, end):
                if left == middle or right == end:
                    from_right = left == middle
                else:
                    gap = words[left, _HEAD] - words[right, _HEAD]
                    from_right = (gap or _compare_tails(content, words, left, right)) > 0
                taken = right if from_right else left
                left, right = left + (not from_right), right + from_right
                for column in range(4):
                    spare[row, column] = words[taken, column]
        runs = (runs + 1) // 2
        edges[runs] = len(words)
        words, spare = spare, words
    return words


@compiled
def _write(content: np.ndarray, words: np.ndarray, lines: np.ndarray) -> int:
    """Write a line for each run of equal words, and return the bytes written."""
    end, count = 0, 0
    for row in range(len(words)):
        count += words[row, _COUNT]
        same_head = row + 1 < len(words) and words[row, _HEAD] == words[row + 1, _HEAD]
        if same_head and _compare_tails(content, words, row, row + 1) == 0:
            continue
        for place in range(words[row, _START], words[row, _START] + words[row, _LENGTH]):
            lines[end] = content[place]
            end += 1
        lines[end] = _TAB
        digits, rest = 0, count
        while rest:
            digits, rest = digits + 1, rest // 10
        for place in range(end + digits, end, -1):
            lines[place], count = _ZERO + count % 10, count // 10
        lines[end + digits + 1] = _NEWLINE
        end += digits + 2
    return end
