"""Find a text table's separator, its header and its first row, from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from shufflelab.errors import InputError
from shufflelab.readers.headers import is_header, undecided
from shufflelab.readers.options import setting
from shufflelab.readers.table import is_number, plain_name
from shufflelab.readers.text import Text

SPACES = " "
"""As a delimiter: any run of spaces and tabs."""
SEPARATORS = ",\t;|"
_SPELLED = {"\\t": "\t", "tab": "\t", "space": SPACES, "whitespace": SPACES}
_COMMENT = re.compile(r"[#%]+(\s|$)|sep=.$")
_MOST_TITLE_ROWS = 30


class Layout(NamedTuple):
    """`names` has an empty name for each column of a table with no header."""

    delimiter: str
    names: list[str]
    skip_lines: int


class _Row(NamedTuple):
    cells: list[str]
    line: int
    last_line: int
    follows_gap: bool

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def chosen_delimiter(delimiter: str) -> str:
    """Read the delimiter setting."""
    delimiter = _SPELLED.get(delimiter.lower(), delimiter)
    if len(delimiter.encode()) != 1 or delimiter in '"\r\n\0':
        raise InputError(
            f"{delimiter!r} cannot separate columns; "
            f"give {setting('delimiter')} one ASCII character, 'tab' or 'space'"
        )
    return delimiter


def find_delimiter(sample: Sequence[str], candidates: str, share: float = 0.6) -> str | None:
    """Pick the separator that cuts most rows into equally many cells; on a tie, the first."""
    if sample and (declared := re.fullmatch("sep=([ -~\t])", sample[0])):
        return declared[1]
    best, best_score = None, (share, False, False)
    for delimiter in candidates:
        rows = _rows(sample, delimiter)
        width = _usual_width(rows)
        if width < 2:
            continue
        # Titles aside. A header with no such separator shows that it belongs to the values.
        body = rows[next(i for i, row in enumerate(rows) if len(row.cells) == width) :]
        if len(body) < len(rows) and not _is_header(body) and share < 1:
            body = rows
        fitting = sum(len(row.cells) == width for row in body)
        if fitting < 2 < len(rows):
            continue
        score = (fitting / len(body), True, _is_header(body) is True)
        if score > best_score:
            best, best_score = delimiter, score
    return best


def find_layout(
    text: Text,
    delimiter: str,
    header: bool | None,
    columns: Sequence[str | int],
    usually_bare: bool = False,
) -> Layout:
    """Lay out a table. With `usually_bare`, a first row is data unless something speaks against."""
    rows = _rows(text.sample, delimiter, usually_bare)
    if not rows:
        if next(text.blocks(len(text.sample)), None):
            raise text.source.error(f"has no row in its first {len(text.sample)} lines; trim them")
        return Layout(delimiter, [], 0)
    first = rows[0]
    bare = Layout(delimiter, [""] * len(first.cells), first.line - 1)
    if header is False:
        return bare

    def headed(row: _Row) -> Layout:
        return Layout(delimiter, row.cells, row.last_line)

    candidates = _possible_headers(rows)
    if wanted := {plain_name(str(column)) for column in columns if not is_number(column)}:
        for index in candidates:
            if wanted <= set(map(plain_name, rows[index].cells)):
                return headed(rows[index])
        # SNAP and others name the columns in the last comment.
        for comment in text.sample[: first.line - 1][-1:]:
            names = _cells(comment.lstrip("#% \t"), delimiter)
            if len(names) == len(first.cells) and wanted <= set(map(plain_name, names)):
                return bare._replace(names=names)

    verdict = _is_header(rows)
    width = _usual_width(rows)
    if verdict is not False or first.filled < width or any(rows[i].follows_gap for i in candidates):
        for index in reversed(candidates):
            if index and len(rows[index].cells) == width and _is_header(rows[index:]):
                return headed(rows[index])
    if header or verdict or (wanted and verdict is None):
        return headed(rows[next((i for i in candidates if len(rows[i].cells) == width), 0)])
    if verdict is None and not usually_bare:
        raise undecided(text.source, first.line, text.sample[first.line - 1])
    return bare


def first_rows(sample: Sequence[str], delimiter: str) -> list[list[str]]:
    """Cut the sample into cells, leaving out blank rows and opening comments."""
    return [row.cells for row in _rows(sample, delimiter)]


def _rows(sample: Sequence[str], delimiter: str, has_comments: bool = False) -> list[_Row]:
    lines = list(sample)
    is_opening = True
    for index, line in enumerate(lines):
        if (is_opening and _COMMENT.match(line)) or (has_comments and line.startswith(("#", "%"))):
            lines[index] = ""
        elif line.strip():
            is_opening = False
    if delimiter == SPACES:
        parsed = [(_cells(line, SPACES), number) for number, line in enumerate(lines, start=1)]
    else:
        # Only the shape of a long line matters here, and csv refuses fields past 128 KiB.
        short = (
            re.sub(f'([^"{re.escape(delimiter)}]{{200}})[^"{re.escape(delimiter)}]+', r"\1", line)
            + "\n"
            for line in lines
        )
        reader = csv.reader(short, delimiter=delimiter, skipinitialspace=True)
        parsed = []
        try:
            for cells in reader:
                parsed.append(([cell.strip() for cell in cells], reader.line_num))
        except csv.Error:
            parsed.append((["..."], len(lines)))
    rows: list[_Row] = []
    before = 0
    for cells, last_line in parsed:
        if any(cells):
            follows_gap = bool(rows) and rows[-1].last_line < before
            rows.append(_Row(cells, before + 1, last_line, follows_gap))
        before = last_line
    return rows


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == SPACES:
        return re.findall(r"\S+", line, re.ASCII)
    return [cell.strip() for cell in line.split(delimiter)]


def _usual_width(rows: Sequence[_Row]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _is_header(rows: Sequence[_Row]) -> bool | None:
    return is_header(rows[0].cells, [row.cells for row in rows[1:]])


def _possible_headers(rows: Sequence[_Row]) -> list[int]:
    """List the rows that have only titles above them: shorter rows, or ones set off by a gap."""
    found, widest = [0], 0
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if index and (
            row.follows_gap
            or row.filled > widest
            or len(rows[index - 1].cells) != _usual_width(rows)
        ):
            found.append(index)
        if (
            len(row.cells) == _usual_width(rows)
            and _is_header(rows[index:]) is False
            and row.filled == len(row.cells) > 2
        ):
            break
        widest = max(widest, row.filled)
    return found
