"""Measure a user's graph: its own links, and random graphs with its degrees."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.base.histograms import Frequencies
from shufflelab.base.trials import Measurement, Trials, prefixed
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.measure import measure_degrees
from shufflelab.crawl.simulators.crawler import crawl, degrees_reached, reach
from shufflelab.crawl.simulators.graphs import Digraph
from shufflelab.readers.graphs import read_graph
from shufflelab.streams.generate.shuffles import in_chunks
from shufflelab.streams.measure import meet_targets


def measure(workload: GraphConfig, trials: Trials, files: Sequence[Path]) -> Measurement:
    """Read the graph, and measure it."""
    links = read_graph(files, workload.options)
    if not len(links.targets):
        raise InputError(f"{workload.file_label} has no links, so there is no crawl to draw")
    graph = Digraph.from_links(links.nodes, links.sources, links.targets)
    starts, in_degree = [links.find(name) for name in workload.start], graph.in_degree()

    def destinations() -> Iterator[np.ndarray]:
        done = crawl(graph, "bfs", np.random.default_rng(trials.seed), starts)
        return in_chunks(done.timeline().destinations)

    measurements = measure_degrees(workload, trials, in_degree, graph.out_degree(), graph, starts)
    measurements |= meet_targets(workload, Frequencies.of(in_degree), destinations)
    for order in workload.crawl_orders:
        done = reach(graph, starts, order, trials.seed)
        measurements[f"peak.{order.name}"] = np.array(done.peak_frontier)
    measurements |= prefixed("reached", degrees_reached(done)._asdict())  # the same in any order
    return measurements | prefixed("reading", links.facts()) | {"seed": np.array(trials.seed)}
