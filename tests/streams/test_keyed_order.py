"""The order that is never stored, held against a true shuffle."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare, ttest_ind

from shufflelab.base.histograms import Frequencies
from shufflelab.streams.answers.questions import StreamLikeConfig
from shufflelab.streams.generate.permutation import draw_key, permuted, permuted_range
from shufflelab.streams.generate.shuffles import keyed_shuffle, shuffled
from shufflelab.streams.simulate import observe
from shufflelab.streams.simulators.probes import Probes


@given(st.integers(1, 5000), st.integers(0, 99))
def test_it_is_a_permutation_by_either_route(size, seed):
    key = draw_key(size, np.random.default_rng(seed))
    places = permuted_range(0, size, key)
    assert sorted(places) == list(range(size))
    assert permuted(size // 2, key) == places[size // 2]


def test_it_spreads_evenly_past_32_bits():
    size = 6_800_000_000
    places = permuted_range(size - 200_000, size, draw_key(size, np.random.default_rng(0)))
    assert len(np.unique(places)) == len(places)
    pairs = 30 * (places[:-1] * 30 // size) + places[1:] * 30 // size
    assert chisquare(np.bincount(pairs, minlength=900)).pvalue > 1e-3


def test_every_order_of_four_items_is_equally_likely():
    rng = np.random.default_rng(0)
    orders = Counter(tuple(permuted_range(0, 4, draw_key(4, rng))) for _ in range(12_000))
    assert len(orders) == 24
    assert chisquare(list(orders.values())).pvalue > 1e-3


@given(st.lists(st.integers(0, 60), min_size=1, max_size=40).filter(any))
def test_each_key_occurs_exactly_as_often_as_it_should(counts):
    stream = Frequencies.of(np.array(counts))
    ids = np.concatenate(list(keyed_shuffle(stream, np.random.default_rng(0))))
    assert np.bincount(ids, minlength=len(counts)).tolist() == sorted(counts)


@pytest.mark.parametrize("name", ["seen", "misses.lru", "pairs"])
def test_it_measures_like_a_true_shuffle(name):
    stream = Frequencies.of(np.ceil(400 / np.arange(1, 501) ** 0.8).astype(int))
    probes, rng = Probes.of(StreamLikeConfig(), stream), np.random.default_rng(0)
    keyed, true = (
        np.array([observe(order(stream, rng), probes, 500)[name] for _ in range(400)], float)
        for order in (keyed_shuffle, shuffled)
    )
    varies = (true.std(axis=0) > 1) & (keyed.std(axis=0) > 1)
    assert ttest_ind(keyed[:, varies], true[:, varies]).pvalue.min() > 1e-3 / varies.sum()
    assert keyed[:, varies].std(axis=0) == pytest.approx(true[:, varies].std(axis=0), rel=0.2)
