"""Servers of unequal speeds race at their own rates, and are no test of the talk."""

import numpy as np
import pytest
from running import Run, workload_of

from shufflelab import InputError
from shufflelab.coded import simulate
from shufflelab.workloads.judging import judge_all

JOB = {"servers": 6, "keys": 6, "subfiles": 600, "assigned": 4}
ONE_SLOW = [1, 1, 1, 1, 1, 0.2]


@pytest.fixture(scope="module")
def uneven(tmp_path_factory):
    return Run(tmp_path_factory.mktemp("uneven"), "jobs", JOB | {"speeds": ONE_SLOW}, 200)


def test_a_slow_server_raises_the_packed_load_as_the_reference_has_it(uneven):
    assert uneven.curve("tradeoff", "packed", "simulated")[3] == pytest.approx(808, rel=0.02)
    assert uneven.curve("tradeoff", "coded", "model")[3] == 600


def test_speeds_are_scaled_to_the_mean_rate(tmp_path):
    # Rates of 1.5 and 0.5 times the mean: the first of the two finishes at their sum, as ever.
    pair = {"servers": 2, "keys": 2, "subfiles": 5000, "assigned": 2, "speeds": [30, 10]}
    run = Run(tmp_path, "jobs", pair, 20)
    mean_map = 2 * 5000 / (500 * 2)
    times = run.curve("subfile_time", "time", "simulated") / mean_map
    assert times.tolist() == pytest.approx([1 / 2, 1 / 1.5 + 1 / 0.5 - 1 / 2], rel=0.02)


def test_equal_speeds_change_nothing(tmp_path):
    runs = (Run(tmp_path, "jobs", JOB | more, 3).texts for more in ({}, {"speeds": [0.1] * 6}))
    assert next(runs) == next(runs)


@pytest.mark.parametrize("r", [1, 2, 3])
def test_holders_are_drawn_at_large_n_as_timed_maps_give_them(r):
    rng, speeds, batches = np.random.default_rng(0), (2.0, 1.5, 1.0, 0.4, 0.1), np.full(5, 20_000)
    timed = simulate.run_maps(5, 4, batches, 500, rng, speeds=speeds).holdings[r - 1] / 100_000
    drawn = simulate.draw_holdings(5, 4, r, batches * 10**4, rng, speeds) / 10**9
    assert drawn == pytest.approx(timed, abs=0.006)  # four standard errors
    assert simulate.chances_at_random(5, 4, r, speeds) == pytest.approx(drawn, abs=1e-4)


def test_a_failure_names_the_speeds_and_is_not_the_talk_s(uneven):
    judged = judge_all({"w": uneven.tables}, {})
    failing = judged["claims"].query("verdict == 'fails'")
    assert {"Coded load in the limit", "Time to map the job"} <= set(failing.claim)
    assert failing.why.str.contains("servers of equal speed.* 5 times as fast").all()
    assert set(failing.whose) == {"ours"}
    assert judged["findings"].empty


def test_other_laws_are_raced_but_not_followed_to_large_n(tmp_path):
    law = {"map_time": {"name": "uniform", "args": {"loc": 1, "scale": 0.1}}, "speeds": ONE_SLOW}
    run = Run(tmp_path, "jobs", JOB | law, 3)
    assert "only if their Map times are exponential" in run.facts.note
    assert "Coded load in the limit" not in run.verdicts()
    assert run.curve("tradeoff", "coded", "simulated")[3] > 900  # the slow one never wins


@pytest.mark.parametrize(
    ("speeds", "said"),
    [([1, 2], "each of the 6 servers, but it has 2"), ([1, 1, 1, 1, 1, 0], "speeds.5")],
)
def test_what_is_refused(speeds, said):
    with pytest.raises(InputError, match=said):
        workload_of("jobs", JOB | {"speeds": speeds})
