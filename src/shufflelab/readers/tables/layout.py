"""Find a text table's separator, its header and its first row, from its first lines."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import median_high
from typing import NamedTuple

from shufflelab.readers.files.text import Block, Text
from shufflelab.readers.options import SPACES, setting
from shufflelab.readers.tables.headers import is_column_name, is_header, is_surely_header, undecided
from shufflelab.readers.tables.splitting import BLANK, NOTE, TAG, Dialect, split
from shufflelab.readers.tables.table import is_number, plain_name, separator_name

SEPARATORS = "\t,;|"
"""A tab comes first, since a value such as a URL may contain any of the others."""
_SEPARATOR_LINE = re.compile("sep=([ -~\t])")
_UNIT = re.compile(r"[-=:]*|[(\[](-|[mnuµ]?s(ec)?|[kKMG]?i?B|bytes|id)[)\]]")
_PADDING_TAB = re.compile(rb"(?m)(?<=[,;|])\t|\t(?=[,;|]|$)|^\t")
_SHORT_HEADER = (
    "The header is shorter than the rows, and was taken to name their first fields; if it does "
    f"not, give numbers in {setting('column')}"
)
_MOST_TITLE_ROWS = 30
_TOO_UNEVEN = 0.5, True


class Row(NamedTuple):
    """A row of the sample."""

    cells: list[str]
    line: int
    last_line: int

    @property
    def filled(self) -> int:
        """How many cells are not empty."""
        return sum(map(bool, self.cells))


class Layout(NamedTuple):
    """How a table is laid out in a text, from its first line to its last."""

    dialect: Dialect
    names: list[str]
    """One for each column, and empty where it has none."""
    width: int
    """How many fields a row usually has."""
    header: Row | None = None
    skip_lines: int = 0
    is_list: bool = False
    """Whether it is a list, such as an edge list: one that has comments, and seldom a header."""
    is_ragged: bool = False
    """Whether a row needs only the columns asked of it."""

    def described(self, name: str) -> str:
        """Say how a format's table is laid out."""
        header = f"header on line {self.header.line}" if self.header else "no header"
        return f"{name}, separated by {separator_name(self.dialect.delimiter)}, {header}"


def sample_rows(text: Text, delimiter: str | Dialect, is_list: bool = False) -> list[Row]:
    """Cut the sample, and leave out what is blank or may be a comment."""
    dialect = delimiter if isinstance(delimiter, Dialect) else Dialect.of(text, delimiter)
    rows, comments = split(text.sample, dialect)[0], text.source.options.comments
    marks = 0 if comments is False else NOTE | TAG if comments or is_list else NOTE
    rows = rows[~rows.are(BLANK) & (rows.lines > _declares_separator(text))]
    rows = rows[~rows.are(NOTE & marks if rows.are(marks).all() else marks)]
    spans = zip(rows.lines.tolist(), rows.spans.tolist(), strict=True)
    return [Row(rows.cells(n), line, line + span - 1) for n, (line, span) in enumerate(spans)]


def usual_width(rows: Sequence[Row]) -> int:
    """Return the commonest number of cells; on a tie, the greatest."""
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_delimiter(text: Text, candidates: str, is_list: bool = False) -> str | None:
    """Pick the separator that cuts most rows into equally many cells; on a tie, the first."""
    if text.source.options.separator or _declares_separator(text):
        return text.source.options.separator or text.lines[0][-1]
    scores = {}
    # In a log, a comma or a ; is mostly within a quoted field between blanks: the agent's name.
    unquoted = re.sub(rb'(?<= )"[^"\n]*"', b"", text.sample.data)
    if 2 * len(_PADDING_TAB.findall(text.sample.data)) > text.sample.data.count(b"\t"):
        candidates = "".join(sorted(candidates, key="\t".__eq__))
    for delimiter in dict.fromkeys(candidates):
        if 10 * unquoted.count(delimiter.encode()) <= text.sample.data.count(delimiter.encode()):
            continue
        rows = sample_rows(text, delimiter, is_list)
        if (width := usual_width(rows)) < 2:
            continue
        body = rows[next(i for i, row in enumerate(rows) if len(row.cells) == width) :]
        is_headed = _verdict(body) is True
        if not is_headed and len(rows[0].cells) == 1 and is_column_name(rows[0].cells[0]):
            continue  # One column, whose values happen to hold this character.
        judged = body if is_headed else rows
        scores[delimiter] = sum(len(row.cells) == width for row in judged) / len(judged), is_headed
    if (top := max(scores.values(), default=_TOO_UNEVEN)) <= _TOO_UNEVEN:
        return None
    best, *as_good = (delimiter for delimiter, score in scores.items() if score == top)
    if as_good and as_good[0] != SPACES:
        fit = f"Splitting the rows at {separator_name(as_good[0])} would fit too"
        text.source.doubt("delimiter", f"{fit}; to choose, set {setting('delimiter')}")
    return best


def find_layout(
    text: Text,
    dialect: Dialect,
    is_list: bool = False,
    names_ends: Callable[[Sequence[str]], object] | None = None,
) -> Layout:
    """Lay out a table. For a graph, `names_ends` spots a row that names a source and a target."""
    options, rows = text.source.options, sample_rows(text, dialect, is_list)
    if not rows and len(text.sample.data) < len(text.head.data):
        raise text.source.error(
            f"has no row in its first {len(text.lines):,} lines; remove what lies above the table"
        )
    wanted = {plain_name(column) for column in options.named_columns if not is_number(column)}

    def is_named(cells: Sequence[str]) -> bool:
        if wanted:
            return wanted <= set(map(plain_name, cells))
        return bool(names_ends and names_ends(cells))

    head = None
    if rows and options.header is not False:
        named = (rows[i] for i in _below_titles(rows) if wanted and is_named(rows[i].cells))
        head = next(named, None)
        if not head and (wanted or not _verdict(rows)):
            head = _commented_header(text, dialect, rows, is_named)
        head = head or _guessed_header(text, rows, is_list, bool(wanted), names_ends)
    body = [row for row in rows if not head or row.line > head.line]
    skip_lines = head.last_line if head else _declares_separator(text)
    if head and body and _is_units(body[0]):
        skip_lines = body.pop(0).last_line
    by_blanks = dialect.delimiter == SPACES or dialect.or_blanks
    is_ragged = by_blanks and (is_list or not head)
    names = _fitted(head.cells, body, is_ragged) if head else [""] * usual_width(body)
    width = len(names)
    is_by_name = bool(wanted) or not options.column
    if head and is_ragged and is_by_name and width == len(head.cells) + 1 and not names[-1]:
        # R leaves its column of row names out of the header.
        text.source.account.doubt(_SHORT_HEADER)
    if is_ragged:
        names += [""] * max((len(row.cells) - width for row in body), default=0)
    return Layout(dialect, names, width, head, skip_lines, is_list, is_ragged)


def _declares_separator(text: Text) -> bool:
    """Spot Excel's first line."""
    return bool(text.lines and _SEPARATOR_LINE.fullmatch(text.lines[0]))


def _commented_header(
    text: Text, dialect: Dialect, rows: Sequence[Row], is_named: Callable[[Sequence[str]], bool]
) -> Row | None:
    """Take the names from the last opening comment, where SNAP and others put them."""
    above = [(n, line) for n, line in enumerate(text.lines[: rows[0].line - 1], 1) if line.strip()]
    for number, comment in above[-1:]:
        for line in comment.lstrip("#% \t"), comment:
            cells = split(Block(f"{line}\n".encode(), 1), dialect)[0].cells(0)
            if len(cells) == len(rows[0].cells) and is_named(cells):
                return Row(cells, number, number)
    return None


def _guessed_header(
    text: Text, rows: Sequence[Row], is_list: bool, is_wanted: bool, names_ends: Callable | None
) -> Row | None:
    """Find the header by its looks: the one with the most names, since a title can pass too."""
    width, candidates = usual_width(rows), _below_titles(rows)

    def merit(index: int) -> tuple[bool, int, int]:
        row = rows[index]
        return len(row.cells) == width, sum(map(is_column_name, row.cells)), row.filled

    index = max((i for i in candidates if _verdict(rows[i:])), key=merit, default=None)
    if text.source.options.header:
        whole = (
            i
            for i in candidates
            if len(rows[i].cells) == width and (rows[i].filled > 1 or width <= 2)
        )
        index = next(whole, 0) if index is None else index
        return rows[index if _verdict(rows[index:]) is not False else 0]
    head, *body = rows[index or 0 :]
    if index is None:
        may_be = _verdict(rows) is None and (not is_list or all(map(is_column_name, head.cells)))
        if not may_be:
            return None
    # A name that is not found then gets an error that lists the row's cells.
    if is_wanted:
        return head
    if index is not None and (
        not names_ends
        or names_ends(head.cells)
        or is_surely_header(head.cells, [row.cells for row in body], is_list)
    ):
        return head
    raise undecided(text, head.line, needs_columns=bool(names_ends and not names_ends(head.cells)))


def _verdict(rows: Sequence[Row]) -> bool | None:
    return is_header(rows[0].cells, [row.cells for row in rows[1:] if not _is_units(row)])


def _is_units(row: Row) -> bool:
    """Spot a row such as "(ms),-,[B]", or a rule. Lone dashes are values, as in a log."""
    cells = row.cells
    return len(cells) > 1 and all(map(_UNIT.fullmatch, cells)) and max(map(len, cells)) > 1


def _below_titles(rows: Sequence[Row]) -> list[int]:
    """List the rows that have nothing but titles above them."""
    width, filled = usual_width(rows), median_high(row.filled for row in rows)

    def are_titles(above: Sequence[Row], row: Row) -> bool:
        if all(
            len(title.cells) != width or title.filled < min(row.filled, filled) for title in above
        ):
            return True
        # In a narrow table, a title is as wide as the rows, so a gap and its wording must tell.
        wording = r"[^\W\d][^\d]*$" if width == 2 else r"[^\W\d].* "
        return (
            width <= 2
            and above[-1].last_line + 1 < row.line
            and all(map(is_column_name, row.cells))
            and all(re.match(wording, title.cells[0]) for title in above)
        )

    return [i for i, row in enumerate(rows[:_MOST_TITLE_ROWS]) if are_titles(rows[:i], row)]


def _fitted(names: list[str], body: Sequence[Row], is_ragged: bool) -> list[str]:
    """Return each column of the rows a name, where the header is harmlessly longer or shorter."""
    width = usual_width(body)
    if width in (0, len(names)):
        return list(names)
    spare = names[width:] + [cell for row in body for cell in row.cells[len(names) :]]
    counting = [str(number) for number in range(1, len(body) + 1)]
    if width == len(names) + 1 > 2 and any(spare) and [row.cells[0] for row in body] == counting:
        return ["", *names]  # R leaves its column of row numbers out of the header.
    if is_ragged or not any(spare):
        return (names + [""] * width)[:width]
    return [""] * width if len(names) == 1 and not is_column_name(names[0]) else list(names)
