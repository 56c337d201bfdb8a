"""GEXF, Pajek, GML and Matrix Market, each parsed by a library."""

import html
import io
import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from xml.etree import ElementTree

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.readers.files.opening import Input
from shufflelab.readers.files.text import blocks_of
from shufflelab.readers.graphs.links import EdgeList, by_name, by_number, check_declared
from shufflelab.readers.graphs.memory import of_networkx
from shufflelab.readers.options import setting
from shufflelab.readers.values.numbering import Numbering

_GEXF = "{http://www.gexf.net/1.2draft}"
_GEXF_DIRECTIONS = {"graph": "defaultedgetype", "edge": "type"}
_PAJEK_LINKS = (b"arcs", b"edges", b"arcslist", b"edgeslist", b"matrix")
_PAJEK_ATTRIBUTES = (b"partition", b"vector", b"permutation", b"cluster")
# Strings and comments are matched only so that nothing inside them is.
_GML_ID = re.compile(rb'"[^"]*"|\n#.*|\b((?:id|source|target)\s+)("[^"]*"|[^\s\[\]]+)')


def gexf(source: Input) -> EdgeList:
    """Read Gephi's format."""
    import networkx as nx

    try:
        root = ElementTree.fromstring(b"".join(source.blocks()))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise source.error(
            f"is not GEXF, since it is not valid XML ({error}); fix it, or copy it again"
        ) from None
    _respell(root)
    if unread := _unread_element(root):
        raise source.error(
            f"has <{unread}s> outside the graph's first <{unread}s> list, which would be lost; "
            "move them into that list, or save the graph as GraphML"
        )
    try:
        graph = nx.read_gexf(io.BytesIO(ElementTree.tostring(root)))
    except (nx.NetworkXError, LookupError, ValueError, TypeError) as error:
        raise source.error(
            f"is not GEXF that networkx reads ({error}); save it as GraphML"
        ) from None
    links, labels = of_networkx(graph), [label for _, label in graph.nodes(data="label")]
    links = replace(links, lookup=by_name(source, links.lookup, [labels], ids_are_names=True))
    return links.noted(source, list(graph)).stated(not graph.is_directed())


def _respell(root: ElementTree.Element) -> None:
    """Use the one namespace that networkx always reads. Every version has nodes and links alike."""
    namespace = root.tag.removesuffix("gexf")
    for element in root.iter():
        name = element.tag.rpartition("}")[2]
        if element.tag == namespace + name:
            element.tag = _GEXF + name
        if (key := _GEXF_DIRECTIONS.get(name, "")) in element.attrib:
            element.set(key, element.attrib[key].lower())


def _unread_element(root: ElementTree.Element) -> str | None:
    """Name a kind of element that stands where networkx does not look, as inside a node."""
    if (graph := root.find("{*}graph")) is None:
        return None
    nodes = graph.findall("{*}nodes[1]/{*}node")
    for node in nodes:  # it grows meanwhile
        nodes += node.findall("{*}nodes[1]/{*}node")
    for name, read in ("edge", graph.findall("{*}edges[1]/{*}edge")), ("node", nodes):
        if len(root.findall(f".//{{*}}{name}s/{{*}}{name}")) > len(read):
            return name
    return None


def pajek(source: Input) -> EdgeList:
    """Read a network: its *Arcs go one way, and its *Edges both."""
    import igraph

    text = _only_network(source, b"".join(block.data for block in blocks_of(source)))
    if not (declared := re.search(rb"(?im)^\s*\*vertices\s+(\d+)", text)):
        raise source.error(f"has no *Vertices line, as Pajek's files do; check {setting('format')}")
    check_declared(source, int(declared[1]), text.count(b"\n"))
    # igraph gives every link the direction of the last section, so each is read alone.
    nodes, *sections = re.split(rb"(?im)^(?=[ \t]*\*(?:arcs|edges|matrix))", text)
    parts = [
        _by_igraph(source, igraph.Graph.Read_Pajek, "Pajek", nodes + s) for s in sections or [b""]
    ]
    (graph, first), links = parts[0], [links for _, links in parts]
    sources = np.concatenate([part.sources for part in links])
    targets = np.concatenate([part.targets for part in links])
    names = _names_in(graph, "name") or _names_in(graph, "id")
    lookup = by_name(source, by_number, [names])
    whole = EdgeList(first.nodes, sources, targets, lookup)
    whole = whole.stated([part.direction == "undirected" for part in links if len(part.sources)])
    return whole.noted(source, names or range(1, first.nodes + 1))


def _only_network(source: Input, text: bytes) -> bytes:
    """Refuse what igraph would pass over or merge. A project's attributes of nodes are cut off."""
    end, has_nodes = None, False
    for section in re.finditer(rb"(?m)^[ \t]*\*(\w+)", text):
        name = section[1].lower()
        if name in _PAJEK_ATTRIBUTES:
            end = end or section.start()
        elif has_nodes and (name == b"network" or (name == b"vertices" and not end)):
            line = 1 + text.count(b"\n", 0, section.start())
            raise source.error("starts a second network; keep one", line)
        elif name not in (b"network", b"vertices", *(() if end else _PAJEK_LINKS)):
            raise source.error(
                f"has the section *{section[1].decode()}, which is not supported; list the links "
                "after *Vertices, under *Arcs if they are directed and *Edges if not",
                1 + text.count(b"\n", 0, section.start()),
            )
        has_nodes |= name == b"vertices"
    return text[:end]


def gml(source: Input) -> EdgeList:
    """Read GML. The graph is undirected unless it says `directed 1`.

    This uses igraph, which unlike networkx takes repeated edges and nodes with no label.
    """
    import igraph

    # igraph takes no id but an integer, and rounds those past 2^53, so it is given stand-ins.
    stand_ins = Numbering()

    def renumbered(match: re.Match[bytes]) -> bytes:
        return b"%b%d" % (match[1], stand_ins[match[2].strip(b'"')]) if match[1] else match[0]

    text = _GML_ID.sub(renumbered, b"".join(block.data for block in blocks_of(source)))
    graph, links = _by_igraph(source, igraph.Graph.Read_GML, "GML", text)
    typed = [text.decode() for text in stand_ins]
    ids = [text and typed[int(text)] for text in _names_in(graph, "id")]
    # networkx and Gephi write a node's name as its label, and igraph as its name.
    names = [_names_in(graph, attribute) for attribute in ("label", "name")]
    lookup = by_name(source, lambda node: ids.index(node) if node and node in ids else None, names)
    return replace(links, lookup=lookup).noted(source, names[0] or names[1] or ids)


def _by_igraph(source: Input, parse: Callable, name: str, text: bytes) -> tuple[Any, EdgeList]:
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


def _names_in(graph: Any, attribute: str) -> list[str]:
    """List an attribute of the nodes as text. igraph gives NaN for none, and leaves &#233; be."""
    values = graph.vs[attribute] if attribute in graph.vertex_attributes() else []
    return [_as_text(value) for value in values]


def _as_text(value: str | float) -> str:
    if isinstance(value, str):
        return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), value)
    return "" if np.isnan(value) else f"{value:.17g}"


def matrix_market(source: Input) -> EdgeList:
    """Read a square matrix with SciPy. The entry in row i and column j is a link from i to j.

    Any symmetry means links in both directions.
    """
    import scipy.io

    path = source.scratch_file(block.data for block in blocks_of(source))
    try:
        rows, columns, entries, storage, _, symmetry = scipy.io.mminfo(path)
        if rows != columns:
            raise ValueError(f"it is {rows} by {columns}, but a graph's matrix is square")
        # SciPy sets memory aside for whatever the size line promises. A dense triangle holds
        # fewer than half of the entries, at two bytes each.
        if entries > 2 * path.stat().st_size:
            raise ValueError(f"it is too short for {entries:,} entries")
        check_declared(source, rows, entries)
        matrix: Any = scipy.io.mmread(path, spmatrix=False)
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise source.error(
            f"is not the Matrix Market file of a graph ({str(error).rstrip('.')}); "
            "fix it, or copy it again"
        ) from None
    # SciPy puts the mirrored entries after the file's own.
    ends = (
        np.nonzero(matrix) if storage == "array" else (matrix.row[:entries], matrix.col[:entries])
    )
    links = EdgeList(rows, ends[0].astype(np.uint32), ends[1].astype(np.uint32), by_number)
    links = links.noted(source, range(1, rows + 1))
    if storage == "array" or symmetry == "general":
        return links.stated(is_undirected=symmetry != "general")
    return links.both_ways()
