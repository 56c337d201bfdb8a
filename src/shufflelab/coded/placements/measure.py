"""Price a job's placements, at each r. There is no race: a subfile's holders all map it."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from shufflelab.base.errors import TooLargeError
from shufflelab.base.functions import Function, Role
from shufflelab.base.trials import Measurement, Trials, prefixed
from shufflelab.coded import limits
from shufflelab.coded.config import JobConfig
from shufflelab.coded.placements.designs import MOST_SUBFILES
from shufflelab.coded.placements.pricing import PlacedJob, read_holders

_PLACEMENT = Role(
    "placement(rng, servers, copies, subfiles)",
    "a list of servers for each subfile, or None",
    MOST_SUBFILES,
)
_MEASURED = ("load", "sets", "subfiles", "copies", "is_random")


def measure_placements(job: JobConfig, trials: Trials) -> Measurement:
    """Return `placed.0.load[trial, r − 1]` and the like for each placement; NaN if absent."""
    measurements: Measurement = {}
    notes = []
    count = limits.placement_trials(job.servers, job.assigned, job.subfiles, trials.count)
    fewest = limits.packed_trials(trials.count)
    for number, placement in enumerate(job.placements):
        table = np.full((len(_MEASURED), count, job.assigned), np.nan)
        left_out: dict[str, list[str]] = {}
        for r in range(1, job.assigned + 1):
            try:
                table[:, :, r - 1] = _priced(_trials(job, placement, r, trials), count, fewest).T
            except TooLargeError as error:
                left_out.setdefault(str(error), []).append(str(r))
        measurements |= prefixed(f"placed.{number}", dict(zip(_MEASURED, table, strict=True)))
        notes += [
            f"The placement {placement.name} is left out at r = {', '.join(repeats)}, where {why}."
            for why, repeats in left_out.items()
        ]
    return measurements | ({"placed.notes": np.array(notes, str)} if job.placements else {})


def _priced(trials: Iterator[list[float]], count: int, fewest: int) -> np.ndarray:
    """Take `count` trials. If the first few draw no random number and agree, so would the rest."""
    first = np.array(list(islice(trials, fewest)))
    if not first[:, -1].any() and (first == first[0]).all():
        return np.tile(first[0], (count, 1))
    return np.vstack([first, *islice(trials, count - fewest)])


def _trials(job: JobConfig, placement: Function, r: int, trials: Trials) -> Iterator[list[float]]:
    """Yield each trial's measurements. A placement that recurs is priced only once."""
    loads: dict[frozenset, float] = {}
    for trial in range(trials.count):
        rng = trials.generator(f"placement, r = {r}", trial)
        unused = rng.bit_generator.state
        placed = placement.call(
            _PLACEMENT, partial(_placed, job), rng, job.servers, r, job.subfiles
        )
        if placed is None:
            yield [np.nan] * len(_MEASURED)
            continue
        counts, subfiles = frozenset(placed.counts.items()), len(placed.holders)
        if counts not in loads:
            loads[counts] = placed.packed() / (job.keys * subfiles)
        copies = sum(map(len, placed.holders)) / subfiles
        yield [loads[counts], len(counts), subfiles, copies, rng.bit_generator.state != unused]


def _placed(job: JobConfig, holders: Any) -> PlacedJob | None:
    if holders is None:
        return None
    return PlacedJob(read_holders(holders, job.servers), job.servers, job.keys, job.packing_limit)
