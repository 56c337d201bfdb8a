"""Text whose fields are set apart by blanks: edge lists, some traces, and prose."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from shufflelab.readers.columns import Column, Texts, equal, text_at
from shufflelab.readers.layout import Layout, without_comments
from shufflelab.readers.options import TraceOptions, setting
from shufflelab.readers.source import Source
from shufflelab.readers.table import Batch, Table
from shufflelab.readers.text import Block, Text

_OTHER_BLANKS = re.compile(r"[^\S\t-\r ]")
_SEPARATOR_CODES = (b"\x1c", b"\x1d", b"\x1e", b"\x1f")


def words(source: Source, _options: TraceOptions) -> Table:
    """Read the words of a text, as str.split finds them."""

    def read(chosen: Sequence[int]) -> Iterator[Batch]:
        for block in Text(source, breaks=b"\n \t").blocks():
            if not block.data.isascii() or any(code in block.data for code in _SEPARATOR_CODES):
                block = block._replace(data=_OTHER_BLANKS.sub(" ", block.data.decode()).encode())
            found = _fields(block)
            yield Batch([found] * len(chosen), partial(place, block, found))

    return Table(source, [""], read)


def table_of(text: Text, layout: Layout, is_edge_list: bool) -> Table:
    """Read rows of equally many fields. An edge list may have more on some rows."""

    def read(chosen: Sequence[int]) -> Iterator[Batch]:
        for block in without_comments(text, layout):
            fields = _fields(block)
            line_ends = np.flatnonzero(fields.data == ord("\n"))
            bounds = np.concatenate(([0], np.searchsorted(fields.starts, line_ends)))
            counts = np.diff(bounds)
            firsts, counts = bounds[:-1][counts > 0], counts[counts > 0]
            needed = max(chosen) + 1 if is_edge_list else len(layout.names)
            wrong = counts < needed if is_edge_list else counts != needed
            if wrong.any():
                row = int(wrong.argmax())
                raise text.source.error(
                    f"has {counts[row]} of {needed} fields, starting with "
                    f"{text_at(fields, firsts[row])[:60]!r}; mend or remove the row, "
                    f"or check {setting('delimiter')}",
                    block.line_at(fields.starts[firsts[row]]),
                )
            if any(layout.names):
                firsts = firsts[~_repeats_header(fields, firsts, layout.names[:needed])]
            columns: list[Column] = [fields[firsts + index] for index in chosen]
            yield Batch(columns, partial(place, block, fields[firsts]))

    return Table(text.source, layout.names, read)


def place(block: Block, values: Texts, row: int) -> str:
    """Say on which line of its block a value lies."""
    return f"line {block.line_at(values.starts[row]):,}"


def _fields(block: Block) -> Texts:
    codes = np.frombuffer(block.data, np.uint8)
    is_blank = np.ones(len(codes) + 2, bool)
    is_blank[1:-1] = (codes == ord(" ")) | (codes - np.uint8(9) <= 4)  # tab to carriage return
    changes = np.flatnonzero(is_blank[1:] != is_blank[:-1])
    return Texts.within(block.data, changes[::2].copy(), changes[1::2].copy())


def _repeats_header(fields: Texts, firsts: np.ndarray, names: Sequence[str]) -> np.ndarray:
    same = [equal(fields[firsts + index], name) for index, name in enumerate(names)]
    return np.logical_and.reduce(same) & (len(names) > 1)
