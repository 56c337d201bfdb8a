"""A job's figures: for each, its plot, its models' rows and its simulation's rows.

The series `coded` is the talk's equal split. The engine's scheme `coded` is `balanced` here.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from shufflelab.base.arrays import thinned
from shufflelab.base.import_graph import Deferred, deferred
from shufflelab.coded import limits
from shufflelab.coded import series as shared
from shufflelab.coded.config import JobConfig
from shufflelab.coded.data import R_AXIS, JobData, figure_of_loads, model_rows, time_rows
from shufflelab.coded.facts import JobFacts
from shufflelab.coded.finite import FiniteShuffle
from shufflelab.coded.loads import Loads
from shufflelab.coded.model import GAP_CEILING, MapPhase, Shuffle, coding_gain, repetition_gain
from shufflelab.coded.placements.figures import placement_subfiles, placements
from shufflelab.coded.plan.tables import run_time_table
from shufflelab.coded.quantiles import exceeded
from shufflelab.drawing.plot import Plot, Series
from shufflelab.results.figures import Curves, Drawing, FigureSpec, Measures, figure
from shufflelab.results.tables import mean_rows, rows

_LOAD = "communication load (values sent)"
_GAIN = "gain (factor by which load falls)"
_IN_THE_LIMIT = "limit in N (theorem)"
_CODED = ("coded", "balanced", "random", "no_race", "packed")
_GAINS = ("repetition", "coding", "overall")
_TIMED = ("time", "load", "conventional_time", "conventional_load")
_ASSUMED = (
    "The distribution of Map times is our assumption, and we read the Map rate as subfiles per "
    "second."
)
_PlotOverR = partial(Plot, x_label=R_AXIS, whole_x=True)


def _if_simulated(*series: str) -> Measures:
    return lambda job: () if limits.why_no_simulation(job) else series


def _growing(job: JobConfig) -> Sequence[str] | None:
    schemes, repeats = ("coded", "uncoded", "random"), limits.converging_repeats(job)
    series = (f"{scheme} r={r}" for r in repeats for scheme in schemes)
    return _if_simulated(*series, "conventional")(job)


def _predicted_loads(data: JobData) -> Iterator[tuple[str, Callable[[int], float], int]]:
    """Yield each coded load at the job's own N: its series, its model, and its last r."""
    job, finite = data.job, data.finite
    yield "coded_finite", finite.batched, job.assigned
    yield "balanced", partial(finite.batched, split="balanced"), job.assigned
    yield "random", finite.random, job.assigned
    yield "no_race", lambda r: replace(finite, assigned=r).batched(r), job.servers


def _simulated_loads(data: JobData) -> Iterator[tuple[str, np.ndarray, np.ndarray, np.ndarray]]:
    """Yield each coded load's series, its r, and loads[trial, r] with coding and without."""
    if not data.is_simulated:
        return
    r = np.arange(data.job.assigned) + 1
    batches, random, no_race = map(data.loads, ("coded.batches", "coded.random", "no_race"))
    yield "coded", r, batches.equal, batches.uncoded
    yield "balanced", r, batches.balanced, batches.uncoded
    yield "random", r, random.equal, random.uncoded
    yield "no_race", r, no_race.equal, no_race.uncoded
    packed, uncoded = data.measurements["packed.packed"], data.loads("packed").uncoded
    yield "packed", np.array(limits.packed_repeats(data.job)), packed, uncoded


def _unless_zero(loads: np.ndarray) -> np.ndarray:
    """With few keys a load can be 0, and then a ratio to it is undefined."""
    return np.where(loads > 0, loads, np.nan)


def _gains_of(conventional: np.ndarray, loads: Loads) -> dict[str, np.ndarray]:
    uncoded, coded = _unless_zero(loads.uncoded), _unless_zero(loads.equal)
    return {
        "repetition": conventional / uncoded,
        "coding": uncoded / coded,
        "overall": conventional / coded,
    }


@deferred
def _three_loads() -> Drawing:
    from shufflelab.coded.gains_marked import GainsMarked

    unasked = {
        "coded_finite": Series("equal split, at this N", 0),
        "balanced": shared.BALANCED,
        "random": shared.RANDOM,
        "cut_set": shared.CUT_SET,
        "no_race": shared.NO_RACE,
        "packed": shared.PACKED,
    }
    return GainsMarked(
        "Main result: communication against computation",
        "The number of values sent in the shuffle phase when every piece of the input (a subfile) "
        "is mapped r times. The talk's theorem is the coded load's limit for very many subfiles. "
        "At the job's own size the load lies above it, when coded packets must be padded.",
        R_AXIS,
        _LOAD,
        {
            "conventional": shared.CONVENTIONAL,
            "uncoded": shared.UNCODED,
            "coded": shared.CODED,
            "limit": shared.LIMIT,
            **{name: replace(words, is_usual=False) for name, words in unasked.items()},
        },
        whole_x=True,
    )


@figure_of_loads(_three_loads, measures=_if_simulated("conventional", "uncoded", *_CODED))
def tradeoff(data: JobData) -> Curves:
    """The values that each scheme sends."""
    limit, servers = data.limit, data.job.servers
    yield data.over_r("conventional", lambda _: limit.conventional(), servers)
    yield data.over_r("uncoded", limit.uncoded, servers)
    yield data.over_r("coded", limit.coded, servers)
    yield data.over_r("cut_set", limit.cut_set, servers)
    for series, load, last in _predicted_loads(data):
        yield data.over_r(series, load, last)
    if data.is_simulated:
        yield data.simulated("conventional", data.loads("conventional.batches").uncoded)
        yield data.simulated("uncoded", data.loads("coded.batches").uncoded)
    for series, r, loads, _ in _simulated_loads(data):
        yield data.simulated(series, loads, r)


@figure_of_loads(
    _PlotOverR(
        "The extra load from padding",
        "How much more each coded scheme sends than the talk's theorem, in per cent, when every "
        "subfile is mapped r times. The excess is padding, which makes the parts of a coded packet "
        "equally long. With “no race”, each subfile's servers are chosen in advance, instead of "
        "being the first to finish.",
        y_label="load over the limit (%)",
        series={
            "coded": shared.EQUAL,
            "packed": shared.PACKED,
            "balanced": shared.BALANCED,
            "random": shared.RANDOM,
            "no_race": shared.NO_RACE,
        },
    ),
    measures=_if_simulated(*_CODED),
)
def padding(data: JobData) -> Curves:
    """Each coded load, as per cent over the limit, which is 0 at r = K.

    With no padding a shuffle sends its uncoded load over r. That is the limit, if K divides Q.
    """

    def excess(load: Callable[[int], float], r: int) -> float:
        return round(100 * (load(r) / data.limit.coded(r) - 1), 6)

    for series, load, last in _predicted_loads(data):
        yield data.over_r(series, partial(excess, load), min(last, data.job.servers - 1))
    for series, r, loads, uncoded in _simulated_loads(data):
        samples = 100 * (loads / (_unless_zero(uncoded) / r) - 1)
        step = np.where(data.is_random(series, r), 100 / data.job.subfiles, 0)
        yield mean_rows(series, "simulated", r, samples.round(6), step, (0, np.inf))


@figure_of_loads(
    _PlotOverR(
        "The repetition gain and the coding gain",
        "The factors by which the traffic falls when each subfile is mapped r times (the "
        "repetition gain) and when packets are also coded (the coding gain). They are shown at the "
        "job's own size, and in the talk's limit of very many subfiles.",
        y_label=_GAIN,
        series={
            "overall": Series("both gains", line="overall_finite"),
            "coding": Series("coding gain", line="coding_finite"),
            "repetition": Series("repetition gain"),
            "coding_large_n": Series("coding gain, at a large N"),
            "overall_limit": Series(_IN_THE_LIMIT, line="overall", like="overall"),
            "coding_limit": Series(_IN_THE_LIMIT, line="coding", like="coding"),
        },
        log_y=True,
    ),
    measures=_if_simulated(*_GAINS, "coding_large_n"),
)
def gains(data: JobData) -> Curves:
    """The factors by which repetition, coding and both divide the load."""
    job, limit, finite, last = data.job, data.limit, data.finite, data.job.servers - 1
    yield data.over_r("repetition", partial(repetition_gain, job.servers), last)
    yield data.over_r("coding", coding_gain, last)
    yield data.over_r("overall", lambda r: repetition_gain(job.servers, r) * coding_gain(r), last)
    raced = min(job.assigned, last)
    yield data.over_r("coding_finite", lambda r: limit.uncoded(r) / finite.batched(r), raced)
    yield data.over_r("overall_finite", lambda r: limit.conventional() / finite.batched(r), raced)
    if not data.is_simulated:
        return
    conventional, loads = data.loads("conventional.batches"), data.loads("coded.batches")
    for series, samples in _gains_of(conventional.uncoded, loads.at(np.s_[:, :last])).items():
        yield data.simulated(series, samples)
    if repeats := limits.converging_repeats(job):
        at_largest_n = (data.loads(f"growing.coded {r}").at(np.s_[:, -1]) for r in repeats)
        by_r = [_gains_of(np.ones(1), at_r)["coding"] for at_r in at_largest_n]
        samples, subfiles = np.stack(by_r, axis=1), limits.growing_subfiles(job)[-1]
        step = np.where(data.is_random("coding", repeats), samples.mean(axis=0) / subfiles, 0)
        yield mean_rows("coding_large_n", "simulated", repeats, samples, step, (0, np.inf))


@figure(
    Plot(
        "Gains at r = 2 as the cluster grows",
        "The factors by which the traffic falls when each subfile is assigned to and mapped by two "
        "servers, with one key for each server. As the cluster grows, the gain from mapping twice "
        "fades, and the gain from coding stays.",
        "servers K",
        _GAIN,
        {
            "overall": Series("both gains"),
            "coding": Series("coding gain"),
            "repetition": Series("repetition gain"),
        },
        whole_x=True,
    ),
    measures=_if_simulated(*_GAINS),
    settings=lambda _job: ["Q = K", "p = r = 2"],
)
def gains_by_servers(data: JobData) -> Curves:
    """The gains at r = 2, against the number of servers."""
    servers = [k for k in data.points(limits.cluster_sizes(data.job)) if k > 2]
    yield model_rows("repetition", lambda k: repetition_gain(k, 2), servers)
    yield model_rows("coding", lambda _: coding_gain(2), servers)
    yield model_rows("overall", lambda k: repetition_gain(k, 2) * coding_gain(2), servers)
    if data.is_simulated:
        once, twice = data.loads("mapped_once"), data.loads("mapped_twice")
        for series, gain in _gains_of(once.uncoded, twice).items():
            yield rows(series, "simulated", servers, gain, 0)


@deferred
def _against_time(title: str, caption: str, x_label: str) -> Drawing:
    from shufflelab.coded.load_against_time import LoadAgainstTime

    return LoadAgainstTime(title, f"{caption} {_ASSUMED}", x_label, _LOAD)


def _with_map_times(job: JobFacts) -> list[str]:
    return [*job.settings(), f"μ = {job.map_rate:,g}", f"Map times assumed {job.map_time}"]


def _figure_of_times(title: str, caption: str, x_label: str) -> Callable[..., FigureSpec[JobData]]:
    drawing = partial(_against_time, title, caption, x_label)
    return figure_of_loads(drawing, measures=_if_simulated(*_TIMED), settings=_with_map_times)


def _times_and_loads(data: JobData, predict: Callable[[MapPhase, int], float], time: str) -> Curves:
    job = data.job
    phase = MapPhase(job.servers, job.subfiles, job.assigned, job.map_rate)
    if job.map_time:
        phase = replace(phase, exceeded=exceeded(job.map_time.frozen()))
    yield data.over_r("time", partial(predict, phase), job.assigned)
    yield data.over_r("load", data.limit.coded, job.assigned)
    yield data.over_r("load_finite", data.finite.batched, job.assigned)
    yield data.over_r("conventional_time", partial(predict, replace(phase, assigned=1)), 1)
    yield data.over_r("conventional_load", data.limit.coded, 1)
    if data.is_simulated:
        for prefix, run in (("", "coded"), ("conventional_", "conventional")):
            yield time_rows(f"{prefix}time", data.measurements[f"{run}.{time}"], job.subfiles)
            yield data.simulated(f"{prefix}load", data.loads(f"{run}.batches").equal)


@_figure_of_times(
    "Our version of Fig 5: load against the time to map one subfile",
    "Our version of the talk's Fig 5: waiting for more servers (r) to map a subfile takes "
    "longer, but reduces the number of values sent.",
    "mean time to map one subfile at r servers (seconds, assumed)",
)
def subfile_time(data: JobData) -> Curves:
    """The load, and the time until a subfile is mapped at r servers."""
    return _times_and_loads(data, MapPhase.subfile_time, "subfile_time")


@_figure_of_times(
    "Our version of Fig 6: load against the overall Map time",
    "Our version of the talk's Fig 6: waiting for more servers (r) to map each subfile "
    "lengthens the whole Map phase, but reduces the number of values sent.",
    "mean overall Map time (seconds, assumed)",
)
def map_time(data: JobData) -> Curves:
    """The load, and the time until every subfile is mapped at r servers."""
    return _times_and_loads(data, MapPhase.job_time, "map_time")


def _some_repeats(table: pd.DataFrame) -> dict[str, Series]:
    names = table.series[table.series.str.startswith("coded r=")].unique()
    shown = thinned(np.array(names[1:] if len(names) > 1 else names), 6)
    labels = {name: name.removeprefix("coded ") for name in shown}
    series = {}
    for name, r in labels.items():
        series[name] = Series(r.replace("=", " = "), line=f"coded_finite {r}")
        series[f"limit {r}"] = Series(_IN_THE_LIMIT, line=name, like=name)
    for name, r in reversed(labels.items()):
        # Random assignment differs most from batches at the largest r.
        label = f"random, {r.replace('=', ' = ')}"
        series[f"random {r}"] = Series(label, is_usual=name == shown[-1])
    return series


@figure_of_loads(
    Plot(
        "The coded load as N grows",
        "The fraction of all intermediate values that the talk's coded scheme sends, when each "
        "subfile is mapped r times. It falls to the theorem's limit (dotted) as the number of "
        "subfiles N grows. The lines through the markers are our formula for a finite N.",
        "subfiles N",
        "communication load / QN",
        _some_repeats,
        log_x=True,
    ),
    measures=_growing,
    settings=partial(JobFacts.settings, symbols="KQp"),
)
def convergence(data: JobData) -> Curves:
    """The loads as the number of subfiles grows: as fractions of QN, so that one axis serves."""
    job, subfiles = data.job, limits.growing_subfiles(data.job)

    def limit(r: int, _n: int) -> float:
        return Shuffle(job.servers, 1, 1).coded(r)

    def finite(r: int, n: int) -> float:
        return FiniteShuffle(job.servers, 1, n, job.assigned).batched(r) / n

    def simulated(series: str, r: int, loads: np.ndarray) -> pd.DataFrame:
        step = np.where(data.is_random(series.split()[0], r), 1 / subfiles, 0)
        shares = loads / (float(job.keys) * subfiles)
        return mean_rows(series, "simulated", subfiles, shares, step, (0, 1))

    for r in range(1, min(job.assigned, job.servers - 1) + 1):
        yield model_rows(f"coded r={r}", partial(limit, r), data.points(subfiles))
        yield model_rows(f"coded_finite r={r}", partial(finite, r), data.points(subfiles))
    if not data.is_simulated:
        return
    for r in limits.converging_repeats(job):
        batches, random = data.loads(f"growing.coded {r}"), data.loads(f"growing.random {r}")
        yield simulated(f"coded r={r}", r, batches.equal)
        yield simulated(f"uncoded r={r}", r, batches.uncoded)
        yield simulated(f"random r={r}", r, random.equal)
    yield simulated("conventional", 1, data.loads("growing.conventional").uncoded)


@figure_of_loads(
    _PlotOverR(
        "Load over the cut-set bound",
        "The coded traffic as a multiple of the lower bound for any scheme, which is the larger of "
        "the talk's two cut-set bounds. The talk says that with very many subfiles this ratio "
        "stays below 3 + √5.",
        y_label="load / cut-set bound",
        series={
            "coded": shared.EQUAL,
            "ceiling": Series("3 + √5", 9),
            "balanced": shared.BALANCED,
            "first_cut": Series("first cut", 7),
            "second_cut": Series("second cut", 3),
            "limit": shared.LIMIT,
        },
    ),
    measures=_if_simulated("coded", "balanced"),
)
def optimality(data: JobData) -> Curves:
    """Loads and bounds, as multiples of the cut-set bound, which is 0 at r = K."""
    limit, finite, last = data.limit, data.finite, data.job.servers - 1
    raced = min(data.job.assigned, last)

    def over_bound(load: Callable[[int], float]) -> Callable[[int], float]:
        return lambda r: load(r) / limit.cut_set(r)

    yield data.over_r("coded", over_bound(limit.coded), last)
    yield data.over_r("first_cut", over_bound(limit.first_cut), last)
    yield data.over_r("second_cut", over_bound(limit.best_second_cut), last)
    yield data.over_r("ceiling", lambda _: GAP_CEILING, last)
    yield data.over_r("coded_finite", over_bound(finite.batched), raced)
    yield data.over_r("balanced", over_bound(partial(finite.batched, split="balanced")), raced)
    if data.is_simulated:
        loads = data.loads("coded.batches").at(np.s_[:, :raced])
        bounds = [limit.cut_set(r) for r in range(1, raced + 1)]
        yield data.simulated("coded", loads.equal / bounds)
        yield data.simulated("balanced", loads.balanced / bounds)


@figure(
    Deferred("shufflelab.coded.plan.chart:RUN_TIME"),
    measures=(),
    settings=lambda job: [*job.settings("K"), *(job.cluster.split(", ") if job.cluster else [])],
)
def run_time(data: JobData) -> Curves:
    """The predicted seconds of a whole run on the job's cluster, part by part."""
    table = run_time_table(data.job.servers, data.job.cluster)
    yield table[table.x.isin(data.points())]


FIGURES = (
    tradeoff,
    padding,
    gains,
    gains_by_servers,
    subfile_time,
    map_time,
    convergence,
    optimality,
    run_time,
    placements,
    placement_subfiles,
)
