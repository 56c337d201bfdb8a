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
from shufflelab.intrinsics import prefetch

# Moves tried for each link: once for the workload, and then for each trial.
BURN_IN, PER_TRIAL = 100, 10
_FEWEST_MOVES = 2000
_BATCH = 1 << 16
_EMPTY, _LOW = -1, 0xFFFFFFFF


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
        picks = rng.integers(links, size=(min(_BATCH, moves - done), 2))
        _walk(pairs, graph.offsets, table, picks)
    rng.shuffle(pairs)
    return Digraph.from_links(graph.nodes, (pairs >> 32).astype(np.uint32), pairs.astype(np.uint32))


@compiled
def _kleitman_wang(wanted: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Link each node in turn to those that lack the most in-links, then the most out-links."""
    out_degree = offsets[1:] - offsets[:-1]
    targets = np.empty(offsets[-1], np.int64)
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
            node = targets[link]
            heapq.heappush(heap, (-wanted[node], -out_degree[node], node))
        if offsets[source + 1] > offsets[source]:
            heapq.heappush(heap, (-wanted[source], out_degree[source], source))
    return targets


@compiled
def _walk(pairs: np.ndarray, offsets: np.ndarray, table: np.ndarray, picks: np.ndarray) -> None:
    """Try a move for each two links picked. `table` is the set of pairs, open-addressed."""
    mask = len(table) - 1

    def place_of(pair: int) -> int:
        place = _scatter(pair) & mask
        while table[place] != pair and table[place] != _EMPTY:
            place = (place + 1) & mask
        return place

    def absent(source: int, target: int) -> bool:
        return source != target and table[place_of(source << 32 | target)] == _EMPTY

    def retarget(link: int, target: int) -> None:
        gap = place_of(pairs[link])
        probe = (gap + 1) & mask
        while table[probe] != _EMPTY:  # close the gap, so that later entries are still found
            if (probe - _scatter(table[probe])) & mask >= (probe - gap) & mask:
                table[gap], gap = table[probe], probe
            probe = (probe + 1) & mask
        table[gap] = _EMPTY
        pairs[link] = pairs[link] >> 32 << 32 | target
        table[place_of(pairs[link])] = pairs[link]

    for move in range(len(picks)):
        coming = min(move + 6, len(picks) - 1)
        one, other = pairs[picks[coming, 0]], pairs[picks[coming, 1]]
        for pair in (one, other, one >> 32 << 32 | other & _LOW, other >> 32 << 32 | one & _LOW):
            prefetch(table, _scatter(pair) & mask)
        first, second = picks[move, 0], picks[move, 1]
        a, b, c, d = (
            pairs[first] >> 32,
            pairs[first] & _LOW,
            pairs[second] >> 32,
            pairs[second] & _LOW,
        )
        if b != c:
            if absent(a, d) and absent(c, b):
                retarget(first, d)
                retarget(second, b)
        elif absent(b, a) and absent(d, b) and absent(a, d) and not absent(d, a):
            third = offsets[d]
            while pairs[third] & _LOW != a:
                third += 1
            for link, target in ((first, d), (second, a), (third, b)):
                retarget(link, target)


@compiled
def _insert_all(table: np.ndarray, pairs: np.ndarray) -> None:
    for pair in pairs:
        place = _scatter(pair) & (len(table) - 1)
        while table[place] != _EMPTY:
            place = (place + 1) & (len(table) - 1)
        table[place] = pair


@compiled
def _scatter(pair: int) -> int:
    """Fibonacci hashing."""
    mixed = np.uint64(pair ^ pair >> 29) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(mixed >> np.uint64(34))  # type: ignore[return-value]
