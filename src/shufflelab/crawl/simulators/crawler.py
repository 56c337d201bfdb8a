"""Crawl a stored graph."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.base.functions import Function
from shufflelab.base.histograms import Degrees
from shufflelab.base.intrinsics import prefetch
from shufflelab.crawl.simulators import user_order
from shufflelab.crawl.simulators.graphs import Digraph
from shufflelab.crawl.simulators.orders import ORDERS


class Timeline(NamedTuple):
    """A crawl, link by link. Time counts the links followed."""

    destinations: np.ndarray
    """The target of each link followed, in order (Y in the theorems)."""
    taken: np.ndarray
    """The nodes taken from the frontier, in order. A node that restarts the crawl is not one."""
    taken_at: np.ndarray
    """When each of those nodes was taken."""
    joined_at: np.ndarray
    """When each node joined the frontier, in order. The starts are there at time 0."""

    def frontier(self, times: np.ndarray) -> np.ndarray:
        """Return the frontier's size just after `times` links have been followed."""
        return self.joined_at.searchsorted(times, side="right") - self.taken_at.searchsorted(times)


class Crawl(NamedTuple):
    """A finished crawl: the graph, the start nodes, the order of visits and the peak frontier."""

    graph: Digraph
    starts: np.ndarray
    crawled: np.ndarray
    """The nodes, in the order crawled."""
    peak_frontier: int
    """The frontier's largest size, counted after following each node's links."""

    def timeline(self) -> Timeline:
        """Replay the crawl link by link, to find when each node joined and left the frontier."""
        return Timeline(*_retrace(*self.graph, self.starts, self.crawled))


def crawl(
    graph: Digraph,
    order: Function | str,
    rng: np.random.Generator,
    starts: Sequence[int] = (),
    restart: bool = True,
) -> Crawl:
    """Take the nodes of the frontier in an order, and follow their links.

    When the frontier is empty, restart at a random uncrawled node; or, without `restart`, stop.
    """
    first = np.array(list(dict.fromkeys(starts)), np.uint32)
    restarts = np.arange(graph.nodes if restart else 0, dtype=np.uint32)
    rng.shuffle(restarts)
    if isinstance(order, Function) and not order.is_ours:
        with_queue = partial(user_order.crawl, graph, first, restarts)
        return Crawl(graph, first, *order.call(user_order.ROLE, with_queue, rng))
    loop, is_random = ORDERS[str(order)]
    chances = rng.random(graph.nodes if is_random else 0)
    return Crawl(graph, first, *loop(tuple(graph), first, restarts, chances))


def reach(graph: Digraph, starts: Sequence[int], order: Function, seed: int) -> Crawl:
    """Crawl from the starts until the frontier empties. With no start, restart until done.

    The random numbers depend on the seed alone, and not on a workload's name.
    """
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


@compiled
def _retrace(
    offsets: np.ndarray, targets: np.ndarray, starts: np.ndarray, crawled: np.ndarray
) -> tuple:
    nodes = len(crawled)
    destinations, is_seen = np.empty(len(targets), np.uint32), np.zeros(len(offsets), np.bool_)
    taken, taken_at = np.empty(nodes, np.uint32), np.empty(nodes, np.int64)
    joined_at = np.zeros(nodes + 1, np.int64)
    left, joined, time = 0, len(starts), 0
    for node in starts:
        is_seen[node] = True
    for i, node in enumerate(crawled):
        prefetch(offsets, crawled[min(i + 24, nodes - 1)])
        prefetch(targets, offsets[crawled[min(i + 12, nodes - 1)]])
        taken[left], taken_at[left] = node, time
        left += int(is_seen[node])
        is_seen[node] = True
        for link in range(offsets[node], offsets[node + 1]):
            target = destinations[np.uint64(time)] = targets[np.uint64(link)]
            time += 1
            joined_at[np.uint64(joined)] = time
            joined += not is_seen[target]
            is_seen[target] = True
    return destinations[:time], taken[:left], taken_at[:left], joined_at[:joined]
