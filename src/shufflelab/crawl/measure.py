"""Run a graph's trials, on random graphs with its degrees."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from shufflelab.config.graph import GraphConfig
from shufflelab.crawl import simple_graphs
from shufflelab.crawl.crawler import crawl
from shufflelab.crawl.degrees import DegreeSequences
from shufflelab.crawl.graphs import Digraph, configuration_model
from shufflelab.crawl.networkx_graphs import generated
from shufflelab.crawl.probes import probes_for_each
from shufflelab.crawl.realisable import check_simple
from shufflelab.crawl.renumber import renumbered
from shufflelab.crawl.simulate import observe_crawls
from shufflelab.crawl.unstored import UnstoredCrawl, UnstoredGraph
from shufflelab.histograms import Degrees
from shufflelab.streams.distances import with_distances
from shufflelab.streams.measure import meet_targets
from shufflelab.streams.probes import Probes
from shufflelab.streams.shuffles import in_chunks, shuffled
from shufflelab.streams.simulate import Observer
from shufflelab.trials import Measurement, Trials, prefixed, stacked

Wiring = Callable[[np.random.Generator], Digraph]
Links = Iterator[tuple[np.ndarray, np.ndarray]]


def measure(workload: GraphConfig, trials: Trials) -> Measurement:
    """Measure a generated graph. Its targets are met on the first trial's crawl."""
    if workload.generator:
        found, first = _fresh_graphs(workload, trials)
    else:
        found, first = (_unstored if workload.is_unstored else _one_sequence)(workload, trials)

    def destinations() -> Iterator[np.ndarray]:
        return (targets for _, targets in generate(workload, trials, 0)[1])

    return found | meet_targets(workload, first.destinations, destinations)


def generate(workload: GraphConfig, trials: Trials, trial: int) -> tuple[int, Links]:
    """Give a trial's very graph: its number of nodes, and its links as uint32, in pieces.

    The links are in the order that the trial's BFS follows them, so their targets are the
    stream that it measures. The nodes are numbered as they first appear, so it starts at 0.
    """
    rng = trials.generator("recorded" if workload.generator else "simulated", trial)
    if workload.is_unstored:
        nodes, links = workload.size[0], _unstored_links(workload, trials, rng)
        return nodes, renumbered(links, nodes)
    if workload.generator:
        graph = generated(workload, trials, trial)
    else:
        degrees = DegreeSequences.draw(workload, trials).by_node(trials)
        graph = random_wiring(workload, trials, *degrees)(rng)
    done = crawl(graph, "bfs", rng)
    sources = np.repeat(done.crawled, graph.out_degree()[done.crawled])
    links = zip(in_chunks(sources), in_chunks(done.timeline().destinations), strict=True)
    return graph.nodes, renumbered(links, graph.nodes)


def random_wiring(
    workload: GraphConfig, trials: Trials, in_degree: np.ndarray, out_degree: np.ndarray
) -> Wiring:
    """Give the sampler of graphs with these degrees."""
    if not workload.simple:
        return partial(configuration_model, in_degree, out_degree)
    check_simple(in_degree, out_degree)
    first = simple_graphs.first_graph(in_degree, out_degree, trials.generator("simple"))
    return partial(simple_graphs.rewired, first)


def measure_degrees(
    workload: GraphConfig,
    trials: Trials,
    in_degree: np.ndarray,
    out_degree: np.ndarray,
    own: Digraph | None = None,
    starts: Sequence[int] = (),
) -> Measurement:
    """Crawl random graphs with these degrees; and the user's own, if there is one."""
    degrees = Degrees.of(in_degree, out_degree)
    probes = Probes.of(workload, degrees.destinations)
    wiring = random_wiring(workload, trials, in_degree, out_degree)
    observe = partial(observe_crawls, workload, probes, (in_degree, out_degree))
    found = _setting(degrees, probes)
    found |= prefixed("simulated", trials.run("simulated", lambda rng: observe(wiring(rng), rng)))
    if own:
        found |= prefixed("recorded", trials.run("recorded", lambda rng: observe(own, rng, starts)))
    return found


def _one_sequence(workload: GraphConfig, trials: Trials) -> tuple[Measurement, Degrees]:
    by_node = DegreeSequences.draw(workload, trials).by_node(trials)
    return measure_degrees(workload, trials, *by_node), Degrees.of(*by_node)


def _fresh_graphs(workload: GraphConfig, trials: Trials) -> tuple[Measurement, Degrees]:
    """Crawl each trial's graph, and a random one with its degrees. The model gets their mean."""
    first = generated(workload, trials, 0)
    probes = Probes.of(workload, first.degrees().destinations)

    def trial(number: int) -> tuple[Degrees, Measurement]:
        graph = generated(workload, trials, number) if number else first
        by_node = graph.in_degree(), graph.out_degree()
        its_probes = probes_for_each(probes, len(graph.targets))
        observe = partial(observe_crawls, workload, its_probes, by_node)
        recorded = observe(graph, trials.generator("recorded", number))
        rng = trials.generator("simulated", number)
        simulated = observe(random_wiring(workload, trials, *by_node)(rng), rng)
        both = prefixed("recorded", recorded) | prefixed("simulated", simulated)
        return Degrees.of(*by_node), both

    each, found = zip(*trials.each(trial), strict=True)
    mean = Degrees.mean(each)
    return _setting(mean, probes.stretched(mean.destinations.items)) | stacked(found), each[0]


def _unstored(workload: GraphConfig, trials: Trials) -> tuple[Measurement, Degrees]:
    sequences = DegreeSequences.draw(workload, trials)
    graph = UnstoredGraph(sequences, trials.generator("pairing"))
    degrees = graph.degrees()
    probes = Probes.of(workload, degrees.destinations)

    def trial(rng: np.random.Generator) -> Measurement:
        observer, crawler = Observer(probes, graph.nodes), UnstoredCrawl(graph, probes.times, rng)
        for destinations, distances in with_distances(shuffled(sequences.into, rng), graph.nodes):
            observer.add(distances)
            crawler.add(destinations, distances)
        return observer.measurement() | {"frontier.bfs": crawler.frontier}

    found = replace(trials, threads=1).run("simulated", trial)
    return _setting(degrees, probes) | prefixed("simulated", found), degrees


def _unstored_links(workload: GraphConfig, trials: Trials, rng: np.random.Generator) -> Links:
    sequences = DegreeSequences.draw(workload, trials)
    graph = UnstoredGraph(sequences, trials.generator("pairing"))
    crawler = UnstoredCrawl(graph, np.array([0, sequences.into.items]), rng)
    for destinations, distances in with_distances(shuffled(sequences.into, rng), graph.nodes):
        yield crawler.add(destinations, distances), destinations


def _setting(degrees: Degrees, probes: Probes) -> Measurement:
    return prefixed("degrees", degrees._asdict()) | prefixed("probes", probes._asdict())
