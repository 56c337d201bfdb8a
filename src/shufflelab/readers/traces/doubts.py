"""Notice what a trace may mean besides what was asked: an unused column, or another unit."""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.readers.account import Account
from shufflelab.readers.options import TraceOptions, setting
from shufflelab.readers.tables.table import Table, plain_name

_SECTOR = 512
# Not request_time or time-taken, which are durations.
_TIME = re.compile(
    r"(.*[ _.@-])?(time[ _-]?stamp|date[ _-]?time|date|ts)([ _.-]\w+)?|\w+_at"
    r"|((event|access|arrival|start|log|unix|epoch)[ _.-]?)?time"
    r"([ _.-]?(local|utc|iso8601|[mun]?s))?"
)
_STATUS = re.compile(r"((.*[ _.-])?|http|response)status([ _.-]?code)?")
_COUNT = re.compile(r"((op|request|hit)[ _.-]?)?count")


def note_unused_columns(
    table: Table, roles: Mapping[str, Sequence[str]], used: Collection[int], has_sizes: bool
) -> None:
    """Name each column that would change the answer if it played the role that its name says."""
    unused = [name for index, name in enumerate(table.names) if index not in used]
    for role, pattern, matters, reading in (
        (
            "time",
            _TIME,
            not table.is_in_order,
            "The file's own order was used; to sort the rows by",
        ),
        ("status", _STATUS, has_sizes, "Each size was taken as a whole object's; to allow for"),
        ("count", _COUNT, True, "Each row was counted once; to repeat it by the number in"),
    ):
        names = [name for name in unused if pattern.fullmatch(plain_name(name))]
        if names and matters and not roles[role]:
            key = f"{role}_column"
            table.source.doubt(key, f"{reading} column {names[0]}, set {setting(key, names[0])}")


class Sectors:
    """Counts a disk trace's offsets and lengths that are not whole sectors, if read as bytes."""

    def __init__(self, options: TraceOptions) -> None:
        self._options, self._rows, self._offsets, self._lengths = options, 0, 0, 0

    def note(self, starts: np.ndarray, ends: np.ndarray) -> None:
        """Take some ranges, in bytes."""
        self._rows += len(starts)
        self._offsets += int(np.count_nonzero(starts % _SECTOR))
        self._lengths += int(np.count_nonzero((ends - starts) % _SECTOR))

    def check(self, name: str, account: Account) -> None:
        """A disk reads whole sectors from where one starts. A file may be read from any byte."""
        for part, what, count in (
            ("offset", "offsets", self._offsets),
            ("size", "lengths", self._lengths),
        ):
            if getattr(self._options, f"{part}_unit") or 2 * count <= self._rows:
                continue
            cure = f"set {setting(f'{part}_unit', str(_SECTOR))}"
            if not self._lengths:
                raise InputError(
                    f"{name}: every length is a multiple of {_SECTOR} bytes but most offsets are "
                    f"not, so the offsets probably count sectors; {cure}, or 1 if they are bytes"
                )
            account.doubts[f"The {what} were read as bytes; if they count sectors, {cure}"] = ""
