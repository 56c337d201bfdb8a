"""Random simple graphs with given degrees: no loops, no repeated links.

One such graph is built, and then walked away from by a Markov chain. Its moves exchange the
targets of two links, or turn a triangle round; together they reach every simple graph with
those degrees (Rao, Jana and Bandyopadhyay, 1996). Each move is as likely as its reverse, so
the chain tends to the uniform law. It is stopped after a fixed number of moves, so a sample
is close to uniform and not exactly so.
"""

import heapq

import numpy as np

from shufflelab.compiled import compiled
from shufflelab.crawl.graphs import Digraph, offsets_of

# Moves tried for each link: once for the workload, and then for each trial.
BURN_IN, PER_TRIAL = 100, 10
_FEWEST_MOVES = 2000
_BATCH = 1 << 16
_EMPTY = -1


def first_graph(in_degree: np.ndarray, out_degree: np.ndarray, rng: np.random.Generator) -> Digraph:
    """Build a simple graph, and forget how it was built. The degrees must allow one."""
    offsets = offsets_of(out_degree)
    built = Digraph(offsets, _kleitman_wang(in_degree.astype(np.int64), offsets))
    return rewired(built, rng, BURN_IN)


def rewired(graph: Digraph, rng: np.random.Generator, moves_per_link: int = PER_TRIAL) -> Digraph:
    """Give another simple graph with the same degrees, each node's links in random order."""
    links = len(graph.targets)
    sources = np.repeat(np.arange(graph.nodes), graph.out_degree())
    pairs = sources << 32 | graph.targets
    table = np.full(1 << (4 * links).bit_length(), _EMPTY, np.int64)
    _insert_all(table, pairs)
    moves = max(moves_per_link * links, _FEWEST_MOVES)
    for done in range(0, moves, _BATCH):
        picks = rng.integers(links, size=(min(_BATCH, moves - done), 2), dtype=np.uint32)
        _walk(pairs, graph.offsets, table, picks)
    rng.shuffle(pairs)
    return Digraph.from_links(graph.nodes, (pairs >> 32).astype(np.uint32), pairs.astype(np.uint32))


@compiled
def _kleitman_wang(wanted: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Link each node in turn to those that lack the most in-links, then the most out-links."""
    out_degree = offsets[1:] - offsets[:-1]
    targets = np.empty(offsets[-1], np.uint32)
    heap = [(-wanted[v], -out_degree[v], v) for v in range(len(wanted))]
    heapq.heapify(heap)
    for source in range(len(wanted)):
        out_degree[source] = 0
        link = offsets[source]
        while link < offsets[source + 1]:
            lacking, unsent, node = heapq.heappop(heap)
            if node != source and (-lacking, -unsent) == (wanted[node], out_degree[node]):
                targets[link] = node
                wanted[node] -= 1
                link += 1
        for link in range(offsets[source], offsets[source + 1]):
            node = np.int64(targets[link])
            heapq.heappush(heap, (-wanted[node], -out_degree[node], node))
        if offsets[source + 1] > offsets[source]:
            heapq.heappush(heap, (-wanted[source], out_degree[source], source))
    return targets


@compiled
def _walk(pairs: np.ndarray, offsets: np.ndarray, table: np.ndarray, picks: np.ndarray) -> None:
    def absent(source: int, target: int) -> bool:
        return source != target and table[_place(table, source << 32 | target)] == _EMPTY

    for move in range(len(picks)):
        first, second = picks[move, 0], picks[move, 1]
        a, b = pairs[first] >> 32, pairs[first] & 0xFFFFFFFF
        c, d = pairs[second] >> 32, pairs[second] & 0xFFFFFFFF
        if b != c:
            if absent(a, d) and absent(c, b):
                _retarget(pairs, table, first, d)
                _retarget(pairs, table, second, b)
        elif absent(b, a) and absent(d, b) and absent(a, d) and not absent(d, a):
            third = offsets[d] + np.argmax(pairs[offsets[d] : offsets[d + 1]] == d << 32 | a)
            _retarget(pairs, table, first, d)
            _retarget(pairs, table, second, a)
            _retarget(pairs, table, np.uint32(third), b)


@compiled
def _insert_all(table: np.ndarray, pairs: np.ndarray) -> None:
    for pair in pairs:
        table[_place(table, pair)] = pair


@compiled
def _home(table: np.ndarray, pair: int) -> int:
    mixed = np.uint64(pair) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(mixed >> np.uint64(33)) & (len(table) - 1)  # type: ignore[return-value]


@compiled
def _place(table: np.ndarray, pair: int) -> int:
    """Find a pair in the open-addressed table, or the empty place where it would go."""
    place = _home(table, pair)
    while table[place] != pair and table[place] != _EMPTY:
        place = (place + 1) & (len(table) - 1)
    return place


@compiled
def _retarget(pairs: np.ndarray, table: np.ndarray, link: np.uint32, target: int) -> None:
    mask = len(table) - 1
    gap = _place(table, pairs[link])
    probe = (gap + 1) & mask
    while table[probe] != _EMPTY:  # close the gap, so that later entries are still found
        if (probe - _home(table, table[probe])) & mask >= (probe - gap) & mask:
            table[gap], gap = table[probe], probe
        probe = (probe + 1) & mask
    table[gap] = _EMPTY
    pairs[link] = pairs[link] >> 32 << 32 | target
    table[_place(table, pairs[link])] = pairs[link]
