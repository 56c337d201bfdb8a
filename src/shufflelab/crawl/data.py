"""What a graph's figures are made from: the data of its stream of destinations, and its degrees."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shufflelab.base.histograms import DegreePairs, Degrees
from shufflelab.crawl import model
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.simple_model import FluidCrawl, fluid_crawl
from shufflelab.streams.data import StreamCounts, StreamData
from shufflelab.streams.model import seen

DIRECTIONS = ("in", "out")

_HALF_AN_INSTANT = 1 / 4000
_THIN = 0.01
"""A bin in which a smaller share of the nodes is found is pooled with its neighbours."""


@dataclass(frozen=True, kw_only=True)
class GraphData(StreamData):
    """Its `stream` is the graph's destinations."""

    config: GraphConfig
    graph: Degrees
    pairs: DegreePairs

    @property
    def mean_degree(self) -> float:
        """The links for each node."""
        return self.stream.items / self.stream.population

    @cached_property
    def simple_crawls(self) -> dict[str, FluidCrawl]:
        """Our model's crawl in each of the talk's orders, if the graph is simple."""
        orders = model.FRONTIERS if self.config.simple else ()
        return {order: fluid_crawl(self.pairs, order) for order in orders}

    def stretches(self) -> tuple[np.ndarray, np.ndarray]:
        """Pool the late bins, where new nodes run out, so that all their samples can be judged.

        Returns each stretch's first bin, and the bin that stands for it: that of its mean sample.
        """
        new = np.diff(seen(self.stream, self.probes.times))
        enough, starts, pooled = _THIN * new.sum(), [0], 0.0
        for index, (in_bin, left) in enumerate(zip(new, new[::-1].cumsum()[::-1], strict=True)):
            if min(pooled, left) >= enough:
                starts, pooled = [*starts, index], 0.0
            pooled += in_bin
        middles = np.add.reduceat(new * np.arange(len(new)), starts) / np.add.reduceat(new, starts)
        return np.array(starts), middles.round().astype(int)

    def bins(self) -> tuple[np.ndarray, np.ndarray]:
        """Return x, and each bin's two ends on that axis. A given x has a very narrow bin."""
        x, _ = self.times()
        if self.x is None:
            return self.probes.middles, np.column_stack([x[:-1], x[1:]])
        return x, np.add.outer(x, [-_HALF_AN_INSTANT, _HALF_AN_INSTANT]).clip(0, 1)

    def if_giant(self, predicted: np.ndarray) -> np.ndarray:
        """Blank a frontier's model if the graph lacks the giant component that it assumes."""
        return predicted if model.has_giant(self.graph) else predicted * np.nan


@dataclass(frozen=True)
class GraphCounts(StreamCounts):
    """What a user's formula is told of a graph: its destinations' counts, and its `DegreePairs`."""

    in_degree: np.ndarray
    out_degree: np.ndarray
    nodes: np.ndarray
