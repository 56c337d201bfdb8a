"""The degrees of a generated graph. They are drawn once for a workload; trials vary the wiring."""

from typing import NamedTuple

import numpy as np

from shufflelab.base.histograms import Frequencies
from shufflelab.base.trials import Trials
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.generate.realisable import check_room, check_simple
from shufflelab.streams.generate.sampling import draw

# The exact test takes 80 bytes a node, so a larger graph has it when it is simulated.
_MOST_CHECKED_EARLY = 1_000_000


class DegreeSequences(NamedTuple):
    """In- and out-degrees, class by class."""

    into: Frequencies
    out: Frequencies
    aligned: bool
    """Whether node v has the v-th of each. If not, the out-degrees are dealt at random."""

    @classmethod
    def draw(cls, graph: GraphConfig, trials: Trials) -> "DegreeSequences":
        """Draw from the workload's degree distributions."""
        if graph.in_degree is None or graph.out_degree is None:
            into, out, nodes = np.array(sorted(d for d in graph.degrees if d[2])).T.copy()
            return cls(Frequencies(into, nodes), Frequencies(out, nodes), aligned=True)
        size = graph.size[0]
        in_law = draw(graph.in_degree, size, trials.generator("in-degrees"))
        if isinstance(graph.out_degree, str):
            return cls(in_law, in_law, aligned=graph.out_degree == "same")
        return cls(in_law, draw(graph.out_degree, size, trials.generator("out-degrees")), False)

    def by_node(self, trials: Trials) -> tuple[np.ndarray, np.ndarray]:
        """Return each node's in-degree and out-degree."""
        out_degree = self.out.counts()
        if not self.aligned:
            trials.generator("pairing").shuffle(out_degree)
        return self.into.counts(), out_degree


def check_possible(graph: GraphConfig, trials: Trials) -> None:
    """Refuse a generated graph that cannot exist, as far as that is quick to tell."""
    if graph.simple and not (graph.is_file or graph.generator):
        sequences = DegreeSequences.draw(graph, trials)
        check_room(sequences.into, sequences.out)
        if graph.size[0] <= _MOST_CHECKED_EARLY:
            check_simple(*sequences.by_node(trials))
