"""Tell a header from a first row of data, or say that the file cannot tell."""

import re
from collections.abc import Iterator, Sequence

from shufflelab.base.errors import InputError
from shufflelab.readers.files.text import Text
from shufflelab.readers.options import setting
from shufflelab.readers.tables.table import quoted

Row = Sequence[str]
MANY_NUMBERS = 10

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?|0[xX][0-9a-fA-F]+")
_NO_NUMBER = {"", "-", "na", "n/a", "nan", "null", "none", "inf"}
_COLUMN_WORDS = re.compile(
    "(access|addr|address|block|byte|cache|citing|cited|client|col|column|count|date|degree|dest"
    "|destination|dst|end|file|follower|followee|freq|frequency|from|hash|head|host|id|in|index|ip"
    "|item|key|label|lba|lbn|length|method|name|no|node|num|number|obj|object|offset|op|operation"
    "|out|page|path|product|query|req|request|sector|session|size|source|src|start|status|tail"
    "|target|time|timestamp|to|token|trace|ts|type|uri|url|user|value|vertex|weight|word)s?"
)


def is_header(first: Row, rest: Sequence[Row]) -> bool | None:
    """Compare a first row with those below it. Return None if that does not decide.

    >>> is_header(["when", "who"], [["1", "ann"]]), is_header(["0", "bo"], [["1", "ann"]])
    (True, False)
    >>> is_header(["ann", "bo"], [["cy", "di"]]) is None
    True
    """
    others = [row for row in rest if row != first]
    if _is_pandas_numbering(first, others):
        return True
    values = {cell for row in others for cell in row}
    for_header = _is_numbered_names(first) and bool(others)
    for_data = False
    for cell, below in _columns(first, others):
        if is_column_name(cell) and 2 * sum(map(is_column_name, below)) <= len(below):
            for_header = True
        elif is_word_above_numbers(cell, below):
            # One word above a few numbers may well be a key like them.
            for_header |= len(first) > 1 or len(below) >= MANY_NUMBERS
        elif _is_like(cell, below):
            for_data = True
        for_data |= cell in values
    if for_data and _is_numbered_names(first):
        return False
    # Joined files repeat a header, but a lone column's repeat is as likely a key.
    for_data |= len(others) < len(rest) and (len(first) == 1 or not for_header)
    return None if for_header == for_data else for_header


def is_surely_header(first: Row, rest: Sequence[Row], is_list: bool) -> bool:
    """Ask for more than is_header does, for graphs, whose nodes may be any words."""
    return any(
        is_word_above_numbers(cell, below)
        and (not is_list or is_column_name(cell) or "_" in cell or len(below) >= MANY_NUMBERS)
        for cell, below in _columns(first, rest)
    )


def is_column_name(cell: str) -> bool:
    """Recognise the usual column names of traces and graphs, such as "obj_id" or "FromNodeId"."""
    words = re.split(r"[ _.-]+|(?<=[a-z])(?=[A-Z])", cell.lstrip("#% "))
    return all(_COLUMN_WORDS.fullmatch(word.lower()) for word in words)


def is_word_above_numbers(cell: str, below: Sequence[str]) -> bool:
    """Spot a name at the top of a numeric column."""
    numbers = [value for value in below if value.lower() not in _NO_NUMBER]
    is_word = bool(re.match(r"[#% ]*[^\W\d]", cell)) and cell.lower() not in _NO_NUMBER
    return is_word and bool(numbers) and all(map(is_numeric, numbers))


def is_numeric(cell: str) -> bool:
    """Tell whether a cell is a number in any common spelling."""
    return bool(_NUMBER.fullmatch(cell))


def undecided(text: Text, line: int, needs_columns: bool = False) -> InputError:
    """Make an error that asks for --header or --no-header."""
    message = (
        f"cannot tell whether {quoted(text.lines[line - 1])} is a header; "
        "pass --header or --no-header (header: true or false in a config)"
    )
    if needs_columns and not text.source.options.column:
        message += f". If it is one, also set {setting('column')} to the source and the target"
    return text.source.error(message, line)


def _columns(first: Row, rest: Sequence[Row]) -> Iterator[tuple[str, list[str]]]:
    for index, cell in enumerate(first):
        if cell:
            yield cell, [row[index] for row in rest if any(row[index : index + 1])]


def _is_numbered_names(first: Row) -> bool:
    """Spot the likes of "node1,node2" and "u,v"."""
    pair = " ".join(first[:2]).lower()
    numbered = re.fullmatch(r"(\w+)[01] \1[12]", pair)
    return pair == "u v" or bool(numbered and is_column_name(numbered[1].rstrip("_")))


def _is_like(cell: str, below: Sequence[str]) -> bool:
    """Spot what only data looks like: a number, a path, a hash, or an id shaped like the next."""
    if re.match(r"[+-]?\.?\d|/|\w+://|\S+@\S+$|[0-9a-fA-F-]{8,}$", cell):
        return True
    shape = re.sub(r"\d+", "0", cell)
    return "0" in shape and any(re.sub(r"\d+", "0", value) == shape for value in below)


def _is_pandas_numbering(first: Row, rest: Sequence[Row]) -> bool:
    """Spot the header of a frame with unnamed columns: ",0,1", or "0,1" above text."""
    names = list(first[1:] if first[0] == "" else first)
    if len(first) < 2 or not rest or names != [str(n) for n in range(len(names))]:
        return False
    if first[0] == "":
        return all(row[0] for row in rest)
    return not any(re.search(r"\d", row[-1]) for row in rest) and len(rest) > 1
