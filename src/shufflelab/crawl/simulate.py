"""Measure what Theorems 5 to 9 predict, on one crawl of one graph."""

from collections.abc import Sequence

import numpy as np

from shufflelab.compiled import compiled
from shufflelab.crawl.crawler import ORDERS, crawl
from shufflelab.crawl.graphs import Digraph
from shufflelab.streams.probes import Probes
from shufflelab.streams.shuffles import in_chunks
from shufflelab.streams.simulate import observe
from shufflelab.trials import Measurement

# Theorem 6 is checked on this share of the links. Over all of them it is true by counting.
SAMPLED_SHARE = 0.1


def observe_crawls(
    graph: Digraph,
    probes: Probes,
    degree_probes: np.ndarray,
    rng: np.random.Generator,
    starts: Sequence[int] = (),
) -> Measurement:
    """Crawl in both orders. The stream of destinations that is measured is the BFS one."""
    in_degree, out_degree, times = graph.in_degree(), graph.out_degree(), probes.times
    crawls = {order: crawl(graph, order, rng, starts) for order in ORDERS}
    destinations = crawls["bfs"].destinations
    found = observe(in_chunks(destinations), probes, graph.nodes)
    found["degree_totals"] = _degree_totals(destinations, in_degree, out_degree, times)
    sample = in_degree[destinations[: int(np.ceil(SAMPLED_SHARE * len(destinations)))]]
    found["destination_cdf"] = _cdf(sample, np.ones(len(sample)), degree_probes)
    found["estimated_cdf"] = _cdf(sample, 1 / sample, degree_probes)
    for order, done in crawls.items():
        taken = done.taken_at.searchsorted(times)
        links = np.concatenate([[0], out_degree[done.taken]])
        # A node's links count in the bin where they are followed, as they do in the model.
        still_to_follow = np.concatenate([[0], done.taken_at])[taken] + links[taken] - times
        followed = links.cumsum()[taken] - np.maximum(still_to_follow, 0)
        found[f"{order}_frontier"] = done.frontier(times)
        found[f"{order}_taken"], found[f"{order}_taken_links"] = np.diff(taken), np.diff(followed)
    return found


def _cdf(values: np.ndarray, weights: np.ndarray, at: np.ndarray) -> np.ndarray:
    """With weights 1/I, this is Theorem 6's estimator of P(I ≤ k | I ≥ 1)."""
    totals = np.bincount(at.searchsorted(values), weights, minlength=len(at)).cumsum()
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
