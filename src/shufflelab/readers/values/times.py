"""Read a column of times: numbers, ISO 8601, or a web server's 31/Dec/2026:23:59:59 +0100."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.readers.values.columns import Column, Texts
from shufflelab.readers.values.interning import spellings

NO_TIME = -1
"""In place of the billionths."""
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]*)?([eE][+-]?[0-9]{1,2})?")
_OF_A_LOG = re.compile(r"(\d\d)/(\w{3})/(\d{4}):(.*)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ZERO, _NINE, _POINT, _COLON, _SPACE, _T = b"09.: T"
_CLOCK = len("23:59:59")
_MOST_DIGITS = len(str(2**63))


def times(columns: Sequence[Column]) -> np.ndarray:
    """Return each row's whole seconds and billionths, since a float would round a long count.

    Several columns are parts of one time, such as a date and an hour. With no zone, it is UTC.

    >>> times([Texts.of(["1.5", "1970-01-01T01:00:02+01:00", "[01/Jan/1970:00:00:03]"])]).tolist()
    [[1, 500000000], [2, 0], [3, 0]]
    """
    *days, last = columns
    clocks = np.zeros((len(last), 2), np.int64)
    if isinstance(last, Texts):
        last, clocks = without_clocks(last, may_be_numbers=not days)
    elif not days and np.all(last < 2**63):
        clocks[:, 0] = last
        return clocks
    texts, spelling_of_row = spellings([*days, last])
    parsed = [_parse(_unbracketed(text)) for text in texts]
    midnights = np.array(parsed, np.int64).reshape(-1, 2).take(spelling_of_row, axis=0)
    clocks[midnights[:, 1] == NO_TIME] = 0
    return midnights + clocks


def _unbracketed(text: str) -> str:
    """A bracket that is left open stays, and so is no time: its zone is in the next field."""
    text = text.strip()
    return text[1:-1].strip() if text.startswith("[") and text.endswith("]") else text


def _parse(text: str) -> tuple[int, int]:
    if _NUMBER.fullmatch(text):
        whole, billionths = divmod(int(Decimal(text).scaleb(9)), 10**9)
        return (whole, billionths) if abs(whole) < 2**63 else (0, NO_TIME)
    try:
        if logged := _OF_A_LOG.fullmatch(text):
            day, month, year, hour = logged.groups()
            text = f"{year}-{_MONTHS.index(month.lower()) + 1:02}-{day}T{hour.replace(' ', '')}"
        moment = datetime.fromisoformat(text.removesuffix(" UTC"))
    except ValueError:
        return 0, NO_TIME
    since = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH
    return since.days * 86_400 + since.seconds, since.microseconds * 1000


def without_clocks(column: Texts, may_be_numbers: bool) -> tuple[Texts, np.ndarray]:
    """Take out of each time the part that changes from row to row: its clock, or a number's digits.

    Returns each time with that part set to 0, and the part's seconds and billionths. What is left
    is a time in the same format that stays the same all day, and so is parsed seldom.

    >>> from shufflelab.readers.values.columns import text_at
    >>> days, clocks = without_clocks(Texts.of(["2026-03-01T01:00:02.5Z", "17.25"]), True)
    >>> text_at(days, 0), text_at(days, 1), clocks.tolist()
    ('2026-03-01T00:00:00.0Z', '00.00', [[3602, 500000000], [17, 250000000]])
    """
    zeroed, clocks = column.data.copy(), np.zeros((len(column), 2), np.int64)
    _take_out(column.data, column.starts, column.ends, may_be_numbers, zeroed, clocks)
    zeroed.flags.writeable = False  # as in every other Texts, so that one compiled loop serves all
    return Texts(zeroed, column.starts, column.ends), clocks


@compiled
def _take_out(
    data: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    may_be_numbers: bool,
    zeroed: np.ndarray,
    clocks: np.ndarray,
) -> None:
    for row in range(len(starts)):
        start, end = starts[row], ends[row]
        point = _end_of_digits(data, start, end)
        has_fraction = data[point] == _POINT and _end_of_digits(data, point + 1, end) == end
        digits = point - start
        fits = 0 < digits < _MOST_DIGITS or (digits == _MOST_DIGITS and data[start] < _NINE)
        if may_be_numbers and fits and (point == end or has_fraction):
            clocks[row, 0] = _taken(data, start, point, zeroed)
        else:
            at = _start_of_clock(data, start, end)
            point = at + _CLOCK
            if point > end:
                continue
            hour = _two_digits(data[at], data[at + 1])
            minute = _two_digits(data[at + 3], data[at + 4])
            second = _two_digits(data[at + 6], data[at + 7])
            if hour >= 24 or minute >= 60 or second >= 60:
                continue
            clocks[row, 0] = 3600 * hour + 60 * minute + second
            for tens in range(at, point, 3):
                zeroed[tens] = zeroed[tens + 1] = _ZERO
        if point < end and data[point] == _POINT:
            places = min(_end_of_digits(data, point + 1, end) - point - 1, 9)
            clocks[row, 1] = _taken(data, point + 1, point + 1 + places, zeroed) * 10 ** (
                9 - places
            )


@compiled
def _start_of_clock(data: np.ndarray, start: int, end: int) -> int:
    """Find hh:mm:ss. What stands before it tells it from a web log's year, and from a zone."""
    for at in range(start, end - _CLOCK + 1):
        has_colons = data[np.uint64(at + 2)] == _COLON and data[np.uint64(at + 5)] == _COLON
        if has_colons and (at == start or data[at - 1] in (_COLON, _SPACE, _T)):
            return at
    return end


@compiled
def _end_of_digits(data: np.ndarray, at: int, end: int) -> int:
    while at < end and _ZERO <= data[at] <= _NINE:
        at += 1
    return at


@compiled
def _taken(data: np.ndarray, start: int, end: int, zeroed: np.ndarray) -> int:
    """Read digits as a number, and write zeros for them."""
    number = 0
    for at in range(start, end):
        number = 10 * number + data[at] - _ZERO
        zeroed[at] = _ZERO
    return number


@compiled
def _two_digits(tens: int, ones: int) -> int:
    """Read two bytes as a number. Return 100 if either is no digit."""
    if _ZERO <= tens <= _NINE and _ZERO <= ones <= _NINE:
        return 10 * (tens - _ZERO) + ones - _ZERO
    return 100
