import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from shufflelab.base.errors import InputError
from shufflelab.config import laws
from shufflelab.streams.generate import sampling

WITH_A_MEAN = [
    {"law": "constant"},
    {"law": "binomial"},
    {"law": "poisson"},
    {"law": "zipf", "exponent": 0.8},
    {"law": "zipf", "exponent": 30},
    {"law": "pareto", "exponent": 0.5},
    {"law": "scipy", "name": "lognorm", "args": {"s": 1.5}},
    {"law": "scipy", "name": "geom", "args": {"p": "0.1"}},
]


def draw(keys, **law):
    return sampling.draw(TypeAdapter(laws.Law).validate_python(law), keys, np.random.default_rng(1))


@given(st.sampled_from(WITH_A_MEAN), st.integers(1, 400), st.floats(0.01, 50))
def test_every_law_sums_to_exactly_n_times_the_mean(law, keys, mean):
    drawn = draw(keys, mean=mean, **law)
    assert (drawn.population, drawn.items) == (keys, round(keys * mean))


def test_zipf_rounds_by_largest_remainder():
    weights = np.arange(1, 10_001) ** -0.8
    shares = 100_000 * weights / weights.sum()
    expected = shares.astype(int)
    expected[np.argsort(expected - shares)[: 100_000 - expected.sum()]] += 1
    counts = draw(10_000, law="zipf", exponent=0.8, mean=10).counts()
    assert counts.tolist() == sorted(expected)
    assert (counts.max(), counts.min()) == (3689, 2)


@pytest.mark.parametrize("law", WITH_A_MEAN)
def test_drawing_in_blocks_keeps_the_sum(law, monkeypatch):
    whole = draw(1000, mean=3.3, **law)
    monkeypatch.setattr(sampling, "BLOCK", 64)
    in_blocks = draw(1000, mean=3.3, **law)
    assert (in_blocks.population, in_blocks.items) == (1000, 3300)
    if law["law"] in ("constant", "zipf"):
        assert in_blocks.counts().tolist() == whole.counts().tolist()


def test_a_constant_mean_between_two_counts_uses_both():
    assert draw(4, law="constant", mean=2.5).counts().tolist() == [2, 2, 3, 3]


def test_binomial_has_a_variance_equal_to_its_mean():
    assert draw(100_000, law="binomial", mean=10).counts().var() == pytest.approx(10, rel=0.02)


def test_pareto_has_the_tail_asked_for():
    counts = draw(200_000, law="pareto", exponent=2, mean=1000).counts()
    assert np.mean(counts > 4000) / np.mean(counts > 2000) == pytest.approx(1 / 4, rel=0.1)


def test_a_histogram_is_taken_as_given():
    assert draw(3, law="histogram", counts={"5": "1", "1": "2", "9": "0"}).counts().tolist() == [
        1,
        1,
        5,
    ]


def test_scipy_s_weights_have_the_shape_asked_for():
    counts = draw(50_000, law="scipy", name="lognorm", args={"s": 0.7}, mean=1000).counts()
    assert np.log(counts).std() == pytest.approx(0.7, rel=0.02)


@pytest.mark.parametrize(
    ("name", "args", "message"),
    [
        ("lognormal", {}, "did you mean 'lognorm'"),
        ("ttest_ind", {}, "no distribution"),
        ("multivariate_normal", {}, "no distribution of one variable"),
        ("lognorm", {}, "needs the args s"),
        ("expon", {"rate": 2}, "may have loc and scale; it was given rate"),
        ("lognorm", {"s": -1}, "range of each"),
        ("norm", {"loc": 10}, "can be negative"),
    ],
)
def test_a_distribution_that_cannot_give_weights_is_refused(name, args, message):
    with pytest.raises(ValidationError, match=message):
        draw(5, law="scipy", name=name, args=args, mean=2)


def test_weights_that_are_all_0_are_refused():
    with pytest.raises(InputError, match="add up to 0"):
        draw(5, law="scipy", name="bernoulli", args={"p": 1e-12}, mean=2)
