"""CSV and its kin, parsed by Arrow a block at a time."""

import csv
import io
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from shufflelab.compiled import compiled
from shufflelab.readers import spaced
from shufflelab.readers.columns import Column, Texts, equal, from_arrow, missing
from shufflelab.readers.layout import Layout, without_comments
from shufflelab.readers.options import setting
from shufflelab.readers.sample import SPACES, has_quotes
from shufflelab.readers.source import Source
from shufflelab.readers.table import Batch, Table, quoted
from shufflelab.readers.text import LONGEST_LINE, Block, Text

_QUOTE, _NEWLINE, _SPACE = b'"\n '


def table_of(text: Text, layout: Layout, is_edge_list: bool = False) -> Table:
    """Read a text as laid out."""
    if layout.delimiter == SPACES and not has_quotes(text.sample):
        return spaced.table_of(text, layout, is_edge_list)

    def read(chosen: Sequence[int]) -> Iterator[Batch]:
        for block in _whole_rows(text, layout):
            yield _batch(text.source, block, layout, chosen)

    return Table(text.source, layout.names, read)


def _batch(source: Source, block: Block, layout: Layout, chosen: Sequence[int]) -> Batch:
    columns = _parse(source, block, layout, chosen)
    kept = np.arange(len(columns[0]))
    if _is_filler(columns, [layout.names[index] for index in chosen], layout).any():
        every = _parse(source, block, layout, range(len(layout.names)))
        kept = np.flatnonzero(~_is_filler(every, layout.names, layout))
        columns = [column[kept] for column in columns]
    return Batch(columns, partial(_place, block, layout, kept))


def _is_filler(columns: Sequence[Column], names: Sequence[str], layout: Layout) -> np.ndarray:
    """Mark rows of bare separators, and the headers that joined files repeat."""
    filler = np.logical_and.reduce([missing(column) for column in columns])
    if len(layout.names) > 1 and any(layout.names):
        filler |= np.logical_and.reduce(list(map(equal, columns, names)))
    return filler


def _parse(source: Source, block: Block, layout: Layout, chosen: Sequence[int]) -> list[Column]:
    import pyarrow as pa
    import pyarrow.csv

    ragged = []

    def judge(row: Any) -> str:
        if _is_ignorable(row.text, layout):
            return "skip"
        ragged.append(row)
        return "error"

    names = [str(index) for index in range(len(layout.names))]
    wanted = list({names[index]: None for index in chosen})
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(block.data),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=len(block.data) + 1, column_names=names
            ),
            pyarrow.csv.ParseOptions(
                delimiter=layout.delimiter, newlines_in_values=True, invalid_row_handler=judge
            ),
            pyarrow.csv.ConvertOptions(
                include_columns=wanted, column_types=dict.fromkeys(wanted, pa.binary())
            ),
        )
    except pa.ArrowInvalid as error:
        if not ragged:
            raise source.error(f"is not CSV ({error}); check {setting('format')}") from None
        row = ragged[0]
        lines = b"\n" + block.data.replace(b"\r\n", b"\n")
        offset = lines.find(b"\n" + row.text.replace("\r\n", "\n").encode() + b"\n")
        raise source.error(
            f"{quoted(row.text)} has {row.actual_columns} fields, not {row.expected_columns}; "
            f"mend or remove the row, or check {setting('delimiter')}",
            block.first_line + lines.count(b"\n", 0, max(offset, 0)),
        ) from None
    columns = [from_arrow(table[names[index]]) for index in chosen]
    return [column.trim() for column in columns if isinstance(column, Texts)]


def _is_ignorable(row: str, layout: Layout) -> bool:
    """Judge a row with the wrong number of fields."""
    return not row.strip(layout.delimiter + " \t\r\n") or row.startswith(("# ", "% "))


def _place(block: Block, layout: Layout, kept: np.ndarray, row: int) -> str:
    # Arrow does not say on which line a good row lay.
    reader = csv.reader(io.StringIO(block.data.decode()), delimiter=layout.delimiter)
    lines = (reader.line_num for cells in reader if len(cells) == len(layout.names))
    try:
        return f"line {block.first_line - 1 + next(islice(lines, kept[row], None)):,}"
    except (csv.Error, StopIteration):
        return f"after line {block.first_line:,}"


def _whole_rows(text: Text, layout: Layout) -> Iterator[Block]:
    """Move the cuts between blocks out of quoted fields."""
    rest = Block(b"", 0)
    for block in without_comments(text, layout):
        if rest.data:
            block = Block(rest.data + block.data, rest.first_line)
        if b'"' in block.data:
            data = np.frombuffer(block.data, np.uint8).copy()
            cut = _follow_quotes(data, ord(layout.delimiter))
            rest = Block(block.data[cut:], block.line_at(cut) if cut < len(data) else 0)
            block = Block(data[:cut].tobytes(), block.first_line)
        if block.data and not block.data.isspace():
            yield block
        if len(rest.data) > LONGEST_LINE:
            break
    if rest.data:
        raise text.source.error(
            'has a quote that is not closed at the end of its field; close it, and write "" '
            "for a quote inside one",
            rest.first_line,
        )


@compiled
def _follow_quotes(data: np.ndarray, delimiter: int) -> int:
    """Give the end of the last whole row.

    Also moves each opening quote ahead of its padding, since Arrow sees a quote only there.
    """
    row_end = field = at = 0
    is_blank = True
    while at < len(data):
        byte = data[at]
        if (byte == delimiter) | (byte == _NEWLINE):
            field, is_blank = at + 1, True
            row_end = field if byte == _NEWLINE else row_end
        elif byte == _QUOTE and is_blank:
            data[at], data[field] = data[field], _QUOTE
            is_blank = spans_lines = False
            at += 1
            while at < len(data) and (data[at] != _QUOTE or data[at + 1] == _QUOTE):
                spans_lines |= data[at] == _NEWLINE
                at += 2 if data[at] == _QUOTE else 1
            # A stray quote would swallow every row up to the next one.
            if (
                spans_lines
                and at < len(data)
                and data[at + 1] > _SPACE
                and data[at + 1] != delimiter
            ):
                break
        elif byte != _SPACE:
            is_blank = False
        at += 1
    return row_end
