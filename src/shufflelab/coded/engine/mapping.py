"""The Map phase: who maps which subfile, and which server gets which keys."""

from collections.abc import Iterable
from itertools import chain, combinations
from math import comb
from typing import Any, NamedTuple

import numpy as np

from shufflelab.coded.engine import limits
from shufflelab.coded.engine.inputs import Input
from shufflelab.coded.engine.jobs import Job
from shufflelab.coded.engine.worker import Mapped
from shufflelab.coded.engine.world import World
from shufflelab.coded.scheme.packets import Servers

# With 4096 samples, a server's range of keys typically misses its fair share by 1.5%. They cross
# the link and are sorted in one place, so a small input or a large cluster takes fewer.
_FEWEST_PER_SERVER, _MOST_PER_SERVER, _MOST_SAMPLES = 256, 4096, 1 << 16
_BYTES_PER_SAMPLE = 5000
_PILOT_PIECES, _PILOT_BYTES = 64, 6400


class MapPhase(NamedTuple):
    """Who holds each subfile, and what each of this process's servers holds."""

    holders: list[Servers]
    mapped: list[Mapped]
    maps: int
    """The maps that this process ran, those that it dropped included."""


def fixed(world: World, job: Job, files: Input, repeat: int) -> MapPhase:
    """Cut the input into one subfile for each set of r servers, and have those servers map it."""
    holders = list(combinations(range(world.servers), repeat))
    affordable = max(sum(files.sizes) // _BYTES_PER_SAMPLE, _FEWEST_PER_SERVER * world.servers)
    count = -(-min(affordable, _MOST_PER_SERVER * world.servers, _MOST_SAMPLES) // len(holders))
    read: dict[int, dict[int, Any]] = {rank: {} for rank in world.ranks}
    samples = []
    for rank, contents in read.items():
        for n in (n for n, servers in enumerate(holders) if rank in servers):
            contents[n] = job.read(files.subfile(n, len(holders)))
            if holders[n][n % repeat] == rank:
                samples += job.sample(contents[n], count)
    splitters = _splitters(world, samples)
    mapped: list[Mapped] = [
        {n: job.partition(contents.pop(n), splitters, world.servers) for n in list(contents)}
        for contents in read.values()
    ]
    return MapPhase(holders, mapped, sum(map(len, mapped)))


def raced(world: World, job: Job, files: Input, repeat: int, assigned: int, seed: int) -> MapPhase:
    """Assign each subfile to p servers. The first r to finish hold it."""
    rng = np.random.default_rng(seed)
    rivals = world.broadcast(_assign(world.servers, repeat, assigned, rng) if world.leads else None)
    splitters = _splitters(
        world, chain(*(_pilot(job, files, k, world.servers) for k in world.ranks))
    )
    done: dict[int, Mapped] = {rank: {} for rank in world.ranks}

    def run(rank: int, n: int) -> None:
        content = job.read(files.subfile(n, len(rivals)))
        done[rank][n] = job.partition(content, splitters, world.servers)

    holders = world.race(rivals, repeat, run, rng)
    kept = [
        {n: v for n, v in results.items() if rank in holders[n]} for rank, results in done.items()
    ]
    return MapPhase(holders, kept, sum(map(len, done.values())))


def _assign(servers: int, repeat: int, assigned: int, rng: np.random.Generator) -> list[Servers]:
    """Deal the subfiles to the sets of p servers; or, where those are too many, pick at random."""
    subfiles = limits.raced_subfiles(servers, repeat, assigned)
    if comb(servers, assigned) <= subfiles:
        return list(combinations(range(servers), assigned)) * (subfiles // comb(servers, assigned))
    return [tuple(sorted(rng.permutation(servers)[:assigned].tolist())) for _ in range(subfiles)]


def _pilot(job: Job, files: Input, rank: int, servers: int) -> list:
    """Sample keys from short pieces all over the input, since racing maps need their ranges."""
    pieces = _PILOT_PIECES * servers
    stride = max(sum(files.sizes) // (pieces * _PILOT_BYTES), 1)
    pilot = chain(
        *(files.subfile(n * stride, pieces * stride) for n in range(rank, pieces, servers))
    )
    return job.sample(job.read(list(pilot)), min(_MOST_PER_SERVER, _MOST_SAMPLES // servers))


def _splitters(world: World, local_samples: Iterable) -> list:
    samples = sorted(chain(*world.gather([list(local_samples)])))
    cuts = (len(samples) * k // world.servers for k in range(1, world.servers))
    return world.broadcast([samples[cut] for cut in cuts] if samples else [])
