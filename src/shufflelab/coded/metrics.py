"""The numbers that a sweep of a job follows, read off each point's tables."""

import pandas as pd

from shufflelab.coded.config import JobConfig
from shufflelab.coded.figures import FIGURES, map_time, tradeoff
from shufflelab.coded.placements.figures import SERIES, has_placements, placements
from shufflelab.drawing.plot import Trend
from shufflelab.results.figures import Curves, figure
from shufflelab.results.formulas import rows_of
from shufflelab.results.metrics import Members, StudySpec

_MOST_NAMED = 5


@figure(
    Trend(
        "The coded load",
        "The values sent in the coded shuffle phase when each subfile is mapped r times, for each "
        "value of the sweep, compared with our formula for the job's number of subfiles.",
        "values sent",
        at="r = {}",
        log_y=True,
    )
)
def coded_load(members: Members[JobConfig]) -> Curves:
    """The values that the coded shuffle sends at each r, beside our model at the job's own N."""
    for label, (_, tables) in members.items():
        rows = rows_of(tables, tradeoff.name, ["coded", "coded_finite"])
        rows = rows.query("series != 'coded' or source != 'model'")  # that is the limit
        yield _at_each_r(rows.replace({"series": {"coded_finite": "coded"}}), label)


@figure(
    Trend(
        "The load of each placement",
        "The fraction of all intermediate values that is sent under each way of placing subfiles "
        "on servers, for each value of the sweep. Each subfile is mapped by r servers chosen in "
        "advance, and a linear program chooses the packets.",
        "packed load / QN",
        at="r = {}",
        series=SERIES,
    ),
    applies=has_placements,
)
def placement_load(members: Members[JobConfig]) -> Curves:
    """Each placement's packed load over QN, at each r that codes."""
    for label, (job, tables) in members.items():
        if job.placements:
            yield _at_each_r(tables[placements.name].query("x > 1"), label)


@figure(
    Trend(
        "The overall Map time",
        "The mean time until every subfile has been mapped by r servers, for each value of the "
        "sweep.",
        "mean Map time (seconds)",
        at="r = {}",
        log_y=True,
    )
)
def job_time(members: Members[JobConfig]) -> Curves:
    """The time until the last subfile is mapped, at each r."""
    for label, (_, tables) in members.items():
        yield _at_each_r(rows_of(tables, map_time.name, ["time"]), label)


def _at_each_r(rows: pd.DataFrame, label: str) -> pd.DataFrame:
    return rows.assign(workload=label, at=[f"{r:.0f}" for r in rows.x])


def _unequal_shares(members: Members[JobConfig]) -> str:
    sizes = sorted({(job.servers, job.keys) for job, _ in members.values()})
    uneven = [f"{servers} servers, {keys} keys" for servers, keys in sizes if keys % servers]
    if not uneven:
        return ""
    where = "; ".join(uneven[:_MOST_NAMED] + (["and more"] if uneven[_MOST_NAMED:] else []))
    return f"The theorem is not tested where the servers cannot share the keys equally: {where}."


STUDIES = StudySpec[JobConfig](
    metrics=(coded_load, placement_load, job_time),
    note=_unequal_shares,
    noted_on=(*FIGURES, coded_load),
)
