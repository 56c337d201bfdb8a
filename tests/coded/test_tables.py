"""A job's tables: the formulas alone, the packed load, and laws of Map time."""

from math import gamma

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError
from running import workload_of
from scipy import stats

import shufflelab
from shufflelab.base.errors import InputError
from shufflelab.coded.config import JobConfig
from shufflelab.coded.facts import JobFacts
from shufflelab.coded.scheme import packing
from shufflelab.coded.simulate import assign, packed, run_maps, shuffle
from shufflelab.results.tables import as_stored, curve

JOB = {"servers": 6, "keys": 6, "subfiles": 200, "assigned": 4}


def built(trials, **changes):
    """Before rounding, so that the tables can be held against each other."""
    job = workload_of("jobs", JOB | changes, trials, name="job")
    return job.tabulate(job.unpack(job.measure()))


@pytest.fixture(scope="module")
def tables():
    return built(100)


@pytest.mark.parametrize("figure", shufflelab.job(**JOB).figures)
def test_the_formulas_alone_are_the_build_s_model_rows(tables, figure):
    rows = tables[figure].query("source == 'model'")
    pd.testing.assert_frame_equal(shufflelab.job(**JOB).model(figure), as_stored(figure, rows))
    x = rows.x.iloc[1]
    one = shufflelab.job(**JOB).model(figure, [x])
    pd.testing.assert_frame_equal(one, rows[rows.x == x].reset_index(drop=True))


@pytest.mark.parametrize(
    ("figure", "x"), [("seen", None), ("tradeoff", [1.5]), ("gains", [0]), ("convergence", np.nan)]
)
def test_what_has_no_formula_is_refused(figure, x):
    with pytest.raises(InputError):
        shufflelab.job(**JOB).model(figure, x)


@pytest.mark.parametrize(
    ("figure", "series", "line"),
    [
        ("tradeoff", "coded", "coded_finite"),
        *(("tradeoff", series, series) for series in ("balanced", "random", "no_race")),
        ("gains", "coding", "coding_finite"),
        ("gains", "overall", "overall_finite"),
        ("convergence", "coded r=3", "coded_finite r=3"),
        ("optimality", "coded", "coded_finite"),
        ("optimality", "balanced", "balanced"),
        ("subfile_time", "load", "load_finite"),
        ("map_time", "load", "load_finite"),
    ],
)
def test_every_simulated_load_has_a_line_through_it(tables, figure, series, line):
    simulated = curve(tables[figure], series, "simulated").value
    model = curve(tables[figure], line, "model").value[simulated.index]
    assert len(simulated) > 3
    assert simulated.to_numpy() == pytest.approx(model.to_numpy(), rel=0.02)


def test_padding_is_the_tradeoff_over_its_limit(tables):
    limit = curve(tables["tradeoff"], "coded", "model").value
    for (series, source), excess in tables["padding"].groupby(["series", "source"]):
        load = curve(tables["tradeoff"], series, source).value[excess.x]
        assert (limit[excess.x] * (1 + excess.value.to_numpy() / 100)).tolist() == pytest.approx(
            load.tolist()
        )
    assert tables["padding"].series.nunique() == 6


def test_packing_the_talk_s_job_where_padding_is_worst():
    rng = np.random.default_rng(0)
    held = run_maps(10, 7, assign(10, 7, 1200, "batches", rng), 500, rng).holdings[4]
    assert shuffle(10, 10, 5, held).balanced > 1.25 * 1200
    assert packed(10, 10, 5, held) == pytest.approx(1254, abs=12)


def test_the_packed_load_is_left_out_past_its_limit(monkeypatch):
    monkeypatch.setattr(packing, "MOST_CHOICES", 150)
    tables = built(2)
    assert curve(tables["tradeoff"], "packed", "simulated").index.tolist() == [1, 2, 4]
    assert "The packed load is left out at r = 3," in JobFacts.read(tables).note


def times(figure, **changes):
    """Give the model's times in units of one map's mean."""
    job = JobConfig(**JOB | changes)
    mean = job.assigned * job.subfiles / (job.map_rate * job.servers)
    table = shufflelab.job(**JOB | changes).model(figure, range(1, job.assigned + 1))
    return curve(table, "time", "model").value / mean


@pytest.mark.parametrize("b", [1.1, 2.5])
def test_pareto_maps_have_the_known_order_statistics(b):
    def rth_of(n, r):
        return np.prod([j / (j - 1 / b) for j in range(n - r + 1, n + 1)]) * (b - 1) / b

    law = {"name": "pareto", "args": {"b": b, "scale": 30}}
    subfile = times("subfile_time", map_time=law).tolist()
    assert subfile == pytest.approx([rth_of(4, r) for r in range(1, 5)], rel=1e-3)
    assert times("map_time", map_time=law)[4] == pytest.approx(rth_of(800, 800), rel=1e-3)


def test_light_and_bounded_laws_have_the_known_order_statistics():
    uniform = times("subfile_time", map_time={"name": "uniform"}).tolist()
    assert uniform == pytest.approx([0.4, 0.8, 1.2, 1.6], rel=1e-3)
    weibull = {"name": "weibull_min", "args": {"c": 0.5}}
    first = stats.weibull_min(0.5, scale=4**-2).mean() / gamma(3)
    assert times("subfile_time", map_time=weibull)[1] == pytest.approx(first, rel=2e-3)


@pytest.mark.parametrize(
    "law",
    [
        {"name": "lognorm", "args": {"s": 0.5}},
        {"name": "bernoulli", "args": {"p": 0.1, "loc": 1}},
        {"name": "zipf", "args": {"a": 6}},
    ],
    ids=lambda law: law["name"],
)
def test_any_law_is_simulated_and_leaves_the_load_alone(law):
    tables = built(300, map_time=law, servers=4, keys=4, assigned=3)
    for figure, series, line, tolerance in [
        ("subfile_time", "time", "time", 0.01),
        ("map_time", "time", "time", 0.08),
        ("map_time", "load", "load_finite", 0.01),  # ties must favour no server
    ]:
        simulated = curve(tables[figure], series, "simulated").value.tolist()
        model = curve(tables[figure], line, "model").value.tolist()
        assert simulated == pytest.approx(model, rel=tolerance)


@pytest.mark.parametrize(
    ("name", "args", "message"),
    [
        ("pareto", {"b": 1}, "no finite mean"),
        ("halfcauchy", {}, "no finite mean"),
        ("invweibull", {"c": 0.4}, "no finite mean"),  # scipy says 2.36
        ("bernoulli", {"p": 0}, "always 0"),
        ("norm", {}, "can be negative"),
    ],
)
def test_a_law_that_cannot_time_a_map_is_refused(name, args, message):
    with pytest.raises(ValidationError, match=message):
        JobConfig(**JOB, map_time={"name": name, "args": args})


def test_the_reader_is_told_of_an_infinite_variance():
    tables = built(2, map_time={"name": "pareto", "args": {"b": 1.5}})
    assert "pareto(b=1.5) has no finite variance" in JobFacts.read(tables).note
