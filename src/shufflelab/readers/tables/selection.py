"""Read the chosen columns of the rows that `where` keeps."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.base.errors import InputError
from shufflelab.base.units import first_few
from shufflelab.readers.account import Account
from shufflelab.readers.options import Options, setting
from shufflelab.readers.tables.table import Batch, Table, plain_name, quoted
from shufflelab.readers.values.columns import Column, Lists, Texts, equal, from_numpy, text_at

_EXAMPLE_ROWS = 2000
_ANY_TEXT = -1
_TOO_SHORT = f"lacks a column that is needed; fix it, or check {setting('delimiter')}"


class Conditions:
    """A row meets these if each named column has one of its values; or, after "!", none."""

    def __init__(self, key: str, typed: Mapping[str, Sequence[str]]) -> None:
        self._key = key
        self._values = {name: [v.strip() for v in values] for name, values in typed.items()}
        self._matched: set[tuple[str, str]] = set()
        self._examples: dict[str, list[str]] = {name: [] for name in typed}

    @property
    def columns(self) -> list[str]:
        """The columns that they are about, as typed."""
        return [name.removesuffix("!") for name in self._values]

    def met(self, columns: Sequence[Column]) -> np.ndarray:
        """Mark the rows that meet them all, given those columns."""
        met = np.ones(len(columns[0]), bool)
        for (name, values), column in zip(self._values.items(), columns, strict=True):
            holds_one = np.zeros_like(met)
            for value in values:
                holds_one |= (holds := matches(column, value))
                if holds.any():
                    self._matched.add((name, value))
            met &= holds_one ^ name.endswith("!")
            rows = range(min(len(column), _EXAMPLE_ROWS - len(self._examples[name])))
            self._examples[name] += [text_at(column, row) for row in rows]
        return met

    def check(self, file: str, account: Account) -> None:
        """At the end, note each value that matched no row. Refuse one that is likely mistyped."""
        for (name, values), column in zip(self._values.items(), self.columns, strict=True):
            others = sorted(set(self._examples[name]) - set(values))
            spellings = {plain_name(value): value for value in others}
            for value in values:
                if (name, value) in self._matched:
                    continue
                if plain_name(value) in spellings:
                    raise InputError(
                        f"{file}: column {column} never contains {value!r}, but has "
                        f"{spellings[plain_name(value)]!r}; use that in {setting(self._key)}"
                    )
                account.unmatched.append((self._key, column, value))

    def examples(self) -> str:
        """Say what the columns contain."""
        return "; ".join(
            f"column {column} contains {first_few(map(quoted, sorted(set(values))), most=8)}"
            for column, values in zip(self.columns, self._examples.values(), strict=True)
        )


class Selection:
    """The rows that meet `where`."""

    def __init__(self, options: Options) -> None:
        self._where = Conditions("where", options.where)

    def batches(
        self, table: Table, chosen: Sequence[int], keys: int, hints: Sequence[int] = ()
    ) -> Iterator[Batch]:
        """Read one table. Among the first `keys` columns, one may contain lists.

        The `hints` follow the chosen columns. Nobody asked for them, so lists there count as empty.
        """
        chosen = [*chosen, *hints]
        judged = [table.find(column, "where") for column in self._where.columns]
        for batch in table.read([*chosen, *judged]):
            for place in range(len(chosen) - len(hints), len(chosen)):
                if isinstance(batch.columns[place], Lists):
                    batch = batch.with_column(place, Texts.of([""] * len(batch)))
            if any(isinstance(column, Lists) for column in batch.columns[keys:]):
                raise table.source.error(
                    "has a list where a single value belongs; only a key, or a link's source "
                    "or target, may be a list"
                )
            if judged:
                batch = batch.drop(~self._where.met(batch.columns[len(chosen) :]), "by --where")
            if batch.short is not None:
                batch = batch.reject(batch.short, _TOO_SHORT)
            batch = replace(batch, columns=batch.columns[: len(chosen)], short=None)
            yield _with_whole_lists(batch)

    def check(self, name: str, account: Account) -> None:
        """At the end, refuse a filter that is likely mistyped, or a file with no row kept."""
        self._where.check(name, account)
        if account.kept or not account.rows:
            return
        if account.dropped["by --where"] == account.rows:
            raise InputError(f"{name}: {setting('where')} keeps no row; {self._where.examples()}")
        raise InputError(
            f"{name}: no row is left; check {setting('column')}\n{account.told('none kept')}"
        )


def _with_whole_lists(batch: Batch) -> Batch:
    lists = [column for column in batch.columns if isinstance(column, Lists)]
    if len(lists) > 1:
        raise batch.source.error(f"has lists in two columns; name only one in {setting('column')}")
    for column in lists:
        batch = batch.reject(column.has_gaps(), "has an empty element in its list; fix it")
    return batch


def matches(column: Column, pattern: str) -> np.ndarray:
    r"""Mark the rows whose whole value fits a pattern. * stands for any text, and \* for a star.

    >>> matches(Texts.of(["/api/a", "/a/api/", "*"]), "/api/*").tolist()
    [True, False, False]
    """
    pieces = [piece.replace("\\*", "*") for piece in re.split(r"(?<!\\)\*", pattern)]
    if len(pieces) == 1:
        return equal(column, pieces[0])
    texts = column if isinstance(column, Texts) else from_numpy(column.astype("S20"))
    assert isinstance(texts, Texts)
    codes = [c for piece in pieces for c in (_ANY_TEXT, *piece.encode(errors="surrogateescape"))]
    return _fit(texts.data, texts.starts, texts.ends, np.array(codes[1:]))


@compiled
def _fit(data: np.ndarray, starts: np.ndarray, ends: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """On a mismatch, let the latest * take one more byte. No earlier * need be tried again."""
    fits = np.empty(len(starts), np.bool_)
    for row in range(len(starts)):
        at, code, after_star, star_ends = starts[row], 0, -1, 0
        while at < ends[row]:
            if code < len(codes) and codes[code] == _ANY_TEXT:
                code += 1
                after_star, star_ends = code, at
            elif code < len(codes) and codes[code] == data[at]:
                at, code = at + 1, code + 1
            elif after_star >= 0:
                star_ends += 1
                at, code = star_ends, after_star
            else:
                break
        while code < len(codes) and codes[code] == _ANY_TEXT:
            code += 1
        fits[row] = at == ends[row] and code == len(codes)
    return fits
