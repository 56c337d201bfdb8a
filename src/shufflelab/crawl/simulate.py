"""Measure what Theorems 5 to 9 predict, on one crawl of one graph."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.base.trials import Measurement, spawned_seed
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.simulators.crawler import crawl
from shufflelab.crawl.simulators.graphs import Digraph
from shufflelab.crawl.simulators.probes import DEGREES, SAMPLED_SHARE
from shufflelab.streams.generate.shuffles import in_chunks
from shufflelab.streams.simulate import observe, observe_policies
from shufflelab.streams.simulators.probes import BINS, Probes


def observe_crawls(
    workload: GraphConfig,
    probes: Probes,
    usual_nodes: int,
    degrees: tuple[np.ndarray, np.ndarray],
    graph: Digraph,
    rng: np.random.Generator,
    starts: Sequence[int] = (),
) -> Measurement:
    """Crawl a graph with these I and O in each order. The stream measured is that of BFS.

    `usual_nodes` is the first trial's n, so that all trials measure coverage at the same shares.
    """
    (in_degree, out_degree), times = degrees, probes.times
    # A user's order starts and restarts where BFS does, so that only their queues differ.
    draws = [rng if order.is_ours else deepcopy(rng) for order in workload.crawl_orders]
    crawls = {
        order.name: crawl(graph, order, its_rng, starts)
        for order, its_rng in zip(workload.crawl_orders, draws, strict=True)
    }
    timelines = {order: done.timeline() for order, done in crawls.items()}
    destinations = timelines["bfs"].destinations
    measurements = observe(in_chunks(destinations), probes, graph.nodes)
    measurements |= observe_policies(
        workload.policies, destinations, probes, graph.nodes, spawned_seed(rng)
    )
    measurements["degree_totals"] = _degree_totals(destinations, in_degree, out_degree, times)
    sample = in_degree[destinations[: int(np.ceil(SAMPLED_SHARE * len(destinations)))]]
    bins = DEGREES.searchsorted(sample)
    measurements["cdf.destination"] = _cdf(bins, None)
    measurements["cdf.estimate"] = _cdf(bins, 1 / sample)
    for order, done in timelines.items():
        # The user chose the starts, so they tell nothing of the order.
        taken = done.taken[~np.isin(done.taken, starts)] if starts else done.taken
        nodes, links = _in_equal_bins(out_degree[taken], probes.edges)
        measurements[f"frontier.{order}"] = done.frontier(times)
        measurements[f"taken.{order}"], measurements[f"taken_links.{order}"] = nodes, links
        measurements[f"peak_frontier.{order}"] = np.array([crawls[order].peak_frontier])
        if workload.orders:
            shares = np.linspace(0, 1, min(BINS, usual_nodes) + 1)
            _, links = _in_equal_bins(in_degree[crawls[order].crawled], shares)
            measurements[f"coverage.{order}"] = links.cumsum()
    return measurements


def _in_equal_bins(degrees: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Count the nodes taken between these shares of them, and their links.

    A node on a bin's edge counts in part on each side. Bins of links would bias the mean, since a
    node with O links cannot start among the last O.
    """
    nodes = shares * len(degrees)
    links = np.interp(nodes, np.arange(len(degrees) + 1), np.append(0, degrees.cumsum()))
    return np.diff(nodes), np.diff(links)


def _cdf(bins: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """With weights 1/I, this is Theorem 6's estimator of P(I ≤ k | I ≥ 1)."""
    totals = np.bincount(bins, weights, len(DEGREES)).cumsum()
    return totals / totals[-1]


@compiled
def _degree_totals(
    destinations: np.ndarray, in_degree: np.ndarray, out_degree: np.ndarray, times: np.ndarray
) -> np.ndarray:
    """Add up, as totals[all or only the unseen, I or O, bin], the destinations' degrees."""
    totals, seen = np.zeros((2, 2, len(times) - 1), np.int64), np.zeros(len(in_degree), np.bool_)
    for b in range(len(times) - 1):
        for node in destinations[times[b] : times[b + 1]]:
            new = not seen[node]
            seen[node] = True
            totals[0, 0, b] += in_degree[node]
            totals[0, 1, b] += out_degree[node]
            totals[1, 0, b] += new * in_degree[node]
            totals[1, 1, b] += new * out_degree[node]
    return totals
