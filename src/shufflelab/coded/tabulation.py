"""From a job's measurements to its figures' data and its facts."""

from collections.abc import Iterator

import numpy as np

from shufflelab.base.limits import MOST_TRIALS
from shufflelab.coded import limits
from shufflelab.coded.config import JobConfig
from shufflelab.coded.data import JobData, JobSizes, checked_x
from shufflelab.coded.facts import JobFacts, unequal_shares_note
from shufflelab.coded.figures import FIGURES
from shufflelab.coded.placements import figures as placed
from shufflelab.results.figures import Tabulation

_RARE = 1e-9


def _facts(job: JobConfig, data: JobData, trials: int) -> JobFacts:
    placement_trials = limits.placement_trials(job.servers, job.assigned, job.subfiles, trials)
    data_size = f"{job.cluster.data / 1e9:g}GB"
    return JobFacts(
        servers=job.servers,
        keys=job.keys,
        subfiles=job.subfiles,
        assigned=job.assigned,
        map_rate=job.map_rate,
        map_time=job.map_time.describe() if job.map_time else "exponential",
        map_time_variance="finite" if _has_variance(job) else "infinite",
        speed_ratio=max(job.speeds) / min(job.speeds) if job.unequal_speeds else None,
        cluster=f"{data_size} of input, Map at {job.cluster.map_speed}, link of {job.cluster.link}",
        trials=trials,
        convergence_trials=limits.convergence_trials(job, trials),
        most_convergence_trials=limits.convergence_trials(job, MOST_TRIALS),
        packed_trials=limits.packed_trials(trials),
        placement_trials=placement_trials if job.placements else None,
        note=" ".join([*_notes(job), *_left_out(job, data), *placed.notes(data)]),
    )


def _has_variance(job: JobConfig) -> bool:
    if not job.map_time:
        return True
    # Where there is none, scipy may give any number. A true one obeys Markov's inequality.
    law = job.map_time.frozen()
    with np.errstate(all="ignore"):
        variance, far_out = law.var(), law.isf(_RARE)
        return bool(0 <= variance < np.inf and not _RARE * far_out**2 > variance + law.mean() ** 2)


def _left_out(job: JobConfig, data: JobData) -> Iterator[str]:
    def all_but(kept: list[int]) -> str:
        repeats = range(1, min(job.assigned + 1, job.servers))
        return ", ".join(str(r) for r in repeats if r not in kept)

    if reason := limits.why_no_simulation(job):
        yield reason
    else:
        if job.unequal_speeds and job.map_time:
            yield (
                "Servers of unequal speeds are simulated with very many subfiles only if their Map "
                "times are exponential."
            )
        elif left := all_but(limits.converging_repeats(job)):
            yield (
                f"At r = {left} there are more than {limits.MOST_SUBSETS:,} ways to choose a "
                "subfile's servers, so the job is not simulated with very many subfiles there."
            )
        if left := all_but(limits.packed_repeats(job)):
            yield (
                f"The packed load is left out at r = {left}, where its linear program would have "
                f"more than {limits.packing_limit(job):,} variables; raise packing_limit."
            )
    yield from placed.left_out(data)


def _notes(job: JobConfig) -> Iterator[str]:
    if job.map_time and not _has_variance(job) and not limits.why_no_simulation(job):
        yield (
            f"{job.map_time.describe()} has no finite variance, so simulated Map times tend "
            "to fall short of their mean, by more than their intervals show."
        )
    if job.unequal_speeds:
        yield "The simulated servers have unequal speeds, but the formulas assume equal speeds."
    if reason := unequal_shares_note(job):
        yield reason


TABULATION = Tabulation[JobConfig, JobData](
    figures=FIGURES,
    measured=JobData,
    unmeasured=lambda job, _trials, x: JobData(job, x=checked_x(x)),
    facts=_facts,
    cautions=_left_out,
    for_formulas=lambda job, _data: JobSizes(job.servers, job.keys, job.subfiles, job.assigned),
)
