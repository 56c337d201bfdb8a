"""The miss ratios of FIFO and of random eviction on a uniform shuffle. Ours, not the talk's.

The symbols are those of `model`, but times are shares of T. Both caches fill at θ₀ = f⁻¹(C), as
LRU does. Each model has one unknown, which is set so that the cache stays full on average.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy  # it loads each part on first use
from numpy.typing import ArrayLike

from shufflelab.base.histograms import Frequencies
from shufflelab.streams.model import pooled, seen, time_to_see, uniqueness

SMALLEST_CACHE = 10
"""Both take a cache to be a fluid of many keys, and are claimed from this size on."""

_MANY_ADMISSIONS = 64
_FEW_CLASSES, _POOLS_A_UNIT = 150, 20
_GAPS = 600


def fifo_miss_ratio(stream: Frequencies, sizes: ArrayLike, warmup: int = 0) -> np.ndarray:
    """Predict the miss ratio of first-in, first-out eviction.

    Each key that is admitted stays for a time θ. So the misses by ε are
    M(ε) = Σ_keys Σ_j P(Binomial(I, ε − jθ) > j), over the j ≥ 0 with jθ < ε. The cache holds the
    M(ε) − M(ε − θ) latest, and θ makes that C on average from θ₀ to 1.

    >>> flat = Frequencies(np.array([10]), np.array([10_000]))
    >>> fifo_miss_ratio(flat, [1000, 5000]).round(4).tolist()
    [0.9096, 0.5406]
    """
    return _at_each_size(_fifo_misses, stream, sizes, warmup)


def random_miss_ratio(stream: Frequencies, sizes: ArrayLike, warmup: int = 0) -> np.ndarray:
    """Predict the miss ratio of a cache that evicts any key, with equal chance.

    From θ₀ on, each cached key leaves at the rate ρ. A request at t, a gap of g after its key's
    last, then misses with chance 1 − exp(−ρ min(g, t − θ₀)); and −f″(g) is the density of such
    gaps. ρ makes the misses after the first C equal to the evictions, ρC(1 − θ₀).

    >>> flat = Frequencies(np.array([10]), np.array([10_000]))
    >>> random_miss_ratio(flat, [1000, 5000]).round(3).tolist()
    [0.91, 0.541]
    """
    gaps = np.append(0, np.geomspace(0.01 / stream.items, 1, _GAPS))
    reuses = -np.diff(uniqueness(stream, gaps * stream.items)) * stream.items
    misses = partial(_random_misses, (gaps[1:] + gaps[:-1]) / 2, reuses)
    return _at_each_size(misses, stream, sizes, warmup)


MISS_RATIOS = {"fifo": fifo_miss_ratio, "random": random_miss_ratio}
"""By the name of the policy."""


def _at_each_size(
    misses: Callable[..., float], stream: Frequencies, sizes: ArrayLike, warmup: int
) -> np.ndarray:
    sizes, start = np.atleast_1d(sizes), warmup / stream.items
    fills_at = time_to_see(stream, sizes) / stream.items
    first_requests = seen(stream, stream.items) - seen(stream, warmup)
    counts = [
        misses(stream, size, full, start) if full < 1 else first_requests
        for size, full in zip(sizes.tolist(), fills_at.tolist(), strict=True)
    ]
    return np.array(counts, float) / (stream.items - warmup)


def _fifo_misses(stream: Frequencies, size: float, full: float, start: float) -> float:
    occurs = stream.frequency > 0
    keys, frequency = pooled(
        stream.keys[occurs], stream.frequency[occurs], _FEW_CLASSES, _POOLS_A_UNIT
    )

    def too_many(stay: float) -> float:
        is_hot = _is_hot(frequency, stay, 1)
        total = partial(_admissions, _mean_time_since, keys[~is_hot], frequency[~is_hot], stay)
        held = (total(1) - total(1 - stay) - total(full) + total(full - stay)) / (1 - full)
        return held + keys[is_hot] @ _hit_ratio(frequency[is_hot], stay) - size

    def misses_by(end: float) -> float:
        is_hot = _is_hot(frequency, stay, end)
        hits = _hit_ratio(frequency[is_hot], stay)
        renewals = keys[is_hot] @ (end * hits / stay + hits**2 / 2)
        return renewals + _admissions(_chance_by, keys[~is_hot], frequency[~is_hot], stay, end)

    stay = _root(too_many, full, 1)
    return misses_by(1) - misses_by(start)


def _is_hot(frequency: np.ndarray, stay: float, end: float) -> np.ndarray:
    """Mark the keys that are admitted so often that the renewal theorem can stand for their sum."""
    return end * frequency > _MANY_ADMISSIONS * (1 + frequency * stay)


def _hit_ratio(frequency: np.ndarray, stay: float) -> np.ndarray:
    return frequency * stay / (1 + frequency * stay)


def _admissions(
    term: Callable[..., np.ndarray],
    keys: np.ndarray,
    frequency: np.ndarray,
    stay: float,
    end: float,
) -> float:
    """Sum a term over each key's possible admissions before `end`, of which j came earlier."""
    possible = np.ceil(np.minimum(frequency, max(end, 0) / stay)).astype(np.int64)
    of_class = np.repeat(np.arange(len(keys)), possible)
    j = np.arange(len(of_class)) - (possible.cumsum() - possible)[of_class]
    return float(keys[of_class] @ term(j, frequency[of_class], (end - j * stay).clip(0, 1)))


def _chance_by(j: np.ndarray, frequency: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return P(Binomial(I, y) > j)."""
    return scipy.special.betainc(j + 1, frequency - j, y)


def _mean_time_since(j: np.ndarray, frequency: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Integrate `_chance_by` from 0 to y."""
    later = (j + 1) / (frequency + 1) * _chance_by(j + 1, frequency + 1, y)
    return y * _chance_by(j, frequency, y) - later


def _random_misses(
    gaps: np.ndarray,
    reuses: np.ndarray,
    stream: Frequencies,
    size: float,
    full: float,
    start: float,
) -> float:
    def evicted_by(end: float, rate: float) -> float:
        # While t − θ₀ is less than the gap, the key has been at risk only since θ₀.
        low = np.maximum(gaps - full, 0)
        span = np.maximum(np.minimum(gaps, end - full) - low, 0)
        early = span + np.exp(-rate * low) * np.expm1(-rate * span) / rate
        late = np.maximum(end - full - gaps, 0) * -np.expm1(-rate * gaps)
        return float(reuses @ (early + late))

    keys, capacity = float(seen(stream, stream.items)), size * (1 - full)
    slowest, fastest = (keys - size) / capacity, stream.items / capacity
    rate = _root(lambda rate: rate * capacity + size - keys - evicted_by(1, rate), slowest, fastest)
    warming = float(seen(stream, start * stream.items)) + evicted_by(start, rate)
    return keys + evicted_by(1, rate) - warming


def _root(rising: Callable[[float], float], low: float, high: float) -> float:
    """Solve on a log scale. At an end that is all but the root, rounding may hide the sign."""
    if rising(low) >= 0:
        return low
    if rising(high) <= 0:
        return high
    ends = np.log([low, high])
    return float(np.exp(scipy.optimize.brentq(lambda u: rising(np.exp(u)), *ends, xtol=1e-9)))
