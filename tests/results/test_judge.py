"""The judge itself: it seldom fails a true claim, and its intervals are possible ones."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from running import Run, workload_of

from shufflelab.coded.data import time_rows
from shufflelab.results import tables
from shufflelab.results.model_error import Gap, beside_model
from shufflelab.results.verdicts import judge, verdict
from shufflelab.streams.claims import CLAIMS
from shufflelab.streams.figures import spill

ZIPF = {"law": "zipf", "exponent": "0.8", "mean": "10"}
SHARES = {"uniqueness", "seen", "lru_time", "lru_size", "frontier", "destination_degree"}
SMALL = {
    "even": ("stream", {"keys": "100", "frequency": {"law": "constant", "mean": "10"}}),
    "skewed": ("graph", {"nodes": "300", "in_degree": ZIPF, "out_degree": "shuffled"}),
}


def curve_error(points, relative=False):
    return Gap(points).error(relative)


def false_failures(kind, settings, sizes, pool=1000):
    """Count each claim's failures in runs of these sizes, with the mean of many trials as model."""
    workload, failures = workload_of(f"{kind}s", settings, pool, seed=0), Counter()
    found = workload.measure()

    def tabulated(start, count):
        some = {k: v[start : start + count] for k, v in found.items() if k.startswith("simulated")}
        return replace(workload, trials=count).tabulate(workload.unpack(found | some))

    truth = {
        name: table.query("source == 'simulated'").assign(source="model")
        for name, table in tabulated(0, pool).items()
        if "source" in table
    }
    claims = [claim for claim in workload.subject.claims() if "recorded" not in claim.name]
    for start, count in zip(np.cumsum([0, *sizes]), sizes, strict=False):
        stored = tabulated(start, count)
        for name, true in truth.items():
            stored[name] = tables.join(true, stored[name].query("source == 'simulated'"))
        verdicts = judge([c for c in claims if "Theorem 4" not in c.name], "w", stored)
        failures.update(dict(zip(verdicts.claim, (verdicts.verdict == "fails") * 1, strict=True)))
    return failures


@pytest.mark.parametrize("name", SMALL)
def test_a_true_claim_fails_at_most_one_time_in_twenty(name):
    failures = false_failures(*SMALL[name], sizes=[3, 5] * 10)
    assert len(failures) >= 5
    assert max(failures.values()) <= 1


@pytest.mark.parametrize("trials", [3, 5])
def test_a_few_trials_fail_no_theorem_on_a_small_stream(tmp_path, trials):
    for seed in "abcde":
        run = Run(tmp_path, "streams", SMALL["even"][1], trials, name=seed)
        assert "fails" not in run.verdicts().values()


def points(samples, model, step=0):
    x = np.arange(samples.shape[1])
    measured = tables.mean_rows("a", "simulated", x, samples, step)
    stored = {
        "spill": tables.join(measured, tables.rows("a", "model", x, model)),
        "summary": tables.summary(kind="any", trials=len(samples)),
    }
    return beside_model(stored, spill)


def test_a_true_model_at_no_tolerance_is_rejected_about_one_time_in_twenty():
    rng = np.random.default_rng(0)
    errors = (curve_error(points(rng.normal(50, size=(8, 30)), 50)) for _ in range(300))
    assert 5 <= sum(verdict(error, 0) == "fails" for error in errors) <= 27


@pytest.mark.parametrize("trials", [3, 5, 50])
def test_a_rare_event_that_no_trial_saw_does_not_fail_its_true_chance(trials):
    rng, chance = np.random.default_rng(0), np.geomspace(0.001, 0.2, 30)
    draws = [rng.binomial(20, chance, size=(trials, 30)) / 20 for _ in range(100)]
    with_room, without = (
        np.mean([curve_error(points(samples, chance, step)).low > 0 for samples in draws])
        for step in (1 / 20, 0)
    )
    assert with_room <= 0.05 < 0.3 < without


@pytest.mark.parametrize("trials", [3, 5, 8])
@pytest.mark.parametrize("subfiles", [1, 12])
def test_the_skewed_time_of_a_tiny_job_does_not_fail_its_true_mean(subfiles, trials):
    maps = np.random.default_rng(0).exponential(size=(trials, 20_000, subfiles))
    found, mean = time_rows("time", maps.max(axis=2), subfiles), sum(1 / np.arange(1, subfiles + 1))
    assert np.mean((found.high < 0.97 * mean) | (found.low > 1.03 * mean)) <= 0.05


def test_the_room_for_unseen_events_shrinks_with_the_samples():
    def outcome(items):
        shares = tables.share_rows("a", "simulated", [0], np.zeros((3, 1)), np.full((3, 1), items))
        return verdict(curve_error(shares.assign(model=0, trials=3)), 0.01)

    assert (outcome(20), outcome(10**6)) == ("inconclusive", "holds")


@pytest.mark.parametrize(
    ("distance", "margin", "expected"),
    [
        ([0.005], [0.004], "holds"),
        ([0.005], [0.006], "inconclusive"),
        ([-0.02], [0.009], "fails"),
        ([0.02], [0.011], "inconclusive"),
        ([0.005] * 50, [0.004] * 50, "inconclusive"),  # many points widen each interval
        ([0.001, 0.001], [0.001, np.nan], "inconclusive"),  # no point is left out
        ([0.5, 0.001], [0.001, np.nan], "fails"),
        ([0.9], [np.nan], "inconclusive"),
    ],
)
def test_the_rule(distance, margin, expected):
    measured = tables.rows("a", "simulated", 0, np.add(distance, 1), margin)
    assert verdict(curve_error(measured.assign(model=1, trials=200)), 0.01) == expected


@pytest.mark.parametrize("model", [0, 1e-15])
def test_an_error_relative_to_nothing_is_at_most_everything(model):
    measured = tables.rows("a", "simulated", [1, 2], [3, 0], 0.1).assign(model=model, trials=9)
    assert 0.9 < curve_error(measured, relative=True).value <= 1


@pytest.mark.parametrize(("samples", "most"), [(60, 0.975), (0.05, 1)])
def test_a_ratio_s_interval_covers_the_truth(samples, most):
    """With few samples it errs on the wide side, and with many it is about right."""
    rng = np.random.default_rng(0)
    counts = rng.poisson(samples, size=(400, 1000))
    found = tables.ratio_rows("a", "simulated", np.arange(1000), rng.poisson(3 * counts), counts)
    assert 0.935 < np.mean((found.low < 3) & (found.high > 3)) <= most


def test_intervals_are_possible_and_have_width_wherever_chance_plays(tmp_path):
    run = Run(tmp_path, "graphs", SMALL["skewed"][1], trials=3)
    for name in run.drawings:
        measured = run.tables[name].query("source == 'simulated'")
        assert (measured.low >= 0).all()
        assert (measured.high <= (1 if name in SHARES else np.inf)).all()
        assert list(measured.x[measured.low == measured.high]) == [0, 1] * (name == "seen")
    found = run.judged()
    assert (found.high[found.figure.isin(SHARES)] <= 1).all()
    assert ((found.low <= found.error) & (found.error <= found.high.fillna(np.inf))).all()


def test_the_trials_that_a_row_asks_for_do_decide_it(tmp_path):
    def row(trials):
        settings = {"keys": 2000, "frequency": ZIPF}
        found = judge(CLAIMS, "w", Run(tmp_path, "streams", settings, trials).tables)
        return found.set_index("claim").loc["Theorem 1: uniqueness"]

    first = row(10)
    assert first.verdict == "inconclusive"
    assert (
        first.why == f"About {first.trials_needed:,.0f} trials would show whether the claim holds."
    )
    assert row(int(first.trials_needed)).verdict == "holds"
    assert row(int(first.trials_needed) // 5).verdict == "inconclusive"
    assert pd.isna(row(1).high)
