"""Cut text into rows and fields. The sample and every later line go through this one loop."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.readers.files.text import Block, Text
from shufflelab.readers.values.columns import Texts, text_at

BLANK, NOTE, TAG, OPEN_QUOTE = 1, 2, 4, 8
"""What a row may be. A note starts with # or % and a blank; a tag, with no blank."""
_TAB, _NEWLINE, _SPACE, _QUOTE, _HASH, _PERCENT, _BACKSLASH = b'\t\n "#%\\'


class Dialect(NamedTuple):
    """How a line is cut."""

    delimiter: str
    has_quotes: bool = True
    or_blanks: bool = False
    """Whether a line without the delimiter is cut at its blanks."""

    @classmethod
    def of(cls, text: Text, delimiter: str) -> "Dialect":
        """Return the dialect with this delimiter and the user's `quote` setting."""
        return cls(delimiter, text.source.options.quote != "none")


@dataclass(frozen=True)
class Rows:
    """Row i has counts[i] of the fields, from firsts[i] on, and spans[i] lines from lines[i]."""

    fields: Texts
    firsts: np.ndarray
    counts: np.ndarray
    lines: np.ndarray
    spans: np.ndarray
    kinds: np.ndarray

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, rows: np.ndarray) -> "Rows":
        parts = self.firsts, self.counts, self.lines, self.spans, self.kinds
        return Rows(self.fields, *(part[rows] for part in parts))

    def are(self, kinds: int) -> np.ndarray:
        """Mark the rows of any of these kinds."""
        return self.kinds & kinds != 0

    def column(self, index: int | np.ndarray) -> Texts:
        """Return one field of each row: empty, where the row is too short."""
        fields, indices = self.fields, np.broadcast_to(index, len(self))
        bounds = _bounds(fields.starts, fields.ends, self.firsts, self.counts, indices)
        return Texts(fields.data, *bounds)

    def cells(self, row: int) -> list[str]:
        """Return one row's fields."""
        return [text_at(self.fields, self.firsts[row] + n) for n in range(self.counts[row])]


def split(block: Block, dialect: Dialect, is_last: bool = True) -> tuple[Rows, Block]:
    """Return the whole rows, and any last one whose quote may close in the next block."""
    size = len(block.data)
    data = np.frombuffer(bytearray(block.data) + bytes(8), np.uint8)
    # Room for the most that there could be. The system supplies only the pages that are touched.
    fields, rows = np.empty((2, size + 1), np.int64), np.empty((3, size + 1), np.int64)
    quote = _QUOTE if dialect.has_quotes else -1
    rules = ord(dialect.delimiter), quote, dialect.or_blanks, is_last
    count, done = _split(data, size, *rules, fields, rows)
    firsts, lines, kinds = rows[:, : count + 1]
    fields[:, firsts[-1]] = 0
    data.flags.writeable = False  # as in every other Texts, so that one compiled loop serves all
    texts = Texts(data, fields[0, : firsts[-1] + 1], fields[1, : firsts[-1] + 1])
    lines += block.first_line
    whole_rows = Rows(texts, firsts[:-1], np.diff(firsts), lines[:-1], np.diff(lines), kinds[:-1])
    return whole_rows, Block(block.data[done:], int(lines[-1]))


@compiled
def _bounds(
    starts: np.ndarray,
    ends: np.ndarray,
    firsts: np.ndarray,
    counts: np.ndarray,
    indices: np.ndarray,
) -> np.ndarray:
    bounds = np.empty((2, len(firsts)), np.int64)
    for row in range(len(firsts)):
        # The last field is an empty one, for the rows that are too short.
        field = firsts[row] + indices[row] if indices[row] < counts[row] else len(starts) - 1
        bounds[0, row], bounds[1, row] = starts[field], ends[field]
    return bounds


@compiled
def _end_of_plain_text(data: np.ndarray, at: int) -> int:
    """Pass over what needs no care between quotes, which is nearly all of a log's."""
    code = data[at]
    while code >= _SPACE and code != _QUOTE and code != _BACKSLASH:
        at += 1
        code = data[np.uint64(at)]
    return at


@compiled
def _split(
    data: np.ndarray,
    size: int,
    delimiter: int,
    quote: int,
    or_blanks: bool,
    is_last: bool,
    fields: np.ndarray,
    rows: np.ndarray,
) -> tuple[int, int]:
    """Fill in each field's start and end, and each row's first field, line and kind."""

    def is_blank(at: int) -> bool:
        return data[at] == _SPACE or (_TAB <= data[at] <= 13 and data[at] != _NEWLINE)

    row = field = line = at = 0
    while True:
        rows[0, row], rows[1, row], row_start = field, line, at
        if at == size:
            return row, at
        cutter, kind, ahead = delimiter, BLANK, at
        while or_blanks and data[ahead] != delimiter and data[ahead] != _NEWLINE:
            ahead += 1
        if or_blanks and data[ahead] != delimiter:
            cutter = _SPACE
        by_blanks, ahead = cutter == _SPACE, at
        while data[ahead] == _SPACE:
            ahead += 1
        while data[ahead] == _HASH or data[ahead] == _PERCENT:
            ahead += 1
            kind = NOTE if data[ahead] <= _SPACE else TAG
        while True:
            while is_blank(at) and (by_blanks or data[at] != cutter):
                at += 1
            if by_blanks and data[at] == _NEWLINE:
                break
            start, end = at, -1
            if data[at] == quote:
                # Between blanks, as in logs, \" is a quote too, and no field spans lines.
                breaks, may_span = 0, not by_blanks and not kind & NOTE
                close = plain_end = _end_of_plain_text(data, at + 1)
                while close < size and (may_span or data[close] != _NEWLINE):
                    is_pair = data[close] == quote and data[close + 1] == quote
                    if data[close] == quote and not is_pair:
                        break
                    breaks += data[close] == _NEWLINE
                    escapes = by_blanks and data[close] == _BACKSLASH and data[close + 1] > _SPACE
                    close += 2 if is_pair or escapes else 1
                if close == size and not is_last:
                    return row, row_start
                after = close + 1
                while not by_blanks and is_blank(after) and data[after] != cutter:
                    after += 1
                ends_field = data[after] == cutter or data[after] == _NEWLINE or is_blank(after)
                if data[close] != quote or (breaks and not ends_field):
                    kind |= OPEN_QUOTE
                elif not ends_field:  # as in `"new york" hotels`, which keeps its quotes
                    at = close
                else:
                    start = at + 1
                    end = at = plain_end
                    while at < close:
                        data[end], end = data[at], end + 1
                        at += 2 if data[at] == quote and data[at + 1] == quote else 1
                    at, line = after, line + breaks
            if end < 0:
                while data[np.uint64(at)] > _SPACE and data[np.uint64(at)] != cutter:
                    at += 1
                while not (
                    data[at] == cutter or data[at] == _NEWLINE or (by_blanks and is_blank(at))
                ):
                    at += 1
                end = at
            while start < end and (is_blank(end - 1) or data[end - 1] == _NEWLINE):
                end -= 1
            while start < end and (is_blank(start) or data[start] == _NEWLINE):
                start += 1
            fields[0, field], fields[1, field], field = start, end, field + 1
            kind &= ~BLANK if start < end else kind
            if data[at] == _NEWLINE:
                break
            at += 1
        rows[2, row], row, line, at = kind, row + 1, line + 1, at + 1
