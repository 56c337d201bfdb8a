"""The columns of Apache's and nginx's common and combined logs, found from each row's [date].

What stands before the date varies: a virtual host, a syslog prefix, a list of clients, a user
with a space. What follows it does not.
"""

from functools import cached_property

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.readers.tables import http
from shufflelab.readers.tables.splitting import Rows
from shufflelab.readers.values.columns import Texts

AFTER_THE_DATE = {"status": 3, "bytes": 4, "referer": 5, "agent": 6}
NAMES = ("host", "user", "time", *http.PARTS, *AFTER_THE_DATE)
_ZONE, _REQUEST = 1, 2
_FEWEST_BEFORE = 3
_OPEN, _CLOSE, _PLUS, _DASH, _COMMA = b"[]+-,"


def dates_in(rows: Rows) -> np.ndarray:
    """Return the index of each row's date among its fields. With none, it is past the last."""
    fields = rows.fields
    return _dates(fields.data, fields.starts, fields.ends, rows.firsts, rows.counts)


class Entries:
    """Rows that each have a date, at these indices."""

    def __init__(self, rows: Rows, dates: np.ndarray) -> None:
        self._rows, self._dates = rows, dates

    def column(self, name: str) -> Texts:
        """Return the column of one of the `NAMES`."""
        rows, dates = self._rows, self._dates
        if name in AFTER_THE_DATE:
            return rows.column(dates + AFTER_THE_DATE[name])
        if name in http.PARTS:
            return self._request[name]
        if name == "time":
            both = self._span(dates, dates + _ZONE)
            return Texts(both.data, both.starts + 1, both.ends - 1)
        fields = rows.fields
        client, identity = _clients(fields.data, fields.starts, fields.ends, rows.firsts, dates)
        if name == "host":
            return self._span(client, identity - 1)
        return self._span(identity + 1, dates - 1)

    @cached_property
    def _request(self) -> dict[str, Texts]:
        return http.parts_of(self._rows.column(self._dates + _REQUEST))

    def _span(self, first: np.ndarray, last: np.ndarray) -> Texts:
        rows = self._rows
        return Texts(rows.fields.data, rows.column(first).starts, rows.column(last).ends)


@compiled
def _dates(
    data: np.ndarray, starts: np.ndarray, ends: np.ndarray, firsts: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    dates = counts.copy()
    for row in range(len(firsts)):
        for date in range(firsts[row] + _FEWEST_BEFORE, firsts[row] + counts[row] - _ZONE):
            sign = data[starts[date + _ZONE]]
            is_zone = sign in (_PLUS, _DASH) and data[ends[date + _ZONE] - 1] == _CLOSE
            if data[starts[date]] == _OPEN and is_zone:
                dates[row] = date - firsts[row]
                break
    return dates


@compiled
def _clients(
    data: np.ndarray, starts: np.ndarray, ends: np.ndarray, firsts: np.ndarray, dates: np.ndarray
) -> np.ndarray:
    """Return the indices of each row's first client and of its identity, which is a lone dash."""
    indices = np.empty((2, len(firsts)), np.int64)
    for row in range(len(firsts)):
        first = firsts[row]
        identity = first + dates[row] - 2
        for field in range(identity, first, -1):
            if ends[field] - starts[field] == 1 and data[starts[field]] == _DASH:
                identity = field
                break
        client = identity - 1
        while client > first and data[ends[client - 1] - 1] == _COMMA:
            client -= 1
        indices[0, row], indices[1, row] = client - first, identity - first
    return indices
