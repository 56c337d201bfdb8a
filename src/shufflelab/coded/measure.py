"""Run a job's trials."""

from dataclasses import replace
from math import comb

import numpy as np

from shufflelab.base.trials import Measurement, Trials, prefixed
from shufflelab.coded import limits, simulate
from shufflelab.coded.config import JobConfig
from shufflelab.coded.loads import Loads
from shufflelab.coded.placements.measure import measure_placements
from shufflelab.coded.simulate import MapTimes, assign, shuffle


def measure(job: JobConfig, trials: Trials) -> Measurement:
    """Simulate the job, the same job as N grows, and r = 2 as K grows. Price its placements."""
    if limits.why_no_simulation(job):
        return measure_placements(job, trials)
    few = replace(trials, count=limits.packed_trials(trials.count))
    conventional = job.model_copy(update={"assigned": 1})
    fewer = replace(trials, count=limits.convergence_trials(job, trials.count))
    law = _map_times(job)
    return {
        **prefixed("coded", trials.run("coded", lambda rng: _trial(job, law, rng))),
        **prefixed("conventional", trials.run("plain", lambda rng: _trial(conventional, law, rng))),
        **trials.run("no_race", lambda rng: _without_a_race(job, rng)),
        **few.run("packed", lambda rng: _packed(job, law, rng)),
        **fewer.run("convergence", lambda rng: _as_subfiles_grow(job, rng)),
        **_as_servers_grow(job, r=1).named("mapped_once"),
        **_as_servers_grow(job, r=2).named("mapped_twice"),
        **measure_placements(job, trials),
    }


def _map_times(job: JobConfig) -> MapTimes | None:
    if job.map_time is None:
        return None
    law = job.map_time.frozen()
    mean = law.mean()
    return lambda rng, shape: law.rvs(shape, random_state=rng) / mean


def _map_phase(
    job: JobConfig, how: simulate.Assignment, law: MapTimes | None, rng: np.random.Generator
) -> simulate.Mapped:
    batch_sizes = assign(job.servers, job.assigned, job.subfiles, how, rng)
    return simulate.run_maps(
        job.servers, job.assigned, batch_sizes, job.map_rate, rng, law, job.unequal_speeds
    )


def _trial(job: JobConfig, law: MapTimes | None, rng: np.random.Generator) -> Measurement:
    measurement: Measurement = {}
    for how in ("random", "batches"):
        mapped = _map_phase(job, how, law, rng)
        holdings = enumerate(mapped.holdings, start=1)
        loads = Loads.stacked(shuffle(job.servers, job.keys, r, held) for r, held in holdings)
        measurement |= loads.named(how)
    return measurement | {"subfile_time": mapped.subfile_time, "map_time": mapped.job_time}


def _without_a_race(job: JobConfig, rng: np.random.Generator) -> Measurement:
    """With p = r, those who are assigned a batch hold it."""
    loads = [
        shuffle(job.servers, job.keys, r, assign(job.servers, r, job.subfiles, "batches", rng))
        for r in range(1, job.assigned + 1)
    ]
    return Loads.stacked(loads).named("no_race")


def _packed(job: JobConfig, law: MapTimes | None, rng: np.random.Generator) -> Measurement:
    held = _map_phase(job, "batches", law, rng).holdings
    shuffles = [(job.servers, job.keys, r, held[r - 1]) for r in limits.packed_repeats(job)]
    unpacked = Loads.stacked(shuffle(*arguments) for arguments in shuffles).named("packed")
    packed = np.array([simulate.packed(*arguments) for arguments in shuffles])
    return unpacked | {"packed.packed": packed}


def _as_subfiles_grow(job: JobConfig, rng: np.random.Generator) -> Measurement:
    speeds, subfiles = job.unequal_speeds, limits.growing_subfiles(job)

    def loads(assigned: int, r: int) -> Loads:
        batches = (assign(job.servers, assigned, n, "batches", rng) for n in subfiles)
        holdings = (
            simulate.draw_holdings(job.servers, assigned, r, sizes, rng, speeds)
            for sizes in batches
        )
        return Loads.stacked(shuffle(job.servers, job.keys, r, held) for held in holdings)

    def at_random(r: int) -> Loads:
        chances = simulate.chances_at_random(job.servers, job.assigned, r, speeds)
        holdings = rng.multinomial(subfiles, chances)
        return Loads.stacked(shuffle(job.servers, job.keys, r, held) for held in holdings)

    growing: Measurement = {}
    for r in limits.converging_repeats(job):
        growing |= loads(job.assigned, r).named(f"coded {r}")
    growing |= loads(1, 1).named("conventional")
    for r in limits.converging_repeats(job):
        growing |= at_random(r).named(f"random {r}")
    return prefixed("growing", growing)


def _as_servers_grow(job: JobConfig, r: int) -> Loads:
    """Shuffle with Q = K and p = r. N fills every batch alike, so nothing is random."""

    def loads(servers: int) -> Loads:
        subfiles, batches = servers * (servers - 1), comb(servers, r)
        return shuffle(servers, servers, r, np.full(batches, subfiles // batches))

    return Loads.stacked(map(loads, limits.cluster_sizes(job).tolist()))
