"""Read a column of times: numbers, ISO 8601, or a web server's 31/Dec/2026:23:59:59 +0100."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal

import numpy as np

from shufflelab.readers.values.clocks import without_clocks
from shufflelab.readers.values.columns import Column, Texts
from shufflelab.readers.values.interning import spellings

NO_TIME = -1
"""In place of the billionths."""
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]*)?([eE][+-]?[0-9]{1,2})?")
_OF_A_LOG = re.compile(r"(\d\d)/(\w{3})/(\d{4}):(.*)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def times(columns: Sequence[Column]) -> np.ndarray:
    """Give each row's whole seconds and billionths, since a float would round a long count.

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
