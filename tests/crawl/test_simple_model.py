"""Our model for simple graphs, against exact values, our simulations and its own rules."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from running import Run
from scipy.stats import hypergeom

import shufflelab
from shufflelab.base.histograms import DegreePairs
from shufflelab.crawl import simple_model

CLAIMS = [
    f"Simple-graph model: {name}"
    for name in ("uniqueness", "seen set", "BFS frontier", "FRN frontier")
]


def zipf_graph(exponent):
    law = {"law": "zipf", "exponent": exponent, "mean": 10}
    return {"nodes": 10_000, "in_degree": law, "out_degree": "same", "simple": True}


@pytest.fixture(scope="module")
def lognormal(tmp_path_factory):
    law = {"law": "scipy", "name": "lognorm", "args": {"s": 1}, "mean": 25}
    graph = {"nodes": 2000, "in_degree": law, "out_degree": "same", "simple": True}
    return Run(tmp_path_factory.mktemp("lognormal"), "graphs", graph, trials=150, threads=2)


def test_a_regular_graph_s_seen_set_is_hypergeometric():
    crawled = np.array([1, 5, 10, 30])
    dense = DegreePairs(np.array([100]), np.array([100]), np.array([1000]))
    expected = 1000 * hypergeom.sf(0, 1000, 100, crawled)
    predicted = simple_model.fluid_crawl(dense, "bfs").seen(100 * crawled)
    assert predicted == pytest.approx(expected, abs=0.3)


def test_it_holds_on_lognormal_degrees_where_the_talk_s_formulas_fail(lognormal):
    rows = lognormal.judged().set_index("claim")
    assert set(rows.verdict[["Theorem 1: uniqueness", "Theorem 2: seen set"]]) == {"fails"}
    assert rows.loc[CLAIMS, ["verdict", "whose"]].values.tolist() == [["holds", "ours"]] * 4


@pytest.mark.parametrize(
    ("figure", "claim"), zip(["uniqueness", "seen", "frontier", "frontier"], CLAIMS, strict=True)
)
def test_each_claim_fails_if_the_model_is_wrong(lognormal, figure, claim):
    table = lognormal.tables[figure].copy()
    table.loc[table.series.str.endswith("_simple"), "value"] *= 0.95
    assert lognormal.verdicts({**lognormal.tables, figure: table})[claim] == "fails"


def test_it_cuts_the_error_on_a_graph_whose_largest_degree_is_1998(tmp_path):
    run = Run(tmp_path, "graphs", zipf_graph(0.7), trials=60, threads=2)
    errors = run.judged().set_index("claim").error
    assert run.facts.top_out_degree == 1998
    assert errors["Theorem 2: seen set"] > 0.05 and errors[CLAIMS[1:]].max() < 0.01


@pytest.mark.slow
def test_what_it_misses_beside_a_giant_hub_is_met_by_drawing_whole_nodes(tmp_path):
    run = Run(tmp_path, "graphs", zipf_graph(0.8), trials=300, threads=2)
    row = run.judged().set_index("claim").loc[CLAIMS[1]]
    assert row.verdict == "fails" and "links to 37% of the graph" in row.why

    degree = np.bincount(shufflelab.graph(**zipf_graph(0.8)).generate()[:, 0])
    values, _, nodes = simple_model.classes(DegreePairs.of(degree, degree))
    chances, of_node = simple_model.link_chances(values, values, nodes), np.sort(degree)
    classes = np.repeat(np.arange(len(values)), nodes.diagonal().astype(int))
    rng, times = np.random.default_rng(0), [2000, 4000, 6000]

    def crawl():
        queue, used = [rng.integers(len(classes))], np.zeros(len(values))
        is_seen, followed, seen = np.zeros(len(classes), bool), [0], [0]
        for node in queue:
            finds = (chances[classes[node]] / (1 - used))[classes]
            found = np.flatnonzero((rng.random(len(classes)) < finds) & ~is_seen)
            is_seen[found] = True
            queue += rng.permutation(found[found != queue[0]]).tolist()
            used += chances[classes[node]] / values
            followed.append(followed[-1] + of_node[node])
            seen.append(is_seen.mean())
            if followed[-1] >= times[-1]:
                return np.interp(times, followed, seen)
        return crawl()  # it died out at its start

    measured = run.curve("seen", "seen", "simulated")[[0.02, 0.04, 0.06]]
    assert np.mean([crawl() for _ in range(300)], axis=0) == pytest.approx(measured, abs=0.01)


def test_it_does_not_help_on_a_real_graph_s_own_links(real_data):
    errors = (
        shufflelab.graph(path=real_data / "wiki-Vote.txt", simple=True)
        .claims(trials=30)
        .set_index("claim")
        .error
    )
    ours, talks = (
        errors[f"{name} (recorded order)"] for name in (CLAIMS[1], "Theorem 2: seen set")
    )
    assert (ours, talks) == pytest.approx((0.033, 0.028), abs=0.002)


@settings(max_examples=25)
@given(
    st.sets(st.sampled_from(list(permutations(range(7), 2))), min_size=1),
    st.sampled_from(["bfs", "frn"]),
)
def test_it_predicts_nothing_impossible_on_any_small_graph(links, order):
    out_degree, in_degree = (np.bincount(ends, minlength=7) for ends in zip(*links, strict=True))
    times, seen, waiting = simple_model.fluid_crawl(DegreePairs.of(in_degree, out_degree), order)
    assert (np.diff(seen) > -1e-9).all() and (seen <= times).all()
    assert (waiting >= 0).all() and (waiting <= seen + 1e-9).all()
    assert seen[-1] == pytest.approx(np.count_nonzero(in_degree), abs=0.1)


def test_model_gives_its_curves_at_any_x_and_only_for_a_simple_graph():
    graph = shufflelab.graph(**zipf_graph(0.6))
    series = {s for name in graph.figures for s in graph.model(name).series if "simple" in s}
    assert series == {"uniqueness_simple", "seen_simple", "bfs_simple", "frn_simple"}
    seen = graph.model("seen", [0.299, 0.301]).query("series == 'seen_simple'").value
    slope = graph.model("uniqueness", 0.3).query("series == 'uniqueness_simple'").value.item()
    assert slope == pytest.approx(seen.diff().iloc[1] / 0.002 / 10, rel=0.001)
    usual = shufflelab.graph(**zipf_graph(0.6) | {"simple": False})
    assert set(usual.model("seen").series) == {"seen"}


def test_a_dense_graph_of_equal_degrees_is_not_said_to_have_hubs():
    law = {"law": "constant", "mean": 30}
    claims = shufflelab.graph(nodes=60, in_degree=law, out_degree="same", simple=True).claims()
    row = claims.set_index("claim").loc["Theorem 2: seen set"]
    assert row.verdict == "fails" and "duplicate links if links were placed at random" in row.why
