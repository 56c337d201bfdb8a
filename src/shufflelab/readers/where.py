"""Keep the rows that hold certain values."""

from collections.abc import Mapping, Sequence

import numpy as np

from shufflelab.errors import InputError
from shufflelab.readers.columns import Column, equal, text_at
from shufflelab.readers.options import setting
from shufflelab.readers.table import listed, plain_name, quoted

_EXAMPLE_ROWS = 2000


class Filter:
    """Keeps a row if each named column holds one of its values, exactly."""

    def __init__(self, where: Mapping[str, Sequence[str]]) -> None:
        self._where = {name: [str(v).strip() for v in values] for name, values in where.items()}
        self._matched: set[tuple[str, str]] = set()
        self._examples: dict[str, set[str]] = {}

    def keeps(self, columns: Sequence[Column]) -> np.ndarray:
        """Mark the rows kept. The columns start with the named ones, in order."""
        kept = np.ones(len(columns[0]), bool)
        for (name, values), column in zip(self._where.items(), columns, strict=False):
            holds_one = np.zeros_like(kept)
            for value in values:
                holds_one |= (holds := equal(column, value))
                if holds.any():
                    self._matched.add((name, value))
            kept &= holds_one
            if not self._examples.get(name):
                rows = range(min(len(column), _EXAMPLE_ROWS))
                self._examples[name] = {text_at(column, row) for row in rows}
        return kept

    def check(self, trace: str, keeps_any: bool) -> None:
        """After the last row, refuse a filter that is likely mistyped."""
        for name, values in self._where.items():
            others = {plain_name(seen): seen for seen in self._examples[name] - set(values)}
            for value in values:
                if (name, value) not in self._matched and plain_name(value) in others:
                    raise InputError(
                        f"{trace}: column {name} never holds {value!r}, but does hold "
                        f"{others[plain_name(value)]!r}; spell it so in {setting('where')}"
                    )
        if self._where and not keeps_any:
            seen = "; ".join(
                f"column {name} holds {listed(map(quoted, sorted(examples)), most=8)}"
                for name, examples in self._examples.items()
            )
            raise InputError(f"{trace}: {setting('where')} keeps no request; {seen}")
