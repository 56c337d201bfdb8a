from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.stats import binom

from shufflelab.base.histograms import Frequencies
from shufflelab.streams import model
from shufflelab.streams.answers import from_histogram
from shufflelab.streams.other_models import sized_model

COUNTS = np.array([40, 9, 9, 3, 2, 1, 1, 1, 0])
STREAM, T = Frequencies.of(COUNTS), COUNTS.sum()
counts_lists = st.lists(st.integers(0, 5000), min_size=1, max_size=30).filter(any).map(np.array)


def plain_seen(t, counts=COUNTS):
    return sum(1 - (1 - t / counts.sum()) ** int(i) for i in counts)


def plain_uniqueness(t):
    return sum(i * (1 - t / T) ** (i - 1) for i in COUNTS if i) / T


@pytest.mark.parametrize("t", range(7))
def test_seen_matches_all_shuffles(t):
    orders = list(permutations("aaabbc"))
    brute = [np.mean([len(set(order[:k])) for order in orders]) for k in range(7)]
    # Theorem 2 is exact for a prefix of Binomial(T, t/T) length.
    expected = binom.pmf(range(7), 6, t / 6) @ brute
    assert model.seen(Frequencies.of(np.array([3, 2, 1])), t) == pytest.approx(expected)


@pytest.mark.parametrize("t", [0, 0.5, 20, 65, T])
def test_uniqueness_is_theorem_1_even_at_the_ends(t):
    assert model.uniqueness(STREAM, t) == pytest.approx(plain_uniqueness(t))


def test_uniqueness_is_the_slope_of_seen():
    slope = np.diff(model.seen(STREAM, [9.999, 10.001]))[0] / 0.002
    assert model.uniqueness(STREAM, 10) == pytest.approx(slope)


@given(counts_lists, st.floats(0, 0.999))
def test_time_to_see_inverts_seen(counts, share):
    amount = share * np.count_nonzero(counts)
    t = model.time_to_see(Frequencies.of(counts), amount)
    assert plain_seen(t, counts) == pytest.approx(amount, rel=1e-7, abs=1e-7)


@pytest.mark.parametrize("size", range(1, 8))
def test_miss_ratio_is_theorem_3(size):
    tau = brentq(lambda t: plain_seen(t) - size, 0, T)
    expected = (size + (T - tau) * plain_uniqueness(tau)) / T
    assert model.miss_ratio(STREAM, size) == pytest.approx(expected)


def test_a_cache_that_holds_every_key_misses_each_once():
    assert model.miss_ratio(STREAM, [8, 9, 10**12]) == pytest.approx(8 / T)


@pytest.mark.parametrize("warmup", [1, 10, 60])
def test_a_warmup_leaves_out_the_start_of_the_miss_rate(warmup):
    tau = brentq(lambda t: plain_seen(t) - 4, 0, T)
    times = np.linspace(warmup, T, 4001)
    rate = np.trapezoid([plain_uniqueness(min(t, tau)) for t in times], times) / (T - warmup)
    assert model.miss_ratio(STREAM, 4, warmup) == pytest.approx(rate, rel=1e-5)


@pytest.mark.parametrize("size", [1, 4, 7])
def test_che_solves_its_own_equation(size):
    rates = COUNTS / T
    tau = brentq(lambda t: np.sum(1 - np.exp(-rates * t)) - size, 0, 1e6)
    assert model.che_miss_ratio(STREAM, size) == pytest.approx(rates @ np.exp(-rates * tau))


def test_the_three_spill_models():
    m = np.array([33, 40, 1000])
    exact = model.spill(lambda t: model.seen(STREAM, t), T, m)
    assert exact == pytest.approx([2 * plain_seen(33), plain_seen(40) + plain_seen(26), 8])
    assert model.spill_as_transcribed(STREAM, m) == pytest.approx([exact[0], 2 * plain_seen(40), 8])
    assert model.linear_ratio_spill(STREAM, m) == pytest.approx(8)


def test_equal_objects_make_the_byte_model_theorem_3():
    counts = COUNTS[COUNTS > 0]
    requests, volume = sized_model.miss_ratios(counts, np.full(8, 10), np.array([9, 30, 500]), 5)
    expected = [1, *model.miss_ratio(STREAM, [3, 50], 5)]
    assert requests == pytest.approx(expected)
    assert volume == pytest.approx(expected)


def test_interpolating_between_many_sizes_is_close_to_solving_each():
    stream = Frequencies.of(np.ceil(3000 / np.arange(1, 3001) ** 0.9).astype(int))
    sizes = np.arange(1, 3001)
    quick = from_histogram.at_sizes(model.miss_ratio, stream, sizes)
    assert quick == pytest.approx(model.miss_ratio(stream, sizes), abs=1e-4)


def test_pooling_very_many_frequencies_changes_nothing_that_is_printed(monkeypatch):
    stream = Frequencies.of((3e7 / np.arange(1, 300_001) ** 0.8).astype(int))
    sizes, t = 3 ** np.arange(12), np.geomspace(1, stream.items, 30)
    pooled = model.miss_ratio(stream, sizes), model.seen(stream, t)
    assert len(stream.frequency) > model._MOST_CLASSES
    monkeypatch.setattr(model, "_MOST_CLASSES", 10**9)
    assert pooled[0] == pytest.approx(model.miss_ratio(stream, sizes), abs=1e-6)
    assert pooled[1] == pytest.approx(model.seen(stream, t), rel=1e-6)
