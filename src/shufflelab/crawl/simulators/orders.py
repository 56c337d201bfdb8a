"""The orders in which a crawl takes the nodes of its frontier.

To add one of ours, write its loop and give it a line in `ORDERS`. A loop is given the graph, the
distinct starts, the nodes to restart at in turn, and a uniform random number for each node if
it `is_random`. It gives the nodes in the order crawled, and the most that waited after any one.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.base.errors import InputError
from shufflelab.base.functions import Function, several
from shufflelab.base.intrinsics import prefetch
from shufflelab.crawl.series import READ_LITERALLY, simple_series

Graph = tuple[np.ndarray, np.ndarray]
"""The offsets and the targets of a `Digraph`."""
Crawled = tuple[np.ndarray, int]


@compiled
def _bfs(graph: Graph, starts: np.ndarray, restarts: np.ndarray, _: np.ndarray) -> Crawled:
    """Take the oldest waiting node."""
    offsets, targets = graph
    seen, queue = _begin(offsets, starts)
    head, tail, tried, peak = 0, len(starts), 0, 0
    while True:
        if head == tail:
            tail, tried = _restart(restarts, tried, seen, queue, tail)
            if head == tail:
                return queue[:head], peak
        if head + 24 < tail:
            _expect(offsets, targets, queue[head + 12], queue[head + 24])
        tail = _follow(offsets, targets, queue[head], seen, queue, tail)
        head += 1
        peak = max(peak, tail - head)


@compiled
def _frn(graph: Graph, starts: np.ndarray, restarts: np.ndarray, chances: np.ndarray) -> Crawled:
    """Take any waiting node, with equal chance."""
    offsets, targets = graph
    seen, queue = _begin(offsets, starts)
    head, tail, tried, peak, picks = 0, len(starts), 0, 0, 0

    def pick_at(ahead: int) -> int:
        return head + ahead + int(chances[picks + ahead] * (tail - head - ahead))

    while True:
        if head == tail:
            tail, tried = _restart(restarts, tried, seen, queue, tail)
            if head == tail:
                return queue[:head], peak
        else:
            if head + 8 < tail:  # the coming picks are known, unless new nodes turn up first
                prefetch(queue, pick_at(8))
                _expect(offsets, targets, queue[pick_at(2)], queue[pick_at(4)])
            pick = pick_at(0)
            queue[head], queue[pick] = queue[pick], queue[head]
            picks += 1
        tail = _follow(offsets, targets, queue[head], seen, queue, tail)
        head += 1
        peak = max(peak, tail - head)


@compiled
def _lifo(graph: Graph, starts: np.ndarray, restarts: np.ndarray, _: np.ndarray) -> Crawled:
    """Take the newest waiting node. A node that is found again keeps its place."""
    offsets, targets = graph
    seen, stack = _begin(offsets, starts)
    crawled = np.empty_like(stack)
    done, top, tried, peak = 0, len(starts), 0, 0
    while True:
        if not top:
            top, tried = _restart(restarts, tried, seen, stack, top)
            if not top:
                return crawled[:done], peak
        if top > 8:
            _expect(offsets, targets, stack[top - 4], stack[top - 8])
        crawled[done] = stack[top - 1]
        top = _follow(offsets, targets, crawled[done], seen, stack, top - 1)
        done += 1
        peak = max(peak, top)


class Order(NamedTuple):
    """How a crawl chooses its next node."""

    loop: Callable[..., Crawled]
    is_random: bool = False


ORDERS = {
    "bfs": Order(_bfs),
    "frn": Order(_frn, is_random=True),
    "lifo": Order(_lifo),
}
_OTHER_SERIES = (READ_LITERALLY, *map(simple_series, ORDERS))


def chosen(orders: Iterable[object], folder: Path = Path()) -> tuple[Function, ...]:
    """Find the orders: ours by name, and the user's classes."""
    return several(orders, folder, _loop_named, [*ORDERS, *_OTHER_SERIES])


def may_be_random(order: Function) -> bool:
    """Return whether a seed could change the order."""
    return not order.is_ours or ORDERS[order.name].is_random


def _loop_named(name: str) -> Callable[..., Crawled]:
    if name not in ORDERS:
        raise InputError(f"{name!r} is not a crawl order; the choices are {', '.join(ORDERS)}")
    return ORDERS[name].loop


@compiled
def _begin(offsets: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a bitmap of the nodes seen and a list of those waiting, with the starts in both."""
    seen, waiting = np.zeros(len(offsets) // 64 + 1, np.uint64), np.empty(len(offsets), np.uint32)
    for place, node in enumerate(starts):
        _offer(node, seen, waiting, place)
    return seen, waiting


@compiled
def _expect(offsets: np.ndarray, targets: np.ndarray, soon: int, later: int) -> None:
    """Start loading the links of two coming nodes. That takes two loads, so it has two stages."""
    prefetch(offsets, later)
    prefetch(targets, offsets[soon])
    prefetch(targets, offsets[np.uint64(soon + 1)] - 1)


@compiled
def _follow(
    offsets: np.ndarray,
    targets: np.ndarray,
    node: int,
    seen: np.ndarray,
    waiting: np.ndarray,
    end: int,
) -> int:
    """Append the node's new destinations to those waiting, and return the list's new end."""
    for link in range(np.uint64(offsets[node]), np.uint64(offsets[np.uint64(node + 1)])):
        end = _offer(targets[link], seen, waiting, end)
    return end


@compiled
def _restart(
    restarts: np.ndarray, tried: int, seen: np.ndarray, waiting: np.ndarray, end: int
) -> tuple[int, int]:
    """Append the next of the restarts that is not known, if there is one."""
    new_end = end
    while new_end == end and tried < len(restarts):
        new_end = _offer(restarts[tried], seen, waiting, end)
        tried += 1
    return new_end, tried


@compiled
def _offer(node: int, seen: np.ndarray, waiting: np.ndarray, end: int) -> int:
    """Append a node unless it is known, with no branch to mispredict."""
    word, bit = np.uint64(node) >> np.uint64(6), np.uint64(1) << (np.uint64(node) & np.uint64(63))
    bits = seen[word]
    seen[word], waiting[np.uint64(end)] = bits | bit, node
    return end + (bits & bit == 0)
