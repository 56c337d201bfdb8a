"""The `model` rows of a graph's tables. Nothing is crawled."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shufflelab.config.graph import GraphConfig
from shufflelab.crawl import model
from shufflelab.crawl.degrees import DegreeSequences
from shufflelab.crawl.probes import degrees_up_to
from shufflelab.histograms import Degrees
from shufflelab.streams.formulas import Curves, StreamFormulas
from shufflelab.streams.model import seen
from shufflelab.streams.probes import Probes
from shufflelab.tables import rows
from shufflelab.trials import Trials

DIRECTIONS = ("in", "out")
_HALF_AN_INSTANT = 1 / 4000  # of T
_FEWEST_IN_AN_INSTANT = 1e-8  # nodes; fewer are lost in rounding
_THIN = 0.01
"""A bin in which a smaller share of the nodes is found is pooled with its neighbours."""


def model_table(
    workload: GraphConfig, trials: Trials, figure: str, x: ArrayLike | None = None
) -> pd.DataFrame:
    """Give a generated graph's formulas for one figure: at x, or else the build's own rows.

    For a networkx generator the degrees are the mean over the trials, whose graphs must be made.
    """
    if workload.generator:
        from shufflelab.crawl.networkx_graphs import generated  # loads the compiler

        each = trials.each(lambda trial: generated(workload, trials, trial).degrees())
        graph, first = Degrees.mean(each), each[0]
    elif workload.is_unstored:
        from shufflelab.crawl.unstored import UnstoredGraph

        sequences = DegreeSequences.draw(workload, trials)
        graph = first = UnstoredGraph(sequences, trials.generator("pairing")).degrees()
    else:
        graph = first = Degrees.of(*DegreeSequences.draw(workload, trials).by_node(trials))
    probes = Probes.of(workload, first.destinations).stretched(graph.destinations.items)
    return CrawlFormulas(workload, graph, probes, x).table(figure)


class CrawlFormulas(StreamFormulas):
    """A stream's figures, for the destinations, and those of Theorems 5 to 9."""

    figures: tuple[str, ...] = (
        *StreamFormulas.figures,
        "frontier",
        "seen_degree",
        "destination_degree",
        "destination_mean",
        "crawled_degree",
    )

    def __init__(
        self, workload: GraphConfig, graph: Degrees, probes: Probes, x: ArrayLike | None = None
    ) -> None:
        super().__init__(workload, graph.destinations, probes, x)
        self.graph = graph

    def frontier(self) -> Curves:
        """F/n."""
        x, t = self.moments()
        curves = model.FRONTIERS | {"frn_as_transcribed": model.frn_frontier_as_transcribed}
        for series, frontier in curves.items():
            predicted = frontier(self.graph, t) / self.stream.population
            yield rows(series, "model", x, self._if_giant(predicted))

    def seen_degree(self) -> Curves:
        """The seen set's mean degrees, over the graph's mean degree."""
        x, t = self.moments()
        mean = self.stream.items / self.stream.population
        predicted = model.seen_degrees(self.graph, t[t > 0]) / mean
        for series, values in zip(DIRECTIONS, predicted, strict=True):
            yield rows(series, "model", x[t > 0], values)

    def destination_degree(self) -> Curves:
        """Cumulative distributions of in-degree."""
        k = self.sizes(degrees_up_to(self.graph.in_degree[-1]))
        yield rows("destination", "model", k, model.destination_cdf(self.graph, k))
        yield rows("estimate", "model", k, model.in_degree_cdf(self.graph, k))

    def destination_mean(self) -> Curves:
        """The mean degrees of a destination: of all, and of the new ones."""
        x, ends = self._bins()
        of_all = model.destination_degrees(self.graph)
        if self.x is not None:
            of_unseen = model.unseen_destination_degrees_at(self.graph, self.moments()[1])
        else:
            of_unseen = model.unseen_destination_degrees(self.graph, ends)[:, ::2]
            starts, middles = self.stretches()
            times = self.probes.times[[*starts, -1]]
            of_unseen[:, middles] = model.unseen_destination_degrees(self.graph, times)
        for index, series in enumerate(DIRECTIONS):
            yield rows(series, "model", x, of_all[index])
            yield rows(f"{series}_unseen", "model", x, of_unseen[index])

    def crawled_degree(self) -> Curves:
        """The mean out-degree of the nodes taken from the frontier."""
        x, ends = self._bins()
        fewest = {} if self.x is None else {"fewest": _FEWEST_IN_AN_INSTANT}
        for order in model.FRONTIERS:
            predicted = model.crawled_degree(self.graph, ends, order, **fewest)[::2]
            yield rows(order, "model", x, self._if_giant(predicted))

    def stretches(self) -> tuple[np.ndarray, np.ndarray]:
        """Pool the late bins, where new nodes run out, so that all their samples can be judged.

        Gives each stretch's first bin, and the bin that stands for it: that of its mean sample.
        """
        new = np.diff(seen(self.stream, self.probes.times))
        enough, starts, held = _THIN * new.sum(), [0], 0.0
        for index, (found, left) in enumerate(zip(new, new[::-1].cumsum()[::-1], strict=True)):
            if min(held, left) >= enough:
                starts, held = [*starts, index], 0.0
            held += found
        middles = np.add.reduceat(new * np.arange(len(new)), starts) / np.add.reduceat(new, starts)
        return np.array(starts), middles.round().astype(int)

    def _bins(self) -> tuple[np.ndarray, np.ndarray]:
        """Give x, and each bin's two ends in turn. A given x has a very narrow bin."""
        x, t = self.moments()
        if self.x is None:
            return self.probes.middles, t.repeat(2)[1:-1]
        around = np.add.outer(x, [-_HALF_AN_INSTANT, _HALF_AN_INSTANT]).clip(0, 1)
        return x, around.ravel() * self.stream.items

    def _if_giant(self, predicted: np.ndarray) -> np.ndarray:
        return predicted if model.has_giant(self.graph) else predicted * np.nan
