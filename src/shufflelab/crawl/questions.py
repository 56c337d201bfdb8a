"""Answer for a user's graph: how large the frontier gets, with the model beside the answer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shufflelab.crawl import model
from shufflelab.crawl.crawler import Order
from shufflelab.crawl.graphs import Digraph
from shufflelab.crawl.reach import reach
from shufflelab.errors import InputError
from shufflelab.histograms import Degrees
from shufflelab.readers.graphs import EdgeList


class Frontier(NamedTuple):
    """One crawl of a graph."""

    nodes: int
    edges: int
    crawled: int
    peak_frontier: int
    """The most nodes waiting, counted after each node's links."""
    model_peak_frontier: float
    """The peak on a random graph with the degrees of the part reached."""
    share_reached: float


def frontier(links: EdgeList, starts: Sequence[object], order: Order, seed: int) -> Frontier:
    """Crawl from the starts until the frontier empties; with none, crawl everything."""
    graph = Digraph.from_links(links.nodes, links.sources, links.targets)
    first = [links.find(name) for name in starts]
    done = reach(graph, first, order, np.random.default_rng(seed))
    predicted = model.peak_frontier(done.degrees, order)
    share = done.crawled / graph.nodes
    return Frontier(
        graph.nodes, len(graph.targets), done.crawled, done.peak_frontier, predicted, share
    )


def predicted_frontier(
    in_degree: np.ndarray, out_degree: np.ndarray, nodes: np.ndarray, order: Order
) -> dict[str, float]:
    """Predict the peak from a histogram of degrees alone."""
    graph = Degrees.of(in_degree, out_degree, nodes)
    links, leaving = graph.destinations.items, int(graph.out_links.sum())
    if links != leaving:
        raise InputError(
            f"the in-degrees sum to {links:,} but the out-degrees to {leaving:,}; "
            "every link has two ends, so the sums must be equal"
        )
    peak = model.peak_frontier(graph, order)
    return {"nodes": int(nodes.sum()), "edges": links, "model_peak_frontier": peak}


def start_names(links: EdgeList, typed: str) -> list[str]:
    """Read a,b as two nodes, unless a node has that very name."""
    try:
        links.find(typed)
    except InputError:
        return [name.strip() for name in typed.split(",")]
    return [typed]
