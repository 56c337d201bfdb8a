"""Run a job's trials."""

from dataclasses import replace
from math import comb

import numpy as np

from shufflelab.coded import limits
from shufflelab.coded.simulate import MapTimes, assign, draw_holdings, packed, run_maps, shuffle
from shufflelab.config.job import JobConfig
from shufflelab.trials import Measurement, Trials, prefixed


def measure(job: JobConfig, trials: Trials) -> Measurement:
    """Simulate the job, the same job as N grows, and r = 2 as K grows. Loads end in `Loads`."""
    if limits.why_no_simulation(job):
        return {}
    conventional = job.model_copy(update={"assigned": 1})
    fewer = replace(trials, count=limits.convergence_trials(job, trials.count))
    few = replace(trials, count=limits.packed_trials(trials.count))
    law = _map_times(job)
    return {
        **prefixed("coded", trials.run("coded", lambda rng: _trial(job, law, rng))),
        **prefixed("conventional", trials.run("plain", lambda rng: _trial(conventional, law, rng))),
        **trials.run("no_race", lambda rng: _without_a_race(job, rng)),
        **few.run("packed", lambda rng: _packed(job, law, rng)),
        **fewer.run("convergence", lambda rng: _as_subfiles_grow(job, rng)),
        "by_servers": np.array([_twice_mapped(int(k)) for k in limits.cluster_sizes(job)]),
    }


def _map_times(job: JobConfig) -> MapTimes | None:
    if job.map_time is None:
        return None
    law = job.map_time.frozen()
    mean = law.mean()
    return lambda rng, shape: law.rvs(shape, random_state=rng) / mean


def _trial(job: JobConfig, law: MapTimes | None, rng: np.random.Generator) -> Measurement:
    found = {}
    for how in ("random", "batches"):
        batch_sizes = assign(job.servers, job.assigned, job.subfiles, how, rng)
        mapped = run_maps(job.servers, job.assigned, batch_sizes, job.map_rate, rng, law)
        holdings = enumerate(mapped.holdings, start=1)
        found[how] = np.array([shuffle(job.servers, job.keys, r, held) for r, held in holdings])
    return found | {"subfile_time": mapped.subfile_time, "map_time": mapped.job_time}


def _without_a_race(job: JobConfig, rng: np.random.Generator) -> Measurement:
    """With p = r, those who are assigned a batch hold it."""
    loads = [
        shuffle(job.servers, job.keys, r, assign(job.servers, r, job.subfiles, "batches", rng))
        for r in range(1, job.assigned + 1)
    ]
    return {"no_race": np.array(loads)}


def _packed(job: JobConfig, law: MapTimes | None, rng: np.random.Generator) -> Measurement:
    batch_sizes = assign(job.servers, job.assigned, job.subfiles, "batches", rng)
    held = run_maps(job.servers, job.assigned, batch_sizes, job.map_rate, rng, law).holdings
    shuffles = [(job.servers, job.keys, r, held[r - 1]) for r in limits.packed_repeats(job)]
    loads = [(*shuffle(*each), packed(*each)) for each in shuffles]
    return {"packed": np.array(loads)}


def _as_subfiles_grow(job: JobConfig, rng: np.random.Generator) -> Measurement:
    def loads(assigned: int, r: int) -> np.ndarray:
        batches = (
            assign(job.servers, assigned, n, "batches", rng) for n in limits.growing_subfiles(job)
        )
        holdings = (draw_holdings(job.servers, assigned, r, sizes, rng) for sizes in batches)
        return np.array([shuffle(job.servers, job.keys, r, held) for held in holdings])

    def at_random(r: int) -> np.ndarray:
        """The first r to finish, of p servers picked at random, are any r with equal chance."""
        sets = comb(job.servers, r)
        holdings = rng.multinomial(limits.growing_subfiles(job), np.full(sets, 1 / sets))
        return np.array([shuffle(job.servers, job.keys, r, held) for held in holdings])

    growing = {str(r): loads(job.assigned, r) for r in limits.converging_repeats(job)}
    growing["conventional"] = loads(1, 1)
    growing |= {f"random {r}": at_random(r) for r in limits.converging_repeats(job)}
    return prefixed("growing", growing)


def _twice_mapped(servers: int) -> list[tuple[float, ...]]:
    """Shuffle with Q = K at p = r = 1 and 2. N fills every batch alike, so nothing is random."""
    subfiles = servers * (servers - 1)
    batches = {r: comb(servers, r) for r in (1, 2)}
    return [shuffle(servers, servers, r, np.full(n, subfiles // n)) for r, n in batches.items()]
