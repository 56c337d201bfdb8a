"""The quantiles of a scipy.stats distribution, however far out in its tail."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy  # it loads each part on first use

# Past a chance of 10^-10, scipy's own quantiles often fail, or never return.
_ODDS = np.linspace(-12, 23, 351)
_FARTHEST_ODDS = 750
_MOST_STEPS = 100_000
_TINY = 1e-300


def exceeded(law: Any) -> Callable[[np.ndarray], np.ndarray]:
    """Return the function from a chance to the value, over the mean, that is exceeded so often.

    It follows a table of scipy's values, and past its end continues the tail as a power law.

    >>> from scipy.stats import pareto
    >>> exceeded(pareto(b=2))(np.array([1e-2, 1e-12])).round().tolist()
    [5.0, 500000.0]
    """
    # Where its steps are small, a discrete distribution is as good as smooth.
    stepped = hasattr(law, "pmf") and law.median() - law.support()[0] < _MOST_STEPS / 100
    odds, values = _steps(law) if stepped else (_ODDS, law.isf(scipy.special.expit(-_ODDS)))
    logs = np.log(np.maximum(values / law.mean(), _TINY))
    bounded = np.isfinite(law.support()[1])
    slope = 0 if bounded else np.clip(logs[-1] - np.interp(odds[-1] - 1, odds, logs), 0, 0.999)
    logs = np.append(logs, logs[-1] + slope * (_FARTHEST_ODDS - odds[-1]))
    odds = np.append(odds, _FARTHEST_ODDS)
    return lambda chance: np.exp(np.interp(-scipy.special.logit(chance), odds, logs))


def _steps(law: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return each value twice: at the log-odds where its step starts, and where it ends."""
    lowest, highest = law.support()
    values = lowest + np.arange(min(highest - lowest + 1, _MOST_STEPS))
    ends = scipy.special.logit(np.minimum(law.pmf(values).cumsum(), 1))
    kept = min(np.searchsorted(ends, _ODDS[-1]) + 1, len(ends))
    edges = np.clip([-np.inf, *ends[:kept]], -_FARTHEST_ODDS, _ODDS[-1])
    return edges.repeat(2)[1:-1], values[:kept].repeat(2)
