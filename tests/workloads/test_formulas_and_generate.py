"""A generated workload's formulas alone, and its data alone, are those of its build."""

import numpy as np
import pandas as pd
import plain
import pytest
from running import Run, workload_of

import shufflelab
from shufflelab.base import limits
from shufflelab.base.errors import InputError
from shufflelab.base.trials import Trials, section
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.generate.source import links_of_trial
from shufflelab.results import tables
from shufflelab.streams.generate.source import keys_of_trial

ZIPF = {"law": "zipf", "exponent": 0.8, "mean": 5.03}
STREAM = {"keys": 300, "frequency": ZIPF, "warmup": "10%", "cache_sizes": ["7%", 33]}
GRAPH = {"nodes": 300, "in_degree": ZIPF, "out_degree": "shuffled"}
SPARSE = {"nodes": 300, "in_degree": {"law": "poisson", "mean": 1.5}, "out_degree": "shuffled"}
GNP = {"generator": "gnp_random_graph", "args": {"n": 100, "p": 0.05, "directed": True}}
TRIALS = Trials(2015, "w", 3)


@pytest.mark.parametrize(
    "settings", [STREAM, GRAPH, GNP, GNP | {"simple": True}, GRAPH | {"merge_factor": 3}]
)
def test_the_formulas_alone_are_the_build_s_model_rows(tmp_path, settings):
    is_stream = settings is STREAM
    run = Run(tmp_path, "streams" if is_stream else "graphs", settings, trials=3)
    workload = (shufflelab.stream if is_stream else shufflelab.graph)(
        **settings, name="w", trials=3
    )
    for figure in run.tables.keys() - {"summary", "answers", "peaks"}:
        alone = tables.to_csv(workload.model(figure))
        built = [line for line in run.texts[figure].splitlines() if ",model," in line]
        assert alone.splitlines()[1:] == built != []


def test_at_a_given_x_a_rate_is_the_formula_s_value_there():
    constant, x = {"law": "constant", "mean": 4}, np.array([0, 0.25, 1])
    found = shufflelab.stream(keys=50, frequency=constant).model("uniqueness", x)
    assert found.value.tolist() == pytest.approx((1 - x) ** 3)
    graph = shufflelab.graph(degrees=[(1, 2, 3000), (5, 4, 3000)])
    found = graph.model("destination_mean", 0.25)
    expected = np.average([1, 5], weights=[1, 5 * 0.75**4])
    assert tables.curve(found, "in_unseen", "model").value[0.25] == pytest.approx(expected, 1e-5)


@pytest.mark.parametrize("figure", shufflelab.graph(**GRAPH).figures)
def test_every_figure_s_formulas_can_be_had_at_its_own_x(figure):
    usual = shufflelab.graph(**GRAPH, name="w").model(figure)
    x = usual.x.unique()[[5, 8]]
    asked = shufflelab.graph(**GRAPH, name="w").model(figure, x)
    assert asked.value.tolist() == pytest.approx(usual.value[usual.x.isin(x)].tolist(), rel=0.03)


@pytest.mark.parametrize(
    ("figure", "x"),
    [("frontier", None), ("seen", 2), ("spill", 0), ("seen", []), ("seen", "a"), ("seen", [[0]])],
)
def test_a_figure_or_an_x_that_is_not_there_is_refused(figure, x):
    with pytest.raises(InputError):
        shufflelab.stream(**STREAM).model(figure, x)


@pytest.mark.parametrize("figure", shufflelab.graph(**GRAPH).figures)
def test_two_workloads_share_their_x_where_their_ranges_overlap(figure):
    other = {"nodes": 777, "in_degree": ZIPF | {"exponent": 1.1, "mean": 3.3}, "out_degree": "same"}
    one, two = (set(shufflelab.graph(**settings).model(figure).x) for settings in (GRAPH, other))
    low, high = max(min(one), min(two)), min(max(one), max(two))
    assert {x for x in one ^ two if low <= x <= high} == set()
    assert len(one & two) > 10


@pytest.fixture(params=["stored", "unstored"])
def storage(request, monkeypatch):
    if request.param == "unstored":
        monkeypatch.setattr(limits, "LARGEST_STORED", 100)


def assert_measured_on(keys, found, source, trial):
    probes, measured = section("probes", found), section(source, found)
    assert measured["seen"][trial].tolist() == [
        len(set(keys[:t])) for t in measured["times"][trial]
    ]
    assert measured["misses.lru"][trial].tolist() == [
        sum(plain.lru_misses(keys, size)[probes["warmup"] :]) for size in probes["cache_sizes"]
    ]


def test_a_generated_stream_is_the_trial_s_own(storage):
    workload = workload_of("streams", STREAM, 3)
    keys = np.concatenate(list(keys_of_trial(workload.config, TRIALS, 2).chunks)).tolist()
    assert_measured_on(keys, workload.measure(), "simulated", 2)


def links_of(settings, trial):
    nodes, pieces = links_of_trial(GraphConfig(**settings), TRIALS, trial)
    return nodes, np.concatenate([np.column_stack(piece) for piece in pieces])


@pytest.mark.parametrize("settings", [GRAPH, SPARSE, GNP])
def test_a_generated_graph_s_targets_are_the_trial_s_stream(storage, settings):
    nodes, links = links_of(settings, 2)
    source = "recorded" if settings is GNP else "simulated"
    assert_measured_on(
        links[:, 1].tolist(), workload_of("graphs", settings, 3).measure(), source, 2
    )
    met = pd.unique(links.ravel()).tolist()
    assert met == list(range(len(met)))
    assert len(met) <= nodes == (100 if settings is GNP else 300)


@pytest.mark.parametrize("more", [{}, {"simple": True}])
def test_a_graph_read_back_and_crawled_from_0_gives_the_trial_s_tables(tmp_path, more):
    settings = GRAPH | more | {"in_degree": ZIPF | {"exponent": 0.4}}
    np.savetxt(tmp_path / "links.txt", links_of(settings, 0)[1], "%d")
    built = Run(tmp_path, "graphs", settings, trials=1)
    read = Run(tmp_path, "graphs", {"path": "links.txt", "start": 0}, trials=1)
    for figure in built.tables.keys() - {"summary", "answers", "peaks"}:
        table = built.tables[figure]
        for series in set(table.series[table.source == "simulated"]) - {"frn"}:
            # A start waits in the frontier at time 0, and the node of a restart does not.
            first = int(series == "bfs")
            expected = built.curve(figure, series, "simulated").iloc[first:]
            pd.testing.assert_series_equal(
                read.curve(figure, series, "recorded").iloc[first:], expected
            )


def test_an_unstored_graph_s_links_are_those_of_a_bfs_with_the_trial_s_frontier(monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_STORED", 100)
    settings = GRAPH | {"in_degree": ZIPF | {"exponent": 0.4}}
    links = links_of(settings, 1)[1]
    order, _ = plain.bfs(links.tolist(), [0])
    assert order == pd.unique(links[:, 0]).tolist()
    found = workload_of("graphs", settings, 3).measure()
    waiting = [len(set(links[:t, 1]) - set(links[:t, 0])) for t in found["probes.times"]]
    assert found["simulated.frontier.bfs"][1].tolist() == waiting
