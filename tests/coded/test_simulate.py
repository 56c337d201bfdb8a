from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_ind

from shufflelab.coded.scheme.exchange import exchange
from shufflelab.coded.simulate import assign, draw_holdings, run_maps, shuffle
from shufflelab.coded.subsets import numbers, subsets


@st.composite
def jobs(draw):
    servers = draw(st.integers(2, 6))
    assigned = draw(st.integers(1, servers))
    return (
        servers,
        draw(st.integers(1, 9)),
        draw(st.integers(1, 25)),
        assigned,
        draw(st.integers(1, assigned)),
    )


@pytest.mark.parametrize(("servers", "size"), [(1, 1), (6, 1), (6, 3), (6, 6), (70, 2)])
def test_subsets_are_all_there_and_numbered_in_order(servers, size):
    listed = subsets(servers, size)
    assert set(map(tuple, listed.tolist())) == set(combinations(range(servers), size))
    assert numbers(listed, servers).tolist() == list(range(comb(servers, size)))


@given(jobs(), st.sampled_from(["batches", "random"]), st.integers(0, 99))
def test_the_fast_count_equals_the_packets_sent_on_real_bytes(job, how, seed):
    servers, keys, subfiles, assigned, r = job
    rng = np.random.default_rng(seed)
    batches = assign(servers, assigned, subfiles, how, rng)
    holdings = run_maps(servers, assigned, batches, 1, rng).holdings[r - 1]
    holders = [tuple(members) for members in subsets(servers, r).repeat(holdings, axis=0).tolist()]
    # A value of r bytes can be cut r ways exactly, so nothing is rounded.
    values = [
        [rng.bytes(r * len(range(k, keys, servers))) for k in range(servers)] for _ in holders
    ]
    assert len(holders) == subfiles
    for scheme, load in shuffle(servers, keys, r, holdings)._asdict().items():
        done = exchange(servers, holders, values, scheme)
        assert done.load == pytest.approx(r * load)
        assert done.has == [list(column) for column in zip(*values, strict=True)]


@given(jobs())
def test_batches_differ_by_one_subfile_at_most(job):
    servers, _, subfiles, assigned, _ = job
    sizes = assign(servers, assigned, subfiles, "batches", np.random.default_rng(0))
    assert sizes.sum() == subfiles
    assert np.ptp(sizes) <= 1


def talk_trials(how, trials=300):
    rng = np.random.default_rng(0)
    return [run_maps(10, 7, assign(10, 7, 1200, how, rng), 500, rng) for _ in range(trials)]


def loads(phases, r):
    return np.array([shuffle(10, 10, r, phase.holdings[r - 1]) for phase in phases])


def test_the_talk_s_job_matches_separate_simulations():
    phases = talk_trials("batches")
    # Each is (mean, one trial's deviation), for the equal split and then the balanced.
    reference = {
        2: [(5324, 57), (4800.6, 1.4)],
        4: [(2589, 44), (2172, 40)],
        6: [(1213, 25), (1066, 24)],
        7: [(514.29, 0.02), (514.29, 0.02)],
    }
    for r, splits in reference.items():
        for found, (mean, deviation) in zip(loads(phases, r).mean(axis=0)[1:], splits, strict=True):
            assert found == pytest.approx(mean, abs=4 * deviation * np.sqrt(2 / 300))
    assert np.mean([p.subfile_time for p in phases], axis=0)[[0, 6]] == pytest.approx(
        [0.24, 4.356], rel=0.01
    )
    assert np.mean([p.job_time for p in phases], axis=0)[[0, 6]] == pytest.approx(
        [1.84, 16.15], rel=0.04
    )


def test_random_assignment_matches_separate_simulations():
    phases = talk_trials("random")
    found = [loads(phases, r)[:, 1].mean() for r in (2, 4, 7)]
    assert found == pytest.approx([5340, 2590, 750], rel=0.01)


def test_drawing_whole_batches_is_the_same_as_timing_each_map():
    rng = np.random.default_rng(1)
    batches = assign(10, 7, 1200, "batches", rng)
    drawn = [shuffle(10, 10, 4, draw_holdings(10, 7, 4, batches, rng))[1:] for _ in range(300)]
    assert ttest_ind(drawn, loads(talk_trials("batches"), 4)[:, 1:]).pvalue.min() > 1e-3
