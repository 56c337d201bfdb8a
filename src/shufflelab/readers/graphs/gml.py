"""GML, read by igraph, which unlike networkx takes repeated edges and nodes with no label."""

import html
import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from shufflelab.readers.files.opening import Input
from shufflelab.readers.files.text import blocks_of
from shufflelab.readers.graphs.links import EdgeList, by_name
from shufflelab.readers.values.numbering import Numbering

# Strings and comments are matched only so that nothing inside them is.
_ID = re.compile(rb'"[^"]*"|\n#.*|\b((?:id|source|target)\s+)("[^"]*"|[^\s\[\]]+)')


def read(source: Input) -> EdgeList:
    """Read a graph. It is undirected unless it says `directed 1`."""
    import igraph

    # igraph takes no id but an integer, and rounds those past 2^53, so it is given stand-ins.
    stand_ins = Numbering()

    def renumbered(match: re.Match[bytes]) -> bytes:
        return b"%b%d" % (match[1], stand_ins[match[2].strip(b'"')]) if match[1] else match[0]

    text = _ID.sub(renumbered, b"".join(block.data for block in blocks_of(source)))
    graph, links = by_igraph(source, igraph.Graph.Read_GML, "GML", text)
    typed = [text.decode() for text in stand_ins]
    ids = [text and typed[int(text)] for text in names_in(graph, "id")]
    # networkx and Gephi write a node's name as its label, and igraph as its name.
    names = [names_in(graph, attribute) for attribute in ("label", "name")]
    lookup = by_name(source, lambda node: ids.index(node) if node and node in ids else None, names)
    return replace(links, lookup=lookup).noted(source, names[0] or names[1] or ids)


def by_igraph(source: Input, parse: Callable, name: str, text: bytes) -> tuple[Any, EdgeList]:
    """Run one of igraph's readers, which take files only."""
    import igraph

    try:
        # The warnings are about attributes, such as a node's graphics, that a crawl does not use.
        with warnings.catch_warnings(action="ignore"):
            graph = parse(str(source.scratch_file([text])))
    except igraph.InternalError as error:
        cause = str(error).split(": ", 1)[-1].split(" -- ")[0].rstrip(". ")
        raise source.error(f"is not valid {name} ({cause}); fix it, or copy it again") from None
    pairs = np.array(graph.get_edgelist(), np.uint32).reshape(-1, 2)
    links = EdgeList(graph.vcount(), pairs[:, 0].copy(), pairs[:, 1].copy())
    return graph, links.stated() if graph.is_directed() else links.both_ways()


def names_in(graph: Any, attribute: str) -> list[str]:
    """List an attribute of the nodes as text. igraph gives NaN for none, and leaves &#233; be."""
    values = graph.vs[attribute] if attribute in graph.vertex_attributes() else []
    return [_as_text(value) for value in values]


def _as_text(value: str | float) -> str:
    if isinstance(value, str):
        return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), value)
    return "" if np.isnan(value) else f"{value:.17g}"
