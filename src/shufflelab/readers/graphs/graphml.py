"""GraphML, streamed through expat: igraph ignores an edge's own direction, networkx its order."""

from array import array
from collections import defaultdict
from functools import partial
from xml.parsers import expat

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.readers.files.opening import Input
from shufflelab.readers.graphs.links import EdgeList, by_name
from shufflelab.readers.options import setting
from shufflelab.readers.values.numbering import Numbering

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"


def read(source: Input) -> EdgeList:
    """Read one graph, with any graphs nested in its nodes."""
    parser = expat.ParserCreate(namespace_separator=" ")
    nodes, ends, is_undirected = Numbering(), array("I"), array("b")
    open_graphs: list[bool] = []  # whether each one's edges are undirected by default
    has_graph = False
    # igraph and Gephi keep a node's name in its data, under a key of their own choosing.
    name_keys: set[str] = set()
    names: dict[str, dict[int, str]] = defaultdict(lambda: defaultdict(str))
    open_nodes: list[int] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal has_graph
        tag = _local_name(tag)
        if tag == "edge" and open_graphs:
            ends.extend((nodes[attributes["source"]], nodes[attributes["target"]]))
            flag = attributes.get("directed")
            is_undirected.append(
                open_graphs[-1] if flag is None else flag.lower() in ("false", "0")
            )
        elif tag == "node" and open_graphs:
            open_nodes.append(nodes[attributes["id"]])
        elif tag == "key" and attributes.get("attr.name", "").lower() in ("name", "label"):
            key = attributes["id"]
            if attributes.get("for") in ("node", "all", None):
                name_keys.add(key)
        elif (
            tag == "data"
            and len(open_nodes) == len(open_graphs) > 0
            and attributes.get("key") in name_keys
        ):
            parser.CharacterDataHandler = partial(_append, names[attributes["key"]], open_nodes[-1])
        elif tag == "graph":
            if has_graph and not open_graphs:
                raise source.error("starts a second graph; keep one", parser.CurrentLineNumber)
            has_graph = True
            open_graphs.append(attributes.get("edgedefault", "").strip().lower() != "directed")
        elif tag == "hyperedge":
            raise source.error("has a hyperedge; write it as edges", parser.CurrentLineNumber)

    def end(tag: str) -> None:
        parser.CharacterDataHandler = None
        if (tag := _local_name(tag)) == "graph":
            open_graphs.pop()
        elif tag == "node" and open_nodes:
            open_nodes.pop()

    parser.StartElementHandler, parser.EndElementHandler = start, end
    try:
        for block in source.blocks():
            parser.Parse(block)
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise source.error(
            f"is not valid XML ({expat.ErrorString(error.code)}); fix it, or copy it again",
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
        raise source.error(f"contains no GraphML graph; check {setting('format')}")
    pairs = np.array(ends, np.uint32)
    columns = [[texts[n].strip() for n in range(len(nodes))] for texts in names.values()]
    lookup = by_name(source, nodes.get, columns, ids_are_names=True)
    links = EdgeList(len(nodes), pairs[::2], pairs[1::2], lookup).noted(source, list(nodes))
    all_undirected = bool(getattr(source.options, "undirected", False))
    return links.both_ways(np.array(is_undirected, bool) | all_undirected)


def _append(texts: dict[int, str], node: int, more: str) -> None:
    texts[node] += more


def _local_name(tag: str) -> str:
    """Return a GraphML element's name, and nothing for an element of another vocabulary."""
    namespace, _, name = tag.rpartition(" ")
    return name if not namespace or namespace.startswith(_NAMESPACE) else ""
