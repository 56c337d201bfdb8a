"""What every format gives: columns to choose from, and batches of the chosen ones."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from shufflelab.errors import InputError
from shufflelab.readers.columns import Column
from shufflelab.readers.options import setting
from shufflelab.readers.source import Source

BATCH_ROWS = 1 << 17


class Batch(NamedTuple):
    """Some rows. `place` says where one lies in the file, such as "line 7"."""

    columns: list[Column]
    place: Callable[[int], str]


@dataclass(frozen=True)
class Table:
    """An input whose columns are known, and whose rows are yet to be read."""

    source: Source
    names: Sequence[str]
    """One for each column, and empty where it has none. No columns means no rows."""
    read: Callable[[Sequence[int]], Iterator[Batch]]
    key: int | None = None
    size: int | None = None
    """The columns that the format itself sets aside for the key and the size."""

    def find(self, column: str | int, key: str = "column") -> int:
        """Give a column's index from 0. `key` is the setting that named it."""
        if is_number(column):
            if 1 <= int(column) <= len(self.names):
                return int(column) - 1
            raise self.choose(f"has no column {column} (they count from 1)", key)
        for same in (str, plain_name):
            found = [i for i, name in enumerate(self.names) if same(name) == same(str(column))]
            if self.names.count(str(column)) <= 1 and len(found) == 1:
                return found[0]
        if found:
            raise self.choose(f"has {len(found)} columns named {column!r}", key)
        names = {plain_name(name): name for name in self.names}
        near = difflib.get_close_matches(plain_name(str(column)), names, 1)
        hint = f" (did you mean {names[near[0]]!r}?)" if near else ""
        raise self.choose(f"has no column {column!r}{hint}", key)

    def choose(self, cause: str, key: str = "column") -> InputError:
        """Make an error that lists the columns."""
        if any(self.names):
            choices = listed(f"{i} {name!r}" for i, name in enumerate(self.names, start=1))
        else:
            choices = f"the numbers 1 to {len(self.names)}, as the columns have no names"
        return self.source.error(f"{cause}; give {setting(key)} one of {choices}")


def is_number(column: str | int) -> bool:
    """Tell a column's number from its name."""
    return bool(re.fullmatch(r"-?[0-9]{1,9}", str(column).strip()))


def plain_name(name: str) -> str:
    """Drop what does not tell columns apart: case, padding, and a comment sign before a header."""
    return unicodedata.normalize("NFKC", name).casefold().lstrip("#%").strip()


def listed(items: Iterable[str], most: int = 30) -> str:
    """Join items for a message."""
    items = list(items)
    return ", ".join(items[:most]) + (", ..." if len(items) > most else "")


def quoted(value: str) -> str:
    """Show a value in a message, however long it is."""
    return repr(value if len(value) <= 60 else value[:57] + "...")


def counting(unit: str, before: int) -> Callable[[int], str]:
    """Place a batch's rows by counting from the start of the file."""
    return lambda row: f"{unit} {before + row + 1:,}"
