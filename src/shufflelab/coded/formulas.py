"""The model rows of a job's tables. They need no simulation, and a job of any size has them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shufflelab.coded import limits
from shufflelab.coded.finite import FiniteShuffle
from shufflelab.coded.model import GAP_CEILING, MapPhase, Shuffle, coding_gain, repetition_gain
from shufflelab.coded.quantiles import exceeded
from shufflelab.config.job import JobConfig
from shufflelab.errors import InputError
from shufflelab.plan.tables import run_time_table
from shufflelab.tables import join, rows
from shufflelab.trials import Trials


class _Line(NamedTuple):
    """A series, as a function of a whole x from `first` to `last`."""

    series: str
    function: Callable[[int], float]
    last: int
    first: int = 1


Lines = Iterator[_Line]
_LARGEST_X = 10**15


def model_table(
    job: JobConfig, trials: Trials | None, figure: str, x: ArrayLike | None = None
) -> pd.DataFrame:
    """Give one figure's `model` rows. Nothing in them is random, so `trials` is not used.

    x is r; but N for `convergence`, and K for `gains_by_servers`. Each series has the x at
    which it is defined: one that follows the race stops at r = p.
    """
    if figure not in FIGURES:
        raise InputError(f"a job has no figure {figure!r}; choose from {', '.join(FIGURES)}")
    points = _usual_x(job, figure) if x is None else _whole(x)
    if figure == "run_time":
        table = run_time_table(job.servers, job.cluster)
        return table[table.x.isin(points)].reset_index(drop=True)
    curves = []
    for series, function, last, first in _LINES[figure](job):
        own = [each for each in points if first <= each <= last]
        curves.append(rows(series, "model", own, [function(each) for each in own]))
    return join(*curves)


def _usual_x(job: JobConfig, figure: str) -> list[int]:
    grids = {"convergence": limits.growing_subfiles, "gains_by_servers": limits.cluster_sizes}
    return grids[figure](job).tolist() if figure in grids else list(range(1, job.servers + 1))


def _whole(x: ArrayLike) -> list[int]:
    points = np.ravel(np.asarray(x, float))
    if not np.all((points >= 1) & (points <= _LARGEST_X) & (points == points.round())):
        raise InputError("a job's x is r, N or K; give whole numbers from 1 to 10^15")
    return points.astype(int).tolist()


def _loads(job: JobConfig) -> tuple[Shuffle, FiniteShuffle]:
    size = job.servers, job.keys, job.subfiles
    return Shuffle(*size), FiniteShuffle(*size, job.assigned)


def _tradeoff(job: JobConfig) -> Lines:
    limit, _ = _loads(job)
    yield _Line("conventional", lambda _: limit.conventional(), job.servers)
    yield _Line("uncoded", limit.uncoded, job.servers)
    yield _Line("coded", limit.coded, job.servers)
    yield _Line("cut_set", limit.cut_set, job.servers)
    yield from _padded_loads(job)


def _padded_loads(job: JobConfig) -> Lines:
    _, finite = _loads(job)
    yield _Line("coded_finite", finite.batched, job.assigned)
    yield _Line("balanced", partial(finite.batched, split="balanced"), job.assigned)
    yield _Line("random", finite.random, job.assigned)
    yield _Line("no_race", lambda r: replace(finite, assigned=r).batched(r), job.servers)


def _padding(job: JobConfig) -> Lines:
    """Each coded load, as per cent over the limit, which is 0 at r = K."""
    limit = Shuffle(job.servers, job.keys, job.subfiles)

    def excess(load: Callable[[int], float], r: int) -> float:
        return round(100 * (load(r) / limit.coded(r) - 1), 6)

    for series, load, last, _ in _padded_loads(job):
        yield _Line(series, partial(excess, load), min(last, job.servers - 1))


def _gains(job: JobConfig) -> Lines:
    (limit, finite), last = _loads(job), job.servers - 1
    yield _Line("repetition", partial(repetition_gain, job.servers), last)
    yield _Line("coding", coding_gain, last)
    yield _Line("overall", lambda r: repetition_gain(job.servers, r) * coding_gain(r), last)
    last = min(job.assigned, last)
    yield _Line("coding_finite", lambda r: limit.uncoded(r) / finite.batched(r), last)
    yield _Line("overall_finite", lambda r: limit.conventional() / finite.batched(r), last)


def _gains_by_servers(_job: JobConfig) -> Lines:
    yield _Line("repetition", lambda k: repetition_gain(k, 2), _LARGEST_X, first=3)
    yield _Line("coding", lambda _: coding_gain(2), _LARGEST_X, first=3)
    yield _Line("overall", lambda k: repetition_gain(k, 2) * coding_gain(2), _LARGEST_X, first=3)


def _times(predict: Callable[[MapPhase, int], float], job: JobConfig) -> Lines:
    limit, finite = _loads(job)
    phase = MapPhase(job.servers, job.subfiles, job.assigned, job.map_rate)
    if job.map_time:
        phase = replace(phase, exceeded=exceeded(job.map_time.frozen()))
    yield _Line("time", partial(predict, phase), job.assigned)
    yield _Line("load", limit.coded, job.assigned)
    yield _Line("load_finite", finite.batched, job.assigned)
    yield _Line("conventional_time", partial(predict, replace(phase, assigned=1)), 1)
    yield _Line("conventional_load", limit.coded, 1)


def _convergence(job: JobConfig) -> Lines:
    """Loads here are fractions of QN, so that one axis serves every N."""

    def limit(r: int, _subfiles: int) -> float:
        return Shuffle(job.servers, 1, 1).coded(r)

    def finite(r: int, subfiles: int) -> float:
        return FiniteShuffle(job.servers, 1, subfiles, job.assigned).batched(r) / subfiles

    for r in range(1, min(job.assigned, job.servers - 1) + 1):
        yield _Line(f"coded r={r}", partial(limit, r), _LARGEST_X)
        yield _Line(f"coded_finite r={r}", partial(finite, r), _LARGEST_X)


def _optimality(job: JobConfig) -> Lines:
    """Everything here is a multiple of the cut-set bound, which is 0 at r = K."""
    limit, finite = _loads(job)

    def over_bound(series: str, load: Callable[[int], float], last: int = job.servers) -> _Line:
        return _Line(series, lambda r: load(r) / limit.cut_set(r), min(last, job.servers - 1))

    yield over_bound("coded", limit.coded)
    yield over_bound("first_cut", limit.first_cut)
    yield over_bound("second_cut", limit.best_second_cut)
    yield _Line("ceiling", lambda _: GAP_CEILING, job.servers - 1)
    yield over_bound("coded_finite", finite.batched, job.assigned)
    yield over_bound("balanced", partial(finite.batched, split="balanced"), job.assigned)


_LINES: dict[str, Callable[[JobConfig], Lines]] = {
    "tradeoff": _tradeoff,
    "padding": _padding,
    "gains": _gains,
    "gains_by_servers": _gains_by_servers,
    "subfile_time": partial(_times, MapPhase.subfile_time),
    "map_time": partial(_times, MapPhase.job_time),
    "convergence": _convergence,
    "optimality": _optimality,
}
FIGURES = (*_LINES, "run_time")
