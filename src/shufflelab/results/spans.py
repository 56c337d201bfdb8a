"""The stretch of x over which a point of a curve was measured."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

_PLACES = 64


@dataclass(frozen=True)
class Span:
    """A measured point is the mean of samples taken from `start` to `stop`."""

    start: float
    stop: float
    samples_by: Callable[[np.ndarray], np.ndarray] | None = None
    """Returns how many samples have been taken by each x, if they do not come evenly."""

    def quadrature(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the x at which to evaluate a formula, and weights that make that the same mean.

        >>> x, weights = Span(0, 1, samples_by=np.square).quadrature()
        >>> round(float(x @ weights), 3)
        0.667
        """
        if self.start == self.stop:
            return np.array([self.start]), np.ones(1)
        # Gauss's places crowd towards the ends, where a heavy tail's first bin is steep.
        places, widths = _gauss_rule()
        half = (self.stop - self.start) / 2
        x, weights = self.start + half * (1 + places), widths
        if self.samples_by:
            edges = self.start + half * np.append(0, widths.cumsum())
            samples = np.diff(self.samples_by(edges)).clip(0)
            weights = samples if samples.any() else widths
        return x[weights > 0], weights[weights > 0] / weights.sum()


@cache
def _gauss_rule() -> tuple[np.ndarray, np.ndarray]:
    return np.polynomial.legendre.leggauss(_PLACES)
