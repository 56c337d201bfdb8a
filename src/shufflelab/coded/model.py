"""The talk's loads, gains, bounds and Map times.

K servers reduce Q keys from N subfiles. Each subfile is assigned to p servers and mapped by
the first r of them to finish. Load counts intermediate values on one shared multicast link.

Source: Li, Maddah-Ali and Avestimehr, "Coded MapReduce", 2015.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.integrate import quad
from scipy.special import betainc, betaincinv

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
        """QN (1 − 1/K)."""
        return self.uncoded(1)

    def uncoded(self, r: int) -> float:
        """QN (1 − r/K)."""
        return self._per_server * (self.servers - r)

    def coded(self, r: int) -> float:
        """(QN/K) (K − r)/r. This is the limit as N grows; a finite job also pays for padding."""
        return self.uncoded(r) / r

    def first_cut(self, r: int) -> float:
        """(QN/K) (K − r)/(K − 1): the bound from what each server must hear from the others."""
        return self.uncoded(r) / (self.servers - 1)

    def second_cut(self, r: int, s: int) -> float:
        """(QN/K) s (1 − r/⌊K/s⌋): the bound from s servers under ⌊K/s⌋ distributions of keys."""
        return self._per_server * s * (1 - r / (self.servers // s))

    def best_second_cut(self, r: int) -> float:
        """The second bound, at its best s. Past K/r it is not positive."""
        return max(self.second_cut(r, s) for s in range(1, self.servers // r + 1))

    def cut_set(self, r: int) -> float:
        """The larger of the two bounds. No scheme has a smaller load."""
        return max(self.first_cut(r), self.best_second_cut(r))


def repetition_gain(servers: int, r: int) -> float:
    """(K − 1)/(K − r): conventional load over uncoded load, for r < K."""
    return (servers - 1) / (servers - r)


def coding_gain(r: int) -> float:
    """r: uncoded load over limiting coded load."""
    return float(r)


@dataclass(frozen=True)
class MapPhase:
    """The mean Map times of Figs 5 and 6.

    The talk gives only the rate μ. We assume that a server shares it over its pN/K subfiles,
    so that each map takes an exponential time of rate λ = μK/(pN).
    """

    servers: int
    subfiles: int
    assigned: int
    map_rate: float

    @property
    def _mean_map(self) -> float:
        return self.assigned * self.subfiles / (self.map_rate * self.servers)

    def subfile_time(self, r: int) -> float:
        """The r-th of p finishes: (1/λ) Σ 1/(p + 1 − j), for j from 1 to r."""
        return self._mean_map * sum(1 / (self.assigned - j) for j in range(r))

    def job_time(self, r: int) -> float:
        """The last of N subfiles: ∫ (1 − F(x)^N) dx, with F the law of a subfile's time."""
        shape = (self.assigned - r + 1, r)

        def unfinished(x: float) -> float:
            with np.errstate(divide="ignore"):
                return -np.expm1(self.subfiles * np.log1p(-betainc(*shape, np.exp(-x))))

        # quad must be told where the integrand falls, and where it is spent.
        fall, end = -np.log(betaincinv(*shape, np.array([0.5, 1e-14]) / self.subfiles))
        return self._mean_map * quad(unfinished, 0, end, points=[fall], epsabs=1e-12)[0]
