"""GML, read by igraph, which unlike networkx takes repeated edges and nodes with no label."""

import re
import warnings
from typing import Any

import numpy as np

from shufflelab.readers.links import EdgeList
from shufflelab.readers.memory import Numbering
from shufflelab.readers.options import GraphOptions
from shufflelab.readers.source import Source
from shufflelab.readers.text import Text

# Strings and comments are matched only so that nothing inside them is.
_ID = re.compile(rb'"[^"]*"|\n#.*|\b((?:id|source|target)\s+)("[^"]*"|[^\s\[\]]+)')


def read(source: Source, _options: GraphOptions) -> EdgeList:
    """Read a graph. It is undirected unless it says `directed 1`."""
    import igraph

    # igraph takes no id but an integer, and rounds those past 2^53, so it is given stand-ins.
    stand_ins = Numbering()

    def renumbered(match: re.Match[bytes]) -> bytes:
        return b"%b%d" % (match[1], stand_ins[match[2].strip(b'"')]) if match[1] else match[0]

    text = b"".join(block.data for block in Text(source).blocks())
    path = source.scratch_file([_ID.sub(renumbered, text)])
    try:
        # The warnings are about attributes, such as a node's graphics, that a crawl does not use.
        with warnings.catch_warnings(action="ignore"):
            graph = igraph.Graph.Read_GML(str(path))
    except igraph.InternalError as error:
        cause = str(error).split(": ", 1)[-1].split(" -- ")[0].rstrip(". ")
        raise source.error(f"is not valid GML ({cause}); mend it, or copy it again") from None
    ids, labels = (_values(graph, attribute) for attribute in ("id", "label"))

    def lookup(name: Any) -> int | None:
        name = str(name).strip()
        if (stand_in := stand_ins.get(name.encode())) is not None and stand_in in ids:
            return ids.index(stand_in)
        names = [label if isinstance(label, str) else f"{label:.17g}" for label in labels]
        found = [n for n, label in enumerate(labels) if names[n] == name != "" and label == label]
        if len(found) > 1:
            raise source.error(f"has {len(found)} nodes labelled {name!r}; name one by its id")
        return found[0] if found else None

    pairs = np.array(graph.get_edgelist(), np.uint32).reshape(-1, 2)
    links = EdgeList(graph.vcount(), pairs[:, 0].copy(), pairs[:, 1].copy(), lookup)
    return links if graph.is_directed() else links.both_ways()


def _values(graph: Any, attribute: str) -> list[Any]:
    """List an attribute of the nodes. Where it is absent, igraph gives "" or NaN."""
    return graph.vs[attribute] if attribute in graph.vertex_attributes() else []
