"""Answer from a user's graph: how large the frontier gets, with the model beside the answer.

The command and the Python API both call these.
"""

from collections.abc import Sequence
from typing import NamedTuple

from shufflelab.base.functions import Function
from shufflelab.crawl import model
from shufflelab.crawl.answers.notes import peak_note
from shufflelab.crawl.simulators.crawler import Crawl, degrees_reached, reach
from shufflelab.crawl.simulators.graphs import Digraph
from shufflelab.readers.graphs.links import EdgeList


class Frontier(NamedTuple):
    """The summary of one crawl, as `crawl_frontier` returns it.

    The *frontier* is the nodes that the crawler has found and not yet visited.

    Attributes
    ----------
    nodes : int
        The number of nodes in the whole graph.
    edges : int
        The number of its directed links. An undirected edge counts as two, and a self-loop as one.
    crawled : int
        The number of nodes visited.
    peak_frontier : int
        The frontier's largest size, counted after following each node's links.
    model_peak_frontier : float or None
        The predicted peak for a random graph with the degrees of the part reached. None for
        "lifo" and your own order, or if such a graph has no giant component: that is, if a link
        leads on average to no more than one further link.
    share_reached : float
        `crawled` divided by `nodes`.
    note : str
        Why there is no prediction, if there is none; and the seed, if the crawl depends on it.
        Otherwise empty.
    """

    nodes: int
    edges: int
    crawled: int
    peak_frontier: int
    model_peak_frontier: float | None
    share_reached: float
    note: str


def crawl_links(links: EdgeList, starts: Sequence[object], order: Function, seed: int) -> Crawl:
    """Crawl from the named starts until the frontier empties; with none, crawl everything."""
    graph = Digraph.from_links(links.nodes, links.sources, links.targets)
    return reach(graph, [links.find(name) for name in starts], order, seed)


def frontier(done: Crawl, order: Function, seed: int) -> Frontier:
    """Summarise a crawl, and predict its peak frontier where the model applies."""
    reached, graph, crawled = degrees_reached(done), done.graph, len(done.crawled)
    return Frontier(
        graph.nodes,
        len(graph.targets),
        crawled,
        done.peak_frontier,
        model.peak_frontier(reached, order.name),
        crawled / graph.nodes,
        peak_note(reached, order, seed, has_starts=len(done.starts) > 0),
    )
