"""Histograms of frequencies or degrees, for users who cannot share their data."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from shufflelab.readers.account import Account
from shufflelab.readers.files.opening import Input, each_opened, files_of
from shufflelab.readers.files.text import Text
from shufflelab.readers.options import SPACES, Options
from shufflelab.readers.tables import delimited
from shufflelab.readers.tables.layout import SEPARATORS, find_delimiter, find_layout
from shufflelab.readers.tables.splitting import Dialect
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
_HEADS_OF_KEYS = (
    "frequency,keys if each row says how often a key occurs and how many keys do so, or key,count "
    "if each row is one key and how often it occurs"
)
_HEADS_OF_NODES = (
    "in_degree,out_degree,nodes if each row says how many nodes have those degrees, or "
    "node,in_degree,out_degree if each row is one node"
)


def read_frequencies(
    path: Path, options: Options | None = None, lines: Account | None = None
) -> tuple[np.ndarray, ...]:
    """Return each frequency, in rising order, and how many keys have it."""
    return _read(path, options or Options(), lines or Account(), _FREQUENCIES, _HEADS_OF_KEYS)


def read_degrees(
    path: Path, options: Options | None = None, lines: Account | None = None
) -> tuple[np.ndarray, ...]:
    """Return each pair of in- and out-degree, in rising order, and how many nodes have it."""
    return _read(path, options or Options(), lines or Account(), _DEGREES, _HEADS_OF_NODES)


def _read(
    path: Path, options: Options, lines: Account, roles: Mapping[str, str], headers: str
) -> tuple[np.ndarray, ...]:
    parts: list[Any] = []
    for _, source in each_opened(files_of([path], options), options, lines):
        table = _table(source, roles)
        if not (chosen := _columns(table.names, roles)):
            raise source.error(f"needs a header that says what its columns are; write {headers}")
        table.note_layout(**{role: [str(i + 1)] for role, i in zip(roles, chosen, strict=False)})
        for batch in table.read(chosen):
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


def _table(source: Input, roles: Mapping[str, str]) -> Table:
    text = Text(source)
    delimiter = find_delimiter(text, SEPARATORS + SPACES) or ","
    if source.options.header is None:
        text.source = replace(source, options=replace(source.options, header=True))
    layout = find_layout(text, Dialect.of(text, delimiter), False, partial(_columns, roles=roles))
    return delimited.table_of(text, layout._replace(is_ragged=False), "a histogram")


def _columns(header: Sequence[str], roles: Mapping[str, str]) -> Sequence[int]:
    """Find each role's column, or none. Without the last, each row stands for one key or node."""
    names = [re.sub(r"[\W_]", "", plain_name(name)) for name in header]
    if names[:2] == ["count", "frequency"]:  # people use these two words either way round
        return []
    *values, count = (
        [index for index, name in enumerate(names) if re.fullmatch(pattern, name)]
        for pattern in roles.values()
    )
    if any(map(_ONE_A_ROW.fullmatch, names)):
        # In "key,count", the count is the key's frequency.
        values, count = [values[0] + count, *values[1:]], []
    elif not count and any(name and [index] not in values for index, name in enumerate(names)):
        return []  # in "user,requests" or "requests,users", the other column could be either
    is_clear = all(len(indices) == 1 for indices in values) and len(count) <= 1
    return [indices[0] for indices in (*values, count) if indices] if is_clear else []
