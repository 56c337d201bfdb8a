"""Crawl in the order that a user's queue chooses."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.base.functions import Role
from shufflelab.crawl.simulators.graphs import Digraph

ROLE = Role("Order(rng, **args)", "a queue with the methods push(source, targets) and pop()")


class _Frontier:
    """The waiting nodes. The queue knows them as pages, numbered as they are found.

    Our own numbers follow the degrees, which no crawler could know beforehand.
    """

    def __init__(self, queue: Any) -> None:
        self._queue = queue
        self._nodes: list[int] = []
        self.pages: dict[int, int] = {}
        """Each known node's page."""
        self.waiting: set[int] = set()

    def push(self, source: int | None, nodes: Sequence[int]) -> None:
        for node in nodes:
            if node not in self.pages:
                self.pages[node] = len(self._nodes)
                self.waiting.add(len(self._nodes))
                self._nodes.append(node)
        pages = map(self.pages.__getitem__, nodes)
        self._queue.push(source, [page for page in pages if page in self.waiting])

    def pop(self) -> int:
        page = self._queue.pop()
        is_page = isinstance(page, Integral) and not isinstance(page, bool)
        if not is_page or page not in self.waiting:
            problem = "is not a waiting page"
            if is_page and 0 <= page < len(self._nodes):
                problem += ": it was crawled already (push() may be given the same page many times)"
            raise InputError(f"pop() gave {page!r:.60}, which {problem}")
        self.waiting.remove(page)
        return self._nodes[page]


def crawl(
    graph: Digraph, starts: np.ndarray, restarts: np.ndarray, queue: Any
) -> tuple[np.ndarray, int]:
    """Use a fresh queue. Return the nodes in the order crawled, and the most that waited."""
    frontier, peak = _Frontier(queue), 0
    crawled: list[int] = []
    unknown = (node for node in restarts.tolist() if node not in frontier.pages)
    if len(starts):
        frontier.push(None, starts.tolist())
    while True:
        if not frontier.waiting:
            if (restart := next(unknown, None)) is None:
                return np.array(crawled, np.uint32), peak
            frontier.push(None, [restart])
        crawled.append(node := frontier.pop())
        links = graph.targets[graph.offsets[node] : graph.offsets[node + 1]]
        frontier.push(frontier.pages[node], links.tolist())
        peak = max(peak, len(frontier.waiting))
