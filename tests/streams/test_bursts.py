"""Streams with locality: their generator, our two models of them, and the verdicts."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from running import Run, workload_of

import shufflelab
from shufflelab.base.histograms import Frequencies
from shufflelab.streams.claims import OF_OWN_ORDER
from shufflelab.streams.generate.bursts import bursts
from shufflelab.streams.other_models.burst_model import Bursts

ZIPF = {"law": "zipf", "exponent": 0.8, "mean": 10}
OWN_ORDER = "Theorem 3: miss ratio (recorded order)"


def run_of(folder, window, keys=10_000, trials=12, **more):
    settings = {"keys": keys, "frequency": ZIPF, "locality": {"window": window}, **more}
    return Run(folder, "streams", settings, trials)


@pytest.fixture(scope="module")
def bursty(tmp_path_factory):
    return run_of(tmp_path_factory.mktemp("bursty"), 0.1, trials=30)


@given(st.lists(st.integers(0, 40), min_size=1), st.floats(1e-9, 1), st.integers(1, 50))
def test_counts_are_exact(counts, window, burst):
    keys = bursts(np.random.default_rng(0), np.array(counts), window, burst)
    assert np.bincount(keys, minlength=len(counts)).tolist() == counts


def test_a_narrow_window_keeps_each_burst_together():
    keys = bursts(np.random.default_rng(0), np.full(50, 7), 1e-9, 4)
    runs = np.diff([0, *np.flatnonzero(np.diff(keys)) + 1, len(keys)])
    assert set(runs) <= {3, 4, 7}


@pytest.mark.parametrize(("window", "burst"), [(1, 16), (0.01, 1)])
def test_a_window_or_a_burst_of_1_makes_every_order_as_likely(window, burst):
    rng = np.random.default_rng(0)
    orders = [bursts(rng, np.array([2, 2]), window, burst) for _ in range(3000)]
    _, counts = np.unique(orders, axis=0, return_counts=True)
    assert counts == pytest.approx([500] * 6, abs=82)  # four standard errors


@pytest.mark.parametrize(("window", "share"), [(0.5, 0.1), (0.1, 0.5), (0.7, 0.6), (0.2, 0.95)])
def test_the_chance_of_a_burst_is_that_of_its_random_times(window, share):
    rng = np.random.default_rng(0)
    times = (rng.random((200_000, 1)) + window * rng.random((200_000, 3))) % 1
    model = Bursts(Frequencies.of(np.array([3])), window, 16)
    assert model.seen(3 * share) == pytest.approx((times < share).any(axis=1).mean(), abs=0.004)


@pytest.mark.parametrize(
    ("law", "window", "expected"),
    [
        ({"law": "constant", "mean": 10}, 0.1, (0.18182, 0.1732, 66_143)),
        (ZIPF, 1, (0.42829, 0.5731, 72_511)),
        (ZIPF, 0.01, (0.12348, 0.1129, 20_594)),
    ],
)
def test_the_reference_values(law, window, expected):
    stream = shufflelab.stream(keys=10_000, frequency=law, locality={"window": window})
    places = {"seen": 0.1, "lru_size": 1000, "spill": 1000}
    values = [
        stream.model(f, x).query("series == 'bursts'").value.item() for f, x in places.items()
    ]
    assert values == pytest.approx(expected, rel=5e-4)


def test_the_talk_s_model_fits_the_shuffle_and_not_the_bursts(bursty):
    judged = bursty.judged().set_index("claim")
    assert judged.verdict["Theorem 3: miss ratio"] == "holds"
    assert judged.loc[OWN_ORDER, ["verdict", "whose"]].tolist() == ["fails", "ours"]
    assert judged.error[OWN_ORDER] == pytest.approx(0.40, abs=0.01)
    recorded = bursty.tables["lru_size"].query("source == 'recorded'")
    assert (recorded.high > recorded.low).all()


@pytest.mark.parametrize("claim", OF_OWN_ORDER, ids=lambda claim: claim.name)
def test_our_model_holds_and_a_wrong_one_fails(bursty, claim):
    table = bursty.tables[claim.figure.name]
    is_ours = table.series.isin(["bursts", "locality"])
    wrong = table.assign(value=table.value * np.where(is_ours, 1.05, 1))
    assert bursty.verdicts()[claim.name] == "holds"
    assert bursty.verdicts(bursty.tables | {claim.figure.name: wrong})[claim.name] == "fails"


def test_its_shuffles_are_those_of_the_law_alone(tmp_path):
    plain = Run(tmp_path, "streams", {"keys": 100, "frequency": ZIPF, "policies": "random"}, 3)
    ordered = run_of(tmp_path, 0.1, keys=100, trials=3, policies="random")
    for policy in "lru", "random":
        assert ordered.curve("lru_size", policy, "simulated").equals(
            plain.curve("lru_size", policy, "simulated")
        )


def test_with_a_window_of_1_the_theorems_fit_its_own_order_too(tmp_path):
    assert set(run_of(tmp_path, 1, warmup="20%").verdicts().values()) <= {"holds", "inconclusive"}


def test_with_few_keys_in_a_window_it_says_so(tmp_path, bursty):
    narrow = run_of(tmp_path, 0.001)
    row = narrow.judged().set_index("claim").loc["Model of bursts: miss ratio"]
    assert row.verdict == "fails"
    assert "at least 100, and here it is 10" in row.why
    assert (narrow.facts.note, bursty.facts.note) == (row.why, None)


def test_a_saved_trial_is_the_one_that_was_measured(tmp_path):
    stream = shufflelab.stream(keys=200, frequency=ZIPF, locality={"window": "10%"}, trials=1)
    stream.save(tmp_path / "t.npy")
    measured = stream.table("lru_size").query(
        "series == 'lru' and source == 'recorded' and x == 50"
    )
    assert (
        shufflelab.lru_curve(np.load(tmp_path / "t.npy"), 50).miss_ratio.item()
        == measured.value.item()
    )


def test_the_locality_aware_model_of_a_trace_is_judged_with_no_excuse(tmp_path):
    # Half of it loops over 10 keys and half over 1,000, so no stretch holds the mean.
    keys = [*np.arange(5000) % 10, *np.arange(5000) % 1000]
    np.savetxt(tmp_path / "t.txt", keys, "%d")
    judged = Run(tmp_path, "streams", {"path": "t.txt"}, 3).judged().set_index("claim")
    row = judged.loc["Locality-aware model: miss ratio"]
    assert (row.verdict, row.whose, row.low) == ("fails", "ours", row.error)
    assert "the number varies too much" in row.why


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"keys": "1e7", "locality": {"window": 0.1}}, "limited to 50,000,000"),
        ({"locality": {"window": 0}}, "locality.window"),
        ({"locality": {"window": 2}}, "between 0 and 1"),
        ({"locality": {"window": 0.1, "burst": 0}}, "locality.burst"),
        ({"locality": {"widow": 0.1}}, "did you mean 'window'"),
    ],
)
def test_what_is_refused(settings, said):
    with pytest.raises(shufflelab.InputError, match=said):
        workload_of("streams", {"keys": 10, "frequency": ZIPF} | settings)
