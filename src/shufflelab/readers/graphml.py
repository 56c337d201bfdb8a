"""GraphML, streamed through expat: igraph ignores an edge's own direction, networkx its order."""

from array import array
from xml.parsers import expat

import numpy as np

from shufflelab.errors import InputError
from shufflelab.readers.links import EdgeList
from shufflelab.readers.memory import Numbering
from shufflelab.readers.options import GraphOptions, setting
from shufflelab.readers.source import Source

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"


def read(source: Source, options: GraphOptions) -> EdgeList:
    """Read one graph, with any graphs nested in its nodes."""
    parser = expat.ParserCreate(namespace_separator=" ")
    nodes, ends, is_undirected = Numbering(), array("I"), array("b")
    open_graphs: list[bool] = []  # whether each one's edges are undirected by default
    has_graph = False

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal has_graph
        tag = _own_name(tag)
        if tag == "edge" and open_graphs:
            ends.extend((nodes[attributes["source"]], nodes[attributes["target"]]))
            own = attributes.get("directed")
            is_undirected.append(open_graphs[-1] if own is None else own.lower() in ("false", "0"))
        elif tag == "node" and open_graphs:
            nodes[attributes["id"]]
        elif tag == "graph":
            if has_graph and not open_graphs:
                raise source.error("starts a second graph; keep one", parser.CurrentLineNumber)
            has_graph = True
            open_graphs.append(attributes.get("edgedefault", "").strip().lower() != "directed")
        elif tag == "hyperedge":
            raise source.error("has a hyperedge; write it as edges", parser.CurrentLineNumber)

    def end(tag: str) -> None:
        if tag.endswith("graph") and _own_name(tag) == "graph":
            open_graphs.pop()

    parser.StartElementHandler, parser.EndElementHandler = start, end
    try:
        for block in source.blocks():
            parser.Parse(block)
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise source.error(
            f"is not whole XML ({expat.ErrorString(error.code)}); mend it, or copy it again",
            error.lineno,
        ) from None
    except KeyError as error:
        raise source.error(
            f"lacks the attribute {error}; add it", parser.CurrentLineNumber
        ) from None
    except InputError:
        raise
    except (LookupError, ValueError) as error:
        raise source.error(f"cannot be decoded ({error}); save it as UTF-8") from None
    if not has_graph:
        raise source.error(f"holds no GraphML graph; check {setting('format')}")
    pairs = np.array(ends, np.uint32)
    links = EdgeList(len(nodes), pairs[::2], pairs[1::2], lambda name: nodes.get(str(name)))
    return links.both_ways(np.array(is_undirected, bool) | options.undirected)


def _own_name(tag: str) -> str:
    """Give a GraphML element's name, and nothing for an element of another vocabulary."""
    namespace, _, name = tag.rpartition(" ")
    return name if not namespace or namespace.startswith(_NAMESPACE) else ""
