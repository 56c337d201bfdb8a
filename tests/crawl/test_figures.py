"""A crawl's coverage and peaks, and why FRN's first bin lies above its formula."""

import numpy as np
import pytest
from running import Run

import shufflelab
from shufflelab.crawl.claims import FRN_DEGREE
from shufflelab.results.model_error import Error

LAW = {"law": "zipf", "exponent": 0.8, "mean": 10}
GRAPH = {"nodes": 500, "in_degree": LAW, "out_degree": "same"}


def test_coverage_of_four_links(tmp_path):
    (tmp_path / "links.txt").write_text("a b\na c\nb c\nc a\n")
    run = Run(tmp_path, "graphs", {"path": "links.txt", "start": "a", "orders": "lifo"}, trials=2)
    bfs, lifo = (run.curve("coverage", order, "recorded") for order in ("bfs", "lifo"))
    assert bfs.index.tolist() == pytest.approx([1 / 3, 2 / 3, 1], abs=1e-6)
    assert (bfs.tolist(), lifo.tolist()) == ([1 / 4, 2 / 4, 1], [1 / 4, 3 / 4, 1])
    assert set(run.tables["coverage"].series) == {"bfs", "frn", "lifo"}


def test_only_a_graph_that_lists_orders_has_coverage():
    assert "coverage" not in shufflelab.graph(**GRAPH).figures
    assert shufflelab.graph(**GRAPH, orders="bfs").model("coverage").empty


def test_a_formula_may_predict_coverage():
    regular = GRAPH | {"in_degree": {"law": "constant", "mean": 4}, "orders": "lifo"}
    formula = {"function": lambda x, _data: x, "figure": "coverage", "series": "lifo", "name": "x"}
    graph = shufflelab.graph(**regular, models=[formula], trials=5)
    assert graph.claims().set_index("claim").verdict["x"] == "holds"
    assert graph.model("coverage", [0.3]).value.tolist() == [0.3]
    assert len(graph.model("coverage")) == 50
    hubs = shufflelab.graph(**GRAPH, orders="lifo", trials=5)
    assert hubs.judge("coverage", "bfs", lambda x: x).verdict == "fails"


def test_a_generator_s_trials_may_differ_in_their_nodes():
    def ring(rng):
        nodes = np.arange(rng.integers(20, 30))
        return [
            (a, b) for step in (1, 2, 3) for a, b in zip(nodes, np.roll(nodes, step), strict=True)
        ]

    table = shufflelab.graph(generator=ring, orders="lifo").table("coverage", trials=5)
    assert table.value.tolist() == pytest.approx(table.x.tolist(), abs=1e-5)


def test_a_measured_peak_is_the_mean_of_the_trials_own_peaks():
    graph = shufflelab.graph(**GRAPH | {"out_degree": "shuffled"}, trials=8)
    peaks = [shufflelab.crawl_frontier(graph.generate(t), start=0).peak_frontier for t in range(8)]
    table = graph.table("peaks").set_index(["series", "source"]).value
    assert table["bfs", "simulated"] == pytest.approx(np.mean(peaks) / 500)


@pytest.mark.slow
def test_frn_s_first_bin_is_off_by_less_on_more_nodes_of_the_same_degrees(tmp_path):
    degrees = np.bincount(shufflelab.graph(**GRAPH | {"nodes": 2000}).generate()[:, 0])
    values, nodes = np.unique(degrees, return_counts=True)

    def first_bin(copies):
        rows = np.column_stack([values, values, copies * nodes]).tolist()
        run = Run(tmp_path, "graphs", {"degrees": rows}, trials=4000 // copies, threads=2)
        measured, predicted = (
            run.curve("crawled_degree", "frn", s) for s in ("simulated", "model")
        )
        return run, measured[0.01] / predicted[0.01] - 1

    (few, of_few), (_, of_many) = first_bin(1), first_bin(16)
    assert of_few > 0.08 > 0.04 > abs(of_many)
    cause = FRN_DEGREE.shuffled.causes[0]
    assert "whole nodes" in cause(few.tables, Error(1, 1, 1, at=0.01))
    assert cause(few.tables, Error(1, 1, 1, at=0.5)) == ""
