"""The figures of a job that has `placements`."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from shufflelab.base.trials import Measurement, section
from shufflelab.coded.config import JobConfig
from shufflelab.coded.data import R_AXIS, JobData, figure_of_loads, model_rows
from shufflelab.coded.model import Shuffle, hypercube_load
from shufflelab.drawing.descriptions import with_any_other
from shufflelab.drawing.plot import Plot, Series
from shufflelab.results.figures import Curves, figure
from shufflelab.results.tables import mean_rows, rows

SERIES = {
    "batches": Series("batches (talk)", 0),
    "ring": Series("ring", 1),
    "hypercube": Series("hypercube", 2),
    "random": Series("random", 3),
    "limit": Series("limit", 6),
}


def _names(job: JobConfig) -> list[str]:
    return [placement.name for placement in job.placements]


def has_placements(job: JobConfig) -> bool:
    """Return whether a job has these figures."""
    return bool(job.placements)


@figure_of_loads(
    Plot(
        "The load of each placement",
        "The fraction of all intermediate values that is sent under each way of placing subfiles "
        "on servers. Each subfile is mapped by r servers chosen in advance, and a linear program "
        "chooses the packets. The talk's batches reach the theorem's limit, which no placement can "
        "beat.",
        R_AXIS,
        "packed load / QN",
        with_any_other(SERIES),
        whole_x=True,
    ),
    applies=has_placements,
    measures=_names,
    settings=lambda job: job.settings("KQ"),
)
def placements(data: JobData) -> Curves:
    """Each placement's packed load, as a share of all its values."""
    job = data.job
    yield data.over_r("limit", Shuffle(job.servers, 1, 1).coded, job.assigned)
    if any(placement.name == "hypercube" for placement in job.placements):
        repeats = [r for r in data.points() if r <= job.assigned and job.servers % r == 0]
        yield model_rows("hypercube", partial(hypercube_load, job.servers), repeats)
    for name, trials in measured(data):
        step = trials["is_random"].max(axis=0) / trials["subfiles"].mean(axis=0)
        yield mean_rows(name, "simulated", _repeats(job), trials["load"], step, (0, 1))


@figure(
    Plot(
        "The subfiles that each placement needs",
        "How many distinct sets of servers each placement uses, when every subfile is stored on r "
        "servers. The input must be cut into at least that many subfiles.",
        R_AXIS,
        "distinct sets of servers",
        with_any_other(SERIES),
        log_y=True,
        whole_x=True,
    ),
    applies=has_placements,
    measures=_names,
    settings=lambda job: job.settings("KQ"),
)
def placement_subfiles(data: JobData) -> Curves:
    """The distinct sets of holders of each placement."""
    yield rows("batches", "model", [], [])
    for name, trials in measured(data):
        step = trials["is_random"].max(axis=0)
        yield mean_rows(name, "simulated", _repeats(data.job), trials["sets"], step, (1, np.inf))


def measured(data: JobData) -> Iterator[tuple[str, Measurement]]:
    """Yield each placement's name and its trials."""
    for number, placement in enumerate(data.job.placements):
        if trials := section(f"placed.{number}", data.measurements):
            yield placement.name, trials


def left_out(data: JobData) -> list[str]:
    """Say where a placement was too large to price."""
    return data.measurements.get("placed.notes", np.array([])).tolist()


def notes(data: JobData) -> Iterator[str]:
    """Say where a placement does not keep the copies that it is drawn at, or gave no holders."""
    for name, trials in measured(data):
        repeats, copies = _repeats(data.job), trials["copies"].mean(axis=0)
        is_other = np.abs(copies / repeats - 1) > 0.01
        means = map("{:.3g} at r = {}".format, copies[is_other], repeats[is_other])
        if is_other.any():
            yield (
                f"The placement {name} does not store each subfile on r servers: the mean number "
                f"is {', '.join(means)}."
            )
        is_absent = np.isnan(trials["load"])
        if len(sometimes := repeats[is_absent.any(axis=0) & ~is_absent.all(axis=0)]):
            yield (
                f"The placement {name} is left out at r = {', '.join(map(str, sometimes))}, "
                "where it returned None in some trials."
            )


def _repeats(job: JobConfig) -> np.ndarray:
    return np.arange(job.assigned) + 1
