"""What every format provides: columns to choose from, and batches of the chosen ones."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.base.units import first_few
from shufflelab.readers.files.opening import Input
from shufflelab.readers.options import SPACES, setting
from shufflelab.readers.values.amounts import AS_WRITTEN, BAD, LARGEST, amounts
from shufflelab.readers.values.columns import equal, missing, text_at

BATCH_ROWS = 1 << 17


@dataclass(frozen=True)
class Batch:
    """Some rows. They leave it only by the methods here, which count them."""

    source: Input
    columns: list[Any]
    """Each is a `Column`, or anything else that has a value for every row."""
    place: Callable[[int], int]
    """Returns a row's number in the file."""
    unit: str = "line"
    short: np.ndarray | None = None
    """Marks the rows that end before a chosen column: bad, unless a filter drops them."""

    def __len__(self) -> int:
        return len(self.columns[0])

    def drop(self, marked: np.ndarray, reason: str) -> "Batch":
        """Leave out some rows."""
        self.source.account.dropped[reason] += int(np.count_nonzero(marked))
        return self._without(marked)

    def skip(self, marked: np.ndarray, reason: str) -> "Batch":
        """Leave out some lines that are not rows."""
        self.source.account.skipped[reason] += int(np.count_nonzero(marked))
        return self._without(marked)

    def reject(self, marked: np.ndarray, fault: str | Callable[[int], str]) -> "Batch":
        """Stop at a bad row, or drop it if told to. `fault` gives a row's cause, "; ", and cure."""
        if marked.any():
            row, account = int(marked.argmax()), self.source.account
            what = fault if isinstance(fault, str) else fault(row)
            message = f"{self.source.name}, {self.unit} {self.place(row):,}: {what}"
            if not self.source.options.skip_bad_rows:
                # Where most rows are bad, the file is misread, and the others are no answer.
                if np.count_nonzero(marked) <= max(len(marked) / 2, 1):
                    message += f"; or drop such rows with {setting('skip_bad_rows')}"
                raise InputError(message)
            this = len(account.files), self.place(row), message.rpartition("; ")[0]
            account.first_bad = min(account.first_bad or this, this)
        return self.drop(marked, "bad")

    def with_column(self, index: int, values: Any) -> "Batch":
        """Put what was read from a column in its place."""
        return replace(self, columns=[*self.columns[:index], values, *self.columns[index + 1 :]])

    def with_amounts(
        self, index: int, what: str, absent: int = BAD, largest: int = LARGEST
    ) -> "Batch":
        """Read one column as int64."""
        typed = self.columns[index]
        values = amounts(typed, absent)
        return self.with_column(index, values).reject(
            (values == BAD) | (values > largest),
            lambda row: f"{quoted(text_at(typed, row))} is not {what}; {AS_WRITTEN}",
        )

    def _without(self, marked: np.ndarray) -> "Batch":
        if not marked.any():
            return self
        kept = np.flatnonzero(~marked)
        columns = [column[kept] for column in self.columns]
        short = None if self.short is None else self.short[kept]
        return Batch(self.source, columns, lambda row: self.place(kept[row]), self.unit, short)


@dataclass(frozen=True)
class Table:
    """An input whose columns are known, and whose rows are yet to be read."""

    source: Input
    layout: str
    """The format, and what was found of it, in words."""
    names: Sequence[str]
    """One for each column, and empty where it has none. No columns means no rows."""
    read: Callable[[Sequence[int]], Iterator[Batch]]
    key: str | None = None
    size: str | None = None
    status: tuple[str, ...] = ()
    time: tuple[str, ...] = ()
    """The columns that the format itself sets aside for the key, size, status and time."""
    example: Callable[[], str] = lambda: ""
    """Shows a row of a text table, with its fields numbered."""
    numbered: int | None = None
    """How many columns have numbers, if not all do."""
    is_in_order: bool = False
    """Whether the format defines the order of its rows, whatever their times."""
    has_dashes: bool = False
    """Whether the format writes "-" for no value in its named columns."""

    def find(self, column: str, key: str = "column") -> int:
        """Return a column's index from 0. `key` is the setting that named it."""
        if is_number(column):
            if 1 <= int(column) <= (self.numbered or len(self.names)):
                return int(column) - 1
            raise self.choose(f"has no column {column} (columns are numbered from 1)", key)
        for same in (str, plain_name):
            indices = [i for i, name in enumerate(self.names) if same(name) == same(column)]
            if self.names.count(column) <= 1 and len(indices) == 1:
                return indices[0]
        if indices:
            raise self.choose(f"has {len(indices)} columns named {column!r}", key)
        names = {plain_name(name): name for name in self.names}
        near = difflib.get_close_matches(plain_name(column), names, 1)
        hint = f" (did you mean {names[near[0]]!r}?)" if near else ""
        raise self.choose(f"has no column {column!r}{hint}", key)

    def choose(self, cause: str, key: str = "column") -> InputError:
        """Make an error that lists the columns."""
        if self.numbered:
            choices = f"{first_few(map(repr, filter(None, self.names)))}, or a number"
        elif any(self.names):
            choices = first_few(f"{i} {name!r}" for i, name in enumerate(self.names, start=1))
        else:
            choices = f"the numbers 1 to {len(self.names)}, as the columns have no names"
        row = self.example()
        example = f". Here is a row, {row}" if row else ""
        return self.source.error(f"{cause}; set {setting(key)} to one of {choices}{example}")

    def lacks(self, index: int, column: Any) -> np.ndarray:
        """Mark the rows with no value in a column."""
        dashed = self.has_dashes and self.names[index]
        return missing(column) | equal(column, "-") if dashed else missing(column)

    def note_layout(self, **roles: Sequence[str]) -> None:
        """Enter in the account how this table is read: which columns, as typed, play each role."""
        played = (
            f"{role} in {'columns' if len(columns) > 1 else 'column'} "
            + " and ".join(self._with_its_name(column, role) for column in columns)
            for role, columns in roles.items()
            if columns and len(self.names) > 1
        )
        self.source.account.layouts[", ".join((self.layout, *played))] = None

    def _with_its_name(self, column: str, role: str) -> str:
        """A number may mean another column in the next file, or be another column's name."""
        name = self.names[int(column) - 1] if is_number(column) else ""
        return column if plain_name(name) in ("", role) else f"{column} ({name:.60})"


def is_number(column: str) -> bool:
    """Tell a column's number from its name."""
    return bool(re.fullmatch(r"-?[0-9]{1,9}", column.strip()))


def plain_name(name: str) -> str:
    """Drop what does not tell columns apart: case, padding, and a comment sign before a header."""
    return unicodedata.normalize("NFKC", name).casefold().lstrip("#%").strip()


def quoted(value: str) -> str:
    """Show a value in a message, however long it is."""
    return repr(value if len(value) <= 60 else value[:57] + "...")


def separator_name(delimiter: str) -> str:
    """Name a delimiter in a message."""
    return {SPACES: "spaces", "\t": "tabs"}.get(delimiter, repr(delimiter))


def numbered(cells: Sequence[str], delimiter: str) -> str:
    """Show how a row is cut, so that the user can tell which columns to name.

    >>> numbered(["home", "->", "a"], " ")
    "split at spaces: 1 'home', 2 '->', 3 'a'"
    """
    fields = (f"{number} {quoted(cell)}" for number, cell in enumerate(cells, start=1))
    return f"split at {separator_name(delimiter)}: {first_few(fields, most=40)}"


def counting(before: int) -> Callable[[int], int]:
    """Place a batch's rows by counting from the start of the file."""
    return lambda row: before + row + 1
