"""GML, read by igraph, which unlike networkx takes repeated edges and nodes with no label."""

import warnings
from typing import Any

import numpy as np

from shufflelab.readers.links import EdgeList
from shufflelab.readers.options import GraphOptions
from shufflelab.readers.source import Source
from shufflelab.readers.text import Text


def read(source: Source, _options: GraphOptions) -> EdgeList:
    """Read a graph. It is undirected unless it says `directed 1`."""
    import igraph

    path = source.scratch_file(block.data for block in Text(source).blocks())
    try:
        # The warnings are about attributes, such as a node's graphics, that a crawl does not use.
        with warnings.catch_warnings(action="ignore"):
            graph = igraph.Graph.Read_GML(str(path))
    except igraph.InternalError as error:
        cause = str(error).split(": ", 1)[-1].split(" -- ")[0].rstrip(". ")
        raise source.error(f"is not valid GML ({cause}); mend it, or copy it again") from None
    ids, labels = (_names(graph, attribute) for attribute in ("id", "label"))

    def lookup(name: Any) -> int | None:
        name = str(name).strip()
        if name not in ids and labels.count(name) > 1:
            raise source.error(f"has several nodes labelled {name!r}; name one by its id")
        return next((names.index(name) for names in (ids, labels) if name in names), None)

    pairs = np.array(graph.get_edgelist(), np.uint32).reshape(-1, 2)
    links = EdgeList(graph.vcount(), pairs[:, 0].copy(), pairs[:, 1].copy(), lookup)
    return links if graph.is_directed() else links.both_ways()


def _names(graph: Any, attribute: str) -> list[str]:
    values = graph.vs[attribute] if attribute in graph.vertex_attributes() else []
    return [value if isinstance(value, str) else f"{value:.17g}" for value in values]
