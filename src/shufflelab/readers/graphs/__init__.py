"""Turn a file, a networkx graph or pairs of nodes into an edge list."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from shufflelab.base.errors import InputError
from shufflelab.readers.account import Account
from shufflelab.readers.files.opening import Input, each_opened, files_of, name_of
from shufflelab.readers.graphs import adjacency, edges, gml, graphml, libraries, matrix_market
from shufflelab.readers.graphs.links import EdgeList
from shufflelab.readers.graphs.memory import graph_of
from shufflelab.readers.options import GraphOptions

__all__ = ["EdgeList", "graph_of", "read_graph"]

_DOCUMENTS: dict[str, Callable[[Input], EdgeList]] = {
    "adjlist": adjacency.read,
    "mtx": matrix_market.read,
    "graphml": graphml.read,
    "gexf": libraries.gexf,
    "gml": gml.read,
    "pajek": libraries.pajek,
}
"""The formats that are not tables of links."""


def read_graph(
    paths: Path | Sequence[Path], options: GraphOptions, progress: bool = False
) -> EdgeList:
    """Read a graph from a file, or from Parquet parts. Path("-") is standard input."""
    paths = [Path(paths)] if isinstance(paths, str | Path) else paths
    name, lines = name_of(paths[0]), Account()
    files = each_opened(files_of(paths, options), options, lines, progress)
    chosen, source = next(files)
    if chosen in _DOCUMENTS:
        links = _DOCUMENTS[chosen](source)
        lines.layouts[chosen] = None
    else:
        links = edges.read(chain([(chosen, source)], files), options, name)
    files.close()
    if not links.nodes:
        raise InputError(f"{name}: has no nodes; check that it is the right file, and complete")
    links = replace(links, name=name, lines=lines)
    return links.undirected() if options.undirected else links
