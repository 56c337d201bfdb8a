"""Crawl a user's graph once, and find the degrees of the part reached.

The random numbers depend on the seed alone, and not on a workload's name.
"""

from collections.abc import Sequence

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.base.functions import Function
from shufflelab.base.histograms import Degrees
from shufflelab.crawl.simulators.crawler import Crawl, crawl
from shufflelab.crawl.simulators.graphs import Digraph


def reach(graph: Digraph, starts: Sequence[int], order: Function, seed: int) -> Crawl:
    """Crawl from the starts until the frontier empties. With no start, restart until done."""
    return crawl(graph, order, np.random.default_rng(seed), starts, restart=not starts)


def degrees_reached(done: Crawl) -> Degrees:
    """Return the degrees of the part reached, counting only the links that were followed."""
    reached = np.zeros(done.graph.nodes, bool)
    reached[done.crawled] = True
    in_degree = _links_into(*done.graph, reached)
    return Degrees.of(in_degree[reached], done.graph.out_degree()[reached])


@compiled
def _links_into(offsets: np.ndarray, targets: np.ndarray, reached: np.ndarray) -> np.ndarray:
    in_degree = np.zeros(len(reached), np.int64)
    for node in range(len(reached)):
        if reached[node]:
            for link in range(offsets[node], offsets[node + 1]):
                in_degree[targets[link]] += 1
    return in_degree
