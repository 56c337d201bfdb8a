"""Graphs with one link a row: edge lists as SNAP and KONECT publish them, and CSV."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from shufflelab.errors import InputError
from shufflelab.readers import delimited
from shufflelab.readers.columns import Texts, missing
from shufflelab.readers.headers import is_numeric
from shufflelab.readers.interning import Interner
from shufflelab.readers.layout import (
    LIST_COMMENT,
    SEPARATORS,
    Layout,
    chosen_delimiter,
    find_delimiter,
    find_layout,
)
from shufflelab.readers.links import EdgeList
from shufflelab.readers.options import GraphOptions, setting
from shufflelab.readers.sample import SPACES, rows_of
from shufflelab.readers.source import Source
from shufflelab.readers.table import Table, plain_name
from shufflelab.readers.text import Text

_SOURCE = re.compile(r"(source|src|from|start|citing)[ _]?(node)?[ _]?(id)?")
_TARGET = re.compile(r"(target|dst|dest|destination|to|end|cited)[ _]?(node)?[ _]?(id)?")
_SAVED_AS_FLOAT = re.compile(r"\d+\.0+|\d(\.\d+)?[eE]\+\d\d?")
_OTHER_FORMATS = {
    "mtx": r"%+MatrixMarket",
    "graphml": r"<\?xml|<graphml",
    "gml": r'graph\s*\[|Creator\s+"',
}


def read(source: Source, options: GraphOptions, usual: str) -> EdgeList:
    """Read links whose separator is likely to be `usual`."""
    text = Text(source)
    opening = "\n".join(text.sample).lstrip()
    for name, signature in _OTHER_FORMATS.items():
        if re.match(signature, opening):
            raise source.error(f"looks like {name}; set {setting('format', name)}")
    links = _links(_table(text, options, usual), options)
    if re.match(r"%\s*bip\b", opening):
        return _sides_apart(links).both_ways()
    if re.match(r"%\s*sym\b", opening):
        return links.both_ways()
    # Some of SNAP's undirected graphs list each link once, and some twice.
    return links.undirected() if re.match(r"#\s*Undirected graph", opening) else links


def end_columns(names: Sequence[str]) -> tuple[int, int] | None:
    """Find the source's and the target's column: by name, or else the first two."""
    plain = [plain_name(name) for name in names]
    sources = [index for index, name in enumerate(plain) if _SOURCE.fullmatch(name)]
    targets = [index for index, name in enumerate(plain) if _TARGET.fullmatch(name)]
    if len(sources) == len(targets) == 1:
        return sources[0], targets[0]
    named = [index for index, name in enumerate(plain) if name]
    if not named or named == [0]:  # No header, or a title alone.
        return 0, 1
    others = [i for i in named if plain[i] not in ("weight", "time", "timestamp", "type", "label")]
    return (others[0], others[1]) if len(others) == 2 else None


def _table(text: Text, options: GraphOptions, usual: str) -> Table:
    if options.delimiter:
        delimiter = chosen_delimiter(options.delimiter)
    else:
        rows = [line for line in text.sample if line.strip() and not re.match(LIST_COMMENT, line)]
        delimiter = _delimiter(rows, usual)
    is_list = SPACES in (usual, delimiter)
    layout = find_layout(text, delimiter, options.header, options.columns, is_list)
    if not options.columns:
        _refuse_doubtful(text, layout)
    return delimited.table_of(text, layout, is_edge_list=True)


def _delimiter(rows: Sequence[str], usual: str) -> str:
    found = find_delimiter(rows, usual.strip(SPACES) + SEPARATORS)
    if found is None:
        return SPACES if usual == SPACES or find_delimiter(rows, SPACES) else usual
    firsts = [row.split(found)[0].split() for row in rows]
    # The separator lies past the two ends, as in "1 2 {'a': 1, 'b': 2}" or "1 2<tab>0.5".
    if all(len(first) > 2 and first[2][0] == "{" for first in firsts) or all(
        len(first) > 1 and all(map(is_numeric, first)) for first in firsts
    ):
        return SPACES
    # Or it lies within the names, as in "a b;c" or "0,1 0,2".
    counts = [[field.strip(found).count(found) for field in row.split()] for row in rows]
    in_target = all(len(first) > 1 for first in firsts) and {len(row) for row in counts} == {2}
    in_both = all(len(row) == 2 and row[0] == row[1] > 0 for row in counts)
    if usual == SPACES and found != "\t" and (in_target or in_both):
        return SPACES
    # Tabs are blanks like any other, unless the names hold spaces or quotes or are absent.
    is_plain = not any(re.search(r'\S +\S|"|\t\t|^\t', row) for row in rows if "\t" in row)
    return SPACES if found == "\t" and is_plain and usual == SPACES else found


def _refuse_doubtful(text: Text, layout: Layout) -> None:
    """Stop where taking each row's first two fields as they are may not be what was meant."""
    lines = [re.split(r"\s[{#%]", line)[0] for line in text.sample[layout.skip_lines :]]
    rows = [row.cells for row in rows_of(lines, layout.delimiter, layout.comment)]
    otherwise = f"or give {setting('column')} the two columns, to take them as they are"
    widths = {len(row) for row in rows}
    has_words = not all(is_numeric(field) for row in rows for field in row[2:])
    is_uneven = layout.delimiter == SPACES and len(widths) > 1 and min(widths) > 1
    if is_uneven and (max(widths) > 4 or has_words):
        raise text.source.error(
            f"has rows of {min(widths)} to {max(widths)} fields, as an adjacency list or names "
            f"with spaces would; write one link a row with a tab between its ends, {otherwise}"
        )
    ends = end_columns(layout.names) or ()
    names = dict.fromkeys(row[end] for row in rows for end in ends if end < len(row))
    for name in filter(_SAVED_AS_FLOAT.fullmatch, names):
        if (whole := f"{float(name):.17g}") in names:
            raise text.source.error(
                f"has both {name} and {whole} as nodes; write each id one way, {otherwise}"
            )


def _links(table: Table, options: GraphOptions) -> EdgeList:
    source, interner = table.source, Interner()
    parts = [np.empty(0, np.uint32)]
    for batch in table.read(_chosen(table, options)) if table.names else ():
        first, second = batch.columns
        assert isinstance(first, Texts) and isinstance(second, Texts)
        if (lacking := missing(first) | missing(second)).any():
            raise InputError(
                f"{source.name}, {batch.place(int(lacking.argmax()))}: "
                "a link lacks its source or its target; mend or remove the row"
            )
        parts.append(interner.ids(_alternating(first, second)))

    def lookup(name: Any) -> int:
        # An unknown name gets a new id, past the last node.
        return int(interner.ids(Texts.of([str(name).strip()]))[0])

    sources, targets = (np.concatenate([part[end::2] for part in parts]) for end in (0, 1))
    return EdgeList(len(interner), sources, targets, lookup)


def _chosen(table: Table, options: GraphOptions) -> Sequence[int]:
    if len(table.names) < 2:
        raise table.source.error(
            f"has one column, but a link needs two; check {setting('delimiter')}"
        )
    chosen = [table.find(column) for column in options.columns] or end_columns(table.names)
    if not chosen or len(set(chosen)) != 2 or len(chosen) != 2:
        raise table.choose("needs two columns named, the source and then the target")
    return chosen


def _alternating(first: Texts, second: Texts) -> Texts:
    """Merge two columns row by row, so that nodes are numbered in file order."""
    shift = 0 if second.data is first.data else len(first.data)
    starts = np.column_stack((first.starts, second.starts + shift)).ravel()
    ends = np.column_stack((first.ends, second.ends + shift)).ravel()
    if shift:
        return Texts.within(first.data.tobytes() + second.data.tobytes(), starts, ends)
    return Texts(first.data, starts, ends)


def _sides_apart(links: EdgeList) -> EdgeList:
    """Split nodes that share an id across the sides. The second side's are named "right:ID"."""
    interner = Interner()
    sided = np.column_stack((links.sources, links.targets)).astype(np.uint64) * 2
    sided[:, 1] += 1
    ids = interner.ids(sided.ravel())

    def lookup(name: Any) -> int:
        shared = links.lookup(str(name).removeprefix("right:")) or 0
        side = str(name).startswith("right:")
        return int(interner.ids(np.array([2 * shared + side], np.uint64))[0])

    sources, targets = ids[::2].copy(), ids[1::2].copy()
    return replace(links, nodes=len(interner), sources=sources, targets=targets, lookup=lookup)
