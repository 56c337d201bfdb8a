"""Say what each row of a trace's tables means: its key, its size, its time."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.readers.account import Account
from shufflelab.readers.options import TraceOptions, setting
from shufflelab.readers.tables.selection import Conditions, Selection
from shufflelab.readers.tables.table import Batch, Table, plain_name, quoted
from shufflelab.readers.traces.checks import ColumnChecks
from shufflelab.readers.traces.doubts import note_order_of_files, note_unused_columns
from shufflelab.readers.traces.repeats import Repeats
from shufflelab.readers.traces.rows import Rows
from shufflelab.readers.values.amounts import BAD, LARGEST, amounts
from shufflelab.readers.values.columns import Column, Texts, equal, joined_text_at, spread, text_at
from shufflelab.readers.values.interning import KeyInterner, spellings
from shufflelab.readers.values.times import NO_TIME, times

_METHOD = re.compile(r"((cs|http|request)[-_.]?)*method")
_SETTINGS = {"key": "column", "fill": "fill"}
Roles = dict[str, Sequence[str]]
"""The columns that play each role, as they were typed."""
Places = dict[str, list[int]]
"""Where each role's columns stand in a batch."""
NO_RESPONSE = 0
_NO_RESPONSE_MARKS = ("", "-", "-1", "000")
_STATUS_WORDS = re.compile(r"^[A-Z_]+/| [A-Za-z].*")
"""Squid's result before a status, or the reason after it."""


class RowReader:
    """Reads one table after another, with one numbering of the keys."""

    def __init__(self, options: TraceOptions, has_sizes: bool, repeats: Repeats | None) -> None:
        self._options, self._has_sizes, self._repeats = options, has_sizes, repeats
        self._selection, self._fill = Selection(options), Conditions("fill", options.fill)
        self._checks = ColumnChecks()
        # A range needs no key: its blocks are the keys, and a column only names their device.
        self._width = len(options.column) or int(not options.offset_column)
        self._keys = KeyInterner(self._width or 1)

    def time_columns(self, table: Table) -> Sequence[str]:
        """Name the columns that contain a table's times, if it has any."""
        return self._options.time_column or table.time

    def rows(self, table: Table) -> Iterator[Rows]:
        """Yield a table's kept rows."""
        roles, account = self._roles(table), table.source.account
        chosen = [
            table.find(column, _SETTINGS.get(role, f"{role}_column"))
            for role, columns in roles.items()
            for column in columns
        ]
        numbers = iter(range(len(chosen)))
        places = {role: list(islice(numbers, len(columns))) for role, columns in roles.items()}
        other_roles = {
            role: columns for role, columns in roles.items() if role not in ("key", "fill")
        }
        table.note_layout(
            **{"device" if self._options.offset_column else "key": roles["key"]}, **other_roles
        )
        note_unused_columns(table, roles, chosen, self._options.names_sizes)
        kept_before = account.kept
        for batch in self._selection.batches(table, chosen, self._width):
            if self._width:
                lacking = map(table.lacks, chosen[: self._width], batch.columns)
                batch = batch.drop(reduce(np.logical_and, lacking), "with no key")
            try:
                batch = self._with_numbers(table, batch, roles, places)
            except InputError as error:
                if account.kept > kept_before or not (row := table.example()):
                    raise
                raise InputError(f"{error}. If the column is wrong, here is a row, {row}") from None
            if len(batch):
                account.kept += len(batch)
                account.example = account.example or self._example(batch)
                yield self._as_rows(spread(batch.columns), places)
        self._checks.check_file()

    def check(self, name: str, account: Account) -> None:
        """At the end, refuse a wrong column, a mistyped condition, or a trace with no row kept."""
        self._checks.check_trace()
        self._selection.check(name, account)
        self._fill.check(name, account)
        note_order_of_files(account)
        if self._repeats:
            self._repeats.sectors.check(name, account)

    def _roles(self, table: Table) -> Roles:
        options = self._options
        status = (
            (_none_or_one(options.status_column) or table.status) if options.names_sizes else ()
        )
        methods = [name for name in table.names if _METHOD.fullmatch(plain_name(name))]
        return {
            "key": options.column or [_only_key(table) for _ in range(self._width)],
            "size": options.size_column or _none_or_one(table.size if self._has_sizes else None),
            "offset": _none_or_one(options.offset_column),
            "count": _none_or_one(options.count_column),
            "status": status,
            "method": methods[:1] if status else (),
            "time": self.time_columns(table),
            "fill": self._fill.columns,
        }

    def _with_numbers(self, table: Table, batch: Batch, roles: Roles, places: Places) -> Batch:
        """Read the amounts, status and time in place, and add a last column of any repeats."""
        if places["time"]:
            batch = self._with_times(table, batch, roles["time"], places["time"])
        for column, place in zip(roles["status"], places["status"], strict=True):
            typed, codes = batch.columns[place], statuses(batch.columns[place])
            self._checks.note(table, "status", column, [typed], codes > NO_RESPONSE, codes == BAD)
            batch = batch.with_column(place, codes)
        largest = LARGEST // (self._options.size_unit or 1)
        for column, place in zip(roles["size"], places["size"], strict=True):
            typed = batch.columns[place]
            batch = batch.with_amounts(place, "a size", absent=0, largest=largest)
            self._checks.note(table, "size", column, [typed], batch.columns[place] > 0)
        for place in places["offset"]:
            batch = batch.with_amounts(place, "an offset")
        for place in places["count"]:
            batch = batch.with_amounts(place, "a count")
        if self._repeats:
            by_role = {role: [batch.columns[p] for p in its] for role, its in places.items()}
            batch = self._repeats.measure(batch, by_role)
        return batch

    def _with_times(
        self, table: Table, batch: Batch, columns: Sequence[str], places: list[int]
    ) -> Batch:
        """A bad time is a bad row if the user named its column. Otherwise it is only counted."""
        typed = [batch.columns[place] for place in places]
        parsed = times(typed)
        batch, is_bad = batch.with_column(places[0], parsed), parsed[:, 1] == NO_TIME
        _note_times(table.source.account, typed, parsed, is_bad)
        if not self._options.time_column:
            table.source.account.unreadable_times += int(np.count_nonzero(is_bad))
            return batch
        self._checks.note(table, "time", ",".join(columns), typed, ~is_bad)

        def fault(row: int) -> str:
            value = quoted(joined_text_at(typed, row))
            cure = f"fix it, or check {setting('time_column')}"
            if "[" in value and "]" not in value:
                cure = f"add the time zone's column to {setting('time_column')}, as in 4,5"
            return f"{value} is not a number or an ISO time; {cure}"

        return batch.reject(is_bad, fault)

    def _as_rows(self, columns: list[np.ndarray], places: Places) -> Rows:
        of = {role: [columns[place] for place in its] for role, its in places.items()}
        count, names_sizes = len(columns[0]), self._options.names_sizes
        is_range = bool(self._options.offset_column)
        return Rows(
            ids=self._keys.ids(of["key"]) if self._width else np.zeros(count, np.uint32),
            sizes=np.column_stack(of["size"]) if of["size"] and not is_range else None,
            is_partial=_partial(count, of["status"], of["method"]) if names_sizes else None,
            is_fill=self._fill.met(of["fill"]) if of["fill"] else None,
            repeats=columns[-1] if self._repeats else None,
            times=of["time"][0] if of["time"] else None,
        )

    def _example(self, batch: Batch) -> str:
        key = [quoted(text_at(column, 0)) for column in batch.columns[: self._width]]
        block = [f"block {batch.columns[-1][0, 0]}"] if self._options.offset_column else []
        return f"the first key is {', '.join(key + block)}"


def _note_times(
    account: Account, typed: Sequence[Column], parsed: np.ndarray, is_bad: np.ndarray
) -> None:
    """Keep the earliest and the latest. As typed, they show files that differ in unit or zone."""
    if not is_bad.all():
        moments = parsed[:, 0] + 1e-9 * parsed[:, 1]
        moments[is_bad] = np.nan
        rows = int(np.nanargmin(moments)), int(np.nanargmax(moments))
        ends = [*account.times, *((moments[row], joined_text_at(typed, row)) for row in rows)]
        account.times = [min(ends), max(ends)]


def _partial(count: int, codes: Sequence[np.ndarray], methods: Sequence[Column]) -> np.ndarray:
    """Only a 200 carries the whole object, and not in answer to a HEAD."""
    is_partial = np.zeros(count, bool)
    for status in codes:
        is_partial |= status != 200
    for method in methods:
        is_partial |= equal(method, "HEAD")
    return is_partial


def _none_or_one(column: str | None) -> Sequence[str]:
    return [column] if column else []


def _only_key(table: Table) -> str:
    # A trailing separator, or a saved index, adds a column with no name.
    named = [index for index, name in enumerate(table.names) if name]
    if table.key or len(table.names) == 1 or (len(named) == 1 and len(table.names) == 2):
        return table.key or str(1 + (named or [0])[0])
    raise table.choose(f"has {len(table.names)} columns, and nothing says which is the key")


def statuses(column: Column) -> np.ndarray:
    """Return each HTTP status; NO_RESPONSE where a log marks that there was none; or else BAD.

    >>> statuses(Texts.of(["200", "TCP_IMS_HIT/304", "404 Not Found", "000", "-", "5000"])).tolist()
    [200, 304, 404, 0, 0, -1]
    """
    typed, spelling_of_row = spellings([column])
    texts = [_STATUS_WORDS.sub("", text.strip()) for text in typed]
    codes = amounts(Texts.of(texts))
    codes[(codes < 100) | (codes >= 600)] = BAD
    codes[np.isin(texts, _NO_RESPONSE_MARKS)] = NO_RESPONSE
    return codes[spelling_of_row]
