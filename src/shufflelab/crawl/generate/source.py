"""How a trial's graph is made: wired at random from its degrees, or by a generator."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.base.trials import Trials
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.generate import simple_graphs
from shufflelab.crawl.generate.degrees import DegreeSequences
from shufflelab.crawl.generate.own_links import generated
from shufflelab.crawl.generate.realisable import check_simple
from shufflelab.crawl.generate.unstored import UnstoredCrawl, UnstoredGraph
from shufflelab.crawl.simulators.crawler import crawl
from shufflelab.crawl.simulators.graphs import Digraph, configuration_model
from shufflelab.streams.generate.shuffles import in_chunks, shuffled
from shufflelab.streams.simulators.distances import with_distances

Wiring = Callable[[np.random.Generator], Digraph]
Pieces = Iterator[tuple[np.ndarray, np.ndarray]]
"""Links, some at a time: their sources, and their targets."""


def links_of_trial(workload: GraphConfig, trials: Trials, trial: int) -> tuple[int, Pieces]:
    """Return a trial's exact graph: its number of nodes, and its links as uint32, in pieces.

    The links are in the order that the trial's BFS follows them, so their targets are the
    stream that it measures. The nodes are numbered as they first appear, so it starts at 0.
    """
    rng = trials.generator("recorded" if workload.generator else "simulated", trial)
    if workload.is_unstored:
        nodes, links = workload.size[0], _unstored_links(workload, trials, rng)
        return nodes, _renumbered(links, nodes)
    if workload.generator:
        graph = generated(workload, trials, trial)
    else:
        degrees = DegreeSequences.draw(workload, trials).by_node(trials)
        graph = random_wiring(workload, trials, *degrees)(rng)
    done = crawl(graph, "bfs", rng)
    sources = np.repeat(done.crawled, graph.out_degree()[done.crawled])
    links = zip(in_chunks(sources), in_chunks(done.timeline().destinations), strict=True)
    return graph.nodes, _renumbered(links, graph.nodes)


def random_wiring(
    workload: GraphConfig, trials: Trials, in_degree: np.ndarray, out_degree: np.ndarray
) -> Wiring:
    """Return the sampler of graphs with these degrees."""
    if not workload.simple:
        return partial(configuration_model, in_degree, out_degree)
    check_simple(in_degree, out_degree)
    first = simple_graphs.first_graph(in_degree, out_degree, trials.generator("simple"))
    return partial(simple_graphs.rewired, first)


def _unstored_links(workload: GraphConfig, trials: Trials, rng: np.random.Generator) -> Pieces:
    sequences = DegreeSequences.draw(workload, trials)
    graph = UnstoredGraph(sequences, trials.generator("pairing"))
    crawler = UnstoredCrawl(graph, np.array([0, sequences.into.items]), rng)
    for destinations, distances in with_distances(shuffled(sequences.into, rng), graph.nodes):
        yield crawler.add(destinations, distances), destinations


def _renumbered(links: Pieces, nodes: int) -> Pieces:
    """Number the nodes as they first appear in the links, as a reader of the file would.

    Nodes that have no links are left the last numbers.
    """
    place, met = np.zeros(nodes, np.uint32), 0  # from 1; 0 for a node not yet met
    for sources, targets in links:
        ends = np.array([sources, targets], np.uint32)
        met = _renumber(ends, place, met)
        yield ends[0], ends[1]


@compiled
def _renumber(ends: np.ndarray, place: np.ndarray, met: int) -> int:
    for link in range(ends.shape[1]):
        for end in range(2):
            node = ends[end, link]
            if not place[node]:
                place[node] = met = met + 1
            ends[end, link] = place[node] - 1
    return met
