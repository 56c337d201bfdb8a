"""Crawl a user's graph once, and note what was reached."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shufflelab.crawl.crawler import Order, crawl
from shufflelab.crawl.graphs import Digraph
from shufflelab.histograms import Degrees


class Reach(NamedTuple):
    """How far a crawl got."""

    crawled: int
    peak_frontier: int
    degrees: Degrees
    """Those of the part reached, counting only the links that were followed."""


def reach(graph: Digraph, starts: Sequence[int], order: Order, rng: np.random.Generator) -> Reach:
    """Crawl from the starts until the frontier empties. With no start, restart until done."""
    done = crawl(graph, order, rng, starts, restart=not starts)
    reached = done.taken if starts else np.arange(graph.nodes)
    in_degree = np.bincount(done.destinations, minlength=graph.nodes)
    degrees = Degrees.of(in_degree[reached], graph.out_degree()[reached])
    return Reach(done.crawled, done.peak_frontier, degrees)
