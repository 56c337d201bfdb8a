"""Run a graph's trials, on random graphs with its degrees."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import prod

import numpy as np

from shufflelab.base.histograms import DegreePairs, Degrees
from shufflelab.base.trials import Measurement, Trials, prefixed, stacked
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.generate.degrees import DegreeSequences
from shufflelab.crawl.generate.own_links import generated
from shufflelab.crawl.generate.source import links_of_trial, random_wiring
from shufflelab.crawl.generate.unstored import UnstoredCrawl, UnstoredGraph
from shufflelab.crawl.simulate import observe_crawls
from shufflelab.crawl.simulators.graphs import Digraph
from shufflelab.streams.generate.shuffles import shuffled
from shufflelab.streams.measure import meet_targets
from shufflelab.streams.simulate import Observer
from shufflelab.streams.simulators.distances import with_distances
from shufflelab.streams.simulators.probes import Probes


def measure(workload: GraphConfig, trials: Trials) -> Measurement:
    """Measure a generated graph. Its targets are met on the first trial's crawl."""
    if workload.generator:
        measurements, first = _fresh_graphs(workload, trials)
    elif workload.is_unstored:
        measurements, first = _unstored(workload, trials)
    else:
        by_node = DegreeSequences.draw(workload, trials).by_node(trials)
        measurements, first = measure_degrees(workload, trials, *by_node), Degrees.of(*by_node)

    def destinations() -> Iterator[np.ndarray]:
        return (targets for _, targets in links_of_trial(workload, trials, 0)[1])

    return measurements | meet_targets(workload, first.destinations, destinations)


def measure_degrees(
    workload: GraphConfig,
    trials: Trials,
    in_degree: np.ndarray,
    out_degree: np.ndarray,
    user_graph: Digraph | None = None,
    starts: Sequence[int] = (),
) -> Measurement:
    """Crawl random graphs with these degrees; and the user's own, if there is one."""
    pairs = DegreePairs.of(in_degree, out_degree)
    degrees = Degrees.of(*pairs)
    probes = Probes.of(workload, degrees.destinations)
    wiring = random_wiring(workload, trials, in_degree, out_degree)
    observe = partial(observe_crawls, workload, probes, len(in_degree), (in_degree, out_degree))
    measurements = _setting(degrees, pairs, probes) | _repeats(workload, in_degree, out_degree)
    measurements |= prefixed(
        "simulated", trials.run("simulated", lambda rng: observe(wiring(rng), rng))
    )
    if user_graph:
        measurements |= prefixed(
            "recorded", trials.run("recorded", lambda rng: observe(user_graph, rng, starts))
        )
    return measurements


def _fresh_graphs(workload: GraphConfig, trials: Trials) -> tuple[Measurement, Degrees]:
    """Crawl each trial's graph, and a random one with its degrees. The model gets their mean."""
    first = generated(workload, trials, 0)
    probes = Probes.of(workload, first.degrees().destinations)

    def trial(number: int) -> tuple[DegreePairs, Measurement]:
        graph = generated(workload, trials, number) if number else first
        by_node = graph.in_degree(), graph.out_degree()
        its_probes = probes.fitted(len(graph.targets))
        observe = partial(observe_crawls, workload, its_probes, first.nodes, by_node)
        recorded = observe(graph, trials.generator("recorded", number))
        rng = trials.generator("simulated", number)
        simulated = observe(random_wiring(workload, trials, *by_node)(rng), rng)
        both = prefixed("recorded", recorded) | prefixed("simulated", simulated)
        return DegreePairs.of(*by_node), both

    pairs, measurements = zip(*trials.each(trial), strict=True)
    trial_degrees = [Degrees.of(*of_one) for of_one in pairs]
    mean = Degrees.mean(trial_degrees)
    setting = _setting(mean, DegreePairs.mean(pairs), probes.stretched(mean.destinations.items))
    setting |= _repeats(workload, first.in_degree(), first.out_degree())
    return setting | stacked(measurements), trial_degrees[0]


def _unstored(workload: GraphConfig, trials: Trials) -> tuple[Measurement, Degrees]:
    sequences = DegreeSequences.draw(workload, trials)
    graph = UnstoredGraph(sequences, trials.generator("pairing"))
    pairs = graph.pairs()
    degrees = Degrees.of(*pairs)
    probes = Probes.of(workload, degrees.destinations)

    def trial(rng: np.random.Generator) -> Measurement:
        observer, crawler = Observer(probes, graph.nodes), UnstoredCrawl(graph, probes.times, rng)
        for destinations, distances in with_distances(shuffled(sequences.into, rng), graph.nodes):
            observer.add(distances)
            crawler.add(destinations, distances)
        peak = crawler.frontier.max(keepdims=True)  # it is counted only at the probes
        return observer.measurement() | {
            "frontier.bfs": crawler.frontier,
            "peak_frontier.bfs": peak,
        }

    measurements = replace(trials, threads=1).run("simulated", trial)
    return _setting(degrees, pairs, probes) | prefixed("simulated", measurements), degrees


def _setting(degrees: Degrees, pairs: DegreePairs, probes: Probes) -> Measurement:
    histograms = prefixed("degrees", degrees._asdict()) | prefixed("pairs", pairs._asdict())
    return histograms | prefixed("probes", probes._asdict())


def _repeats(workload: GraphConfig, in_degree: np.ndarray, out_degree: np.ndarray) -> Measurement:
    """Count how often random wiring would repeat a typical link, and one between the hubs.

    A link's source has O − 1 other links, and its target I − 1; each pair meets with chance 1/T.
    Only a simple graph, which may have no repeats, needs this.
    """
    if not workload.simple:
        return {}
    links, degrees = int(in_degree.sum()), (in_degree.astype(float), out_degree.astype(float))
    typical = prod(degree @ (degree - 1) / links for degree in degrees) / links
    return prefixed("repeats", {"link": typical, "hub": prod(map(np.max, degrees)) / links})
