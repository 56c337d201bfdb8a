"""Read a text table as it is laid out: every line is a row, or is skipped for a reason."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.base.units import counted
from shufflelab.readers.files.text import LONGEST_LINE, Block, Text
from shufflelab.readers.options import setting
from shufflelab.readers.tables.headers import is_column_name
from shufflelab.readers.tables.layout import Layout, sample_rows
from shufflelab.readers.tables.splitting import BLANK, NOTE, OPEN_QUOTE, TAG, Rows, split
from shufflelab.readers.tables.table import Batch, Table, numbered, plain_name, quoted
from shufflelab.readers.values.columns import Texts
from shufflelab.readers.values.interning import fingerprints

OTHER_HEADER = (
    "is a second header that differs from the first; "
    "split the file there, and pass the pieces in order"
)
SAY_IF_COMMENTS = "pass --comments or --no-comments (comments: true or false in a config)"
_NO_QUOTES = f"set {setting('quote', 'none')} if quotes are ordinary characters"


class Lines:
    """One block's rows, as checks thin them out."""

    def __init__(self, text: Text, block: Block, rows: Rows, delimiter: str) -> None:
        self.block, self._delimiter = block, delimiter
        self.batch = Batch(text.source, [rows], lambda row: int(rows.lines[row]))

    @property
    def rows(self) -> Rows:
        """The rows that are left."""
        return self.batch.columns[0]

    def skip(self, marked: np.ndarray, reason: str) -> None:
        """Leave out lines that are not rows."""
        self.batch = self.batch.skip(marked, reason)

    def reject(self, marked: np.ndarray, fault: Callable[[int], str]) -> None:
        """Stop at a bad row, and show it."""
        self.batch = self.batch.reject(marked, lambda row: f"{self._shown(row)} {fault(row)}")

    def error(self, row: int, fault: str) -> InputError:
        """Make an error that shows a row, for a doubt that dropping it would not settle."""
        return self.batch.source.error(f"{self._shown(row)} {fault}", self.batch.place(row))

    def fields(self, row: int) -> str:
        """Show how a row is cut."""
        return numbered(self.rows.cells(row), self._delimiter)

    def _shown(self, row: int) -> str:
        index = self.batch.place(row) - self.block.first_line
        return quoted(self.block.data.split(b"\n", index + 1)[index].decode())


def table_of(
    text: Text,
    layout: Layout,
    name: str,
    check: Callable[[Lines], None] = lambda _: None,
    optional: Collection[int] = (),
) -> Table:
    """Read a text as laid out. A format's own `check` sees each block's rows.

    A row may end before the `optional` columns, even if they are asked for.
    """

    def read(chosen: Sequence[int]) -> Iterator[Batch]:
        needed = max(set(chosen).difference(optional), default=0) + 1
        for lines in lines_of(text, layout):
            check(lines)
            columns = [lines.rows.column(index) for index in chosen]
            yield replace(lines.batch, columns=columns, short=lines.rows.counts < needed)

    def example() -> str:
        """Show the first row of the usual width, with its fields numbered."""
        rows = (row for row in sample_rows(text, layout.dialect) if row.line > layout.skip_lines)
        cells = next((row.cells for row in rows if len(row.cells) == layout.width), None)
        return numbered(cells, layout.dialect.delimiter) if cells else ""

    return Table(text.source, layout.described(name), layout.names, read, example=example)


def lines_of(
    text: Text, layout: Layout, sort_out: Callable[[Lines], None] = lambda _: None
) -> Iterator[Lines]:
    """Yield each block's good rows. A format may first `sort_out` lines of its own."""
    account, opening = text.source.account, text.lines[: layout.skip_lines]
    first = layout.header.line if layout.header else len(opening) + 1
    account.skipped["above the table"] += first - 1
    account.skipped["header"] += len(opening) + 1 - first
    for lines in _blocks(text, layout):
        lines.skip(lines.rows.are(BLANK), "blank")
        sort_out(lines)
        _skip_comments(lines, text, layout)
        _check_quotes(lines, text, layout)
        if layout.header and len(layout.header.cells) > 1:
            _skip_headers(lines, layout.header.cells)
        if not layout.is_ragged:
            _check_width(lines, len(layout.names))
        yield lines


def _blocks(text: Text, layout: Layout) -> Iterator[Lines]:
    rest = Block(b"", layout.skip_lines + 1)
    for more in chain(text.blocks(layout.skip_lines), [None]):
        block = Block(rest.data + (more.data if more else b""), rest.first_line)
        rows, rest = split(block, layout.dialect, not more or len(rest.data) > LONGEST_LINE)
        text.source.account.skipped["inside quotes"] += int(rows.spans.sum()) - len(rows)
        if len(rows):
            yield Lines(text, block, rows, layout.dialect.delimiter)


def _skip_comments(lines: Lines, text: Text, layout: Layout) -> None:
    """A marked line is a comment if it could not be a row, or is a note where notes are usual."""
    rows, has_comments = lines.rows, text.source.options.comments
    if has_comments is False or not (marked := rows.are(NOTE | TAG)).any():
        return
    if has_comments is None:
        fits, is_note = rows.counts == layout.width, rows.are(NOTE)
        has_notes = layout.is_list or text.sample.data.lstrip().startswith((b"#", b"%"))
        doubtful = marked & (is_note | layout.is_list | ~fits)
        marked &= (is_note & has_notes) | (~fits & (layout.is_list or not layout.is_ragged))
        if (doubtful := doubtful & ~marked).any():
            raise lines.error(
                int(doubtful.argmax()), f"could be a comment or a row; {SAY_IF_COMMENTS}"
            )
    lines.skip(marked, "comment")


def _check_width(lines: Lines, width: int) -> None:
    counts, cure = lines.rows.counts, f"fix it, or check {setting('delimiter')}"
    lines.reject(
        counts != width,
        lambda row: (
            f"has {counted(counts[row], 'field')}, not {width} ({lines.fields(row)}); {cure}"
        ),
    )


def _check_quotes(lines: Lines, text: Text, layout: Layout) -> None:
    def unclosed(_row: int) -> str:
        cure = "fix it" if _needs_quotes(text, layout) else f"close it, or {_NO_QUOTES}"
        return f"has a quote that is not closed at the end of its field; {cure}"

    lines.reject(lines.rows.are(OPEN_QUOTE), unclosed)
    rows = lines.rows
    if lines.batch.source.options.quote or not (rows.spans > 1).any():
        return
    # A stray quote swallows the rows up to the next one, and these begin and end as whole rows.
    data = np.frombuffer(lines.block.data, np.uint8)
    ends, cuts = (np.flatnonzero(data == ord(mark)) for mark in ("\n", layout.dialect.delimiter))
    widths = 1 + np.diff(np.searchsorted(cuts, ends), prepend=0)
    first = rows.lines - lines.block.first_line
    fits = widths == len(layout.names)
    whole = fits[first] & fits[first + rows.spans - 1]
    if (doubtful := whole & (rows.spans > 1)).any():
        raise lines.error(
            int(doubtful.argmax()),
            f"opens a quote that seems to swallow the next rows; {_NO_QUOTES}, "
            f"or {setting('quote', 'double')} if one field really spans those lines",
        )


def _needs_quotes(text: Text, layout: Layout) -> bool:
    """Tell whether quotes enclose a separator in some row, which would be split without them."""
    rows = sample_rows(text, layout.dialect)
    cells = (cell for row in rows if row.line == row.last_line for cell in row.cells)
    return any(layout.dialect.delimiter in cell for cell in cells)


def _skip_headers(lines: Lines, header: Sequence[str]) -> None:
    """Joined files repeat a header. One that differs would change what the columns mean."""
    rows, names = lines.rows, [plain_name(cell) for cell in header]
    spellings = [spell(cell) for cell in header for spell in (str, str.lower, str.upper, str.title)]
    # Only a row with a name in the first named column is looked at.
    column = rows.column(next(index for index, cell in enumerate(header) if cell))
    holding = np.isin(fingerprints(column)[0], fingerprints(Texts.of(spellings))[0])
    repeats = np.zeros(len(rows), bool)
    for row in np.flatnonzero(holding).tolist():
        cells = [plain_name(cell) for cell in rows.cells(row)]
        repeats[row] = cells == names
        is_other = len(cells) > 2 and all(cell in names or is_column_name(cell) for cell in cells)
        if cells != names and (sorted(cells) == sorted(names) or is_other):
            raise lines.error(row, OTHER_HEADER)
    lines.skip(repeats, "repeated header")
