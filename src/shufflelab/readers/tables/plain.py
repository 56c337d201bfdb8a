"""Traces as plain text: one key a line, the words of a text, or a table."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from shufflelab.readers.files.opening import Input
from shufflelab.readers.files.text import Text, blocks_of
from shufflelab.readers.options import SPACES, setting
from shufflelab.readers.tables import delimited, headers, jsonl, layout, logs
from shufflelab.readers.tables.layout import SEPARATORS, find_delimiter
from shufflelab.readers.tables.splitting import Dialect
from shufflelab.readers.tables.table import Batch, Table, counting, is_number, numbered, plain_name
from shufflelab.readers.values.columns import Texts, missing

_FIGURE = re.compile(r"[\[(+-]?\d")
"""The start of a number, a date, a time or an address."""
_OTHER_BLANKS = re.compile(r"[^\S\t-\r ]")
_SEPARATOR_CODES = (b"\x1c", b"\x1d", b"\x1e", b"\x1f")


def table(source: Input, usual: str, name: str) -> Table:
    """Read a table whose separator is likely to be `usual`."""
    text = Text(source)
    if log := logs.recognised(text):
        return log
    asks_for_more = any(column != "1" for column in source.options.named_columns)
    delimiter = None
    if not _is_headed_by_column(text):
        delimiter = find_delimiter(text, usual + SEPARATORS)
        if not delimiter and (
            _has_figures(text) or (asks_for_more and find_delimiter(text, SPACES))
        ):
            delimiter = SPACES
    dialect = Dialect.of(text, delimiter or usual)
    return delimited.table_of(text, layout.find_layout(text, dialect), name)


def lines(source: Input) -> Table:
    """Read one key a line, or a table if the options speak of one."""
    text, options = Text(source), source.options
    of_tables = [name for name in options.non_default if name in ("delimiter", "quote", "comments")]
    has_columns = bool(options.named_columns) and not _is_headed_by_column(text)
    if options.format and (of_tables or has_columns):
        raise source.error(
            f"{setting('format', 'lines')} takes each whole line as a key, so the settings column, "
            "delimiter, quote and comments do not apply; leave out either the format or those"
        )
    if not options.format:
        if recognised := jsonl.recognised(text) or logs.recognised(text):
            return recognised
        delimiter = None if _is_headed_by_column(text) else find_delimiter(text, SEPARATORS)
        if of_tables or has_columns:
            dialect = Dialect.of(text, delimiter or SPACES)
            is_list = layout.usual_width(layout.sample_rows(text, dialect)) < 2
            return delimited.table_of(text, layout.find_layout(text, dialect, is_list), "a table")
        if delimiter or (not options.named_columns and _has_figures(text)):
            # Whole rows, with their times and sizes, would pass for distinct keys.
            cut_at = delimiter or SPACES
            example = numbered(layout.sample_rows(text, cut_at)[-1].cells, cut_at)
            raise source.error(
                f"looks like a table (here is a row, {example}); choose the key with "
                f"{setting('column')}, or set {setting('format', 'lines')} if each line is a key"
            )
    name, skip_lines = _header(text)

    def read(chosen: Sequence[int]) -> Iterator[Batch]:
        source.account.skipped["header"] += skip_lines
        for block in text.blocks(skip_lines):
            keys = block.lines()
            batch = Batch(source, [keys] * len(chosen), counting(block.first_line - 1))
            yield batch.skip(missing(keys), "blank")

    header = f"header on line {skip_lines}" if skip_lines else "no header"
    return Table(source, f"lines, one key each, {header}", [name], read)


def words(source: Input) -> Table:
    """Read the words of a text, as str.split finds them."""

    def read(chosen: Sequence[int]) -> Iterator[Batch]:
        done = 0
        for data, _ in blocks_of(source, breaks=b"\n \t"):
            if not data.isascii() or any(code in data for code in _SEPARATOR_CODES):
                data = _OTHER_BLANKS.sub(" ", data.decode()).encode()
            codes = np.frombuffer(data, np.uint8)
            is_blank = np.ones(len(codes) + 2, bool)
            is_blank[1:-1] = (codes == ord(" ")) | (codes - np.uint8(9) <= 4)  # tab to return
            changes = np.flatnonzero(is_blank[1:] != is_blank[:-1])
            keys = Texts.within(data, changes[::2].copy(), changes[1::2].copy())
            yield Batch(source, [keys] * len(chosen), counting(done), "word")
            done += len(keys)

    return Table(source, "words, separated by whitespace", [""], read)


def _is_headed_by_column(text: Text) -> bool:
    """Tell whether the whole first line is the one column asked for."""
    first, options = next(filter(str.strip, text.lines), "").strip('" '), text.source.options
    is_asked = set(map(plain_name, options.named_columns)) == {plain_name(first)}
    return is_asked and not is_number(first) and not options.delimiter


def _has_figures(text: Text) -> bool:
    """Tell space-separated columns from phrases: one field is a figure in nearly every row."""
    rows = [row.cells for row in layout.sample_rows(text, SPACES)]
    body = rows[1:] or rows
    places = [row[:10] + [""] * (10 - len(row)) + row[-1:] for row in body if len(row) > 1]
    figures = (sum(bool(_FIGURE.match(c)) for c in cells) for cells in zip(*places, strict=True))
    return max(figures, default=0) > 0.9 * len(body)


def _header(text: Text) -> tuple[str, int]:
    """Return the column's name, and the number of lines before the first key."""
    options = text.source.options
    filled = [(n, line.strip()) for n, line in enumerate(text.lines, start=1) if line.strip()]
    if options.header is False or not filled:
        return "", 0
    (number, first), rest = filled[0], [line for _, line in filled[1:]]
    if options.header or options.named_columns:
        comments = next((i for i, (_, line) in enumerate(filled) if line[:2] != "# "), 0)
        return first, filled[max(comments - 1, 0)][0]
    if first in rest:
        return "", 0
    is_name = headers.is_column_name(first) and not any(map(headers.is_column_name, rest))
    is_odd = headers.is_word_above_numbers(first, rest)
    if is_name and is_odd:
        return first, number
    if (
        (is_name and rest)
        or (is_odd and len(rest) >= headers.MANY_NUMBERS)
        or first.startswith(("# ", "```"))
    ):
        raise headers.undecided(text, number)
    return "", 0
