"""Notice what a trace may mean besides what was asked: an unused column, or another unit."""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.readers.account import IN_TURN, Account
from shufflelab.readers.options import TraceOptions, setting
from shufflelab.readers.tables.table import Table, plain_name

_SECTOR, _EPOCH_SECONDS = 512, 10**9
_AS_BYTES = "The {} were read as bytes; if they count sectors, set {}"
_OTHER_UNITS = (
    "Some times are a thousand or more times as large as others; if the files differ in unit, such "
    "as seconds and milliseconds, convert them to one"
)
_NEWEST_FIRST = "These look like rotated logs, with the newest first; if so, name the oldest first"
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


def note_order_of_files(account: Account) -> None:
    """At the end, warn of files that seem to have been joined in the wrong order."""
    (first, *others), times = account.files, [time for time, _ in account.times]
    if others and times and _EPOCH_SECONDS < times[0] < times[1] / 900:
        account.doubt(_OTHER_UNITS)
    if IN_TURN in account.joins and any(name.startswith(f"{first}.1") for name in others):
        account.doubt(_NEWEST_FIRST)


class Sectors:
    """Counts what tells whether a disk trace's offsets and lengths are in bytes or in sectors."""

    def __init__(self, options: TraceOptions) -> None:
        self._options, self._counts = options, np.zeros(4, np.int64)

    def note(self, starts: np.ndarray, lengths: np.ndarray) -> None:
        """Count some ranges, whose unit is assumed to be bytes."""
        # Ranges this long start at multiples of 512 even when they are counted in sectors.
        marks = starts % _SECTOR, lengths % _SECTOR, lengths >= _SECTOR**2
        self._counts += [len(starts), *(int(np.count_nonzero(mark)) for mark in marks)]

    def check(self, name: str, account: Account) -> None:
        """A disk reads whole sectors from where one starts. A file may be read from any byte."""
        rows, odd_offsets, odd_lengths, long = self._counts.tolist()
        offset_unit, size_unit = (
            setting(key, str(_SECTOR)) for key in ("offset_unit", "size_unit")
        )
        if not self._options.offset_unit and 2 * max(odd_offsets, long) > rows:
            if 2 * odd_offsets > rows and not odd_lengths:
                raise InputError(
                    f"{name}: every length is a multiple of {_SECTOR} bytes but most offsets are "
                    f"not, so the offsets probably count sectors; set {offset_unit}, or set it to "
                    "1 if they are bytes"
                )
            account.doubt(_AS_BYTES.format("offsets", offset_unit))
        if not self._options.size_unit and 2 * odd_lengths > rows:
            account.doubt(_AS_BYTES.format("lengths", size_unit))
