"""Histograms of frequencies or degrees, for users who cannot share their data."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from shufflelab.readers.account import Account
from shufflelab.readers.files.opening import Input, each_opened, files_of
from shufflelab.readers.files.text import Text
from shufflelab.readers.options import SPACES, Options
from shufflelab.readers.tables import delimited
from shufflelab.readers.tables.layout import (
    SEPARATORS,
    dialect_of,
    find_delimiter,
    find_layout,
    sample_rows,
)
from shufflelab.readers.tables.table import Table, plain_name

_HOW_MANY = r"(n|num|number|numberof)?(count|counts|keys|nodes|objects|items|vertices)|n|howmany"
_ONE_A_ROW = re.compile(r"key|id|node|url|word|item|object|name")
# Each column as documented, with the other names that it goes by.
_FREQUENCIES = {
    "frequency": r"freq(uency)?|requests|hits|occurrences|(in|out)?degree",
    "keys": _HOW_MANY,
}
_DEGREES = {
    "in_degree": r"in(deg|degree)?|degree",
    "out_degree": r"out(deg|degree)?|degree",
    "nodes": _HOW_MANY + "|frequency",
}


def read_frequencies(
    path: Path, options: Options | None = None, lines: Account | None = None
) -> tuple[np.ndarray, ...]:
    """Give each frequency, in rising order, and how many keys have it."""
    return _read(path, options or Options(), lines or Account(), _FREQUENCIES)


def read_degrees(
    path: Path, options: Options | None = None, lines: Account | None = None
) -> tuple[np.ndarray, ...]:
    """Give each pair of in- and out-degree, in rising order, and how many nodes have it."""
    return _read(path, options or Options(), lines or Account(), _DEGREES)


def _read(
    path: Path, options: Options, lines: Account, roles: Mapping[str, str]
) -> tuple[np.ndarray, ...]:
    parts: list[Any] = []
    for _, source in each_opened(files_of([path], options), options, lines):
        table = _table(source)
        chosen = _columns(table, roles) if table.names else []
        table.note_layout(**{role: [str(i + 1)] for role, i in zip(roles, chosen, strict=False)})
        for batch in table.read(chosen) if chosen else ():
            for index in range(len(chosen)):
                batch = batch.with_amounts(index, "a count")
            lines.kept += len(batch)
            parts.append(batch.columns)
    rows = np.concatenate(parts, axis=1).T if parts else np.empty((0, len(roles)), np.int64)
    if rows.shape[1] < len(roles):
        rows = np.column_stack((rows, np.ones(len(rows), np.int64)))
    rows = rows[rows[:, -1] > 0]
    if not rows[:, :-1].any():
        raise source.error(f"has no counts above 0; write rows of {','.join(roles)}")
    if (rows[:, -1].astype(float) @ rows[:, :-1]).max() > 2**53:
        raise source.error("adds up to more than 2^53 items, the limit; scale its counts down")
    values, groups = np.unique(rows[:, :-1], axis=0, return_inverse=True)
    counts = np.zeros(len(values), np.int64)
    np.add.at(counts, groups.ravel(), rows[:, -1])
    return *values.T.copy(), counts


def _table(source: Input) -> Table:
    text = Text(source)
    delimiter = find_delimiter(text, SEPARATORS + SPACES) or ","
    if source.options.header is None:
        # Every value is a number, so any word in the first row makes it a header.
        first = [cell for row in sample_rows(text, delimiter)[:1] for cell in row.cells]
        has_header = any(cell[:1].isalpha() or cell[:1] == "#" for cell in first)
        text.source = replace(source, options=replace(source.options, header=has_header))
    layout = find_layout(text, dialect_of(text, delimiter))._replace(is_ragged=False)
    return delimited.table_of(text, layout, "a histogram")


def _columns(table: Table, roles: Mapping[str, str]) -> Sequence[int]:
    """Find each role's column. Without the last, each row stands for one key or node."""
    names = [re.sub(r"[\W_]", "", plain_name(name)) for name in table.names]
    if not any(names):
        if len(names) == len(roles) or len(names) == len(roles) - 1 == 1:
            return range(len(names))
    else:
        *values, count = (
            [index for index, name in enumerate(names) if re.fullmatch(pattern, name)]
            for pattern in roles.values()
        )
        if any(map(_ONE_A_ROW.fullmatch, names)):
            # In "key,count", the count is the key's frequency.
            values, count = [values[0] or count, *values[1:]], []
        elif not count:
            count = [i for i, name in enumerate(names) if name and [i] not in values]
        if all(len(found) == 1 for found in values) and len(count) <= 1:
            return [found[0] for found in (*values, count) if found]
    raise table.source.error(
        f"has columns that cannot be identified; give it the header {','.join(roles)}"
    )
