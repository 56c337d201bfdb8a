"""Our model of a crawl on a simple graph, which has no self-loops and no duplicate links.

The symbols are those of `crawl/model.py`. The talk's formulas let a node link to the same node many
times. This model forbids that, by three rules that need only the degrees:

1. Node a links to node b with the chance P(a, b) = x_a y_b / (1 + x_a y_b), where x and y are
   chosen so that every node has its degrees on average. This is the known maximum-entropy, or soft
   configuration, model.
2. The share of b's in-links that have been followed, u_b, is the sum of P(a, b) over the crawled
   nodes a, divided by I_b. It takes the place of ε.
3. Crawling a finds an unseen b with the chance min(1, P(a, b) / (1 − u_b)).

The rules are solved as a *fluid*: the nodes of one degree form a *class*, and any fraction of a
node may be crawled. That is inexact if a single node links to much of the graph. Like the talk's
formulas, the model assumes that the links are otherwise placed at random.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from shufflelab.base.histograms import DegreePairs

_STEPS = 1500
_CLASS_WIDTH = 0.05
"""Degrees within this share of each other form one class, which bounds the cost at any n."""
_MOST_ROUNDS = 1000
_TINY = 1e-12


class FluidCrawl(NamedTuple):
    """A predicted crawl, step by step."""

    times: np.ndarray
    seen_nodes: np.ndarray
    waiting_nodes: np.ndarray

    def seen(self, t: np.ndarray) -> np.ndarray:
        """Predict f(t), the size of the seen set."""
        return np.interp(t, self.times, self.seen_nodes)

    def uniqueness(self, t: np.ndarray) -> np.ndarray:
        """Predict p(t), the chance that a link leads to a new node: the slope of f."""
        return np.interp(t, self.times, np.gradient(self.seen_nodes, self.times))

    def frontier(self, t: np.ndarray) -> np.ndarray:
        """Predict F, the size of the frontier."""
        return np.interp(t, self.times, self.waiting_nodes)


def fluid_crawl(graph: DegreePairs, order: str) -> FluidCrawl:
    """Predict a crawl in the order "bfs" or "frn".

    If each of 1,000 nodes has 100 links in and out, the first ten crawled find about
    1,000 (1 − 0.9¹⁰) = 651 nodes. Theorem 2 gives 634.

    >>> dense = DegreePairs(np.array([100]), np.array([100]), np.array([1000]))
    >>> round(float(fluid_crawl(dense, "bfs").seen(1000)), -1)
    650.0
    """
    out_degree, in_degree, nodes = classes(graph)
    chances, times = link_chances(out_degree, in_degree, nodes), _steps(graph)
    used, unseen = np.zeros(len(in_degree)), np.ones(len(in_degree))
    queue: deque[np.ndarray] = deque()
    not_restarted, changes = 1.0, [(0.0, 0.0)]
    for links in np.diff(times):
        crawled, lacking = _take(queue, links, out_degree)
        taken = crawled.sum()
        if lacking:  # start or restart at the nodes that are neither seen nor crawled, all alike
            unknown = not_restarted * (nodes @ unseen)
            share = lacking / max(unknown @ out_degree, lacking)
            crawled += share * unknown
            not_restarted *= 1 - share
        newly_used = crawled @ chances / np.maximum(in_degree, _TINY)  # rule 2
        unused = np.maximum(1 - used - newly_used / 2, _TINY)
        missed = np.exp(crawled @ np.log(np.maximum(1 - chances / unused, _TINY)))  # rule 3
        used += newly_used
        # For a node with one in-link, rule 3 comes to exactly 1 − u.
        still_unseen = np.where(in_degree == 1, np.maximum(1 - used, 0), unseen * missed)
        found, unseen = nodes @ (unseen - still_unseen), still_unseen
        queue.append(not_restarted * found)
        if order == "frn":  # a random pick mixes the old nodes with the new
            queue = deque([np.sum(queue, axis=0)])
        changes.append((found.sum(), not_restarted * found.sum() - taken))
    seen, waiting = np.cumsum(changes, axis=0).T
    # A fraction of a hub can find more nodes than it has links, which no real node does.
    return FluidCrawl(times, np.minimum(seen, times), waiting.clip(0, times))


def classes(graph: DegreePairs) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the classes' mean out-degrees, their mean in-degrees, and nodes[out, in]."""

    def pooled(degree: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        _, pool = np.unique(np.log1p(degree) // _CLASS_WIDTH, return_inverse=True)
        return np.bincount(pool, degree * graph.nodes) / np.bincount(pool, graph.nodes), pool

    (out_degree, row), (in_degree, column) = pooled(graph.out_degree), pooled(graph.in_degree)
    nodes = np.zeros((len(out_degree), len(in_degree)))
    np.add.at(nodes, (row, column), graph.nodes)
    return out_degree, in_degree, nodes


def link_chances(out_degree: np.ndarray, in_degree: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """Return P[out, in] of rule 1, by scaling x and y in turn until the expected degrees fit."""
    sources, targets = nodes.sum(axis=1), nodes.sum(axis=0)
    x, y = (degree / np.sqrt(out_degree @ sources) for degree in (out_degree, in_degree))

    def chances() -> np.ndarray:
        odds = np.outer(x, y)
        return odds / (1 + odds)

    for _ in range(_MOST_ROUNDS):
        x *= out_degree / np.maximum(chances() @ targets, _TINY)
        y *= in_degree / np.maximum(sources @ chances(), _TINY)
        if np.allclose(chances() @ targets, out_degree):
            break
    return chances()


def _steps(graph: DegreePairs) -> np.ndarray:
    """Start with one average node. The later steps are shortest at first, where hubs are found."""
    links = graph.out_degree @ graph.nodes
    first = links / graph.nodes.sum()
    return np.append(0, first + (links - first) * np.linspace(0, 1, _STEPS) ** 2)


def _take(
    queue: deque[np.ndarray], links: float, out_degree: np.ndarray
) -> tuple[np.ndarray, float]:
    """Take nodes with so many links from the queue's front. Return them, and any links lacking.

    Each entry of the queue counts, by class of out-degree, nodes that are taken together.
    """
    taken = np.zeros(len(out_degree))
    while queue:
        first = queue[0] @ out_degree
        if first > links:
            part = queue[0] * (links / first)
            queue[0] -= part
            return taken + part, 0
        taken += queue.popleft()
        links -= first
    return taken, links
