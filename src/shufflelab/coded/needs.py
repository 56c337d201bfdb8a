"""The work, threads and memory that a job's trials take."""

from collections.abc import Sequence
from math import comb
from pathlib import Path

from shufflelab.base.needs import Needs
from shufflelab.coded.config import JobConfig
from shufflelab.coded.limits import why_no_simulation

_FIXED_BYTES = 60 * 2**20
_MAPS_A_GROUP = 2000
"""A group of servers takes about as long to count as so many maps take to time."""


def maps(job: JobConfig) -> int:
    """Count the maps that one trial times."""
    return 0 if why_no_simulation(job) else job.subfiles * job.assigned


def needs(job: JobConfig, trials: int, _files: Sequence[Path]) -> Needs:
    """Estimate a job's needs."""
    if why_no_simulation(job):
        return Needs()
    groups = comb(job.servers, min(job.assigned + 1, job.servers // 2))
    shared_bytes = 300 * groups + _FIXED_BYTES
    thread_bytes = 16 * job.subfiles + 200 * groups + _FIXED_BYTES
    return Needs.of_trials(maps(job) + _MAPS_A_GROUP * groups, trials, shared_bytes, thread_bytes)
