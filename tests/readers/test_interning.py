"""Ids against a plain dict."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab.base.errors import InputError
from shufflelab.readers.traces import memory, trace_of
from shufflelab.readers.values import interning
from shufflelab.readers.values.columns import Texts
from shufflelab.readers.values.interning import NUMBER, Interner, fingerprints

NEAR_LIMITS = [str(2**bits + step) for bits in (24, 32, 63, 64, 65) for step in (-1, 0, 1)]
keys = st.text("0179a\0/:", max_size=22) | st.sampled_from(NEAR_LIMITS) | st.integers().map(str)


def first_appearance(keys):
    ids = {}
    return [ids.setdefault(key, len(ids)) for key in keys]


def ids_of(trace):
    return [key for chunk in trace for key in chunk.ids.tolist()]


@given(st.lists(st.lists(keys)))
def test_texts_in_batches(batches):
    interner = Interner()
    ids = [key for batch in batches * 2 for key in interner.ids(Texts.of(batch)).tolist()]
    assert ids == first_appearance(key for batch in batches * 2 for key in batch)


@given(st.lists(keys, min_size=20))
def test_only_plain_decimals_are_numbers(texts):
    for text, word, kind in zip(texts, *fingerprints(Texts.of(texts)), strict=True):
        is_plain = text.isdecimal() and str(int(text)) == text and int(text) < 2**64
        assert (kind == NUMBER) == is_plain
        assert not is_plain or word == int(text)


def test_the_tables_grow_without_losing_a_key():
    numbers = np.random.default_rng(1).integers(30_000, size=100_000).tolist()
    shapes = ["{}", "k{}", "99999999{}", "https://example.org/{}/index.html"]
    texts = [shapes[n % 4].format(n) for n in numbers]
    assert Interner().ids(Texts.of(texts)).tolist() == first_appearance(texts)


def test_keys_with_one_hash_stay_distinct(monkeypatch):
    def colliding(column):
        words, kinds = fingerprints(column)
        return np.zeros_like(words), kinds

    monkeypatch.setattr(interning, "fingerprints", colliding)
    texts = ["a long key 1", "a long key 2", "a long key 1\0", "A long key 1"] * 2
    assert Interner().ids(Texts.of(texts)).tolist() == [0, 1, 2, 3] * 2


@pytest.mark.parametrize(
    "keys",
    [
        [7, "7", 2**70, 7],
        (key for key in "xyzx"),
        [("a", 1), ("a", 2), ("b", 1), ("a", 1)],
        np.array([9, 0, 3, 9], np.uint8),
        np.array([9, 0, 3, 9], ">i4"),
        np.array([-1, 2**63 - 1, 1, -1]),
        np.array([0.0, 0.5, 1.0, -0.0]),
        np.array(["007", "7", "", "007"]),
        np.arange(8)[::2] % 6,
        np.array([[1, 2], [2, 1], [1, 1], [1, 2]]),
        pd.Series(["NA", "b", "c", "NA"], index=[3, 2, 1, 0]),
        pd.Series(["z", "b", "c", "z"], dtype="category"),
        pd.Series([2**62, 2**62 + 1, 1, 2**62], dtype="Int64"),
        pd.Series(np.array([1, 2, 3, 1], "M8[ns]")),
        pd.DataFrame({"x": ["ab", "a", "a", "ab"], "y": [2**62, 2**62, 2**62 + 1, 2**62]}),
    ],
    ids=lambda keys: type(keys).__name__,
)
def test_keys_in_memory(keys, monkeypatch):
    monkeypatch.setattr(memory, "BATCH_ROWS", 3)
    chunks = list(trace := trace_of(keys, sizes=[1, 2, 0, 4.0]))
    assert np.concatenate([chunk.ids for chunk in chunks]).tolist() == [0, 1, 2, 0]
    assert np.concatenate([chunk.sizes for chunk in chunks]).tolist() == [1, 2, 0, 4]
    assert (chunks[0].ids.dtype, chunks[0].sizes.dtype) == (np.uint32, np.int64)
    assert (trace.requests, trace.keys) == (4, 3)


@pytest.mark.parametrize(
    ("keys", "sizes", "message"),
    [
        ([], None, "no requests"),
        ("trace.txt", None, "not a sequence"),
        ([[1], [2]], None, "cannot be used"),
        ([1, None], None, "missing"),
        ([1, float("nan")], None, "missing"),
        ([1, pd.NA], None, "missing"),
        (np.array([1, np.nan]), None, "missing"),
        (pd.Series(["a", None]), None, "keep_default_na"),
        (np.array([2.0**60]), None, "rounds different ids to one value"),
        ([1, 2], [1], "one for each"),
        ([1, 2], [1, 2, 3], "one for each"),
        ([1, 2], 5, "one size for each"),
        ([1, 2], [1, -1], "size 2: '-1' is not a size"),
        ([1, 2], [1, 0.5], "size 2"),
    ],
)
def test_bad_keys_in_memory(keys, sizes, message):
    with pytest.raises(InputError, match=message):
        ids_of(trace_of(keys, sizes))
