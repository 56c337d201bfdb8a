"""A BFS crawl of a random graph that is too large to store.

In the configuration model, each link's target can be drawn at the moment when it is followed.
The destinations are then a shuffled stream, and the crawl needs only its queue.
"""

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.base.histograms import DegreePairs
from shufflelab.base.intrinsics import prefetch
from shufflelab.crawl.generate.degrees import DegreeSequences
from shufflelab.streams.generate.permutation import Key, draw_key, permuted
from shufflelab.streams.simulators.distances import COLD


class UnstoredGraph:
    """Computes any node's out-degree from the histograms and a keyed permutation."""

    def __init__(self, sequences: DegreeSequences, rng: np.random.Generator) -> None:
        self._into, self.nodes = sequences.into, sequences.into.population
        pairing = draw_key(0 if sequences.aligned else self.nodes, rng)  # of size 0: none
        self.lookup = (pairing, sequences.out.keys.cumsum(), sequences.out.frequency)

    def pairs(self) -> DegreePairs:
        """Count the nodes with each pair of degrees."""
        pairing, class_ends, out_degree = self.lookup
        into, out, nodes = _pairs_of_classes(self._into.keys.cumsum(), pairing, class_ends).T
        return DegreePairs.of(self._into.frequency[into], out_degree[out], nodes)


class UnstoredCrawl:
    """Follows a stream of destinations, and notes the frontier's size at given times."""

    def __init__(self, graph: UnstoredGraph, times: np.ndarray, rng: np.random.Generator) -> None:
        self._graph, self._times, self._restarts = graph, times, draw_key(graph.nodes, rng)
        self._queue, self._is_seen = np.empty(graph.nodes, np.uint32), np.zeros(graph.nodes, bool)
        # As `_follow` unpacks it. The first time to note is times[1], since times[0] is 0.
        self._state = np.array([0, 0, 0, 0, 0, 0, 1], np.int64)
        self.frontier = np.zeros(len(times), np.int64)

    def add(self, destinations: np.ndarray, distances: np.ndarray) -> np.ndarray:
        """Follow the next links, and return their sources. The distances tell which are new."""
        memory = (self._queue, self._is_seen, self._state, self._times, self.frontier)
        return _follow(destinations, distances, self._restarts, *self._graph.lookup, *memory)


@compiled
def _out_class(node: int, pairing: Key, class_ends: np.ndarray) -> int:
    rank = permuted(node, pairing) if pairing[0] else node
    end = 1  # most nodes are in the first few classes, so gallop to a bound before bisecting
    while end < len(class_ends) and class_ends[end - 1] <= rank:
        end *= 4
    return int(np.searchsorted(class_ends[:end], rank, side="right"))


@compiled
def _pairs_of_classes(
    in_class_ends: np.ndarray, pairing: Key, class_ends: np.ndarray
) -> np.ndarray:
    """Return rows of an in-degree's class, an out-degree's class, and the nodes in both."""
    rows, nodes, start = [], np.zeros(len(class_ends), np.int64), 0
    for in_class, end in enumerate(in_class_ends):
        met = []
        for node in range(start, end):
            out_class = _out_class(node, pairing, class_ends)
            if not nodes[out_class]:
                met.append(out_class)
            nodes[out_class] += 1
        for out_class in met:
            rows.append((in_class, out_class, nodes[out_class]))
            nodes[out_class] = 0
        start = end
    return np.array(rows)


@compiled
def _follow(
    destinations: np.ndarray,
    distances: np.ndarray,
    restarts: Key,
    pairing: Key,
    class_ends: np.ndarray,
    degree: np.ndarray,
    queue: np.ndarray,
    is_seen: np.ndarray,
    state: np.ndarray,
    times: np.ndarray,
    frontier: np.ndarray,
) -> np.ndarray:
    sources = np.empty_like(destinations)
    node, head, tail, links_left, tried, time, probe = state
    for i in range(len(destinations)):
        coming = min(i + 32, len(destinations) - 1)
        prefetch(is_seen, destinations[coming] * (distances[coming] == COLD))
        while links_left == 0:
            if head < tail:
                node = np.int64(queue[head])
                head += 1
            else:
                node = permuted(tried, restarts)
                tried += 1
                if is_seen[node]:
                    continue
                is_seen[node] = True
            links_left = degree[_out_class(node, pairing, class_ends)]
        sources[i] = node
        links_left -= 1
        time += 1
        if distances[i] == COLD and not is_seen[destinations[i]]:
            queue[tail], is_seen[destinations[i]] = destinations[i], True
            tail += 1
        if time == times[probe]:
            frontier[probe] = tail - head
            probe += 1
    state[:] = node, head, tail, links_left, tried, time, probe
    return sources
