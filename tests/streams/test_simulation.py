from math import comb

import numpy as np
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab.base.chunks import Chunk
from shufflelab.base.histograms import Frequencies
from shufflelab.streams.answers.questions import StreamLikeConfig
from shufflelab.streams.generate.shuffles import shuffled
from shufflelab.streams.other_models import locality
from shufflelab.streams.simulate import observe
from shufflelab.streams.simulators import sized_lru
from shufflelab.streams.simulators.distances import COLD, LruStack
from shufflelab.streams.simulators.gaps import GapCounter
from shufflelab.streams.simulators.probes import Probes

traces = st.lists(st.integers(0, 25), min_size=1, max_size=300)
chunk_lengths = st.integers(1, 80)


def chunks(keys, length):
    ids = np.array(keys, np.uint32)
    return [ids[start : start + length] for start in range(0, len(ids), length)]


def plain_distances(keys):
    stack, found = [], []
    for key in keys:
        found.append(stack.index(key) + 1 if key in stack else COLD)
        if key in stack:
            stack.remove(key)
        stack.insert(0, key)
    return found


@given(traces, chunk_lengths)
def test_distances_are_places_in_a_move_to_front_list(keys, length):
    stack = LruStack()
    found = np.concatenate([stack.distances(ids) for ids in chunks(keys, length)])
    assert found.tolist() == plain_distances(keys)


def test_distances_survive_growth_and_squeezing_on_a_deep_tree():
    rng = np.random.default_rng(0)
    keys = (rng.random(400_000) ** 3 * np.linspace(10, 60_000, 400_000)).astype(int).tolist()
    stack = LruStack()
    found = np.concatenate([stack.distances(ids) for ids in chunks(keys, 9973)])
    for size in (1, 77, 3000, 40_000):
        assert (found > size).tolist() == plain.lru_misses(keys, size)


@given(traces, chunk_lengths, st.data())
def test_one_pass_measures_what_plain_code_does(keys, length, data):
    warmup = data.draw(st.integers(0, len(keys) - 1))
    config = StreamLikeConfig(cache_sizes=[2, 7, 10**12], buffer_sizes=[3, 1000], warmup=warmup)
    probes = Probes.of(config, Frequencies.of(np.bincount(keys)))
    found = observe(chunks(keys, length), probes, max(keys) + 1)
    assert found["seen"].tolist() == [len(set(keys[:t])) for t in probes.times]
    assert found["pairs"].tolist() == [plain.spilled(keys, m) for m in probes.buffers]
    assert found["misses.lru"].tolist() == [
        sum(plain.lru_misses(keys, c)[warmup:]) for c in probes.cache_sizes
    ]
    missed = plain.lru_misses(keys, 7)
    assert found["running_misses"][1].tolist() == [sum(missed[:t]) for t in probes.times]


def test_a_tiny_shuffle_has_the_exact_seen_set():
    counts, rng = np.array([1, 2, 4]), np.random.default_rng(0)
    stream = Frequencies.of(counts)
    probes = Probes.of(StreamLikeConfig(), stream)
    seen = np.mean([observe(shuffled(stream, rng), probes, 3)["seen"] for _ in range(3000)], axis=0)
    exact = [sum(1 - comb(7 - i, t) / comb(7, t) for i in counts) for t in range(8)]
    assert seen == pytest.approx(exact, abs=0.04)  # four standard errors


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 12)), min_size=1), st.integers(0, 40))
def test_a_cache_of_bytes_follows_its_rules_as_sizes_change(requests, capacity):
    keys, sizes = map(np.array, zip(*requests, strict=True))
    missed = np.array(plain.byte_lru_misses(keys, sizes, capacity))[1:]
    pieces = [Chunk(ids, sizes[3 * i : 3 * i + 3]) for i, ids in enumerate(chunks(keys, 3))]
    assert sized_lru.simulate(pieces, 7, capacity, warmup=1) == (missed.sum(), sizes[1:] @ missed)


def gaps_of(keys, length=50, warmup=0):
    counter = GapCounter(warmup)
    for ids in chunks(keys, length):
        counter.add(ids)
    return Frequencies.of(np.bincount(keys)), counter.gaps()


def plain_footprint(keys, t):
    return np.mean([len(set(keys[start : start + t])) for start in range(len(keys) - t + 1)])


@given(st.lists(st.integers(0, 8), min_size=1, max_size=40), chunk_lengths)
def test_the_footprint_is_the_mean_over_every_window(keys, length):
    windows = range(len(keys) + 1)
    expected = [plain_footprint(keys, t) for t in windows]
    assert locality.footprint(*gaps_of(keys, length), windows) == pytest.approx(expected)


def test_the_footprint_is_right_where_gaps_share_bins():
    keys = np.random.default_rng(0).integers(6000, size=20_000).tolist()
    assert locality.footprint(*gaps_of(keys), 19_001) == pytest.approx(
        plain_footprint(keys, 19_001)
    )


@pytest.mark.parametrize("warmup", [0, 7])
def test_the_locality_model_is_exact_on_a_loop(warmup):
    keys, sizes = list(range(5)) * 9, range(1, 8)
    expected = [np.mean(plain.lru_misses(keys, size)[warmup:]) for size in sizes]
    assert locality.miss_ratio(*gaps_of(keys, warmup=warmup), sizes, warmup) == pytest.approx(
        expected
    )
