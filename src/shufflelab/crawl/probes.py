"""Where a graph is measured, beyond the probes of its stream of destinations."""

import numpy as np

from shufflelab.base.arrays import grid
from shufflelab.base.errors import InputError
from shufflelab.streams.probes import Probes

SAMPLED_SHARE = 0.1
"""Theorem 6 is checked on this share of the links. Over all of them it is true by counting."""

DEGREES = grid(1, 2**40, (10, 12, 14, 16, 18, 20, 25, 30, 40, 50, 60, 70, 80, 90))
"""The in-degrees at which Theorem 6 is measured, whatever the graph."""


def degrees_up_to(largest: int) -> np.ndarray:
    """Give those that a graph with this largest in-degree needs."""
    return DEGREES[: DEGREES.searchsorted(largest) + 1]


def probes_for_each(probes: Probes, links: int) -> Probes:
    """Fit the probes of a generator's first graph to another, which may have other links."""
    if links < max(len(probes.times) - 1, probes.warmup + 1):
        raise InputError(
            f"the generator gave a graph with only {links:,} links, too few to measure beside "
            f"its first, which has {probes.times[-1]:,}; ask for larger graphs, or less warmup"
        )
    return probes.stretched(links)
