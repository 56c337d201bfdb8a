"""Lay out links written as text: edge lists as SNAP and KONECT publish them, and CSV."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shufflelab.base.units import counted
from shufflelab.readers.files.opening import Input
from shufflelab.readers.files.text import Text
from shufflelab.readers.graphs.links import EdgeList, end_columns, type_column
from shufflelab.readers.options import SPACES, setting
from shufflelab.readers.tables import delimited, jsonl, logs
from shufflelab.readers.tables.headers import is_numeric
from shufflelab.readers.tables.layout import SEPARATORS, find_delimiter, find_layout, sample_rows
from shufflelab.readers.tables.splitting import Dialect, Rows, split
from shufflelab.readers.tables.table import Table, numbered

USUAL_DELIMITERS = {"edges": SPACES, "csv": ",", "tsv": "\t"}
_READ = {
    "mtx": r"%+MatrixMarket",
    "gexf": r"(<\?xml.*\s*)?<gexf",
    "graphml": r"<\?xml|<graphml",
    "gml": r'graph\s*\[|Creator\s+"',
    "pajek": r"(?i)(%.*\s+)*+\*(vertices|network)\b",
}
_NOT_READ = {
    "DIMACS": (r"(c\b.*\s+)*+p +[a-z]+ +\d+ +\d+", (".col", ".gr", ".dimacs")),
    "DOT": (
        r"(?is)(/\*.*?\*/\s*|(//|#)[^\n]*\s+)*+(strict\s+)?(di)?graph\b[^\n{]*+\s*+\{",
        (".dot", ".gv"),
    ),
    "METIS": ("(?!)", (".metis", ".graph")),
}
_NAME_THE_ENDS = f"set {setting('column')} to the column numbers of the source and the target"
_MOST_FIELDS = 4
"""Of a link in a published list: its ends, a weight and a time."""
_FIGURES = b"0123456789+-."


class Declared(NamedTuple):
    """What a file's first line says of its links."""

    direct: Callable[[EdgeList], EdgeList] = lambda links: links
    is_bipartite: bool = False
    has_counts: bool = False
    """Whether a third field is how many such links there are."""
    may_count: int = 0
    """The number of links, if the first row is "nodes links" and not a link itself."""


def table(source: Input, name: str) -> tuple[Table, Declared]:
    """Find the layout, and refuse a file that only looks like a list of links."""
    text, usual, options = Text(source), USUAL_DELIMITERS[name], source.options
    if recognised := jsonl.recognised(text) or logs.recognised(text):
        return recognised, Declared()
    opening = "\n".join(text.lines).lstrip()
    if not options.format:
        _refuse_other_formats(source, opening + "\n")
    konect = re.match(r"%\s*(sym|asym|bip)\b[ \t]*(\w*)", opening)
    delimiter = options.separator or (SPACES if konect else _delimiter(text, usual))
    is_list = SPACES in (usual, delimiter)
    # In a list, a line with no tab can only be cut at its spaces.
    dialect = Dialect.of(text, delimiter)._replace(or_blanks=is_list and delimiter == "\t")
    layout = find_layout(text, dialect, is_list, names_ends=partial(end_columns, or_first=False))
    declared = _of_konect(source, *konect.groups()) if konect else Declared()
    if re.match(r"#\s*Undirected graph", opening):
        # Some of SNAP's list each link once, and some twice.
        declared = Declared(EdgeList.undirected)
    elif re.match(r"#\s*Directed graph", opening):
        declared = Declared(EdgeList.stated)
    rows = [row.cells for row in sample_rows(text, dialect, is_list)]
    if not (options.column or layout.header):
        _refuse_other_shapes(text, rows, delimiter)
        if rows and len(rows[0]) > 1 and all(re.fullmatch("[0-9]{1,18}", c) for c in rows[0]):
            declared = declared._replace(may_count=int(rows[0][1]))
    kind = "an edge list" if name == "edges" else name
    if not layout.is_ragged or options.column or konect:
        optional = range(2, len(layout.names)) if declared.has_counts else type_column(layout.names)
        return delimited.table_of(text, layout, kind, optional=optional), declared
    sample = split(text.sample, dialect)[0]
    sample = sample[(sample.kinds == 0) & (sample.lines > layout.skip_lines)]
    width = int(np.bincount(_widths(sample), minlength=3)[2:].argmax()) + 2
    by_spaces = delimiter == SPACES and not layout.header
    may_be_lists = _may_be_adjacency_list(rows)
    if by_spaces and may_be_lists and width > 2 and len(rows) > 2:
        cure = f"set {setting('format', 'adjlist')} for an adjacency list, or {_NAME_THE_ENDS}"
        source.doubt("format", f"Each line's fields after the second were ignored; {cure}")
    check = partial(_check_links, width, by_spaces, may_be_lists)
    return delimited.table_of(text, layout, kind, check, type_column(layout.names)), declared


def _refuse_other_formats(source: Input, opening: str) -> None:
    for name, signature in _READ.items():
        if re.match(signature, opening):
            raise source.error(f"looks like {name}; set {setting('format', name)}")
    suffix = Path(re.sub(r"\.(gz|xz|bz2|zst)$", "", source.name.lower())).suffix
    for name, (signature, extensions) in _NOT_READ.items():
        if re.match(signature, opening) or suffix in extensions:
            raise source.error(
                f"looks like {name}, which is not supported; convert it to GraphML or to one link "
                f"per line, or set {setting('format', 'edges')} if it already has one link per line"
            )


def _refuse_other_shapes(text: Text, rows: list[list[str]], delimiter: str) -> None:
    """Refuse rows of numbers that are not one link each."""
    if len(rows) < 2 or not all(is_numeric(cell) for row in rows for cell in row):
        return
    widths, source = set(map(len, rows)), text.source
    width, cells = max(widths), {cell for row in rows for cell in row}
    is_square = width == len(rows) > 2 and cells <= {"0", "1", "0.0", "1.0"}
    if len(widths) == 1 and (is_square or (width > _MOST_FIELDS and width >= len(rows))):
        raise source.error(
            f"looks like a matrix with rows of {width:,} numbers, which is not supported; write "
            f"one link per row, or if each row already is a link, {_NAME_THE_ENDS}. "
            f"Here is a row, {numbered(rows[0], delimiter)}"
        )
    # These open with the number of nodes, and line i then has the targets of node i.
    if len(widths) > 1 and len(rows[0]) <= _MOST_FIELDS and rows[0][0].isdecimal():
        lines = [line for line in text.lines if not line.startswith(("%", "#"))]
        nodes, is_whole = int(rows[0][0]), len(text.sample.data) == len(text.head.data)
        is_counted = nodes == len(lines) - 1 if is_whole else nodes >= len(lines) - 1
        fewest_widths = 2 if len(rows[0]) == 1 else 3
        if is_counted and len(widths) >= fewest_widths and not source.options.format:
            raise source.error(
                "looks like WebGraph's or METIS's text format, with one line for each node, "
                "which is not supported; convert it to GraphML or to one link per line"
            )


def _may_be_adjacency_list(rows: list[list[str]]) -> bool:
    """In an adjacency list, no node starts two lines, and field 2 is not an arrow or verb."""
    seconds = {"".join(row[1:2]) for row in rows}
    is_marked = len(seconds) == 1 and (len(rows) > 1 or not re.search(r"\w", "".join(seconds)))
    return len({row[0] for row in rows}) == len(rows) and not is_marked


def _of_konect(source: Input, shape: str, weights: str) -> Declared:
    """Only two kinds of weight change which links there are: see KONECT's handbook."""
    if weights == "dynamic" and not source.options.column:
        raise source.error(
            "is a dynamic network, whose rows also remove links; list the links of one moment, "
            f"or set {setting('column', '1,2')} and {setting('where', '3!=-1')} to read every "
            "link that was ever added"
        )
    declared = Declared(
        is_bipartite=shape == "bip", has_counts=weights == "positive" and not source.options.column
    )
    return declared._replace(direct=EdgeList.stated if shape == "asym" else EdgeList.both_ways)


def _delimiter(text: Text, usual: str) -> str:
    separator = find_delimiter(text, usual.strip(SPACES) + SEPARATORS, is_list=usual == SPACES)
    if separator is None:
        return SPACES if usual == SPACES or find_delimiter(text, SPACES) else usual
    rows = [row.cells for row in sample_rows(text, SPACES, is_list=True)]
    cells = [row.cells for row in sample_rows(text, separator, is_list=True)]

    def mostly(marks: list[bool]) -> bool:
        return 2 * sum(marks) > len(marks)

    # The separator lies past the two ends, as in "1 2 {'a': 1, 'b': 2}" or "1 2<tab>0.5".
    has_attributes = [
        row[2:3] != [] and row[2][:1] == "{" and separator not in row[0] + row[1] for row in rows
    ]
    has_numbers = [
        any(" " in c and all(map(is_numeric, c.split())) for c in row[:2]) for row in cells
    ]
    if mostly(has_attributes) or mostly(has_numbers):
        return SPACES
    # "a,1 b,1" and "New York,Rome" are one link by either cut.
    are_pairs = [len(row) == 2 and all(c.strip(separator) == c for c in row) for row in rows]
    if usual == SPACES and separator != "\t" and mostly(are_pairs):
        # Unless only spaces cut every row alike, or the other cut leaves one beside an address.
        splits_address = any(" " in cell and "://" in cell for row in cells for cell in row)
        if all(are_pairs) and (splits_address or len(set(map(len, cells))) > 1):
            return SPACES
        raise text.source.error(
            f"could be separated by {separator!r} or by spaces; "
            f"set {setting('delimiter', repr(separator))}, or set it to the word space"
        )
    return separator


def _widths(rows: Rows) -> np.ndarray:
    """Count each row's fields, up to networkx's {attributes} or a # comment."""
    widths = rows.counts
    for index in (4, 3, 2):
        if widths.max(initial=0) > index:
            widths = np.where(rows.column(index).starts_with(b"{#"), index, widths)
    return widths


def _check_links(width: int, by_spaces: bool, may_be_lists: bool, lines: delimited.Lines) -> None:
    """Reject rows of an unusual width, as from adjacency lists or names with spaces."""
    widths = _widths(lines.rows)
    cures = f"put a tab between names with spaces, or {_NAME_THE_ENDS}"
    if may_be_lists:
        cures = f"set {setting('format', 'adjlist')} for an adjacency list, {cures}"
    lines.reject(
        widths != width,
        lambda row: (
            f"has {counted(widths[row], 'field')} where a link has {width} "
            f"({lines.fields(row)}); {cures}"
        ),
    )
    if by_spaces and width > 2:
        first, third = (lines.rows.column(index).starts_with(_FIGURES) for index in (0, 2))
        lines.reject(
            ~first & ~third,
            lambda row: (
                "has more than two words, so its source and target are unclear "
                f"({lines.fields(row)}); {cures}"
            ),
        )
