from collections import Counter
from itertools import chain, combinations, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from shufflelab.base.errors import InputError
from shufflelab.base.histograms import Frequencies
from shufflelab.crawl.generate import link_set, simple_graphs
from shufflelab.crawl.generate.realisable import check_room, has_simple_graph
from shufflelab.crawl.simulators.graphs import configuration_model

link_lists = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=30)


def degrees(links):
    sources, targets = np.array(links).T
    return np.bincount(targets, minlength=7), np.bincount(sources, minlength=7)


def links_of(graph):
    sources = np.repeat(np.arange(graph.nodes), graph.out_degree())
    return list(zip(sources.tolist(), graph.targets.tolist(), strict=True))


@given(link_lists)
def test_the_configuration_model_keeps_both_degrees(links):
    graph = configuration_model(*degrees(links), np.random.default_rng(0))
    np.testing.assert_equal(degrees(links_of(graph)), degrees(links))


@settings(max_examples=400)
@given(link_lists)
def test_a_simple_graph_is_built_exactly_when_networkx_says_that_one_exists(links):
    into, out = degrees(links)
    possible = nx.is_digraphical(into.tolist(), out.tolist())
    assert has_simple_graph(into, out) == possible
    if possible:
        check_room(Frequencies.of(into), Frequencies.of(out))
        built = links_of(simple_graphs.first_graph(into, out, np.random.default_rng(0)))
        assert len(set(built)) == len(built)
        assert all(source != target for source, target in built)
        np.testing.assert_equal(degrees(built), (into, out))


def all_simple_graphs(into, out):
    nodes = range(len(into))
    choices = [combinations([(v, w) for w in nodes if w != v], out[v]) for v in nodes]
    graphs = (frozenset(chain(*links)) for links in product(*choices))
    return {g for g in graphs if [sum(w == v for _, w in g) for v in nodes] == into}


@pytest.mark.parametrize(
    ("into", "out", "graphs"),
    [([1, 1, 1], [1, 1, 1], 2), ([1] * 4, [1] * 4, 9), ([2, 1, 1, 1], [1, 2, 1, 1], 7)],
)
def test_every_simple_graph_is_equally_likely(into, out, graphs, monkeypatch):
    monkeypatch.setattr(simple_graphs, "_FEWEST_MOVES", 100)
    rng = np.random.default_rng(0)
    first = simple_graphs.first_graph(np.array(into), np.array(out), rng)
    found = Counter(frozenset(links_of(simple_graphs.rewired(first, rng))) for _ in range(2000))
    assert len(found) == graphs
    assert set(found) == all_simple_graphs(into, out)
    assert chisquare(list(found.values())).pvalue > 1e-3


def test_one_trial_forgets_as_much_of_the_first_graph_as_a_long_walk_does():
    rng = np.random.default_rng(0)
    hubs = np.ceil(500 / np.arange(1, 1501) ** 0.8).astype(int)
    first = simple_graphs.first_graph(hubs, hubs, rng)

    def kept(*moves):
        walks = (simple_graphs.rewired(first, rng, *moves) for _ in range(5))
        return np.mean([len(set(links_of(first)) & set(links_of(walk))) for walk in walks])

    assert kept() == pytest.approx(kept(200), rel=0.06)
    assert kept(1) > 1.5 * kept(200)


def test_the_matrix_and_the_hash_table_give_the_same_walk(monkeypatch):
    hubs = np.ceil(60 / np.arange(1, 201) ** 0.8).astype(int)
    in_a_matrix = simple_graphs.first_graph(hubs, hubs, np.random.default_rng(0))
    monkeypatch.setattr(link_set, "MOST_IN_A_MATRIX", 0)
    hashed = simple_graphs.first_graph(hubs, hubs, np.random.default_rng(0))
    assert links_of(hashed) == links_of(in_a_matrix)


def test_degrees_that_need_a_repeated_link_are_refused_from_their_histograms():
    degrees = Frequencies(np.array([0, 10**4]), np.array([50_000_000, 5000]))
    with pytest.raises(InputError, match="no simple graph"):
        check_room(degrees, degrees)
