"""Graphs with one link a row, in any format of tables."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.base.units import counted
from shufflelab.readers.files.opening import Input
from shufflelab.readers.graphs import edge_text
from shufflelab.readers.graphs.links import EdgeList, end_columns, type_column
from shufflelab.readers.options import GraphOptions, setting
from shufflelab.readers.tables import TABLES
from shufflelab.readers.tables.selection import Selection
from shufflelab.readers.tables.table import Batch, Table, plain_name, quoted
from shufflelab.readers.values.columns import Column, Texts, spread, text_at
from shufflelab.readers.values.interning import NUMBER, Interner, fingerprints, spellings

_SAVED_AS_FLOAT = re.compile(r"\d+\.0+|\d(\.\d+)?[eE]\+\d\d?")
_MOST_REPEATS = 100_000_000
_BOTH_WAYS = ("undirected", "mutual")
_RIGHT = "right:"
_LACKS_AN_END = (
    f"a link lacks its source or its target; if such a row is a node with no link, "
    f"name both columns in {setting('column')}"
)
_GOES_NOWHERE = (
    "No link's target has a link of its own, so the wrong columns may have been read; check "
    f"{setting('column')}"
)
_MAY_BE_SIZES = (
    "The first row was read as a link, but may give the numbers of nodes and links; if so, delete "
    "it, and if not, pass --no-header (header: false in a config)"
)
_TOO_MANY = (
    f"has more than {_MOST_REPEATS:,} duplicate links, the limit; "
    f"set {setting('column', '1,2')} to take each row once"
)


def read(files: Iterable[tuple[str, Input]], options: GraphOptions, name: str) -> EdgeList:
    """Read the links of one file, or of a table's parts."""
    selection, nodes, parts, added = Selection(options), _Nodes(), [np.empty((0, 2), np.uint32)], 0
    types, undirected = _Types(), [np.empty(0, bool)]
    for chosen, source in files:
        if chosen in edge_text.USUAL_DELIMITERS:
            table, declared = edge_text.table(source, chosen)
        else:
            table, declared = TABLES[chosen](source), edge_text.Declared()
        if not table.names:
            continue
        if chosen == "npy" and not (options.column or any(table.names) or len(table.names) == 2):
            raise source.error(
                f"has rows of {counted(len(table.names), 'number')}, but a link has two; save an "
                "array of shape (links, 2), such as numpy.argwhere(matrix), or if each row is a "
                f"link, set {setting('column')} to its source and target"
            )
        ends, account = _ends(table), source.account
        counts_column = [2] if declared.has_counts else []
        hints = type_column(table.names)
        for batch in selection.batches(table, [*ends, *counts_column], keys=2, hints=hints):
            if declared.has_counts:
                batch = batch.with_amounts(2, "a number of links", absent=1)
            if not options.column:
                batch = batch.reject(np.logical_or(*_absent(table, ends, batch).T), _LACKS_AN_END)
            absent = _absent(table, ends, batch)
            marks = types.are_undirected(batch.columns[-1]) if hints else np.zeros(len(batch), bool)
            *linked, lacking, is_undirected = spread([*batch.columns[:2], absent, marks])
            pairs = nodes.number(linked, lacking, declared.is_bipartite)
            is_undirected = is_undirected[~(lacking[:, 0] | lacking[:, 1])]
            batch = batch.drop(absent[:, 0] | absent[:, 1], "with no source or no target")
            account.kept += len(batch)
            account.example = account.example or _example(batch)
            if declared.has_counts:
                counts = batch.columns[2]
                if (added := added + counts.sum(dtype=float) - len(counts)) > _MOST_REPEATS:
                    raise source.error(_TOO_MANY)
                pairs, is_undirected = pairs.repeat(counts, axis=0), is_undirected.repeat(counts)
            parts.append(pairs)
            undirected.append(is_undirected)
    selection.check(name, source.account)
    if not options.column and (twins := nodes.twins()):
        raise InputError(
            f"{name}: has both {twins[0]} and {twins[1]} as nodes; write each id one way, "
            f"or name both columns in {setting('column')} to keep them as different nodes"
        )
    sources, targets = (np.concatenate([part[:, end] for part in parts]) for end in (0, 1))
    links = EdgeList(
        len(nodes), sources, targets, lambda node: nodes.find(node, declared.is_bipartite)
    )
    _note_doubts(table, declared, links)
    if (marked := np.concatenate(undirected)).any():
        types.check(name)
        return links.both_ways(marked | bool(options.undirected))
    return declared.direct(links.stated() if types.has_directed else links)


def _note_doubts(table: Table, declared: edge_text.Declared, links: EdgeList) -> None:
    """After the last row, warn if the wrong fields, or one row too many, may have been read."""
    source = table.source
    if len(table.names) > 2 and len(links.sources) and not declared.is_bipartite:
        has_links = np.zeros(links.nodes, bool)
        has_links[links.sources] = True
        if not has_links[links.targets].any():
            source.doubt("column", _GOES_NOWHERE, table.example())
    if declared.may_count == source.account.rows - 1 > 2:
        source.doubt("header", _MAY_BE_SIZES)


class _Types:
    """Reads Gephi's column Type. A column of that name may also mean something else altogether."""

    def __init__(self) -> None:
        self._other: str | None = None
        self.has_directed = False

    def are_undirected(self, column: Column) -> np.ndarray:
        """Mark the rows that it calls undirected."""
        texts, spelling_of_row = spellings([column])
        others = (text for text in texts if plain_name(text) not in ("", "directed", *_BOTH_WAYS))
        self._other = self._other or next(others, None)
        self.has_directed |= "directed" in map(plain_name, texts)
        return np.array([plain_name(text) in _BOTH_WAYS for text in texts], bool)[spelling_of_row]

    def check(self, name: str) -> None:
        """Once the column is known to contain directions, refuse any other value."""
        if self._other:
            raise InputError(
                f"{name}: its column Type has Undirected, but also {quoted(self._other)}; write "
                "Directed or Undirected in each row, or rename the column to have it ignored"
            )


class _Nodes:
    """Numbers nodes in the order in which the rows name them."""

    def __init__(self) -> None:
        self._names, self._order = Interner(), Interner()
        self._floats: list[str] = []

    def __len__(self) -> int:
        return len(self._order)

    def number(self, ends: list[Column], absent: np.ndarray, sides: bool) -> np.ndarray:
        """Return the whole links, as pairs. With `sides`, sources and targets share no node."""
        names = np.column_stack([self._name(column) for column in ends]).astype(np.uint64)
        if sides:
            names *= 2
            names[:, 1] += 1
        if not absent.any():
            return self._order.ids(names.ravel()).reshape(-1, 2)
        present = ~absent
        pairs = np.zeros(names.shape, np.uint32)
        pairs[present] = self._order.ids(names[present])
        return pairs[present.all(axis=1)]

    def find(self, node: Any, sides: bool) -> int:
        """Return a node's number. An unknown one gets a new number, past the last."""
        text = str(node).strip()
        name = int(self._names.ids(Texts.of([text.removeprefix(_RIGHT) if sides else text]))[0])
        name = 2 * name + text.startswith(_RIGHT) if sides else name
        return int(self._order.ids(np.array([name], np.uint64))[0])

    def twins(self) -> tuple[str, str] | None:
        """Find one id written in two ways, as a column that was saved as floats leaves it."""
        name_count, wholes = len(self._names), [f"{float(text):.17g}" for text in self._floats]
        both = np.flatnonzero(self._names.ids(Texts.of(wholes)) < name_count)
        return (self._floats[both[0]], wholes[both[0]]) if len(both) else None

    def _name(self, column: Column) -> np.ndarray:
        first_new, ids = len(self._names), self._names.ids(column)
        if isinstance(column, Texts):
            rows = np.flatnonzero(ids >= first_new)
            new = column[rows[np.unique(ids[rows], return_index=True)[1]]]
            odd = np.flatnonzero(new.starts_with(b"0123456789") & (fingerprints(new)[1] != NUMBER))
            texts = [text_at(new, row) for row in odd.tolist()]
            self._floats += [text for text in texts if _SAVED_AS_FLOAT.fullmatch(text)]
        return ids


def _ends(table: Table) -> Sequence[int]:
    if len(table.names) < 2:
        raise table.source.error(
            f"has one column, but a link needs two; check {setting('delimiter')}"
        )
    typed = table.source.options.column
    ends = [table.find(column) for column in typed] or end_columns(table.names)
    if not ends or len(ends) != 2 or ends[0] == ends[1]:
        raise table.choose(
            "needs two columns to be named, the source and then the target of each row's link"
        )
    typed = typed or (str(ends[0] + 1), str(ends[1] + 1))
    table.note_layout(source=typed[:1], target=typed[1:])
    return ends


def _absent(table: Table, ends: Sequence[int], batch: Batch) -> np.ndarray:
    return np.column_stack(list(map(table.lacks, ends, batch.columns)))


def _example(batch: Batch) -> str:
    ends = (quoted(text_at(column, 0)) for column in batch.columns[:2])
    return f"the first link is {' -> '.join(ends)}" if len(batch) else ""
