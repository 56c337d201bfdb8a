"""The mean load of a job with a finite N, padding included. This model is ours, not the talk's.

K servers reduce Q keys from N subfiles. Each subfile is assigned to p servers, and held by the
first r to finish. A coded packet is as long as its longest part; the rest is padding.

In a group of n = r + 1 servers, V_k counts the subfiles that all but server k hold. V_max and
V_second are the two largest. Cutting values into equal parts, as the talk does, costs the group
V_max + V_second/r; the balanced split costs max(ΣV/r, V_max). Both means follow from the
distribution of one V_k, once the n of them are taken as independent.

Assumes that K divides Q, that a value can be cut exactly, and that any r of a subfile's p
servers are as likely as any others to finish first.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil, comb, sqrt
from typing import Literal

import numpy as np
import scipy  # it loads each part on first use

Split = Literal["equal", "balanced"]

# Below this mean number of subfiles, a group almost never has two, so nothing is coded.
_SPARSE = 1e-6
# Past this variance a count is as good as normal: the closed form is within 0.2% of the sum.
_NORMAL = 400
_DEVIATIONS = 7
_STEP = 0.05
_Z = np.arange(-8, 8, _STEP) + _STEP / 2


@dataclass(frozen=True)
class FiniteShuffle:
    """The loads of a job whose subfiles are each assigned to p servers, as functions of r ≤ p.

    >>> job = FiniteShuffle(servers=10, keys=10, subfiles=1200, assigned=7)
    >>> round(job.batched(5, "equal"), -1), round(job.batched(5, "balanced"), -1)
    (1850.0, 1600.0)
    """

    servers: int
    keys: int
    subfiles: int
    assigned: int

    def batched(self, r: int, split: Split = "equal") -> float:
        """Predict the load with one batch of subfiles for each set of p servers.

        A batch has g = ⌊N/C(K, p)⌋ subfiles, and a share f of the batches have one more. Each
        subfile of a batch that holds the r servers of V_k joins V_k with chance q = 1/C(p, r).
        Of those batches, C(K − r − 1, p − r − 1) hold server k too, and so feed the whole
        group; the other C(K − r − 1, p − r) feed V_k alone.
        """
        if self._is_uncoded(r):
            return self._total(r, (r + 1) * self.subfiles / comb(self.servers, r))
        batches, outside = comb(self.servers, self.assigned), self.servers - r - 1
        batch_size, left = divmod(self.subfiles, batches)
        common = comb(outside, self.assigned - r - 1) if r < self.assigned else 0
        exclusive, chance = comb(outside, self.assigned - r), 1 / comb(self.assigned, r)
        larger = left / batches

        def cost(share: float) -> float:
            draws = ((batch_size * exclusive, chance), (exclusive, share * chance))
            count = _Count(common * chance * (batch_size + share), draws)
            surplus = common * chance * chance * (batch_size + share**2)
            return _group_cost(count, surplus, r, split)

        # `cost` makes each batch larger independently, but their number is fixed: correct for that.
        return self._total(r, _sharpened(cost, larger, larger * (1 - larger) / batches))

    def random(self, r: int, split: Split = "equal") -> float:
        """Predict the load when each subfile's p servers are random. It does not depend on p."""
        if self._is_uncoded(r):
            return self._total(r, (r + 1) * self.subfiles / comb(self.servers, r))
        chance = 1 / comb(self.servers, r)
        count = _Count(self.subfiles * chance, ())
        return self._total(r, _group_cost(count, count.poisson * chance, r, split))

    def _is_uncoded(self, r: int) -> bool:
        sparse = (r + 1) * self.subfiles / comb(self.servers, r) < _SPARSE
        return sparse or r in (1, self.servers)

    def _total(self, r: int, group_cost: float) -> float:
        return comb(self.servers, r + 1) * group_cost * self.keys / self.servers


@dataclass(frozen=True)
class _Count:
    """The distribution of one V_k: a Poisson count plus binomials, each (trials, probability)."""

    poisson: float
    binomials: tuple[tuple[int, float], ...]

    @property
    def mean(self) -> float:
        return self.poisson + sum(draws * q for draws, q in self.binomials)

    @property
    def variance(self) -> float:
        return self.poisson + sum(draws * q * (1 - q) for draws, q in self.binomials)

    def law(self) -> tuple[int, np.ndarray]:
        """Return the lowest value that is not negligible, and the probabilities from it upward."""
        sure = sum(draws for draws, q in self.binomials if q >= 1)
        reach = ceil(_DEVIATIONS * sqrt(self.variance)) + 3
        lowest = max(int(self.mean) - reach, sure)
        # Odd, so that the generating function is never taken at −1, where it can be 0.
        length = (int(self.mean) + reach + 2 - lowest) | 1
        step = np.expm1(-2j * np.pi * np.arange(length // 2 + 1) / length)
        logarithm = self.poisson * step
        for draws, q in self.binomials:
            if q < 1:
                logarithm += float(draws) * scipy.special.log1p(q * step)
        chances = np.roll(scipy.fft.irfft(np.exp(logarithm), length), sure - lowest)
        return lowest, np.maximum(chances, 0)


def _group_cost(count: _Count, surplus: float, r: int, split: Split) -> float:
    """Return a group's mean load, in values for each key that a server reduces.

    The subfiles that could join any of its V_k are multinomial among them. They are approximated
    by Poisson counts, as if their total were random. `surplus` is the variance that this adds to
    the counts' common mean, and is corrected for.
    """
    if count.variance > _NORMAL:
        return _closed_form(count, r, split)
    summed = _equal if split == "equal" else _balanced
    return _sharpened(
        lambda mean: summed(*replace(count, poisson=mean).law(), r), count.poisson, surplus
    )


def _sharpened(function: Callable[[float], float], x: float, variance: float) -> float:
    """Remove the bias that noise of this variance in x adds to a function f.

    The result is f(x) − variance · f″(x)/2, by a central difference.
    """
    step = min(sqrt(variance), x)
    if step <= 1e-3 * x:
        return function(x)
    return 2 * function(x) - (function(x - step) + function(x + step)) / 2


def _equal(lowest: int, chances: np.ndarray, r: int) -> float:
    """Return a group's mean load by the equal split: Σ_m P(V_max > m) + P(V_second > m)/r."""
    above = np.minimum(chances[:0:-1].cumsum(), 1)
    return lowest * (1 + 1 / r) + float(
        np.sum(scipy.special.betainc(1, r + 1, above) + scipy.special.betainc(2, r, above) / r)
    )


def _balanced(lowest: int, chances: np.ndarray, r: int) -> float:
    """Return a group's mean load by the balanced split: E[ΣV/r] + E[(V_max − ΣV/r)⁺].

    The joint distribution of V_max and ΣV comes from that of ΣV with every V ≤ m, for each m.
    """
    n, above = r + 1, np.arange(len(chances))
    unpadded = n * (lowest + float(chances @ above)) / r
    if r * above[-1] <= lowest:
        return unpadded
    length = scipy.fft.next_fast_len(n * len(chances), real=True)
    cut_off = scipy.fft.irfft(
        scipy.fft.rfft(np.tril(np.tile(chances, (len(chances), 1))), length) ** n, length
    )
    by_max_and_sum = np.diff(cut_off, axis=0, prepend=0)
    padding = np.maximum(above[:, None] - (lowest + np.arange(length)) / r, 0)
    return unpadded + float(np.sum(by_max_and_sum * padding))


def _closed_form(count: _Count, r: int, split: Split) -> float:
    """Approximate a group's mean load by taking the counts as normal, with deviation σ.

    The equal split's padding is then σ (e₁ + e₂/r), where e₁ and e₂ are the mean largest and
    second largest of r + 1 standard normals. So its load is 1 + c/√N times the limit, for some c.
    """
    n, deviation = r + 1, sqrt(count.variance)
    below, weight = scipy.special.ndtr(_Z), _STEP * np.exp(-(_Z**2) / 2) / sqrt(2 * np.pi)
    largest = n * below**r * weight
    if split == "equal":
        second = n * r * below ** (r - 1) * (1 - below) * weight
        padding = deviation * (_Z @ largest + _Z @ second / r)
    else:
        padding = np.maximum(deviation * _Z - count.mean / r, 0) @ largest
    return n * count.mean / r + float(padding)
