"""Graphs from networkx's generators, a fresh one for each trial."""

import sys
import threading
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
import psutil

from shufflelab.base.errors import InputError
from shufflelab.base.limits import MOST_NETWORKX_LINKS, NETWORKX_BYTES_A_LINK
from shufflelab.base.trials import Trials
from shufflelab.base.units import format_bytes
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.generate.networkx_args import check_links, find_generator, is_random
from shufflelab.crawl.graphs import Digraph, offsets_of

_ONE_AT_A_TIME = threading.Lock()


def generated(workload: GraphConfig, trials: Trials, trial: int) -> Digraph:
    """Give a trial's graph. A link of an undirected one is followed both ways."""
    import networkx as nx

    graph = _made(workload, int(trials.generator("generator", trial).integers(2**32)))
    if not isinstance(graph, nx.Graph) or not (edges := graph.number_of_edges()):
        raise InputError(f"{workload.generator} gives no graph with links; change it, or its args")
    check_links(str(workload.generator), edges if graph.is_directed() else 2 * edges)
    number = {node: place for place, node in enumerate(graph)}
    is_multi, out_degree = graph.is_multigraph(), []
    targets: list[int] = []
    for _, neighbours in graph.adjacency():
        if is_multi:
            neighbours = [node for node, parallel in neighbours.items() for _ in parallel]
        out_degree.append(len(neighbours))
        targets += map(number.__getitem__, neighbours)
    return Digraph(offsets_of(np.array(out_degree)), np.array(targets, np.uint32))


def _made(workload: GraphConfig, seed: int) -> Any:
    name = str(workload.generator)
    generator = find_generator(name)
    args = deepcopy(workload.args) | ({"seed": seed} if is_random(generator) else {})
    room = min(
        MOST_NETWORKX_LINKS * NETWORKX_BYTES_A_LINK, psutil.virtual_memory().available * 4 // 5
    )
    try:
        return _within(room, lambda: generator(**args))
    except MemoryError:
        pass  # leaving this block frees the graph so far
    except Exception as error:  # whatever a generator makes of args that it cannot use
        raise InputError(f"{name} cannot use its args: {error}") from None
    raise InputError(
        f"with these args {name} needs more than {format_bytes(room)}, which is the memory that is "
        f"free or else that of {MOST_NETWORKX_LINKS:,} links, the limit; ask for a smaller graph"
    )


def _within(room: int, make: Callable[[], Any]) -> Any:
    """Call a function, and on Linux let the process grow by only so many bytes meanwhile."""
    if sys.platform != "linux":
        return make()
    from resource import RLIM_INFINITY, RLIMIT_AS, getrlimit, setrlimit

    with _ONE_AT_A_TIME:
        before = soft, hard = getrlimit(RLIMIT_AS)
        most = psutil.Process().memory_info().vms + room
        setrlimit(RLIMIT_AS, (most if soft == RLIM_INFINITY else min(most, soft), hard))
        try:
            return make()
        finally:
            setrlimit(RLIMIT_AS, before)  # in this frame, since there may be no room for another
