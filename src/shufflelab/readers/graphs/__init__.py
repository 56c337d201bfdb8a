"""Turn a file into an edge list. memory.py takes a networkx graph or pairs of nodes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from shufflelab.base.errors import InputError
from shufflelab.readers.account import Account
from shufflelab.readers.files.opening import Input, each_opened, files_of, name_of
from shufflelab.readers.graphs import adjacency, edges, graphml, libraries
from shufflelab.readers.graphs.links import EdgeList
from shufflelab.readers.options import GraphOptions

_DOCUMENTS: dict[str, Callable[[Input], EdgeList]] = {
    "adjlist": adjacency.read,
    "mtx": libraries.matrix_market,
    "graphml": graphml.read,
    "gexf": libraries.gexf,
    "gml": libraries.gml,
    "pajek": libraries.pajek,
}
"""The formats that are not tables of links."""
_ONE_WAY = (
    "No link has its reverse; if each row stands for a link in both directions, set "
    "--undirected (undirected: true in a config)"
)
_DOUBLED = "Some links had their reverse in the file already, so those now count twice each way"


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
    return _directed_as_told(links, options.undirected)


def _directed_as_told(links: EdgeList, undirected: bool | None) -> EdgeList:
    """Apply the `undirected` setting, and record the links' direction in the account."""
    account = links.lines
    if undirected:
        listed, links = links, links.undirected()
        if len(links.sources) > len(listed.sources) and listed.has_a_link_both_ways():
            account.doubt(_DOUBLED)
    account.direction = f"the links are {links.direction or 'directed'}"
    if undirected is None and not links.direction and not links.has_a_link_both_ways():
        account.direction += ", since --undirected is not given"
        account.doubt(_ONE_WAY)
    return links
