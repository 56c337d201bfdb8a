"""A job's tables: each model beside its simulation.

The series `coded` is the talk's equal split. The engine's scheme `coded` is `balanced` here.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shufflelab.coded import limits
from shufflelab.coded.formulas import FIGURES, model_table
from shufflelab.coded.model import Shuffle
from shufflelab.config.job import JobConfig
from shufflelab.scheme.packing import MOST_CHOICES
from shufflelab.tables import Tables, join, mean_rows, rows, summary
from shufflelab.trials import Measurement, section

_UNCODED, _EQUAL, _BALANCED, _PACKED = range(4)
_RARE = 1e-9
Curves = Iterator[pd.DataFrame]


def tabulate(job: JobConfig, found: Measurement, trials: int) -> Tables:
    """Lay out every figure's table. `found` is empty for a job too large to simulate."""
    tables = {figure: model_table(job, None, figure) for figure in FIGURES}
    if found:
        tables |= {name: join(tables[name], *lay(job, found)) for name, lay in _SIMULATED.items()}
    tables["summary"] = summary(
        kind="job",
        **job.model_dump(exclude={"trials", "cluster", "map_time"}),
        map_time=job.map_time.describe() if job.map_time else "exponential",
        map_time_variance="finite" if _has_variance(job) else "infinite",
        trials=trials,
        convergence_trials=limits.convergence_trials(job, trials),
        packed_trials=limits.packed_trials(trials),
        note=" ".join(_notes(job)),
    )
    return tables


def _simulated(
    job: JobConfig, series: str, samples: np.ndarray, x: np.ndarray | None = None
) -> pd.DataFrame:
    """Average over the trials, at each r from 1 unless told. A step is one subfile's share."""
    x = np.arange(samples.shape[1]) + 1 if x is None else x
    step = samples.mean(axis=0) / job.subfiles * _by_chance(job, series, x)
    return mean_rows(series, "simulated", x, samples, step, (0, np.inf))


def _by_chance(job: JobConfig, series: str, r: ArrayLike) -> np.ndarray:
    """Mark the r at which who wins a race can change a series. Elsewhere it is exact.

    With equal shares of keys, what is not coded costs the same whoever holds it. Batches that
    go to just r servers have no race.
    """
    r, is_conventional = np.asarray(r), series.startswith("conventional")
    is_uncoded = (r == 1) | (series in ("uncoded", "repetition"))
    has_no_race = (
        is_conventional or series == "no_race" or (r == job.assigned) & (series != "random")
    )
    return ~(has_no_race | is_uncoded & (job.keys % job.servers == 0))


def time_rows(series: str, times: np.ndarray, subfiles: int) -> pd.DataFrame:
    """Average times[trial, r − 1]. With few subfiles they are skewed, so the step is a long one."""
    step = times.max(axis=0) / np.sqrt(subfiles)
    return mean_rows(series, "simulated", np.arange(len(step)) + 1, times, step, (0, np.inf))


def _coded_loads(
    job: JobConfig, found: Measurement
) -> Iterator[tuple[str, np.ndarray, np.ndarray, int]]:
    """Give each series' r, its loads[trial, r, scheme], and which scheme is its own."""
    repeats = np.arange(job.assigned) + 1
    yield "coded", repeats, found["coded.batches"], _EQUAL
    yield "balanced", repeats, found["coded.batches"], _BALANCED
    yield "random", repeats, found["coded.random"], _EQUAL
    yield "no_race", repeats, found["no_race"], _EQUAL
    yield "packed", np.array(limits.packed_repeats(job)), found["packed"], _PACKED


def _tradeoff(job: JobConfig, found: Measurement) -> Curves:
    yield _simulated(job, "conventional", found["conventional.batches"][..., _UNCODED])
    yield _simulated(job, "uncoded", found["coded.batches"][..., _UNCODED])
    for series, r, loads, scheme in _coded_loads(job, found):
        yield _simulated(job, series, loads[..., scheme], r)


def _padding(job: JobConfig, found: Measurement) -> Curves:
    """With no padding a shuffle sends its uncoded load over r: the limit, if K divides Q."""
    for series, r, loads, scheme in _coded_loads(job, found):
        unpadded = np.where(loads[..., _UNCODED] > 0, loads[..., _UNCODED], np.nan) / r
        excess = 100 * (loads[..., scheme] / unpadded - 1)
        step = 100 / job.subfiles * _by_chance(job, series, r)
        yield mean_rows(series, "simulated", r, excess.round(6), step, (0, np.inf))


def _gain_samples(conventional: np.ndarray, loads: np.ndarray) -> dict[str, np.ndarray]:
    # With few keys a load can be 0, and then a gain is undefined.
    uncoded, coded = (
        np.where(loads[..., s] > 0, loads[..., s], np.nan) for s in (_UNCODED, _EQUAL)
    )
    return {
        "repetition": conventional / uncoded,
        "coding": uncoded / coded,
        "overall": conventional / coded,
    }


def _gains(job: JobConfig, found: Measurement) -> Curves:
    conventional = found["conventional.batches"][..., _UNCODED]
    gains = _gain_samples(conventional, found["coded.batches"][:, : job.servers - 1])
    yield from (_simulated(job, series, samples) for series, samples in gains.items())
    if repeats := limits.converging_repeats(job):
        largest = np.stack([found[f"growing.{r}"][:, -1] for r in repeats], axis=1)
        gain = _gain_samples(np.ones(1), largest)["coding"]
        step = (
            gain.mean(axis=0)
            / limits.growing_subfiles(job)[-1]
            * _by_chance(job, "coding", repeats)
        )
        yield mean_rows("coding_large_n", "simulated", repeats, gain, step, (0, np.inf))


def _gains_by_servers(job: JobConfig, found: Measurement) -> Curves:
    servers = limits.cluster_sizes(job)
    gains = _gain_samples(found["by_servers"][:, 0, _UNCODED], found["by_servers"][:, 1])
    yield from (rows(name, "simulated", servers, gain, 0) for name, gain in gains.items())


def _times(figure: str, job: JobConfig, found: Measurement) -> Curves:
    for prefix, run in (("", "coded"), ("conventional_", "conventional")):
        yield time_rows(f"{prefix}time", found[f"{run}.{figure}"], job.subfiles)
        yield _simulated(job, f"{prefix}load", found[f"{run}.batches"][..., _EQUAL])


def _convergence(job: JobConfig, found: Measurement) -> Curves:
    subfiles, growing = limits.growing_subfiles(job), section("growing", found)

    def over_qn(series: str, r: int, run: str, scheme: int) -> pd.DataFrame:
        loads = growing[run][..., scheme] / (float(job.keys) * subfiles)
        step = _by_chance(job, series.split()[0], r) / subfiles
        return mean_rows(series, "simulated", subfiles, loads, step, (0, 1))

    for r in limits.converging_repeats(job):
        yield over_qn(f"coded r={r}", r, str(r), _EQUAL)
        yield over_qn(f"uncoded r={r}", r, str(r), _UNCODED)
        yield over_qn(f"random r={r}", r, f"random {r}", _EQUAL)
    yield over_qn("conventional", 1, "conventional", _UNCODED)


def _optimality(job: JobConfig, found: Measurement) -> Curves:
    loads = Shuffle(job.servers, job.keys, job.subfiles)
    for series, scheme in (("coded", _EQUAL), ("balanced", _BALANCED)):
        samples = found["coded.batches"][:, : job.servers - 1, scheme]
        yield _simulated(
            job, series, samples / [loads.cut_set(r + 1) for r in range(samples.shape[1])]
        )


_SIMULATED: dict[str, Callable[[JobConfig, Measurement], Curves]] = {
    "tradeoff": _tradeoff,
    "padding": _padding,
    "gains": _gains,
    "gains_by_servers": _gains_by_servers,
    "subfile_time": partial(_times, "subfile_time"),
    "map_time": partial(_times, "map_time"),
    "convergence": _convergence,
    "optimality": _optimality,
}


def _has_variance(job: JobConfig) -> bool:
    if not job.map_time:
        return True
    # Where there is none, scipy may give any number. A true one obeys Markov's inequality.
    law = job.map_time.frozen()
    with np.errstate(all="ignore"):
        variance, far_out = law.var(), law.isf(_RARE)
        return bool(0 <= variance < np.inf and not _RARE * far_out**2 > variance + law.mean() ** 2)


def _notes(job: JobConfig) -> Iterator[str]:
    def all_but(kept: list[int]) -> str:
        repeats = range(1, min(job.assigned + 1, job.servers))
        return ", ".join(str(r) for r in repeats if r not in kept)

    if reason := limits.why_no_simulation(job):
        yield reason
    else:
        if left := all_but(limits.converging_repeats(job)):
            yield (
                f"At r = {left} a subfile can be held in more than {limits.MOST_SUBSETS:,} ways, "
                "so those r are not followed to large N."
            )
        if left := all_but(limits.packed_repeats(job)):
            yield (
                f"The packed load is left out at r = {left}, where its linear program would "
                f"choose among more than {MOST_CHOICES:,} moves."
            )
        if job.map_time and not _has_variance(job):
            yield (
                f"{job.map_time.describe()} has no finite variance, so simulated Map times tend "
                "to fall short of their mean, by more than their intervals show."
            )
    if job.keys % job.servers:
        yield (
            "K does not divide Q, so some servers reduce one key more than others. The models of "
            "the loads and bounds assume Q/K keys each: they are drawn, but not judged."
        )
