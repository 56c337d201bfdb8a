"""Theorems 5 to 9: the degrees that a crawl meets, and the size of its frontier.

A directed graph has n nodes and T links. A node has in-degree I and out-degree O, and E[·] is a
mean over the nodes. Time t counts the links followed, and ε = t/T. A link's *destination* is its
target. The *seen set* is the destinations so far, and f(t) is its size. The frontier F is the nodes
seen and not yet crawled, and O(F) is the sum of their out-degrees. BFS crawls the frontier's oldest
node next, and FRN a random one.

All the models assume that the links are wired at random, so a real graph's crawl can differ. A rate
is given as its mean over each bin between `times`, since that is what a simulation can measure.

Source: Ahmed and Loguinov, INFOCOM 2015, doi:10.1109/INFOCOM.2015.7218542.
"""

import numpy as np
from numpy.typing import ArrayLike

from shufflelab.base.histograms import Degrees
from shufflelab.streams.model import seen, time_to_see

_STEPS = 4000


def seen_degrees(graph: Degrees, t: np.ndarray) -> np.ndarray:
    """Predict the mean in- and out-degree of the seen set. Theorem 5.

    E[I (1 − (1 − ε)^I)] / E[1 − (1 − ε)^I], and the same with O for the first I.
    """
    return _seen_links(graph, t) / seen(graph.destinations, t)


def destination_cdf(graph: Degrees, k: np.ndarray) -> np.ndarray:
    """Predict P(I(Y) ≤ k) for a destination Y. Theorem 6: P(k) = k P(I = k) / E[I]."""
    return _cdf(graph, graph.in_degree * graph.nodes, k)


def in_degree_cdf(graph: Degrees, k: np.ndarray) -> np.ndarray:
    """Give P(I ≤ k | I ≥ 1), which Theorem 6's estimator should recover."""
    return _cdf(graph, np.where(graph.in_degree > 0, graph.nodes, 0), k)


def destination_degrees(graph: Degrees) -> np.ndarray:
    """Predict a destination's mean in- and out-degree. Theorem 7: E[I²]/E[I] and E[IO]/E[I].

    >>> destination_degrees(Degrees.of(np.array([3, 1]), np.array([0, 4]))).tolist()
    [2.5, 1.0]
    """
    return _links(graph) @ graph.in_degree / graph.destinations.items


def unseen_destination_degrees(graph: Degrees, times: np.ndarray) -> np.ndarray:
    """Predict the mean in- and out-degree of a destination not seen before. Theorem 7.

    E[I² (1 − ε)^(I − 1)] / E[I (1 − ε)^(I − 1)], and the same with IO for I².
    Each part, integrated over a bin, is the growth of a total over the seen set.
    """
    return _ratio_of_growth(_seen_links(graph, times), seen(graph.destinations, times))


def unseen_destination_degrees_at(graph: Degrees, t: np.ndarray) -> np.ndarray:
    """Predict an unseen destination's mean in- and out-degree at each time t, not over bins.

    The smallest degree's power of 1 − ε is cancelled from the ratio, to avoid 0/0.
    """
    occurs = graph.in_degree > 0
    degree, left = graph.in_degree[occurs], 1 - t / graph.destinations.items
    weights = degree * left[:, np.newaxis] ** (degree - degree[0])
    return _links(graph)[:, occurs] @ weights.T / (weights @ graph.nodes[occurs])


def frontier_links(graph: Degrees, t: ArrayLike) -> np.ndarray:
    """Predict O(F), the links waiting in the frontier: n E[O (1 − (1 − ε)^I)] − t, or 0."""
    return np.maximum(seen(graph.destinations, t, graph.out_links) - t, 0)


def bfs_frontier(graph: Degrees, t: np.ndarray) -> np.ndarray:
    """Predict the BFS frontier: Theorem 8 with Theorem 9's BFS line, in closed form.

    F = f(t) − f(s): at t the crawl takes the nodes that it found at s, where s + O(F_s) = t.
    """
    stream = graph.destinations
    found_at = np.minimum(time_to_see(stream, t, graph.out_links), t)
    return seen(stream, t) - seen(stream, found_at)


def frn_frontier(graph: Degrees, t: np.ndarray) -> np.ndarray:
    """Predict the FRN frontier: Theorem 8, with E[O(X)] = O(F)/F for a random node X of F.

    F_t ≈ F_(t−1) + p(t − 1) − 1/E[O(X_(t−1))], taken many links at a step. Each step is
    implicit, because the last term grows without bound as O(F) runs out.
    """
    grid = _steps(graph)
    joining, waiting = np.diff(seen(graph.destinations, grid)), frontier_links(graph, grid[1:])
    staying = waiting / (waiting + np.diff(grid))
    frontier = [0.0]
    for joined, stays in zip(joining, staying, strict=True):
        frontier.append((frontier[-1] + joined) * stays)
    return np.interp(t, grid, frontier)


def frn_frontier_as_transcribed(graph: Degrees, t: np.ndarray) -> np.ndarray:
    """Give Theorem 9's FRN line, F = O(F)/E[O]. It holds only if O is independent of I."""
    return frontier_links(graph, t) * graph.nodes.sum() / graph.out_links.sum()


FRONTIERS = {"bfs": bfs_frontier, "frn": frn_frontier}


def branching(graph: Degrees) -> float:
    """Return the branching factor E[IO]/E[I]: the mean out-degree of a random link's target."""
    return float(destination_degrees(graph)[1]) if graph.destinations.items else 0.0


def has_giant(graph: Degrees) -> bool:
    """Tell whether a random graph with these degrees has a giant component.

    The frontier's models are fluid limits. Without a giant component they predict 0, which says
    nothing about the real frontier.
    """
    return branching(graph) > 1


def peak_frontier(graph: Degrees, order: str) -> float | None:
    """Predict the frontier's largest size, if a theorem applies to this order and graph."""
    if order not in FRONTIERS or not has_giant(graph):
        return None
    times = graph.destinations.items * np.linspace(0, 1, 1001) ** 2
    return float(FRONTIERS[order](graph, times).max())


def crawled_degree(graph: Degrees, ends: np.ndarray, order: str) -> np.ndarray:
    """Predict the mean out-degree of the nodes taken from the frontier, in some bins.

    `ends[bin]` is a bin's start and stop, as shares of all the nodes that the crawl takes.

    BFS takes the nodes in the order in which it found them, so this is Theorem 9:
    E[IO (1 − ε)^(I − 1)] / E[I (1 − ε)^(I − 1)], at the time when they were found. Under FRN it
    is the links that leave the frontier, divided by the nodes that do.
    """
    t = _steps(graph)
    nodes, links = _joined_frontier(graph, t)
    if order == "frn":
        nodes, links = nodes - frn_frontier(graph, t), links - frontier_links(graph, t)
    start, stop = ends.T * nodes[-1]
    return (np.interp(stop, nodes, links) - np.interp(start, nodes, links)) / (stop - start)


def _joined_frontier(graph: Degrees, t: np.ndarray) -> np.ndarray:
    """Count the nodes that have joined the frontier by each time, and their out-links.

    A node that was crawled as a restart never joins. Restarts pick among the unseen nodes alike,
    and leave just enough of them to hold the T − t links that remain.
    """
    stream, middles = graph.destinations, (t[:-1] + t[1:]) / 2
    remaining = stream.items - middles
    unseen_links = stream.items - seen(stream, middles, graph.out_links)
    uncrawled = remaining / np.maximum(unseen_links, remaining)
    found = np.diff([seen(stream, t), seen(stream, t, graph.out_links)])
    return np.pad((found * uncrawled).cumsum(axis=1), [(0, 0), (1, 0)])


def _steps(graph: Degrees) -> np.ndarray:
    """Cut the crawl into short steps, the shortest at its start, where hubs are found."""
    return graph.destinations.items * np.linspace(0, 1, _STEPS + 1) ** 2


def _links(graph: Degrees) -> np.ndarray:
    return np.array([graph.in_degree * graph.nodes, graph.out_links], float)


def _seen_links(graph: Degrees, t: np.ndarray) -> np.ndarray:
    return np.array([seen(graph.destinations, t, links) for links in _links(graph)])


def _cdf(graph: Degrees, weights: np.ndarray, k: np.ndarray) -> np.ndarray:
    below = np.concatenate([[0], weights.cumsum()])
    return below[graph.in_degree.searchsorted(k, side="right")] / below[-1]


def _ratio_of_growth(total: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """Divide the increase of `total` in each bin by the increase of `nodes`.

    The result is NaN in a bin where almost no new node is expected.
    """
    more = np.diff(nodes)
    return np.diff(total) / np.where(more > 0.01 * max(1, 1e-5 * nodes.max()), more, np.nan)
