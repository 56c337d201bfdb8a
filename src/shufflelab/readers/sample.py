"""Cut a text's first lines into rows and cells, to see what shape its table has."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

SPACES = " "
"""As a delimiter: any run of spaces and tabs."""
NOTE = r"[#%]+(\s|$)"
"""A comment in any table. Without the blank, "#tag" could be a key."""
_LONGEST_CELL = 200


class Row(NamedTuple):
    """A row that is not blank."""

    cells: list[str]
    line: int
    last_line: int

    @property
    def filled(self) -> int:
        """How many cells are not empty."""
        return sum(map(bool, self.cells))


def rows_of(sample: Sequence[str], delimiter: str, comment: str | None = None) -> list[Row]:
    """Leave out blank rows, opening notes, and every line that starts with `comment`."""
    lines, is_opening = list(sample), True
    for index, line in enumerate(lines):
        if (is_opening and re.match(NOTE + "|sep=.$", line)) or (
            comment and re.match(comment, line)
        ):
            lines[index] = ""
        is_opening &= not lines[index].strip()
    if delimiter == SPACES and not has_quotes(lines):
        cut = (Row(cells_of(line, SPACES), n, n) for n, line in enumerate(lines, start=1))
        return [row for row in cut if row.cells]

    # Only the start of a cell matters here, and csv refuses cells past 128 KiB.
    plain = f'[^"{re.escape(delimiter)}]'
    long_cell = re.compile(f"(?<!{plain})({plain}{{{_LONGEST_CELL}}}){plain}+")
    shortened = (long_cell.sub(r"\1", line) + "\n" for line in lines)
    reader = csv.reader(shortened, delimiter=delimiter, skipinitialspace=True)
    rows, before = [], 0
    with suppress(csv.Error):
        for cells in reader:
            rows.append(Row([cell.strip() for cell in cells], before + 1, reader.line_num))
            before = reader.line_num
    return [row for row in rows if row.filled]


def cells_of(line: str, delimiter: str) -> list[str]:
    """Cut a line that has no quotes."""
    if delimiter == SPACES:
        return re.findall(r"\S+", line, re.ASCII)
    return [cell.strip() for cell in line.split(delimiter)]


def has_quotes(lines: Sequence[str]) -> bool:
    """Tell whether fields between spaces are quoted. networkx's {attributes} do not count."""
    return any(re.match(r'("|[^#%{][^{]* ")[^"]*"( |$)', line) for line in lines)


def usual_width(rows: Sequence[Row]) -> int:
    """Give the commonest number of cells; on a tie, the greatest."""
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)
