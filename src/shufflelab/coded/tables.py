"""A job's tables: each model beside its simulation."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from shufflelab.coded import limits, model
from shufflelab.config.job import Job
from shufflelab.plan.tables import run_time_table
from shufflelab.tables import Tables, join, mean_rows, rows, summary
from shufflelab.trials import Measurement, section

_UNCODED, _EQUAL, _BALANCED = range(3)
Curves = Iterator[pd.DataFrame]


def tabulate(job: Job, found: Measurement, trials: int) -> Tables:
    """Lay out every figure's table. `found` is empty for a job too large to simulate."""
    loads = model.Shuffle(job.servers, job.keys, job.subfiles)
    return {
        "tradeoff": join(*_tradeoff(job, loads, found)),
        "gains": join(*_gains(job, found)),
        "gains_by_servers": join(*_gains_by_servers(job, found)),
        "subfile_time": join(*_times(job, found, "subfile_time", model.MapPhase.subfile_time)),
        "map_time": join(*_times(job, found, "map_time", model.MapPhase.job_time)),
        "convergence": join(*_convergence(job, found)),
        "optimality": join(*_optimality(job, loads, found)),
        "run_time": run_time_table(job.servers, job.cluster),
        "summary": summary(
            kind="job",
            **job.model_dump(exclude={"trials", "cluster"}),
            trials=trials,
            convergence_trials=limits.convergence_trials(job, trials),
            note=" ".join(_notes(job)),
        ),
    }


def _modelled(series: str, function: Callable[[int], float], last: int) -> pd.DataFrame:
    r = range(1, last + 1)
    return rows(series, "model", r, [function(each) for each in r])


def _simulated(series: str, samples: np.ndarray) -> pd.DataFrame:
    return mean_rows(series, "simulated", np.arange(samples.shape[1]) + 1, samples)


def _tradeoff(job: Job, loads: model.Shuffle, found: Measurement) -> Curves:
    yield _modelled("conventional", lambda _: loads.conventional(), job.servers)
    yield _modelled("uncoded", loads.uncoded, job.servers)
    yield _modelled("coded", loads.coded, job.servers)
    yield _modelled("cut_set", loads.cut_set, job.servers)
    if found:
        yield _simulated("conventional", found["conventional.batches"][..., _UNCODED])
        for series, scheme in (("uncoded", _UNCODED), ("coded", _EQUAL), ("balanced", _BALANCED)):
            yield _simulated(series, found["coded.batches"][..., scheme])
        yield _simulated("random", found["coded.random"][..., _EQUAL])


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


def _model_gains(servers: int, r: int) -> dict[str, float]:
    repetition, coding = model.repetition_gain(servers, r), model.coding_gain(r)
    return {"repetition": repetition, "coding": coding, "overall": repetition * coding}


def _gains(job: Job, found: Measurement) -> Curves:
    predicted = pd.DataFrame([_model_gains(job.servers, r) for r in range(1, job.servers)])
    yield from (rows(name, "model", predicted.index + 1, predicted[name]) for name in predicted)
    if found:
        conventional = found["conventional.batches"][..., _UNCODED]
        gains = _gain_samples(conventional, found["coded.batches"][:, : job.servers - 1])
        yield from (_simulated(series, samples) for series, samples in gains.items())


def _gains_by_servers(job: Job, found: Measurement) -> Curves:
    servers = limits.cluster_sizes(job)
    predicted = pd.DataFrame([_model_gains(k, 2) for k in servers])
    yield from (rows(name, "model", servers, predicted[name]) for name in predicted)
    if found:
        gains = _gain_samples(found["by_servers"][:, 0, _UNCODED], found["by_servers"][:, 1])
        yield from (rows(name, "simulated", servers, gain, 0) for name, gain in gains.items())


def _times(
    job: Job, found: Measurement, figure: str, predict: Callable[[model.MapPhase, int], float]
) -> Curves:
    loads = model.Shuffle(job.servers, job.keys, job.subfiles)
    runs = (("", "coded", job.assigned), ("conventional_", "conventional", 1))
    for prefix, run, assigned in runs:
        phase = model.MapPhase(job.servers, job.subfiles, assigned, job.map_rate)
        yield _modelled(f"{prefix}time", partial(predict, phase), assigned)
        yield _modelled(f"{prefix}load", loads.coded, assigned)
        if found:
            yield _simulated(f"{prefix}time", found[f"{run}.{figure}"])
            yield _simulated(f"{prefix}load", found[f"{run}.batches"][..., _EQUAL])


def _convergence(job: Job, found: Measurement) -> Curves:
    """Loads here are fractions of QN, so that one axis serves every N."""
    subfiles, unit = limits.growing_subfiles(job), model.Shuffle(job.servers, 1, 1)
    growing = {
        k: v / (job.keys * 1.0 * subfiles[:, None]) for k, v in section("growing", found).items()
    }
    for r in range(1, min(job.assigned, job.servers - 1) + 1):
        yield rows(f"coded r={r}", "model", subfiles, unit.coded(r))
        if str(r) in growing:
            for series, scheme in (("coded", _EQUAL), ("uncoded", _UNCODED)):
                yield mean_rows(
                    f"{series} r={r}", "simulated", subfiles, growing[str(r)][..., scheme]
                )
    if growing:
        yield mean_rows(
            "conventional", "simulated", subfiles, growing["conventional"][..., _UNCODED]
        )


def _optimality(job: Job, loads: model.Shuffle, found: Measurement) -> Curves:
    """Everything here is a multiple of the cut-set bound, which is 0 at r = K."""
    r = range(1, job.servers)
    bound = np.array([loads.cut_set(each) for each in r])
    functions = {
        "coded": loads.coded,
        "first_cut": loads.first_cut,
        "second_cut": loads.best_second_cut,
    }
    for series, function in functions.items():
        yield rows(series, "model", r, np.array([function(each) for each in r]) / bound)
    yield rows("ceiling", "model", r, model.GAP_CEILING)
    if found:
        for series, scheme in (("coded", _EQUAL), ("balanced", _BALANCED)):
            samples = found["coded.batches"][:, : len(r), scheme]
            yield _simulated(series, samples / bound[: samples.shape[1]])


def _notes(job: Job) -> Iterator[str]:
    if reason := limits.why_no_simulation(job):
        yield reason
    elif left := set(range(1, min(job.assigned + 1, job.servers))) - set(
        limits.converging_repeats(job)
    ):
        yield (
            f"At r = {', '.join(map(str, sorted(left)))} a subfile can be held in more than "
            f"{limits.MOST_SUBSETS:,} ways, so those r are not followed to large N."
        )
    if job.keys % job.servers:
        yield (
            "K does not divide Q, so some servers reduce one key more than others. The talk's "
            "loads and bounds assume Q/K keys each: they are drawn, but not judged."
        )
