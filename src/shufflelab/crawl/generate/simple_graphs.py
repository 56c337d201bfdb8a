"""Random simple graphs with given degrees: no loops, no repeated links.

One such graph is built, and then walked away from by a Markov chain. Its moves exchange the
targets of two links, or turn a triangle round; together they reach every simple graph with
those degrees (Rao, Jana and Bandyopadhyay, 1996). A sweep tries each link in turn with a random
partner. Each such move is as likely as its reverse, so the chain tends to the uniform distribution.
It is stopped after a fixed number of sweeps, so a sample is close to uniform and not exactly so.
"""

import heapq
from typing import Any

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.base.intrinsics import prefetch
from shufflelab.crawl.generate import link_set
from shufflelab.crawl.simulators.graphs import Digraph, offsets_of

# Sweeps over the links: once for the workload, and then for each trial.
BURN_IN, PER_TRIAL = 100, 10
_FEWEST_MOVES = 2000
_AHEAD = 12
_HALF, _LOW = link_set.HALF, link_set.LOW


def first_graph(in_degree: np.ndarray, out_degree: np.ndarray, rng: np.random.Generator) -> Digraph:
    """Build a simple graph, and forget how it was built. The degrees must allow one."""
    offsets = offsets_of(out_degree)
    built = Digraph(offsets, _kleitman_wang(in_degree.astype(np.int64), offsets))
    return rewired(built, rng, BURN_IN)


def rewired(graph: Digraph, rng: np.random.Generator, sweeps: int = PER_TRIAL) -> Digraph:
    """Return another simple graph with the same degrees, each node's links in random order."""
    links = len(graph.targets)
    sources = np.repeat(np.arange(graph.nodes, dtype=np.uint32), graph.out_degree())
    pairs = sources.astype(np.uint64) << _HALF | graph.targets.astype(np.uint64)
    present = link_set.of(pairs, graph.nodes)
    for _ in range(max(sweeps, -(-_FEWEST_MOVES // links))):
        _sweep(pairs, graph.offsets, *present, rng.integers(links, size=links, dtype=np.uint32))
    rng.shuffle(pairs)
    return Digraph.from_links(
        graph.nodes, (pairs >> _HALF).astype(np.uint32), pairs.astype(np.uint32)
    )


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
def _sweep(
    pairs: np.ndarray,
    offsets: np.ndarray,
    table: np.ndarray,
    nodes: int | None,
    partners: np.ndarray,
) -> None:
    """Try a move of each link with its partner. `table` and `nodes` are the set of the pairs."""

    def crossed(one: Any, other: Any) -> Any:
        """The link from one's source to the other's target."""
        return one & ~_LOW | other & _LOW

    def reverse(pair: Any) -> Any:
        return pair << _HALF | pair >> _HALF

    def barred(pair: Any) -> bool:
        return (pair >> _HALF == pair & _LOW) | link_set.has(table, nodes, pair)

    last = len(pairs) - 1
    for first in range(len(pairs)):
        prefetch(pairs, partners[min(first + 2 * _AHEAD, last)])
        coming = min(first + _AHEAD, last)
        one, other = pairs[coming], pairs[partners[coming]]
        for pair in (one, other, crossed(one, other), crossed(other, one)):
            prefetch(table, link_set.home(table, nodes, pair))
        second = np.int64(partners[first])
        ab, cd = pairs[first], pairs[second]
        ad, cb = crossed(ab, cd), crossed(cd, ab)
        if ab & _LOW != cd >> _HALF:
            if not barred(ad) | barred(cb):
                link_set.replace(table, nodes, ab, ad)
                link_set.replace(table, nodes, cd, cb)
                pairs[first], pairs[second] = ad, cb
            continue
        da, ba, db = reverse(ad), reverse(ab), reverse(cd)  # b is c, so they may be a triangle
        if link_set.has(table, nodes, da) and not (barred(ba) or barred(db) or barred(ad)):
            third = offsets[cd & _LOW]
            while pairs[third] != da:
                third += 1
            for link, turned in ((first, ad), (second, ba), (third, db)):
                link_set.replace(table, nodes, pairs[link], turned)
                pairs[link] = turned
