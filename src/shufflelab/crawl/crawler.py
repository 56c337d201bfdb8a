"""Crawl a stored graph."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from shufflelab.compiled import compiled
from shufflelab.crawl.graphs import Digraph
from shufflelab.intrinsics import prefetch

Order = Literal["bfs", "frn"]
ORDERS: tuple[Order, ...] = ("bfs", "frn")


class Crawl(NamedTuple):
    """What a crawl did. Time counts the links followed."""

    destinations: np.ndarray
    """Y, the target of each link followed."""
    taken: np.ndarray
    """The nodes taken from the frontier, in order. A restart's node never was in it."""
    taken_at: np.ndarray
    joined_at: np.ndarray
    """When each node joined the frontier, in order. The starts are there at time 0."""
    crawled: int
    peak_frontier: int
    """The largest frontier after a node's links."""

    def frontier(self, times: np.ndarray) -> np.ndarray:
        """Give the frontier's size just after each of these links."""
        return self.joined_at.searchsorted(times, side="right") - self.taken_at.searchsorted(times)


def crawl(
    graph: Digraph,
    order: Order,
    rng: np.random.Generator,
    starts: Sequence[int] = (),
    restart: bool = True,
) -> Crawl:
    """Take the oldest node of the frontier (BFS) or a random one (FRN), and follow its links.

    When the frontier is empty, restart at a random uncrawled node; or, without `restart`, stop.
    """
    first = np.array(list(dict.fromkeys(starts)), np.uint32)
    restarts = np.arange(graph.nodes if restart else 0, dtype=np.uint32)
    rng.shuffle(restarts)
    picks = rng.random(graph.nodes if order == "frn" else 0)
    return Crawl(*_crawl(graph.offsets, graph.targets, first, restarts, picks))


@compiled
def _crawl(
    offsets: np.ndarray,
    targets: np.ndarray,
    starts: np.ndarray,
    restarts: np.ndarray,
    picks: np.ndarray,
) -> tuple:
    nodes = len(offsets) - 1
    destinations, known = np.empty(len(targets), np.uint32), np.zeros(nodes, np.bool_)
    queue, taken_at = np.empty(nodes + 1, np.uint32), np.empty(nodes, np.int64)
    joined_at = np.zeros(nodes + 1, np.int64)
    head = tail = time = crawled = peak = tried = 0
    for node in starts:
        queue[tail], known[node] = node, True
        tail += 1
    while True:
        if head < tail:
            if len(picks):
                pick = head + int(picks[head] * (tail - head))
                queue[head], queue[pick] = queue[pick], queue[head]
            elif head + 16 < tail:
                prefetch(offsets, queue[head + 16])
                prefetch(targets, offsets[queue[head + 8]])
            node, taken_at[head] = queue[head], time
            head += 1
        else:
            while tried < len(restarts) and known[restarts[tried]]:
                tried += 1
            if tried == len(restarts):
                return (
                    destinations[:time],
                    queue[:head],
                    taken_at[:head],
                    joined_at[:tail],
                    crawled,
                    peak,
                )
            node = restarts[tried]
            known[node] = True
        for link in range(offsets[node], offsets[node + 1]):
            target = destinations[time] = targets[link]
            time += 1
            queue[tail], joined_at[tail] = target, time
            tail += not known[target]
            known[target] = True
        crawled += 1
        peak = max(peak, tail - head)
