from contextlib import suppress

import networkx as nx
import numpy as np
import pandas as pd
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shufflelab

traces = st.lists(st.integers(0, 9), min_size=1, max_size=60)
ratios = st.integers(0, 20).map(lambda n: n / 20)


@pytest.mark.parametrize(
    "keys",
    [
        list("abacab"),
        np.array([7, -1, 7, 2**62, 7, -1]),
        pd.Series(["007", "7", "007", "NA", "007", "7"]),
        pd.Series(list("abacab"), dtype="category"),
        pd.DataFrame({"disk": [1, 1, 1, 2, 1, 1], "block": [5, 6, 5, 5, 5, 6]}),
    ],
)
def test_the_whole_curve_from_any_container(keys):
    curve = shufflelab.lru_curve(keys)
    assert (curve["size"].tolist(), curve.misses.tolist()) == ([1, 2, 3], [6, 4, 3])


@given(traces, ratios)
def test_the_smallest_cache_is_the_first_that_meets_the_target(keys, target):
    enough = (
        c
        for c in range(1, 11)
        if 20 * sum(plain.lru_misses(keys, c)) <= round(20 * target) * len(keys)
    )
    assert shufflelab.smallest_cache(keys, target).size == next(enough, None)


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(1, 9)), min_size=1, max_size=30), ratios)
def test_the_smallest_cache_in_bytes_is_too_even_as_sizes_change(requests, target):
    keys, sizes = map(list, zip(*requests, strict=True))
    allowed = round(20 * target) * len(keys)
    enough = [20 * sum(plain.byte_lru_misses(keys, sizes, c)) <= allowed for c in range(50)]
    found = shufflelab.smallest_cache(keys, target, request_bytes=sizes)
    assert found.size == next((c for c in range(1, 50) if enough[c]), None)
    assert found.safe_size == next((c for c in range(1, 50) if all(enough[c:])), None)


@given(traces, st.integers(1, 400), st.none() | st.integers(2, 9))
def test_the_smallest_buffer_and_the_safe_one(keys, target, factor):
    buffers = range(1, len(keys) + 1)
    enough = [(plain.disk_pairs(keys, m, factor) or np.inf) <= target for m in buffers]
    found = shufflelab.smallest_buffer(keys, target, pair_bytes=1, merge_factor=factor)
    assert found.buffer == next((m for m in buffers if enough[m - 1]), None)
    assert found.safe_buffer == next((m for m in buffers if all(enough[m - 1 :])), None)


def test_a_networkx_graph_with_tuples_for_nodes():
    grid = nx.grid_2d_graph(5, 5)
    grid.add_node("alone")
    _, frontier = plain.bfs(list(grid.to_directed().edges), [(0, 0)])
    assert shufflelab.crawl_frontier(grid, (0, 0))[:4] == (26, 80, 25, max(frontier))
    assert shufflelab.crawl_frontier(grid, [(0, 0), "alone"]).share_reached == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda: shufflelab.lru_curve([]),
        lambda: shufflelab.lru_curve([1], [0]),
        lambda: shufflelab.lru_curve([1], "1GiB"),
        lambda: shufflelab.lru_curve([1], warmup=-1),
        lambda: shufflelab.lru_curve([1, 2], request_bytes=[1]),
        lambda: shufflelab.spill_curve([1], []),
        lambda: shufflelab.smallest_cache([1], 2),
        lambda: shufflelab.crawl_frontier([(1, 2)], 3),
        lambda: shufflelab.crawl_frontier([(1, 2)], order="dfs"),
        lambda: shufflelab.crawl_frontier(nx.DiGraph()),
        lambda: shufflelab.lru_curve([1], request_bytes=[1], models=True),
        lambda: shufflelab.lru_curve([1], request_bytes=[1], policies="fifo"),
        lambda: shufflelab.lru_curve([1], warmup="100%"),
        lambda: shufflelab.spill_curve([1], 1, merge_factor=1),
    ],
)
def test_bad_input_raises_the_one_error(call):
    with pytest.raises(shufflelab.InputError):
        call()


GOOD = {
    "lru_curve": {"keys": [1, 2], "sizes": 1, "request_bytes": None, "warmup": 0, "models": False}
    | {"policies": "random", "seed": 1},
    "smallest_cache": {"keys": [1, 2], "miss_ratio": 1, "request_bytes": [1, 1], "warmup": 0},
    "spill_curve": {"keys": [1], "buffers": 1, "pair_bytes": 1, "merge_factor": 2, "models": True},
    "smallest_buffer": {"keys": [1], "disk_bytes": 9, "pair_bytes": 1, "merge_factor": 2},
    "crawl_frontier": {
        "graph": [(1, 2)],
        "start": 1,
        "order": "frn",
        "undirected": False,
        "seed": 0,
    },
}


@pytest.mark.parametrize("function", GOOD)
def test_every_argument_refuses_nonsense_with_the_one_error(function):
    call, accepted = getattr(shufflelab, function), []
    call(**GOOD[function])
    for name in GOOD[function]:
        for nonsense in (-1, 2.5, float("nan"), "x", {1: 2}, [{}], object(), 10**30, b"x"):
            with suppress(shufflelab.InputError):
                call(**GOOD[function] | {name: nonsense})
                accepted.append((name, nonsense))
    assert accepted == []


@pytest.mark.parametrize(
    "starts", [np.array([1, 3]), pd.Series([1, 3]), pd.Index([1, 3]), range(1, 4, 2), {1, 3}]
)
def test_starts_come_in_any_container(starts):
    links = np.array([[1, 2], [3, 4], [5, 6]])
    assert shufflelab.crawl_frontier(links, starts)[:4] == (6, 3, 4, 2)
    assert shufflelab.crawl_frontier(links.tolist(), starts)[:4] == (6, 3, 4, 2)


def test_a_tree_has_no_model_s_peak_and_says_why():
    found = shufflelab.crawl_frontier(nx.balanced_tree(3, 4, nx.DiGraph), 0)
    assert (found.peak_frontier, found.model_peak_frontier) == (81, None)
    assert "giant component" in found.note


def test_every_public_name_is_there_and_documented():
    assert [name for name in shufflelab.__all__ if not getattr(shufflelab, name).__doc__] == []
