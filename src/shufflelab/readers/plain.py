"""Traces as plain text: one key a line, or a table."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from shufflelab.readers import delimited, spaced
from shufflelab.readers.columns import Texts, missing
from shufflelab.readers.headers import is_column_name, is_numeric, is_word_above_numbers, undecided
from shufflelab.readers.layout import (
    SEPARATORS,
    SPACES,
    chosen_delimiter,
    find_delimiter,
    find_layout,
    first_rows,
)
from shufflelab.readers.options import TraceOptions, setting
from shufflelab.readers.source import Source
from shufflelab.readers.table import Batch, Table, is_number, quoted
from shufflelab.readers.text import Text


def table(source: Source, options: TraceOptions, usual: str) -> Table:
    """Read a table whose separator is likely to be `usual`."""
    return _table(Text(source), options, usual)


def lines(source: Source, options: TraceOptions) -> Table:
    """Read one key a line, or a table if the options speak of columns."""
    text = Text(source)
    if options.format is None:
        if re.match(r'\s*\{\s*"', "".join(text.sample[:2])):
            raise source.error(
                f"looks like JSON; set {setting('format', 'jsonl')}, "
                "or the format lines if each whole line is a key"
            )
        if options.named_columns or options.delimiter:
            if options.delimiter or find_delimiter(text.sample, SEPARATORS + SPACES):
                return _table(text, options, ",")
        else:
            _refuse_table(text)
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


def _table(text: Text, options: TraceOptions, usual: str) -> Table:
    if options.delimiter:
        delimiter = chosen_delimiter(options.delimiter)
    else:
        delimiter = find_delimiter(text.sample, usual + SEPARATORS) or usual
        rows = first_rows(text.sample, delimiter)
        if all(len(row) == 1 for row in rows) and _may_be_spaced(text, options):
            delimiter = SPACES
    layout = find_layout(text, delimiter, options.header, options.named_columns)
    return delimited.table_of(text, layout)


def _may_be_spaced(text: Text, options: TraceOptions) -> bool:
    """Tell columns set apart by spaces from one column whose values hold spaces."""
    if not find_delimiter(text.sample, SPACES):
        return False
    whole = first_rows(text.sample, ",")[0][0].casefold()
    columns = [str(column).casefold() for column in options.named_columns]
    if columns:
        return not any('"' in line[:1] for line in text.sample) and set(columns) != {whole}
    return _has_spaced_numbers(text.sample)


def _has_spaced_numbers(sample: Sequence[str]) -> bool:
    rows = first_rows(sample, SPACES)[1:]
    if not rows or len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
        return False
    return any(all(map(is_numeric, column)) for column in zip(*rows, strict=True))


def _refuse_table(text: Text) -> None:
    """Stop where whole rows, with their times and sizes, would pass for keys."""
    delimiter = find_delimiter(text.sample, SEPARATORS, share=0.9)
    rows = first_rows(text.sample, delimiter or SPACES)
    fitting = sum(len(row) > 1 for row in rows)
    if (delimiter and fitting > len(rows) / 2) or _has_spaced_numbers(text.sample):
        example = (delimiter or SPACES).join(rows[-1])
        raise text.source.error(
            f"looks like a table, with rows such as {quoted(example)}; choose the key with "
            f"{setting('column')}, or set {setting('format', 'lines')} if each whole line is a key"
        )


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
    if (is_name and rest) or (is_odd and len(rest) >= 10) or first.startswith(("# ", "```")):
        raise undecided(text.source, number, first)
    return "", 0
