"""A formula is never read in one of two ways in silence: not its x, nor the order of its data."""

import math
import re
from pathlib import Path

import numpy as np
import pytest
from running import workload_of
from scipy.integrate import odeint
from scipy.optimize import brentq

import shufflelab
from shufflelab import InputError
from shufflelab.results import tables
from shufflelab.workloads.run import run

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
FLAT = {"keys": 500, "frequency": {"law": "constant", "mean": 4}}
ZIPF = {"law": "zipf", "exponent": 0.8, "mean": 50}


def own_rows(workload, trials=50):
    return workload.claims(trials).query("whose == 'user'")


def on(figure, series, function, **more):
    return {"function": function, "figure": figure, "series": series, **more}


def added_up(x, data):
    """Theorem 2, as the running sum of Theorem 1."""
    steps = np.diff(np.atleast_1d(x), prepend=np.min(x))
    return np.cumsum(4 * (1 - x + steps / 2) ** 3 * steps)


def solved(x, data):
    return odeint(lambda seen, t: 4 * (1 - t) ** 3, 0, np.atleast_1d(x))


def summed_over_keys(x, data):
    return (1 + x - np.sum(data.keys * (1 - x) ** data.frequency) / 500) - x


@pytest.mark.parametrize(
    ("formula", "vectorized"), [(added_up, True), (solved, True), (summed_over_keys, False)]
)
def test_two_answers_are_shown_and_vectorized_settles_which_is_meant(formula, vectorized):
    def both_interfaces(**how):
        yield lambda: shufflelab.stream(**FLAT).judge("seen", "seen", formula, **how).verdict
        stream = shufflelab.stream(**FLAT, models=on("seen", "seen", formula, **how))
        yield lambda: own_rows(stream, 200).verdict.item()

    for verdict in both_interfaces():
        with pytest.raises(InputError, match="vectorized: true") as refusal:
            verdict()
        shown = re.search(r"x = (\S+): (\S+) when .* and (\S+) when", str(refusal.value))
        x, with_array, alone = map(float, shown.groups())
        right, wrong = (with_array, alone) if vectorized else (alone, with_array)
        assert right == pytest.approx(1 - (1 - x) ** 4, abs=1e-3) != wrong
    assert [verdict() for verdict in both_interfaces(vectorized=vectorized)] == ["holds"] * 2
    assert [verdict() for verdict in both_interfaces(vectorized=not vectorized)] == ["fails"] * 2


def test_answers_that_differ_at_one_x_alone_are_refused():
    def formula(x):
        return np.where((x == 0.9) & (np.size(x) > 1), 0, x)

    with pytest.raises(InputError, match=r"two answers at x = 0\.9:"):
        shufflelab.stream(**FLAT).judge("seen", "seen", formula, trials=2)


@pytest.mark.parametrize(
    "formula",
    [
        lambda x: 1 - (1 - x[:]) ** 4,
        lambda x: 1 - math.pow(1 - x, 4),
        lambda x: 1.0 if x.is_integer() and x else 1 - (1 - x) ** 4,
        lambda x: 1 - (1 - x) ** 4 + 0 * np.nan_to_num(1 / (x + 1e-300)),
    ],
)
def test_a_formula_that_works_in_one_way_or_agrees_in_both_needs_no_flag(formula):
    assert shufflelab.stream(**FLAT).judge("seen", "seen", formula).verdict == "holds"


@pytest.mark.parametrize("figure", ["seen", "uniqueness"])
def test_vectorized_is_obeyed_even_where_two_orders_are_judged(figure):
    def calls(vectorized):
        seen = []

        def formula(x, data):
            seen.append(x)
            return x

        model = on(figure, figure, formula, vectorized=vectorized)
        assert len(own_rows(shufflelab.stream(path=EXAMPLES / "loop.txt", models=model), 2)) == 2
        return seen

    (whole,) = calls(True)
    assert calls(False) == whole.tolist() == sorted(whole)


def che(size, data):
    share = data.frequency / (data.frequency @ data.keys)
    if size >= data.keys.sum():
        return 0
    time = brentq(lambda time: data.keys @ -np.expm1(-share * time) - size, 0, 1e12)
    return data.keys @ (share * np.exp(-share * time))


def test_che_s_formula_holds_on_sprite_shuffled_and_fails_in_its_own_order(real_data):
    how = {"x": (1, 1000)}
    model = on("lru_size", "lru", che, name="f", **how)
    sprite = shufflelab.stream(path=real_data / "sprite.trace.gz", models=model)
    rows = own_rows(sprite, 20)
    assert rows[["claim", "verdict"]].values.tolist() == [
        ["f", "holds"],
        ["f (recorded order)", "fails"],
    ]
    worse = sprite.judge("lru_size", "lru", che, trials=20, **how)
    assert (worse.verdict, worse.source) == ("fails", "recorded")
    assert worse.error == rows.error.iloc[1] == pytest.approx(0.27, abs=0.01)


@pytest.mark.parametrize(
    ("settings", "source", "judged"),
    [
        ({"path": EXAMPLES / "loop.txt"}, None, ["simulated", "recorded"]),
        ({"path": EXAMPLES / "loop.txt"}, "simulated", ["simulated"]),
        ({"path": EXAMPLES / "loop.txt"}, "recorded", ["recorded"]),
        (FLAT | {"locality": {"window": 0.1}}, None, ["simulated", "recorded"]),
        ({"path": EXAMPLES / "twitter.csv", "column": 2, "fill": "6=set"}, None, ["recorded"]),
        (FLAT, None, ["simulated"]),
    ],
)
def test_a_formula_is_judged_in_each_order_unless_one_is_named(settings, source, judged):
    model = on("lru_size", "lru", lambda x, data: 0.5, name="f")
    stream = shufflelab.stream(**settings, models=model | ({"source": source} if source else {}))
    rows, names = own_rows(stream, 5), {"simulated": "f", "recorded": "f (recorded order)"}
    assert list(rows.claim) == [names[each] for each in judged]
    assert stream.table("lru_size", 5).query("series == 'f'").x.is_unique
    worst = stream.judge("lru_size", "lru", model["function"], trials=5, source=source)
    assert (worst.error, worst.source) == (rows.error.max(), judged[rows.error.argmax()])


def test_the_worse_verdict_may_be_that_of_the_shuffles():
    loop = shufflelab.stream(path=EXAMPLES / "loop.txt")
    own = tables.curve(loop.table("seen", 20), "seen", "recorded").value
    found = loop.judge("seen", "seen", lambda x: np.interp(x, own.index, own), trials=20)
    assert (found.verdict, found.source) == ("fails", "simulated")


def without_a_guard(size, data):
    return brentq(lambda share: share * data.keys.sum() - size, 0, 1)


@pytest.mark.parametrize(
    "formula", [without_a_guard, lambda x, data: np.where(x < 1500, 0, np.nan)]
)
def test_a_formula_that_fails_at_some_x_is_told_which_and_how_to_leave_it_out(formula):
    stream = shufflelab.stream(keys=1234, frequency=ZIPF)
    with pytest.raises(InputError, match=r"(?s)at x = 1500\b.*x: \[low, high\]"):
        stream.judge("lru_size", "lru", formula, trials=2)
    assert stream.judge("lru_size", "lru", formula, trials=2, x=(1, 1234)).at <= 1234


@pytest.mark.parametrize("frequency", [ZIPF, {"law": "zipf", "exponent": 2, "mean": 3}])
def test_the_docs_formula_works_at_every_size(frequency):
    model = on("lru_size", "lru", f"{EXAMPLES}/formula.py:qlru_formula", args={"q": 1})
    table = shufflelab.stream(keys=1234, frequency=frequency, models=model).table("lru_size", 2)
    mine, ches = (tables.curve(table, name, "model").value for name in ("qlru_formula", "che"))
    assert mine.index[-1] == 1500
    assert mine.to_dict() == pytest.approx(ches.to_dict(), abs=1e-5)


@pytest.mark.parametrize(
    ("formula", "within", "last"),
    [(che, {}, 1500), (che, {"x": [1, 500]}, 500), (without_a_guard, {}, 1000)],
)
def test_beside_a_few_policy_sizes_a_formula_is_drawn_where_ours_are(formula, within, last):
    settings = {"keys": 1234, "frequency": ZIPF, "policy_sizes": [10, 30, 100, 300]}
    settings |= {
        "policies": "sieve",
        "models": on("lru_size", "sieve", formula, name="f", **within),
    }
    table = run(workload_of("streams", settings, trials=2))["lru_size"]
    mine, ours = (tables.curve(table, name, "model").index for name in ("f", "lru"))
    assert list(mine) == list(ours[ours <= last])


def at_random(rng, servers, copies, subfiles):
    return rng.random((subfiles, servers)).argsort()[:, :copies]


@pytest.mark.slow
def test_following_the_advice_decides_a_formula_for_a_random_placement():
    job = shufflelab.job(servers=6, keys=6, subfiles=120, assigned=3, placements=at_random)
    mean = tables.curve(job.table("placements", 300), "at_random", "simulated").value
    formula = on("placements", "at_random", lambda r, data: mean[r], tolerance=0.002)
    job = shufflelab.job(**job.keys, name="other", models=formula)
    (first,) = own_rows(job, 20).itertuples()
    assert first.verdict == "inconclusive"
    assert 20 < first.trials_needed <= 1000
    assert own_rows(job, int(first.trials_needed)).verdict.item() == "holds"


def test_a_placement_that_draws_nothing_is_not_called_in_every_trial():
    calls = []

    def fixed(rng, servers, copies, subfiles):
        calls.append(copies)
        return [range(copies)]

    job = shufflelab.job(servers=3, keys=3, subfiles=6, assigned=1, placements=fixed)
    assert job.table("summary", 200).set_index("fact").value["placement_trials"] == "200"
    assert len(calls) == 5


def test_no_more_trials_are_advised_for_a_series_that_would_not_get_them():
    job = shufflelab.job(servers=5, keys=5, subfiles=30, assigned=3, trials=400)
    packed = tables.curve(job.table("tradeoff"), "packed", "simulated")
    half_width = (packed.high - packed.value).max()
    formula = on("tradeoff", "packed", lambda r, data: packed.value[r], tolerance=half_width / 2)
    (row,) = own_rows(shufflelab.job(**job.keys, models=formula), 400).itertuples()
    assert (row.verdict, math.isnan(row.trials_needed)) == ("inconclusive", True)
    assert "more trials than can be run" in row.why


def test_x_is_a_float_in_both_interfaces_unless_only_an_int_works():
    def counting(r, data):
        return 24 * math.comb(4 - r, 1)

    job = shufflelab.job(servers=4, keys=4, subfiles=24, assigned=3)
    in_config = shufflelab.job(**job.keys, models=on("tradeoff", "uncoded", counting))
    assert own_rows(in_config, 2).verdict.item() == "holds"
    for formula in counting, lambda r: 24 * np.reciprocal(r) * r * (4 - r):
        assert job.judge("tradeoff", "uncoded", formula, trials=2).verdict == "holds"


@pytest.mark.parametrize(
    ("formula", "vectorized", "said"),
    [(lambda x, data: data.freq, None, "freq"), (lambda x: math.exp(x), True, "`vectorized` is")],
)
def test_a_slip_is_not_blamed_on_the_range_of_x(formula, vectorized, said):
    with pytest.raises(InputError, match=said) as refusal:
        shufflelab.stream(**FLAT).judge("seen", "seen", formula, trials=2, vectorized=vectorized)
    assert "low, high" not in str(refusal.value)
