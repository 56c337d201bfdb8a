"""Where a graph is measured, beyond the probes of its stream of destinations."""

import numpy as np

from shufflelab.base.arrays import grid

SAMPLED_SHARE = 0.1
"""Theorem 6 is checked on this share of the links. Over all of them it is true by counting."""

DEGREES = grid(1, 2**40, (10, 12, 14, 16, 18, 20, 25, 30, 40, 50, 60, 70, 80, 90))
"""The in-degrees at which Theorem 6 is measured, whatever the graph."""


def degrees_up_to(largest: int) -> np.ndarray:
    """Return the `DEGREES` that a graph with this largest in-degree needs."""
    return DEGREES[: DEGREES.searchsorted(largest) + 1]
