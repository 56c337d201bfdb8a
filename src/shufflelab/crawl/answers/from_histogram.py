"""Answer from the degrees alone, by the model. A histogram gives no more than this."""

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.base.histograms import Degrees
from shufflelab.crawl import model


def degrees(in_degree: np.ndarray, out_degree: np.ndarray, nodes: np.ndarray) -> Degrees:
    """Check that a histogram can be a graph's."""
    graph = Degrees.of(in_degree, out_degree, nodes)
    links, leaving = graph.destinations.items, int(graph.out_links.sum())
    if links != leaving:
        raise InputError(
            f"the in-degrees sum to {links:,} but the out-degrees to {leaving:,}; "
            "every link has two ends, so the sums must be equal"
        )
    return graph


def frontier(graph: Degrees, order: str) -> dict[str, float | None]:
    """Predict the peak."""
    return {
        "nodes": graph.destinations.population,
        "edges": graph.destinations.items,
        "model_peak_frontier": model.peak_frontier(graph, order),
    }
