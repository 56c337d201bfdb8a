"""Refuse a column that does not contain what it is said to: sizes, statuses or times."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.readers.options import setting
from shufflelab.readers.tables.table import Table, quoted
from shufflelab.readers.values.columns import Column, joined_text_at


@dataclass
class _Seen:
    """One column of one file."""

    table: Table
    role: str
    column: str
    first_value: str
    good: int = 0
    wrong: int = 0

    def refusal(self) -> InputError:
        row = self.table.example()
        return self.table.source.error(
            f"column {self.column} {'seldom' if self.good else 'never'} contains a {self.role} "
            f"(its first value is {self.first_value}); set {setting(f'{self.role}_column')} to the "
            f"column that does{f'. Here is a row, {row}' if row else ''}"
        )


class ColumnChecks:
    """Counts what the columns of a trace's files contain."""

    def __init__(self) -> None:
        self._in_this_file: dict[tuple[str, str], _Seen] = {}
        self._in_any_file: dict[tuple[str, str], _Seen] = {}

    def note(
        self,
        table: Table,
        role: str,
        column: str,
        parts: Sequence[Column],
        is_good: np.ndarray,
        is_wrong: np.ndarray | bool = False,
    ) -> None:
        """Take some values of a column. One that is neither good nor wrong is absent, as "-" is."""
        if not len(parts[0]):
            return
        first_value = quoted(joined_text_at(parts, 0))
        seen = self._in_this_file.setdefault(
            (role, column), _Seen(table, role, column, first_value)
        )
        seen.good += int(np.count_nonzero(is_good))
        seen.wrong += int(np.count_nonzero(is_wrong))

    def check_file(self) -> None:
        """Refuse a column that is mostly wrong: any column of numbers has a 200 now and then."""
        for key, seen in self._in_this_file.items():
            if seen.wrong > seen.good:
                raise seen.refusal()
            if seen.good or key not in self._in_any_file:
                self._in_any_file[key] = seen
        self._in_this_file = {}

    def check_trace(self) -> None:
        """Refuse a column that had no good value in any file. One short file may well have none."""
        for seen in self._in_any_file.values():
            if not seen.good:
                raise seen.refusal()
