"""Adjacency lists: on each line a node, and then those that it links to."""

import re

from shufflelab.readers.files.opening import Input
from shufflelab.readers.files.text import blocks_of
from shufflelab.readers.graphs.links import EdgeList
from shufflelab.readers.graphs.memory import of_networkx
from shufflelab.readers.options import SPACES, setting
from shufflelab.readers.tables.delimited import SAY_IF_COMMENTS
from shufflelab.readers.tables.table import numbered

# A # inside a word is part of an address.
_COMMENT, _NOTE = re.compile(r"(^|\s)#.*"), re.compile(r"(^|\s)#+(\s.*|$)")
_OTHER_CUTS = re.compile(r"^\S*[,;|]\S*$|[,;|:]\s|\s(->|=>|--)\s|\t.*\S \S|\S \S.*\t")


def read(source: Input) -> EdgeList:
    """Read one, cut at blanks as networkx writes it unless the user names a delimiter."""
    import networkx as nx

    text = b"".join(block.data for block in blocks_of(source)).decode()
    lines = [line.strip() for line in text.split("\n")[:-1]]
    rows = {n: _without_comment(source, line, n) for n, line in enumerate(lines, start=1)}
    rows = {number: row for number, row in rows.items() if row}
    source.account.kept, source.account.skipped["blank"] = len(rows), lines.count("")
    source.account.skipped["comment"] = len(lines) - len(rows) - lines.count("")
    delimiter = source.options.separator
    doubtful = [number for number, row in rows.items() if _OTHER_CUTS.search(row)]
    if not delimiter and 2 * len(doubtful) >= sum(len(row.split()) > 1 for row in rows.values()):
        for number in doubtful[:1]:
            example = numbered(rows[number].split(), SPACES)
            raise source.error(
                f"does not seem to be separated by spaces ({example}); keep only the "
                f"names and one separator, and set {setting('delimiter')} to it",
                number,
            )
    graph = nx.MultiDiGraph()
    for row in rows.values():
        names = (name.strip() for name in row.split(None if delimiter == SPACES else delimiter))
        if linked := list(filter(None, names)):
            graph.add_node(linked[0])
            graph.add_edges_from((linked[0], target) for target in linked[1:])
    return of_networkx(graph).noted(source, list(graph))


def _without_comment(source: Input, line: str, number: int) -> str:
    """A # before a blank starts a comment, and so does one that starts a line. #tag is doubtful."""
    if (has_comments := source.options.comments) is not None:
        return _COMMENT.sub("", line).strip() if has_comments else line
    row = "" if line.startswith("#") else _NOTE.sub("", line).strip()
    if doubtful := _COMMENT.search(row):
        word = doubtful[0].split()[0]
        raise source.error(
            f"{word!r} could be a node or start a comment; {SAY_IF_COMMENTS}", number
        )
    return row
