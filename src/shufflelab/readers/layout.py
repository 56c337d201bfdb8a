"""Find a text table's separator, its header and its first row, from its first lines."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shufflelab.errors import InputError
from shufflelab.readers.headers import is_column_name, is_header, is_surely_header, undecided
from shufflelab.readers.options import setting
from shufflelab.readers.sample import NOTE, SPACES, Row, cells_of, rows_of, usual_width
from shufflelab.readers.table import is_number, plain_name
from shufflelab.readers.text import Block, Text

SEPARATORS = ",\t;|"
LIST_COMMENT = r"[#%]|[ \t]+[#%] "
_SPELLED = {"\\t": "\t", "tab": "\t", "space": SPACES, "whitespace": SPACES}
_UNIT = re.compile(r"[-=:]*|[(\[](-|[mnuµ]?s(ec)?|[kKMG]?i?B|bytes|id)[)\]]")
_MOST_TITLE_ROWS = 30


class Layout(NamedTuple):
    """How a text holds a table."""

    delimiter: str
    names: list[str]
    """One for each column, and empty where it has none."""
    skip_lines: int
    comment: str | None
    """A pattern for the start of a line that is not a row."""


def chosen_delimiter(delimiter: str) -> str:
    """Read the delimiter setting."""
    delimiter = _SPELLED.get(delimiter.lower(), delimiter)
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n\0':
        raise InputError(
            f"{delimiter!r} cannot separate columns; "
            f"give {setting('delimiter')} one ASCII character, 'tab' or 'space'"
        )
    return delimiter


def find_delimiter(sample: Sequence[str], candidates: str) -> str | None:
    """Pick the separator that cuts most rows into equally many cells; on a tie, the first."""
    if sample and (declared := re.fullmatch("sep=([ -~\t])", sample[0])):
        return declared[1]
    best, best_score = None, (0.5, True)
    for delimiter in dict.fromkeys(candidates):
        rows = rows_of(sample, delimiter)
        if (width := usual_width(rows)) < 2:
            continue
        body = rows[next(i for i, row in enumerate(rows) if len(row.cells) == width) :]
        is_headed = _verdict(body) is True
        if not is_headed and len(rows[0].cells) == 1 and is_column_name(rows[0].cells[0]):
            continue  # One column, whose values happen to hold this character.
        judged = body if is_headed else rows
        score = sum(len(row.cells) == width for row in judged) / len(judged), is_headed
        if score > best_score:
            best, best_score = delimiter, score
    return best


def find_layout(
    text: Text,
    delimiter: str,
    header: bool | None,
    columns: Sequence[str | int],
    is_list: bool = False,
) -> Layout:
    """Lay out a table. A list, such as an edge list, has comments and seldom a header."""
    has_notes = bool(text.sample and re.match(NOTE, text.sample[0]))
    comment = LIST_COMMENT if is_list else NOTE if has_notes else None
    rows = rows_of(text.sample, delimiter, comment)
    if not rows:
        if any(block.data.strip() for block in text.blocks(len(text.sample))):
            raise text.source.error(
                f"has no whole row in its first {len(text.sample):,} lines; "
                "remove what lies above the table, and close any open quote"
            )
        return Layout(delimiter, [], 0, comment)
    first = rows[0]
    bare = Layout(delimiter, [""] * len(first.cells), first.line - 1, comment)
    if header is False:
        return bare
    if first.line > 1 and _is_units(first):  # below a header that is a comment
        bare = bare._replace(skip_lines=first.last_line)

    wanted = {plain_name(str(column)) for column in columns if not is_number(column)}
    if (index := _named_row(rows, wanted)) is None:
        if names := _names_in_comment(text.sample[: first.line - 1], bare, wanted):
            return bare._replace(names=names)
        if (index := _header_row(rows)) is None and header:
            index = _first_below_titles(rows)
    if index is None:
        verdict = _verdict(rows)
        looks_named = all(map(is_column_name, first.cells))
        if verdict is None and (looks_named or not is_list):
            if not wanted:
                raise undecided(text.source, first.line, text.sample[first.line - 1])
            index = 0  # So that the error for the unknown name lists the row's cells.
        else:
            return bare
    head, *body = rows[index:]
    is_sure = header or wanted or is_surely_header(head.cells, [row.cells for row in body])
    if is_list and not is_sure:
        raise undecided(text.source, head.line, text.sample[head.line - 1])
    last = body[0] if body and _is_units(body[0]) else head
    return Layout(delimiter, _fitted(head.cells, body, is_list), last.last_line, comment)


def without_comments(text: Text, layout: Layout) -> Iterator[Block]:
    """Read a table's rows. Comments become blank lines, so that line numbers hold."""
    comments = re.compile(f"\n(?={layout.comment}).*".encode())
    for block in text.blocks(layout.skip_lines):
        if layout.comment and (b"#" in block.data or b"%" in block.data):
            block = block._replace(data=comments.sub(b"\n", b"\n" + block.data)[1:])
        yield block


def _verdict(rows: Sequence[Row]) -> bool | None:
    return is_header(rows[0].cells, [row.cells for row in rows[1:] if not _is_units(row)])


def _is_units(row: Row) -> bool:
    """Spot a row such as "(ms),-,[B]", or a rule of dashes."""
    return len(row.cells) > 1 and all(map(_UNIT.fullmatch, row.cells))


def _below_titles(rows: Sequence[Row]) -> list[int]:
    """List the rows that have nothing but titles above them."""
    width = usual_width(rows)

    def are_titles(above: Sequence[Row], row: Row) -> bool:
        if all(len(title.cells) != width or title.filled < row.filled for title in above):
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


def _named_row(rows: Sequence[Row], wanted: set[str]) -> int | None:
    """Find the header by the names asked for."""
    holding = (i for i in _below_titles(rows) if wanted <= set(map(plain_name, rows[i].cells)))
    return next(holding, None) if wanted else None


def _header_row(rows: Sequence[Row]) -> int | None:
    """Find the header by its looks: the one with the most names, since a title can pass too."""
    found = [index for index in _below_titles(rows) if _verdict(rows[index:])]
    width = usual_width(rows)

    def merit(index: int) -> tuple[bool, int, int]:
        row = rows[index]
        return len(row.cells) == width, sum(map(is_column_name, row.cells)), row.filled

    return max(found, key=merit, default=None)


def _first_below_titles(rows: Sequence[Row]) -> int:
    """Find the header where the user says that there is one."""
    width = usual_width(rows)
    for index in _below_titles(rows):
        if len(rows[index].cells) == width and (rows[index].filled > 1 or width <= 2):
            return index if _verdict(rows[index:]) is not False else 0
    return 0


def _names_in_comment(above: Sequence[str], layout: Layout, wanted: set[str]) -> list[str] | None:
    """Take the names from the last comment, where SNAP and others put them."""
    comment = next((line for line in reversed(above) if line.strip()), "")
    for line in comment.lstrip("#% \t"), comment:
        names = cells_of(line, layout.delimiter)
        if wanted and len(names) == len(layout.names) and wanted <= set(map(plain_name, names)):
            return names
    return None


def _fitted(names: list[str], body: Sequence[Row], is_list: bool) -> list[str]:
    """Give each column of the rows a name, where the header is harmlessly longer or shorter."""
    width = usual_width(body)
    if width in (0, len(names)):
        return names
    spare = names[width:] + [cell for row in body for cell in row.cells[len(names) :]]
    counting = [str(number) for number in range(1, len(body) + 1)]
    if width == len(names) + 1 > 2 and any(spare) and [row.cells[0] for row in body] == counting:
        return ["", *names]  # R leaves its column of row numbers out of the header.
    if is_list or not any(spare):
        return (names + [""] * width)[:width]
    return [""] * width if len(names) == 1 and not is_column_name(names[0]) else names
