"""The talk's loads, gains, bounds and Map times.

K servers reduce Q keys from N subfiles. Each subfile is assigned to p servers and mapped by
the first r of them to finish. Load counts intermediate values on one shared multicast link.

Source: Li, Maddah-Ali and Avestimehr, "Coded MapReduce", Allerton 2015, pp. 964–971,
doi:10.1109/ALLERTON.2015.7447112, arXiv 1512.01625.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from math import sqrt

import numpy as np
import scipy  # it loads each part on first use

GAP_CEILING = 3 + sqrt(5)
"""The limiting coded load is below this multiple of the cut-set bound."""


@dataclass(frozen=True)
class Shuffle:
    """The loads of a job, as functions of r. They assume that K divides Q.

    >>> job = Shuffle(servers=3, keys=3, subfiles=6)
    >>> job.conventional(), job.uncoded(2), job.coded(2), job.cut_set(2)
    (12.0, 6.0, 3.0, 3.0)
    """

    servers: int
    keys: int
    subfiles: int

    @property
    def _per_server(self) -> float:
        return self.keys * self.subfiles / self.servers

    def conventional(self) -> float:
        """Return the load when each subfile is mapped once: QN (1 − 1/K)."""
        return self.uncoded(1)

    def uncoded(self, r: int) -> float:
        """Return the load when r servers map each subfile, without coding: QN (1 − r/K)."""
        return self._per_server * (self.servers - r)

    def coded(self, r: int) -> float:
        """Return the load with coding: (QN/K) (K − r)/r.

        This is the limit as N grows; a finite job also pays for padding.
        """
        return self.uncoded(r) / r

    def first_cut(self, r: int) -> float:
        """Return the first cut-set lower bound on the load: (QN/K) (K − r)/(K − 1).

        It counts what each server must receive from the others.
        """
        return self.uncoded(r) / (self.servers - 1)

    def second_cut(self, r: int, s: int) -> float:
        """Return the second cut-set lower bound on the load: (QN/K) s (1 − r/⌊K/s⌋).

        It considers s servers, under ⌊K/s⌋ different assignments of the keys to the servers.
        """
        return self._per_server * s * (1 - r / (self.servers // s))

    def best_second_cut(self, r: int) -> float:
        """Return the second bound, maximised over s. For s > K/r it is not positive."""
        return max(self.second_cut(r, s) for s in range(1, self.servers // r + 1))

    def cut_set(self, r: int) -> float:
        """Return the larger of the two lower bounds. No scheme has a smaller load."""
        return max(self.first_cut(r), self.best_second_cut(r))


def least_load(servers: int, keys: int, copies: Iterable[int]) -> float:
    """Return the least load of any scheme, given each subfile's copies j: (Q/K) Σ (K − j)/j.

    If K does not divide Q, the smaller share of the keys stands for Q/K.

    Source: Li, Maddah-Ali, Yu and Avestimehr, IEEE Trans. Inf. Theory, 2018; arXiv 1604.07086.
    """
    return keys // servers * sum((servers - j) / j for j in copies)


def hypercube_load(servers: int, r: int) -> float:
    """Return a hypercube's load over QN: (1 − r/K)/(r − 1), since a packet serves r − 1 servers.

    Up to r = 2 it reaches the limit, which has r in place of r − 1.
    """
    return (1 - r / servers) / (r - 1 if r > 2 else r)


def repetition_gain(servers: int, r: int) -> float:
    """Return the conventional load divided by the uncoded load: (K − 1)/(K − r), for r < K."""
    return (servers - 1) / (servers - r)


def coding_gain(r: int) -> float:
    """Return the uncoded load divided by the coded load, as N grows. It equals r."""
    return float(r)


def _exponential(chance: np.ndarray) -> np.ndarray:
    return -np.log(chance)


# Quadrature nodes over the quantiles, as log-odds. They are densest at the median, and reach a tail
# probability of 10^-290, which heavy tails need.
_NODES, _STEP = np.linspace(-4.3, 7.2, 1151, retstep=True)
_ODDS = np.sinh(_NODES)


@cache
def _weights() -> np.ndarray:
    return _STEP * np.cosh(_NODES) * scipy.special.expit(_ODDS) * scipy.special.expit(-_ODDS)


@dataclass(frozen=True)
class MapPhase:
    """The mean Map times of Figs 5 and 6, by order statistics.

    The talk gives only the rate μ. We assume that a server shares it over its pN/K subfiles,
    so that maps take independent times of mean 1/λ = pN/(μK).

    >>> round(MapPhase(servers=10, subfiles=1200, assigned=7, map_rate=500).subfile_time(2), 6)
    0.52
    """

    servers: int
    subfiles: int
    assigned: int
    map_rate: float
    exceeded: Callable[[np.ndarray], np.ndarray] = _exponential
    """The inverse survival function of one map's time, in units of the mean time."""

    def subfile_time(self, r: int) -> float:
        """Return the mean time until r of a subfile's p servers have mapped it.

        For exponential map times, that is (1/λ) Σ 1/(p + 1 − j), for j from 1 to r.
        """
        return self._last_of(1, r)

    def job_time(self, r: int) -> float:
        """Return the mean time until all N subfiles are mapped.

        That is ∫ (1 − F(x)^N) dx, where F is the distribution function of one subfile's time.
        """
        return self._last_of(self.subfiles, r)

    def _last_of(self, subfiles: int, r: int) -> float:
        """Return the mean of the largest of the times of `subfiles` subfiles.

        It integrates over quantiles, whose range, unlike that of times, suits every distribution.
        """
        subfile_is_later = -np.expm1(scipy.special.log_expit(_ODDS) / subfiles)
        map_is_later = scipy.special.betaincinv(self.assigned - r + 1, r, subfile_is_later)
        # For the smallest chances, the inverse can give 0 or NaN.
        mean = _weights() @ self.exceeded(np.fmax(map_is_later, subfile_is_later / self.assigned))
        return float(mean) * self.assigned * self.subfiles / (self.map_rate * self.servers)
