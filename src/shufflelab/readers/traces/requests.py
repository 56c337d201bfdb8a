"""Say what each row of a trace's tables means: its key, its size, its time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice

import numpy as np

from shufflelab.readers.account import Account
from shufflelab.readers.options import TraceOptions, setting
from shufflelab.readers.tables.selection import Conditions, Selection
from shufflelab.readers.tables.table import Batch, Table, plain_name, quoted
from shufflelab.readers.traces.repeats import Repeats
from shufflelab.readers.traces.rows import Rows
from shufflelab.readers.values.amounts import LARGEST, amounts
from shufflelab.readers.values.columns import Column, equal, spread, text_at
from shufflelab.readers.values.interning import KeyInterner
from shufflelab.readers.values.times import NO_TIME, times

_METHOD = re.compile(r"((cs|http|request)[-_.]?)*method")
_SETTINGS = {"key": "column", "fill": "fill"}
Places = dict[str, list[int]]
"""Where each role's columns stand in a batch."""


class RowReader:
    """Reads one table after another, with one numbering of the keys."""

    def __init__(
        self, options: TraceOptions, has_sizes: bool, repeats: Repeats | None, several: bool
    ) -> None:
        self._options, self._has_sizes, self._repeats = options, has_sizes, repeats
        self._selection, self._fill = Selection(options), Conditions("fill", options.fill)
        self._several = several
        # A range needs no key: its blocks are the keys, and a column only names their device.
        self._width = len(options.column) or int(not options.offset_column)
        self._keys = KeyInterner(self._width or 1)

    def time_columns(self, table: Table) -> Sequence[str]:
        """Name the columns by which a table is merged with others. One alone needs none."""
        for column in self._options.time_column:
            table.find(column, "time_column")
        return (self._options.time_column or table.time) if self._several else ()

    def rows(self, table: Table) -> Iterator[Rows]:
        """Give a table's kept rows."""
        roles, account = self._roles(table), table.source.account
        chosen = [
            table.find(column, _SETTINGS.get(role, f"{role}_column"))
            for role, columns in roles.items()
            for column in columns
        ]
        numbers = iter(range(len(chosen)))
        places = {role: list(islice(numbers, len(columns))) for role, columns in roles.items()}
        told = {role: columns for role, columns in roles.items() if role not in ("key", "fill")}
        table.note_layout(
            **{"device" if self._options.offset_column else "key": roles["key"]}, **told
        )
        for batch in self._selection.batches(table, chosen, self._width):
            if self._width:
                lacking = map(table.lacks, chosen[: self._width], batch.columns)
                batch = batch.drop(reduce(np.logical_and, lacking), "with no key")
            batch = self._with_numbers(batch, places)
            if len(batch):
                account.kept += len(batch)
                account.example = account.example or self._example(batch)
                yield self._as_rows(spread(batch.columns), places)

    def check(self, name: str, account: Account) -> None:
        """At the end, refuse a condition that is likely mistyped, or a trace with no row kept."""
        self._selection.check(name, account)
        self._fill.check(name, account)

    def _roles(self, table: Table) -> dict[str, Sequence[str]]:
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

    def _with_numbers(self, batch: Batch, places: Places) -> Batch:
        """Read the amounts and the time in place, and add a last column of any repeats."""
        largest = LARGEST // (self._options.size_unit or 1)
        for place in places["size"]:
            batch = batch.with_amounts(place, "a size", absent=0, largest=largest)
        for place in places["offset"]:
            batch = batch.with_amounts(place, "an offset")
        for place in places["count"]:
            batch = batch.with_amounts(place, "a count")
        if places["time"]:
            batch = _with_times(batch, places["time"])
        if self._repeats:
            roles = (places[role] for role in ("size", "offset", "count"))
            batch = self._repeats.measure(batch, *([batch.columns[p] for p in of] for of in roles))
        return batch

    def _as_rows(self, columns: list[np.ndarray], places: Places) -> Rows:
        of = {role: [columns[place] for place in its] for role, its in places.items()}
        count = len(columns[0])
        return Rows(
            ids=self._keys.ids(of["key"]) if self._width else np.zeros(count, np.uint32),
            sizes=np.column_stack(of["size"]) if of["size"] else None,
            is_partial=_partial(count, of["status"], of["method"]) if self._has_sizes else None,
            is_fill=self._fill.met(of["fill"]) if of["fill"] else None,
            repeats=columns[-1] if self._repeats else None,
            times=of["time"][0] if of["time"] else None,
        )

    def _example(self, batch: Batch) -> str:
        key = [quoted(text_at(column, 0)) for column in batch.columns[: self._width]]
        block = [f"block {batch.columns[-1][0, 0]}"] if self._options.offset_column else []
        return f"the first key is {', '.join(key + block)}"


def _with_times(batch: Batch, places: list[int]) -> Batch:
    columns, parts = list(batch.columns), [batch.columns[place] for place in places]
    columns[places[0]] = parsed = times(parts)

    def fault(row: int) -> str:
        typed = quoted(" ".join(text_at(part, row) for part in parts))
        return f"{typed} is not a number or an ISO time; mend it, or check {setting('time_column')}"

    return replace(batch, columns=columns).reject(parsed[:, 1] == NO_TIME, fault)


def _partial(count: int, statuses: Sequence[Column], methods: Sequence[Column]) -> np.ndarray:
    """A 304 and a HEAD carry headers alone, and a 206 a range."""
    is_partial = np.zeros(count, bool)
    for status in statuses:
        is_partial |= np.isin(amounts(status), (304, 206))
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
