from collections import Counter, deque

import numpy as np
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare, ttest_ind

from shufflelab.base.histograms import DegreePairs, Frequencies
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.generate.degrees import DegreeSequences
from shufflelab.crawl.generate.unstored import UnstoredCrawl, UnstoredGraph
from shufflelab.crawl.simulate import observe_crawls
from shufflelab.crawl.simulators.crawler import crawl
from shufflelab.crawl.simulators.graphs import Digraph, configuration_model
from shufflelab.crawl.simulators.orders import ORDERS
from shufflelab.streams.answers.questions import StreamLikeConfig
from shufflelab.streams.generate.permutation import permuted_range
from shufflelab.streams.generate.shuffles import keyed_shuffle
from shufflelab.streams.simulators.distances import LruStack
from shufflelab.streams.simulators.probes import Probes

nodes = st.integers(0, 11)
link_lists = st.lists(st.tuples(nodes, nodes), min_size=1, max_size=40)


def graph_of(links):
    return Digraph.from_links(12, *np.array(links, np.uint32).T.copy())


@pytest.mark.parametrize(("order", "take"), [("bfs", deque.popleft), ("lifo", deque.pop)])
@given(link_lists, st.lists(nodes, min_size=1, max_size=3))
def test_a_crawl_follows_links_in_file_order(order, take, links, starts):
    crawled, frontier = plain.bfs(links, starts, take)
    done = crawl(graph_of(links), order, np.random.default_rng(0), starts, restart=False)
    assert done.crawled.tolist() == done.timeline().taken.tolist() == crawled
    assert done.peak_frontier == max(frontier)


@given(link_lists, st.sampled_from(list(ORDERS)))
def test_restarts_reach_every_link_and_node(links, order):
    done = crawl(graph_of(links), order, np.random.default_rng(0))
    assert sorted(done.timeline().destinations) == sorted(target for _, target in links)
    assert sorted(done.crawled) == list(range(12))


@given(link_lists, st.sampled_from(list(ORDERS)))
def test_every_order_s_peak_is_that_of_its_timeline(links, order):
    done = crawl(graph_of(links), order, np.random.default_rng(0))
    assert done.peak_frontier == done.timeline().frontier(np.arange(len(links) + 1)).max()


def test_the_frontier_is_the_nodes_seen_and_not_yet_crawled():
    links = [(0, 1), (0, 2), (0, 1), (1, 0), (1, 3), (2, 2), (3, 1)]
    done = crawl(graph_of(links), "bfs", np.random.default_rng(0), [0])
    assert done.timeline().frontier(np.arange(1, 8)).tolist() == [1, 2, 2, 1, 2, 1, 0]


def test_frn_takes_the_frontier_in_every_order_alike():
    star, rng = graph_of([(0, 1), (0, 2), (0, 3)]), np.random.default_rng(0)
    orders = Counter(
        tuple(crawl(star, "frn", rng, [0], restart=False).crawled) for _ in range(1800)
    )
    assert len(orders) == 6
    assert chisquare(list(orders.values())).pvalue > 1e-3


def test_bins_have_equally_many_nodes_taken_and_share_a_node_on_their_edge():
    graph = graph_of([(0, 1), (1, 2), (1, 2), (1, 2), (2, 0)])
    probes = Probes.of(StreamLikeConfig(), Frequencies.of(graph.in_degree()))
    found = observe_crawls(
        GraphConfig.model_construct(),
        probes,
        graph.nodes,
        (graph.in_degree(), graph.out_degree()),
        graph,
        np.random.default_rng(0),
        [0],
    )
    # The start is left out, so two nodes are taken, with 3 links and 1.
    assert found["taken.bfs"] == pytest.approx([0.4] * 5)
    assert found["taken_links.bfs"] == pytest.approx([1.2, 1.2, 0.6 + 0.2, 0.4, 0.4])
    assert found["degree_totals"][:, 0].tolist() == [[1, 3, 3, 3, 1], [1, 3, 0, 0, 1]]


@pytest.mark.parametrize("aligned", [True, False])
def test_a_crawl_that_stores_no_graph_has_the_frontier_of_one_that_does(aligned):
    into = Frequencies(np.array([0, 1, 2, 30]), np.array([100, 200, 95, 5]))
    out = Frequencies(np.array([0, 1, 2, 10]), np.array([100, 220, 60, 20]))
    rng, times = np.random.default_rng(0), np.arange(0, 541, 60)
    graph = UnstoredGraph(DegreeSequences(into, out, aligned), rng)
    pairing = permuted_range(0, 400, graph.lookup[0]) if not aligned else np.arange(400)
    out_degree = out.counts()[pairing]
    np.testing.assert_equal(graph.pairs(), DegreePairs.of(into.counts(), out_degree))

    def unstored():
        crawler, stack = UnstoredCrawl(graph, times, rng), LruStack()
        for ids in np.array_split(np.concatenate(list(keyed_shuffle(into, rng))), 7):
            crawler.add(ids, stack.distances(ids))
        return crawler.frontier

    def stored():
        return (
            crawl(configuration_model(into.counts(), out_degree, rng), "bfs", rng)
            .timeline()
            .frontier(times)
        )

    one, other = (np.array([run() for _ in range(1000)])[:, 1:-1] for run in (unstored, stored))
    assert one.mean() > 1
    assert ttest_ind(one, other).pvalue.min() > 1e-4
