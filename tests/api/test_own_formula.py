"""`judge` holds a formula to what was measured, over the very span that was measured."""

import numpy as np
import pytest

import shufflelab
from shufflelab.results import tables

ZIPF = {"law": "zipf", "exponent": 0.8, "mean": 10}
WORKLOADS = {
    "stream": shufflelab.stream(keys=2000, frequency=ZIPF),
    "hubs": shufflelab.graph(nodes=2000, in_degree=ZIPF, out_degree="same"),
    "even": shufflelab.graph(
        nodes=999, in_degree={"law": "binomial", "mean": 9}, out_degree="shuffled"
    ),
    "job": shufflelab.job(servers=4, keys=4, subfiles=12, assigned=3, trials=20),
}
SHARES = {"uniqueness", "seen", "lru_time", "lru_size", "frontier", "destination_degree"}
FIGURES = [(name, f) for name, one in WORKLOADS.items() for f in one.figures if f != "run_time"]


def own_model(workload, figure, series):
    return lambda x: (
        workload.model(figure, x).query("series == @series", local_dict={"series": series}).value
    )


@pytest.mark.parametrize(("name", "figure"), FIGURES)
def test_every_built_in_model_has_the_error_of_its_table(name, figure):
    workload, relative, judged = WORKLOADS[name], figure not in SHARES, 0
    table = workload.table(figure)
    for series in table.series.unique():
        model, measured = (tables.curve(table, series, s).value for s in ("model", "simulated"))
        if len(gaps := (measured / model - 1 if relative else measured - model).abs().dropna()):
            formula = own_model(workload, figure, series)
            found = workload.judge(figure, series, formula, relative=relative, vectorized=True)
            assert found.error == pytest.approx(gaps.max(), abs=5e-4, rel=0.01)
            judged += 1
    assert judged and list(table) == tables.COLUMNS


def test_a_mean_over_pooled_bins_holds_as_its_claim_does():
    hubs, figure = WORKLOADS["hubs"], "destination_mean"
    found = hubs.judge(
        figure, "in_unseen", own_model(hubs, figure, "in_unseen"), 0.05, relative=True
    )
    claim = hubs.claims().set_index("claim").loc["Theorem 7: unseen destinations"]
    assert (found.verdict, claim.verdict, round(found.error, 3)) == ("holds", "holds", 0.012)
    assert (found.at, found.source) == (claim["at"], "simulated")
    assert f"simulated curve: the worst error is 0.0125, at x = {found.at}" in found._repr_html_()


@pytest.mark.parametrize(
    ("figure", "series", "formula", "x"),
    [
        ("tradeoff", "uncoded", lambda r: 12 * (4 - r), None),
        ("tradeoff", "no_race", lambda r: 12 * (4 - r) / r, None),
        ("tradeoff", "coded", lambda r: 12 * (4 - r) / r, (3, 3)),
        ("gains", "repetition", lambda r: 3 / (4 - r), None),
    ],
)
def test_an_exact_formula_holds_with_no_tolerance(figure, series, formula, x):
    found = WORKLOADS["job"].judge(figure, series, formula, 0, x=x)
    assert (found.verdict, found.high, found.at) == ("holds", 0, None)


def test_an_uncoded_load_is_left_to_chance_if_the_keys_are_not_shared_evenly():
    job = shufflelab.job(servers=3, keys=4, subfiles=12, assigned=3, trials=5)
    uncoded = job.table("tradeoff").query("series == 'uncoded' and source == 'simulated'")
    assert list(uncoded.low < uncoded.high) == [True, True, False]


def test_a_range_limits_what_is_judged():
    flat = shufflelab.stream(keys=1000, frequency={"law": "constant", "mean": 5})

    def guess(x):
        return flat.judge("seen", "seen", lambda x: 1 - np.exp(-5 * x), x=x)

    assert (guess(None).verdict, guess((0, 0.04)).verdict, guess((0.9, 1)).at) == (
        "fails",
        "holds",
        0.9,
    )
    for x, cause in ((2, 3), "a range that overlaps 0 to 1"), (0.5, "two numbers"):
        with pytest.raises(shufflelab.InputError, match=cause):
            guess(x)
