"""What can be simulated of a job, and at which sizes. The models have no such limits."""

from itertools import takewhile
from math import comb

import numpy as np

from shufflelab.coded.config import JobConfig
from shufflelab.coded.scheme import packing

MOST_SUBSETS = 1_000_000
MOST_MAPS = 100_000_000
# Padding is about c/√(subfiles for each set of holders), so this many make it well under 1%.
SUBFILES_AT_THE_LIMIT = 100_000
_CONVERGENCE_DRAWS = 25_000_000
_TRIALS_PER_PACKED, _MOST_PACKED = 40, 10
_CHEAP_PLACEMENT = 1000
"""The subfiles and the linear programs' variables, at all r, of a trial of about 20 ms."""


def why_no_simulation(job: JobConfig) -> str:
    """Explain why the job has models only; or return "" if it is simulated."""
    size = min(job.assigned + 1, job.servers // 2)
    if (groups := comb(job.servers, size)) > MOST_SUBSETS:
        return (
            f"There is no simulation: it would track C({job.servers}, {size}) = {groups:.3g} "
            f"groups of servers, and the limit is {MOST_SUBSETS:,}. The models are drawn alone."
        )
    if (maps := job.subfiles * job.assigned) > MOST_MAPS:
        return (
            f"There is no simulation: it would time {maps:,} maps in each trial, and the limit "
            f"is {MOST_MAPS:,}. The models are drawn alone."
        )
    return ""


def converging_repeats(job: JobConfig) -> list[int]:
    """Return the r that are followed to large N: those with few enough ways to hold a subfile."""
    repeats = range(1, min(job.assigned, job.servers - 1) + 1)
    if not job.unequal_speeds:
        return [r for r in repeats if _ways(job, r) <= MOST_SUBSETS]
    # Who wins among unequal servers is drawn finish by finish, which needs exponential times.
    return [] if job.map_time else list(takewhile(lambda r: _ways(job, r) <= MOST_SUBSETS, repeats))


def growing_subfiles(job: JobConfig) -> np.ndarray:
    """Return N, and powers of ten from below N/10 until every set of holders has plenty."""
    sets = min(comb(job.servers, min(job.assigned, job.servers // 2)), MOST_SUBSETS)
    sizes = [10 ** max(len(str(job.subfiles)) - 2, 0)]
    while sizes[-1] < SUBFILES_AT_THE_LIMIT * sets:
        sizes.append(10 * sizes[-1])
    return np.unique([*sizes, job.subfiles])


def convergence_trials(job: JobConfig, trials: int) -> int:
    """Take fewer trials where each is slow. At large N they hardly differ."""
    draws = sum(_ways(job, r) for r in converging_repeats(job)) * len(growing_subfiles(job))
    return min(trials, max(_CONVERGENCE_DRAWS // max(draws, 1), 5))


def packed_repeats(job: JobConfig) -> list[int]:
    """Return the r at which the program that packs values is small enough to solve."""
    repeats = range(1, job.assigned + 1)
    return [r for r in repeats if packing.choices(job.servers, r) <= packing_limit(job)]


def packing_limit(job: JobConfig) -> int:
    """Return the most moves that the program may choose among, to pack the values of a race."""
    return job.packing_limit or packing.MOST_CHOICES


def packed_trials(trials: int) -> int:
    """Take one trial in 40, from 2 to 10: each is slow, and they hardly differ."""
    return min(trials, max(trials // _TRIALS_PER_PACKED, 2), _MOST_PACKED)


def placement_trials(servers: int, assigned: int, subfiles: int, trials: int) -> int:
    """Take all the trials where a placement is cheap to pack, and a share where it is slower."""
    work = sum(subfiles + packing.choices(servers, r) for r in range(1, assigned + 1))
    return min(trials, max(trials * _CHEAP_PLACEMENT // work, packed_trials(trials)))


def cluster_sizes(job: JobConfig) -> np.ndarray:
    """Return the K of `gains_by_servers`."""
    return np.array([*range(3, 21), *range(25, min(2 * job.servers, 100) + 1, 5)])


def _ways(job: JobConfig, r: int) -> int:
    return comb(job.servers, job.assigned) * comb(job.assigned, r)
