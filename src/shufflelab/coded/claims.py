"""The claims of "Coded MapReduce" about a job, and some of our own."""

from dataclasses import replace
from functools import partial
from math import comb

import numpy as np
import pandas as pd

from shufflelab.coded import figures
from shufflelab.coded.facts import JobFacts, has_equal_servers
from shufflelab.coded.placements.figures import placements
from shufflelab.results.model_error import Error, Gap, beside_model, curve_gap, worst_point
from shufflelab.results.tables import Tables, curve, join
from shufflelab.results.verdicts import EXACT, Check, Claim, Tolerance

LIMIT = Tolerance(0.02, "loads with very many subfiles, and gains", is_relative=True)
MAP_TIME = Tolerance(0.03, "Map times", is_relative=True)
FINITE = Tolerance(0.005, "our formula for the load with padding", is_relative=True)
PACKED = Tolerance(0.05, "a packed load, against the theorem's", is_relative=True)
_FEW_SUBFILES = 100
_SIZES = "K servers, Q keys and N subfiles"


def _with_equal_shares(check: Check) -> Check:
    """The talk gives each server Q/K keys, so its loads say nothing where that is not whole."""

    def checked(tables: Tables) -> Gap | Error | None:
        return None if JobFacts.read(tables).has_unequal_shares else check(tables)

    return checked


def _exact_load(series: str, tables: Tables) -> Gap:
    return Gap(_exact(beside_model(tables, figures.tradeoff, [series])))


def _exact(points: pd.DataFrame) -> pd.DataFrame:
    """For a claim about every single run, such as a bound, chance is no excuse."""
    return points.assign(low=points.value, high=points.value)


def _with_coding(points: pd.DataFrame) -> pd.DataFrame:
    """At r = 1 nothing is coded or padded, and each gain is 1 by definition."""
    return points[points.x > 1]


def _limit(assignment: str, tables: Tables) -> Gap | None:
    """Compare the load at the largest N with the limit, at each r above 1."""
    table = tables[figures.convergence.name]
    last = {**tables, figures.convergence.name: table[table.x == table.x.max()]}
    limits_at = [name for name in table.series.unique() if name.startswith("coded r=")]
    points = [
        beside_model(last, figures.convergence, [name.replace("coded", assignment)], model=name)
        for name in limits_at
        if name != "coded r=1"
    ]
    return Gap(join(*points)) if points else None


def _repetition_gain(tables: Tables) -> Gap:
    points = _with_coding(beside_model(tables, figures.gains, ["repetition"]))
    return Gap(_exact(points))


def _coding_gain(tables: Tables) -> Gap:
    points = beside_model(tables, figures.gains, ["coding_large_n"], model="coding")
    return Gap(_with_coding(points))


def _halved_in_the_job(tables: Tables) -> Error | None:
    points = beside_model(tables, figures.tradeoff, ["coded"], model="conventional").query("x == 2")
    return _below(points, points.model / 2, points.model)


def _halved_for_any_cluster(tables: Tables) -> Error | None:
    points = beside_model(tables, figures.gains_by_servers, ["overall"])
    return _below(_exact(points.assign(value=1 / points.value)), 0.5)


def _bound_is_kept(cut: str, tables: Tables) -> Error | None:
    points = _exact(beside_model(tables, figures.optimality, model=cut))
    return worst_point(points, points.model, np.inf)


def _gap(tables: Tables) -> Error | None:
    table = tables[figures.optimality.name]
    gap, ceiling = (curve(table, series, "model") for series in ("coded", "ceiling"))
    return _below(_exact(gap.reset_index().assign(trials=1)), ceiling.value.min())


def _below(
    points: pd.DataFrame, limit: pd.Series | float, scale: pd.Series | float = 1
) -> Error | None:
    """Judge a strict inequality, which equality breaks."""
    return worst_point(points, -np.inf, np.nextafter(limit, 0), scale)


def _finite_load(tables: Tables) -> Gap:
    equal = beside_model(tables, figures.tradeoff, ["coded"], model="coded_finite")
    others = beside_model(tables, figures.tradeoff, ["balanced", "random", "no_race"])
    return Gap(_with_coding(join(equal, others)).query("model > 0"))


def _packed_load(tables: Tables) -> Gap:
    points = _with_coding(beside_model(tables, figures.tradeoff, ["packed"], model="coded"))
    return Gap(points.query("model > 0").assign(lowest=-np.inf))


def _placed_load(series: str, model: str, tables: Tables) -> Gap:
    """A regular placement is the same in every trial. At r = 1 it codes nothing."""
    points = _exact(beside_model(tables, placements, [series], model=model))
    return Gap(_with_coding(points).query("model > 0"))


def _unequal_servers(tables: Tables, _error: Error) -> str:
    if not (ratio := JobFacts.read(tables).speed_ratio):
        return ""
    return (
        f"The formulas assume servers of equal speed, but here the fastest is {ratio:.3g} times as "
        "fast as the slowest."
    )


def _for_equal_servers(claim: Claim) -> Claim:
    return replace(claim, causes=(_unequal_servers, *claim.causes), is_assumed=has_equal_servers)


def _padding(tables: Tables, error: Error) -> str:
    facts = JobFacts.read(tables)
    per_set = facts.subfiles / comb(facts.servers, int(error.at))
    cause = (
        f"Each set of {error.at:.0f} servers shares only {per_set:.2g} subfiles on average, so the "
        "parts of a coded packet differ in length, and the shorter ones are padded."
    )
    return cause if per_set < _FEW_SUBFILES else ""


def _few_subfiles(tables: Tables, _error: Error) -> str:
    subfiles = JobFacts.read(tables).subfiles
    cause = f"Our formula is an approximation for many subfiles, and this job has only {subfiles}."
    return cause if subfiles < _FEW_SUBFILES else ""


def _heavy_tail(tables: Tables, _error: Error) -> str:
    cause = (
        "The distribution of Map times has no finite variance, so a simulated mean tends to be too "
        "low."
    )
    return cause if JobFacts.read(tables).map_time_variance == "infinite" else ""


_of_an_exact_load = partial(Claim, figure=figures.tradeoff, tolerance=EXACT)
_of_the_limit = partial(Claim, figure=figures.convergence, tolerance=LIMIT)
_of_a_gain = partial(Claim, figure=figures.gains, tolerance=LIMIT)
_of_a_bound = partial(Claim, figure=figures.optimality, tolerance=EXACT)
_of_a_time = partial(Claim, tolerance=MAP_TIME, whose="ours", causes=[_heavy_tail])
_of_a_placement = partial(Claim, figure=placements, tolerance=FINITE, whose="ours")

CONVENTIONAL_LOAD = _of_an_exact_load(
    "Conventional load",
    f"With {_SIZES}, conventional MapReduce sends QN(1 − 1/K) values.",
    check=_with_equal_shares(partial(_exact_load, "conventional")),
)
UNCODED_LOAD = _of_an_exact_load(
    "Uncoded load",
    f"With {_SIZES}, each mapped r times, an uncoded shuffle phase sends QN(1 − r/K) values.",
    check=_with_equal_shares(partial(_exact_load, "uncoded")),
)
CODED_LIMIT = _of_the_limit(
    "Coded load in the limit",
    f"With {_SIZES}, each mapped r times, the number of values sent with coding tends to (QN/K)(K "
    "− r)/r as N grows.",
    check=_with_equal_shares(partial(_limit, "coded")),
)
RANDOM_ASSIGNMENT = _of_the_limit(
    "Random assignment",
    "The coded load tends to the theorem's limit even if each subfile is assigned to servers "
    "picked at random.",
    check=_with_equal_shares(partial(_limit, "random")),
)
REPETITION_GAIN = _of_a_gain(
    "Repetition gain",
    "Mapping each subfile on r of the K servers, without coding, divides the load by (K − 1)/(K − "
    "r).",
    check=_with_equal_shares(_repetition_gain),
)
CODING_GAIN = _of_a_gain(
    "Coding gain",
    "With very many subfiles, each mapped r times, coding divides the uncoded load by r.",
    check=_with_equal_shares(_coding_gain),
)
HALVED_IN_THE_JOB = Claim(
    "More than 50% less at r = 2",
    "Mapping each subfile twice, with coding, cuts the load by more than half even at this job's "
    "own size, where packets are padded.",
    figures.tradeoff,
    EXACT,
    _with_equal_shares(_halved_in_the_job),
    whose="ours",
    causes=[_padding],
)
HALVED_AS_K_GROWS = Claim(
    "More than 50% less as K grows",
    "With coding and no padding, mapping each subfile twice cuts the load by more than half, in a "
    "cluster of any size.",
    figures.gains_by_servers,
    EXACT,
    _halved_for_any_cluster,
)
FIRST_BOUND = _of_a_bound(
    "First cut-set bound",
    f"With {_SIZES}, each mapped r times, every scheme sends at least (QN/K)(K − r)/(K − 1) "
    "values.",
    check=_with_equal_shares(partial(_bound_is_kept, "first_cut")),
)
SECOND_BOUND = _of_a_bound(
    "Second cut-set bound",
    f"With {_SIZES}, each mapped r times, every scheme sends at least (QN/K) s (1 − r/⌊K/s⌋) "
    "values, for each s from 1 to K.",
    check=_with_equal_shares(partial(_bound_is_kept, "second_cut")),
)
GAP = _of_a_bound(
    "Gap below 3 + √5",
    "With very many subfiles, the coded load is less than 3 + √5 times the lower bound.",
    check=_gap,
)
TIME_OF_A_SUBFILE = _of_a_time(
    "Time to map a subfile",
    "With the distribution of Map times that we assume for Fig 5, our formula predicts the mean "
    "time until r of a subfile's servers have mapped it.",
    figures.subfile_time,
    check=partial(curve_gap, figure=figures.subfile_time, series=["time"]),
)
TIME_OF_THE_JOB = _of_a_time(
    "Time to map the job",
    "With the distribution of Map times that we assume for Fig 6, our formula predicts the mean "
    "time until every subfile has been mapped r times.",
    figures.map_time,
    check=partial(curve_gap, figure=figures.map_time, series=["time"]),
)
FINITE_LOAD = Claim(
    "Load at a finite N",
    "Our formula, which uses the distribution of the number of values that each group of servers "
    "exchanges, predicts the load at the job's own size, padding included.",
    figures.padding,
    FINITE,
    _with_equal_shares(_finite_load),
    whose="ours",
    causes=[_few_subfiles],
)
PACKED_LOAD = Claim(
    "Packed load near the limit",
    f"Filling the padding with other values brings this job's load to within {PACKED.value:.0%} of "
    "the theorem's limit.",
    figures.padding,
    PACKED,
    _with_equal_shares(_packed_load),
    whose="ours",
    causes=[_padding],
)
BATCHES_LOAD = _of_a_placement(
    "Batches reach the limit",
    "If each subfile's servers are chosen in advance and all batches are equally large, the load "
    "equals the theorem's limit for any number of subfiles.",
    check=_with_equal_shares(partial(_placed_load, "batches", "limit")),
)
HYPERCUBE_LOAD = _of_a_placement(
    "Load of a hypercube",
    f"With {_SIZES}, each mapped r ≥ 3 times, the hypercube placement sends QN(1 − r/K)/(r − 1) "
    "values after packing.",
    check=_with_equal_shares(partial(_placed_load, "hypercube", "hypercube")),
)

_OF_A_RACE = (
    CONVENTIONAL_LOAD,
    UNCODED_LOAD,
    CODED_LIMIT,
    RANDOM_ASSIGNMENT,
    REPETITION_GAIN,
    CODING_GAIN,
    HALVED_IN_THE_JOB,
    HALVED_AS_K_GROWS,
    FIRST_BOUND,
    SECOND_BOUND,
    GAP,
    TIME_OF_A_SUBFILE,
    TIME_OF_THE_JOB,
    FINITE_LOAD,
    PACKED_LOAD,
)
CLAIMS = (*map(_for_equal_servers, _OF_A_RACE), BATCHES_LOAD, HYPERCUBE_LOAD)
