"""Directed graphs, stored for crawling, and random ones with given degrees."""

from typing import NamedTuple

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.base.histograms import Degrees
from shufflelab.streams.generate.shuffles import shuffle


class Digraph(NamedTuple):
    """A directed graph in compressed sparse row (CSR) form.

    Node v links to targets[offsets[v]:offsets[v + 1]], in that order.
    """

    offsets: np.ndarray
    targets: np.ndarray

    @classmethod
    def from_links(cls, nodes: int, sources: np.ndarray, targets: np.ndarray) -> "Digraph":
        """Build the graph from a list of links, keeping the order of each node's links."""
        offsets = offsets_of(np.bincount(sources, minlength=nodes))
        return cls(offsets, _grouped(sources, targets, offsets[:-1].copy()))

    @property
    def nodes(self) -> int:
        """The number of nodes."""
        return len(self.offsets) - 1

    def out_degree(self) -> np.ndarray:
        """Return each node's out-degree."""
        return np.diff(self.offsets)

    def in_degree(self) -> np.ndarray:
        """Return each node's in-degree."""
        return np.bincount(self.targets, minlength=self.nodes)

    def degrees(self) -> Degrees:
        """Return the degree histogram, which is the input of the crawl models."""
        return Degrees.of(self.in_degree(), self.out_degree())


def configuration_model(
    in_degree: np.ndarray, out_degree: np.ndarray, rng: np.random.Generator
) -> Digraph:
    """Return a random graph with these degrees, by matching out-links to in-links uniformly.

    Self-loops and repeated links may result.
    """
    return Digraph(offsets_of(out_degree), shuffle(in_degree, rng))


def offsets_of(out_degree: np.ndarray) -> np.ndarray:
    """Return the CSR offsets: where each node's links start, and then the number of links."""
    return np.concatenate([[0], np.cumsum(out_degree)])


@compiled
def _grouped(sources: np.ndarray, targets: np.ndarray, free: np.ndarray) -> np.ndarray:
    grouped = np.empty(len(targets), np.uint32)
    for link in range(len(sources)):
        grouped[free[sources[link]]] = targets[link]
        free[sources[link]] += 1
    return grouped
