"""Theorems 1 to 4, and the models that they are compared with.

A stream has T items over n keys; key v occurs exactly I(v) times, and E[·] is a mean over the keys.
Time t counts items, and ε = t/T. C is a cache's size in keys, and τ the time at which it fills.
A *class* is the keys of one frequency, and `weights` has a total for each class.

All assume a uniform shuffle, so a trace with locality can differ. All are approximate:
each item is taken to fall among the first t independently, with chance ε.

Source: Ahmed and Loguinov, INFOCOM 2015, doi:10.1109/INFOCOM.2015.7218542.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from shufflelab.base.histograms import Frequencies

Curve = Callable[[np.ndarray], np.ndarray]
"""A function of time."""

# e^-40 is lost in a sum of doubles, so larger frequencies need not be visited.
_NEGLIGIBLE = 40
_MOST_CLASSES = 4000


def uniqueness(stream: Frequencies, t: ArrayLike, weights: np.ndarray | None = None) -> np.ndarray:
    """Predict the chance that the item at t is new. Theorem 1, the slope of Theorem 2.

    p(t) = E[I (1 − ε)^(I − 1)] / E[I]

    >>> uniqueness(Frequencies.of(np.array([2, 1, 1])), [0, 2, 4]).tolist()
    [1.0, 0.75, 0.5]
    """
    occurs = stream.frequency > 0
    frequency = stream.frequency[occurs]
    weights = (stream.keys if weights is None else weights)[occurs]
    return _power_sum(weights * frequency, frequency - 1, t, stream.items) / stream.items


def seen(stream: Frequencies, t: ArrayLike, weights: np.ndarray | None = None) -> np.ndarray:
    """Predict how many distinct keys the first t items hold. Theorem 2.

    f(t) = n E[1 − (1 − ε)^I]. Given a total weight for each class of keys, such as
    their bytes or their links, it predicts the weight of the keys seen instead.

    >>> float(seen(Frequencies.of(np.array([2, 1, 1])), t=2))
    1.75
    """
    weights = stream.keys if weights is None else weights
    return weights.sum() - _power_sum(weights, stream.frequency, t, stream.items)


def time_to_see(
    stream: Frequencies, amount: ArrayLike, weights: np.ndarray | None = None
) -> np.ndarray:
    """Predict when `amount` distinct keys have been seen: τ = f⁻¹(C), the inverse of `seen`.

    An amount that is never exceeded gives T.
    """
    return -stream.items * np.expm1(-_decay_to_see(stream, amount, weights))


def misses(
    stream: Frequencies, fills_at: ArrayLike, t: ArrayLike, weights: np.ndarray | None = None
) -> np.ndarray:
    """Predict the misses among the first t items, for an LRU cache that fills at τ. Theorem 3.

    The miss rate is m(t) = p(min(t, τ)), with τ = `time_to_see(stream, C)`. This is its integral.
    Given the bytes of each class of keys as weights, it predicts the bytes missed.
    """
    later = np.maximum(np.subtract(t, fills_at), 0) * uniqueness(stream, fills_at, weights)
    return seen(stream, np.minimum(t, fills_at), weights) + later


def miss_ratio(stream: Frequencies, sizes: ArrayLike, warmup: int = 0) -> np.ndarray:
    """Predict an LRU cache's miss ratio over the run, first requests included. Theorem 3.

    Without a warm-up, (C + (T − τ) p(τ)) / T for C < n, and n/T otherwise.
    """
    f, p = partial(seen, stream), partial(uniqueness, stream)
    return lru_miss_ratio(f, p, stream, sizes, time_to_see(stream, sizes), warmup)


def lru_miss_ratio(
    f: Curve, p: Curve, stream: Frequencies, sizes: ArrayLike, fills_at: np.ndarray, warmup: int
) -> np.ndarray:
    """Give Theorem 3's miss ratio for any order, from its f, its slope p, and τ = f⁻¹(C)."""
    later = (stream.items - np.maximum(fills_at, warmup)) * p(fills_at)
    filling = np.minimum(sizes, stream.distinct) - f(np.minimum(warmup, fills_at))
    return (filling + later) / (stream.items - warmup)


def che_miss_ratio(stream: Frequencies, sizes: ArrayLike) -> np.ndarray:
    """Predict the miss ratio by Che's approximation, as cache research does.

    Σ (I/T) e^(−Iτ/T), where Σ (1 − e^(−Iτ/T)) = C. It takes requests to be independent
    draws that never end, so it has no first requests and reaches 0 at C = n.

    Source: Che, Tung and Wang, IEEE JSAC 20(7), 2002.
    """
    as_time = time_to_see(stream, sizes)  # e^(−τ/T) plays the part of 1 − ε
    requests = stream.keys * stream.frequency
    return _power_sum(requests, stream.frequency, as_time, stream.items) / stream.items


def spill(distinct: Curve, items: int, m: np.ndarray) -> np.ndarray:
    """Predict L, the pairs that a merge sort spills with a buffer of m pairs. Theorem 4.

    L = ⌊T/m⌋ f(m) + f(T mod m), where f(t) = `distinct(t)` counts the distinct keys in t items.
    m need not divide T.
    """
    return items // m * distinct(np.minimum(m, items)) + distinct(items % m)


def shuffled_spill(stream: Frequencies, m: np.ndarray) -> np.ndarray:
    """Predict that spill with Theorem 2's f."""
    return spill(lambda t: seen(stream, t), stream.items, m)


def spill_as_transcribed(stream: Frequencies, m: np.ndarray) -> np.ndarray:
    """Give Theorem 4's L = ⌈T/m⌉ f(m), which counts a partial last run as a full one."""
    return -(-stream.items // m) * seen(stream, np.minimum(m, stream.items))


def linear_ratio_spill(stream: Frequencies, m: np.ndarray) -> np.ndarray:
    """Give the model that the talk argues against: a run holds m·n/T pairs, so L = n."""
    return spill(lambda t: t * stream.distinct / stream.items, stream.items, m)


def pooled(
    weights: np.ndarray, powers: np.ndarray, most: int = _MOST_CLASSES, pools_a_unit: int = 200
) -> tuple[np.ndarray, np.ndarray]:
    """Among more than `most` frequencies, merge at their mean those whose logarithms are close.

    By default they are within 0.5%. That bounds the cost whatever n is, and moves no sum by a
    millionth of the total weight.
    """
    weights, powers = weights.astype(float), powers.astype(float)
    if len(powers) <= most:
        return weights, powers
    pool = (pools_a_unit * np.log1p(powers)).astype(np.int64)
    totals, moments = np.bincount(pool, weights), np.bincount(pool, weights * powers)
    return totals[totals > 0], moments[totals > 0] / totals[totals > 0]


def _power_sum(weights: np.ndarray, powers: np.ndarray, t: ArrayLike, items: int) -> np.ndarray:
    """Give Σ weight · (1 − t/T)^power at each t. The powers ascend."""
    fractions, places = np.unique(np.clip(np.divide(t, items), 0, 1), return_inverse=True)
    weights, powers = pooled(weights, powers)
    with np.errstate(divide="ignore"):
        decays = np.minimum(-np.log1p(-fractions), 1e3)
        ends = np.searchsorted(powers, _NEGLIGIBLE / decays)
    sums = [
        np.exp(-decay * powers[:end]) @ weights[:end] if decay else weights.sum()
        for decay, end in zip(decays, ends, strict=True)
    ]
    return np.array(sums)[places].reshape(np.shape(t))


def _decay_to_see(stream: Frequencies, amount: ArrayLike, weights: np.ndarray | None) -> np.ndarray:
    """Solve Σ weight (1 − e^(−I u)) = amount for u = −log(1 − ε).

    The sum is concave in u, so Newton's method climbs to each root from the one before.
    """
    occurs = stream.frequency > 0
    weights = stream.keys if weights is None else weights
    weights, frequency = pooled(weights[occurs], stream.frequency[occurs])
    total, slopes = weights.sum(), weights * frequency
    amounts, places = np.unique(amount, return_inverse=True)
    roots = np.full(len(amounts), np.inf)
    decay = 0.0
    for index, wanted in enumerate(amounts[amounts < total]):
        while wanted > 0:
            end = frequency.searchsorted(_NEGLIGIBLE / decay) if decay else None
            unseen = np.exp(-decay * frequency[:end])
            short = wanted - total + unseen @ weights[:end]
            step = short / (unseen @ slopes[:end]) if short > 0 else 0
            decay += step
            if step <= 1e-5 * decay:  # what is left is of the order of its square
                break
        roots[index] = decay
    return roots[places].reshape(np.shape(amount))
