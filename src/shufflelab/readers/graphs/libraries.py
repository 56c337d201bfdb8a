"""GEXF and Pajek, each parsed by a library."""

import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np

from shufflelab.readers.files.opening import Input
from shufflelab.readers.files.text import blocks_of
from shufflelab.readers.graphs.gml import by_igraph, names_in
from shufflelab.readers.graphs.links import EdgeList, by_name, by_number, check_declared
from shufflelab.readers.graphs.memory import of_networkx
from shufflelab.readers.options import setting

_GEXF = "{http://www.gexf.net/1.2draft}"
_GEXF_DIRECTIONS = {"graph": "defaultedgetype", "edge": "type"}
_PAJEK_LINKS = (b"arcs", b"edges", b"arcslist", b"edgeslist", b"matrix")
_PAJEK_ATTRIBUTES = (b"partition", b"vector", b"permutation", b"cluster")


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
    own = root.tag.removesuffix("gexf")
    for element in root.iter():
        name = element.tag.rpartition("}")[2]
        if element.tag == own + name:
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
        by_igraph(source, igraph.Graph.Read_Pajek, "Pajek", nodes + s) for s in sections or [b""]
    ]
    (graph, first), links = parts[0], [links for _, links in parts]
    sources, targets = (
        np.concatenate([getattr(part, end) for part in links]) for end in ("sources", "targets")
    )
    names = names_in(graph, "name") or names_in(graph, "id")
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
