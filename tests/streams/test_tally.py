"""A tally is `numpy.bincount`, chunk by chunk, and never overflows."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from shufflelab.streams.simulators import tally
from shufflelab.streams.simulators.tally import Tally


@given(st.lists(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 2**40)))), st.booleans())
def test_counts_and_weights_are_those_of_bincount(chunks, is_weighted):
    counted = Tally()
    for chunk in chunks:
        ids, weights = np.array(chunk, np.int64).reshape(-1, 2).T.copy()
        counted.add(ids.astype(np.uint32), weights if is_weighted else None)
    ids, weights = np.array([pair for chunk in chunks for pair in chunk], np.int64).reshape(-1, 2).T
    assert counted.counts.tolist() == np.bincount(ids).tolist()
    assert counted.weights.tolist() == (np.bincount(ids, weights).tolist() if is_weighted else [])


def test_a_count_goes_past_32_bits():
    counted = Tally()
    counted.add(np.zeros(1, np.uint32))
    counted._cells[0] = counted._added = tally._MOST_NARROW  # as after that many more
    counted.add(np.zeros(2, np.uint32))
    assert counted.counts.tolist() == [2**32 + 1]
