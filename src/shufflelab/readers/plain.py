"""Traces as plain text: one key a line, or a table."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from shufflelab.readers import delimited, spaced
from shufflelab.readers.columns import Texts, missing
from shufflelab.readers.headers import (
    MANY_NUMBERS,
    is_column_name,
    is_numeric,
    is_word_above_numbers,
    undecided,
)
from shufflelab.readers.layout import SEPARATORS, chosen_delimiter, find_delimiter, find_layout
from shufflelab.readers.options import TraceOptions, setting
from shufflelab.readers.sample import SPACES, rows_of
from shufflelab.readers.source import Source
from shufflelab.readers.table import Batch, Table, is_number, plain_name, quoted
from shufflelab.readers.text import Text

_CLOCK = re.compile(r"\d\d:\d\d:\d\d")


def table(source: Source, options: TraceOptions, usual: str) -> Table:
    """Read a table whose separator is likely to be `usual`."""
    text = Text(source)
    return _table(text, options, _delimiter(text, options, usual) or usual)


def lines(source: Source, options: TraceOptions) -> Table:
    """Read one key a line, or a table if the options speak of columns."""
    text = Text(source)
    if options.format is None:
        if re.match(r'\s*\{\s*"', "".join(text.sample[:2])):
            raise source.error(
                f"looks like JSON; set {setting('format', 'jsonl')}, "
                "or the format lines if each whole line is a key"
            )
        if delimiter := _delimiter(text, options, ","):
            if options.named_columns or options.delimiter:
                return _table(text, options, delimiter)
            # Whole rows, with their times and sizes, would pass for distinct keys.
            example = next(filter(str.strip, reversed(text.sample)))
            raise source.error(
                f"looks like a table, with rows such as {quoted(example)}; choose the key with "
                f"{setting('column')}, or set {setting('format', 'lines')} if each line is a key"
            )
    name, skip_lines = _header(text, options)

    def read(chosen: Sequence[int]) -> Iterator[Batch]:
        for block in text.blocks(skip_lines):
            ends = np.flatnonzero(np.frombuffer(block.data, np.uint8) == ord("\n"))
            starts = np.zeros_like(ends)
            np.add(ends[:-1], 1, out=starts[1:])
            keys = Texts.within(block.data, starts, ends).trim()
            if (blank := missing(keys)).any():
                keys = keys[~blank]
            yield Batch([keys] * len(chosen), partial(spaced.place, block, keys))

    return Table(source, [name], read)


def _table(text: Text, options: TraceOptions, delimiter: str) -> Table:
    layout = find_layout(text, delimiter, options.header, options.named_columns)
    return delimited.table_of(text, layout)


def _delimiter(text: Text, options: TraceOptions, usual: str) -> str | None:
    """Give the separator, or None if there is one column."""
    if options.delimiter:
        return chosen_delimiter(options.delimiter)
    first = next(filter(str.strip, text.sample), "").strip('" ')
    if {plain_name(str(column)) for column in options.named_columns} == {plain_name(first)} and (
        not is_number(first)
    ):
        return None
    return find_delimiter(text.sample, usual + SEPARATORS) or _spaces(text, options)


def _spaces(text: Text, options: TraceOptions) -> str | None:
    """Tell columns set apart by spaces from one column whose values hold spaces."""
    rows = [row.cells for row in rows_of(text.sample, SPACES)]
    body = rows[1:] or rows
    if sum(len(row) > 1 for row in body) <= 0.9 * len(body):
        return None
    is_even = find_delimiter(text.sample, SPACES)
    asks_for_more = any(str(column) != "1" for column in options.named_columns)
    has_numbers = any(all(map(is_numeric, cells)) for cells in zip(*body, strict=False))
    is_log = all(len(row) > 2 and _CLOCK.search(" ".join(row)) for row in body)
    return SPACES if is_log or (is_even and (asks_for_more or has_numbers)) else None


def _header(text: Text, options: TraceOptions) -> tuple[str, int]:
    """Give the column's name, and the number of lines before the first key."""
    filled = [(n, line.strip()) for n, line in enumerate(text.sample, start=1) if line.strip()]
    if options.header is False or not filled:
        return "", 0
    (number, first), rest = filled[0], [line for _, line in filled[1:]]
    if options.header or not all(map(is_number, options.named_columns)):
        comments = next((i for i, (_, line) in enumerate(filled) if line[:2] != "# "), 0)
        return first, filled[max(comments - 1, 0)][0]
    if first in rest:
        return "", 0
    is_name = is_column_name(first) and not any(map(is_column_name, rest))
    is_odd = is_word_above_numbers(first, rest)
    if is_name and is_odd:
        return first, number
    if (
        (is_name and rest)
        or (is_odd and len(rest) >= MANY_NUMBERS)
        or first.startswith(("# ", "```"))
    ):
        raise undecided(text.source, number, first)
    return "", 0
