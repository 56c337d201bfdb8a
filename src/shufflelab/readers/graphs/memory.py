"""Take a graph that is already in memory."""

import os
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.readers.graphs.links import EdgeList, end_columns
from shufflelab.readers.values.interning import Interner
from shufflelab.readers.values.numbering import Numbering

_EXPECTED = "pass a networkx graph, or (source, target) pairs as a list, an array or a DataFrame"


def graph_of(graph: Any, undirected: bool = False) -> EdgeList:
    """Take any networkx graph, an (m, 2) array, a list of pairs or a two-column DataFrame.

    >>> links = graph_of([("a", "b"), ("b", "b")], undirected=True)
    >>> links.sources.tolist(), links.targets.tolist(), links.find("b")
    ([0, 1, 1], [1, 0, 1], 1)
    """
    if hasattr(graph, "adjacency") and hasattr(graph, "is_multigraph"):
        links = of_networkx(graph)
    elif hasattr(graph, "__array__"):
        links = _of_array(graph)
    elif isinstance(graph, Iterable) and not isinstance(graph, str | bytes | dict | os.PathLike):
        links = _of_ends(end for pair in graph for end in _checked(pair))
    else:
        raise InputError(f"{graph!r:.60} is not a graph; {_EXPECTED}")
    if not links.nodes:
        raise InputError(f"the graph has no nodes; {_EXPECTED}")
    return links.undirected() if undirected else links


def of_networkx(graph: Any) -> EdgeList:
    """Convert a networkx graph. If undirected, it lists each link both ways, and a loop once."""
    is_multi = graph.is_multigraph()
    ends = (
        end
        for node, neighbours in graph.adjacency()
        for neighbour, parallel in neighbours.items()
        for end in (node, neighbour) * (len(parallel) if is_multi else 1)
    )
    return _of_ends(ends, nodes=graph)


def _of_array(graph: Any) -> EdgeList:
    # Columns of unlike types would otherwise meet in floats, which round large ids.
    is_mixed = hasattr(graph, "iloc") and graph.ndim == 2 and len(set(graph.dtypes)) > 1
    pairs = np.asarray(graph.astype(object) if is_mixed else graph)
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        raise InputError(f"the links have the shape {pairs.shape}; {_EXPECTED}")
    if end_columns([str(name) for name in getattr(graph, "columns", ())]) == (1, 0):
        pairs = pairs[:, ::-1]
    if pairs.dtype.kind not in "iu":
        return _of_ends(pairs.ravel().tolist())
    interner, dtype = Interner(), np.dtype(f"{pairs.dtype.kind}8")
    ids = interner.ids(np.ascontiguousarray(pairs, dtype).ravel().view(np.uint64))

    def lookup(name: Any) -> int | None:
        try:
            return int(interner.ids(np.array([int(str(name))], dtype).view(np.uint64))[0])
        except (ValueError, OverflowError):
            return None

    return EdgeList(len(interner), ids[::2].copy(), ids[1::2].copy(), lookup)


def _of_ends(ends: Iterable[Any], nodes: Iterable[Any] = ()) -> EdgeList:
    numbering = Numbering()
    numbering.ids(nodes)
    ids = numbering.ids(ends)

    def lookup(name: Any) -> int | None:
        as_typed = (node for key, node in numbering.items() if str(key) == name)
        is_known = isinstance(name, Hashable) and name in numbering
        return numbering[name] if is_known else next(as_typed, None)

    return EdgeList(len(numbering), ids[::2].copy(), ids[1::2].copy(), lookup)


def _checked(pair: Any) -> Any:
    if isinstance(pair, str | bytes) or not hasattr(pair, "__len__") or len(pair) != 2:
        raise InputError(f"{pair!r:.60} is not a link; {_EXPECTED}")
    return pair
