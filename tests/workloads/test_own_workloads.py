"""One's own law, graph model, policy and order, as the docs tell how."""

import functools
import inspect
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import networkx as nx
import pytest
from ruamel.yaml import YAML
from running import Run

import shufflelab
from shufflelab.base.errors import InputError
from shufflelab.crawl.generate import networkx_links as generator_links
from shufflelab.crawl.simulators import orders
from shufflelab.drawing.style import house_style
from shufflelab.streams.simulators import policies

DOCS = Path(__file__).parents[2] / "docs"
ZIPF = {"law": "zipf", "exponent": 0.8, "mean": 5}
GRAPH = {"nodes": 200, "in_degree": ZIPF, "out_degree": "same"}


def blocks(language):
    pages = ((DOCS / f"how-to/{page}.md").read_text() for page in ("cache", "spill", "crawl"))
    return [
        block for page in pages for block in re.findall(rf"```{language}\n(.*?)```", page, re.S)
    ]


def legend(run, figure):
    with house_style():
        drawn = run.drawings[figure].draw(run.tables[figure], "w")
    return " ".join(text.get_text() for text in drawn.legends[0].texts)


@pytest.mark.parametrize("config", blocks("yaml"), ids=lambda config: config.split()[1])
def test_a_config_of_the_docs_gives_every_series_that_it_names(tmp_path, config):
    folder = shutil.copytree(DOCS / "examples", tmp_path / "examples")
    ((section, workloads),) = YAML(typ="safe").load(config).items()
    for settings in workloads.values():
        run = Run(folder, section, settings, trials=2)
        for key, figure in (("policies", "lru_size"), ("orders", "frontier")):
            for series in settings.get(key, []):
                assert len(run.curve(figure, series, "simulated")) > 5
                assert series in legend(run, figure).lower()
        assert len(run.curve("seen", "seen", "simulated")) == 51


def test_a_policy_that_has_a_line_in_the_table_runs_everywhere(tmp_path, cli, monkeypatch):
    mru = runpy.run_path(DOCS / "examples" / "mine.py")["mru"]
    monkeypatch.setitem(policies.POLICIES, "mru", policies.Policy(mru))
    # On a loop, evicting the key used last is optimal.
    curve = shufflelab.lru_curve(list(range(9)) * 7, [2, 5, 8], policies=["mru", "optimal"])
    assert curve.mru_misses.tolist() == curve.optimal_misses.tolist()
    assert "mru_miss_ratio" in cli("lru", DOCS / "examples" / "loop.txt", "--policies", "mru")[1]
    settings = {"keys": 200, "frequency": ZIPF, "policies": "mru", "cache_sizes": 20}
    run = Run(tmp_path, "streams", settings, trials=2)
    assert "mru" in legend(run, "lru_size")
    assert "under the policy mru" in run.texts["answers"]


def test_an_order_is_its_loop_and_one_line(tmp_path, cli, monkeypatch):
    monkeypatch.setitem(orders.ORDERS, "mine", orders.Order(orders.ORDERS["lifo"].loop))
    links = DOCS / "examples" / "links.txt"
    assert cli("crawl", links, "--order", "mine")[1] == cli("crawl", links, "--order", "lifo")[1]
    run = Run(tmp_path, "graphs", {"path": str(links), "orders": "mine"}, trials=2)
    for figure in ("frontier", "crawled_degree"):
        assert len(run.curve(figure, "mine", "recorded")) > 5
        assert "mine" in legend(run, figure)
    assert "one MINE crawl" in run.texts["answers"]


def test_policies_and_orders_add_rows_and_change_none(tmp_path):
    plain = Run(tmp_path, "graphs", GRAPH, trials=3).texts
    more = Run(tmp_path, "graphs", GRAPH | {"policies": "random", "orders": "lifo"}, trials=3).texts
    for name, text in plain.items():
        added = set(more[name].splitlines()) ^ set(text.splitlines())
        assert {row.split(",")[0] for row in added} <= {"random", "lifo", "figures"}
    assert more.keys() - plain.keys() == {"coverage"}


def test_keys_that_never_occur_are_told_of(tmp_path):
    steep = {"law": "zipf", "exponent": 1.4, "mean": 10}
    run = Run(tmp_path, "streams", {"keys": 2000, "frequency": steep}, trials=1)
    assert "Only 1,049 of the 2,000 keys occur" in run.facts.note
    run = Run(tmp_path, "graphs", GRAPH | {"nodes": 2000, "in_degree": steep}, trials=1)
    assert "Only 1,049 of the 2,000 nodes occur" in run.facts.note


def test_each_trial_has_a_fresh_graph_and_the_theorems_hold_on_a_random_one(tmp_path):
    args = {"n": 5000, "p": 0.001, "directed": "true"}
    run = Run(tmp_path, "graphs", {"generator": "fast_gnp_random_graph", "args": args}, trials=20)
    last = run.tables["spill"].query("series == 'spill' and source == 'recorded'").iloc[-1]
    assert last.high > last.low  # the nodes with an in-link differ from graph to graph
    assert run.facts.items == pytest.approx(5000 * 4999 * 0.001, rel=0.01)
    for claim in ("Theorem 2: seen set", "Theorem 3: miss ratio", "Theorem 4: spill"):
        assert run.verdicts()[claim] == run.verdicts()[f"{claim} (recorded order)"] == "holds"


@pytest.mark.parametrize(
    ("generator", "args"),
    [("grid_2d_graph", {"m": 4, "n": 5}), ("margulis_gabber_galil_graph", {"n": 4})],
)
def test_a_generator_s_graph_has_the_links_that_the_api_finds(tmp_path, generator, args):
    facts = Run(tmp_path, "graphs", {"generator": generator, "args": args}, 1).facts
    found = shufflelab.crawl_frontier(getattr(nx, generator)(**args))
    assert (facts.nodes, facts.items) == (found.nodes, found.edges)


def test_a_tree_s_frontier_is_drawn_with_no_model_and_no_verdict(tmp_path):
    run = Run(tmp_path, "graphs", {"generator": "gn_graph", "args": {"n": 200}}, trials=2)
    assert set(run.tables["frontier"].source) == {"simulated", "recorded"}
    assert "giant component" in run.facts.note
    assert [claim for claim in run.verdicts() if re.match("Theorem [89]", claim)] == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"generator": "barabasi_albert"}, "did you mean 'barabasi_albert_graph'"),
        ({"generator": "read_edgelist", "args": {"path": "x"}}, "no graph generator"),
        ({"generator": "classic"}, "no graph generator"),
        ({"generator": "__builtins__"}, "no graph generator"),
        ({"generator": "barabasi_albert_graph", "args": {"n": 9}}, "needs n, m"),
        ({"generator": "path_graph", "args": {"n": 9, "create_using": "x"}}, "takes the args n,"),
        ({"generator": "gn_graph", "args": {"n": 9, "seed": 1}}, "remove seed"),
        ({"generator": "path_graph", "args": {"n": "1e9"}}, "limited to 5,000,000"),
        (
            {"generator": "barabasi_albert_graph", "args": {"n": 9, "m": 9}},
            "cannot use its args.*m < n",
        ),
        ({"generator": "gnp_random_graph", "args": {"n": 9, "p": "x"}}, "yaml.*write a number"),
        ({"generator": "gnp_random_graph", "args": {"n": 9, "p": 1, "directed": "n"}}, "true or"),
        ({"generator": "gnp_random_graph", "args": {"n": 100_000, "p": 1}}, "yaml.*1e.10 links"),
        ({"generator": "hypercube_graph", "args": {"n": 40}}, "yaml.*past the limit"),
        ({"generator": "balanced_tree", "args": {"r": 9, "h": 9999}}, "yaml.*past the limit"),
        ({"generator": "empty_graph", "args": {"n": 9}}, "not return a graph with links"),
        (
            {"generator": "nonisomorphic_trees", "args": {"order": 3}},
            "not return a graph with links",
        ),
        ({"generator": "line_graph", "args": {"G": 3}}, "cannot use its args"),
        (GRAPH | {"generator": "petersen_graph"}, "give either"),
        (GRAPH | {"args": {"n": 1}}, "no generator"),
        (GRAPH | {"orders": "dfs"}, "bfs, frn, lifo"),
        (GRAPH | {"policies": "arc"}, "fifo, random, sieve, s3fifo, optimal"),
        (GRAPH | {"nodes": 10**8, "orders": "lifo"}, "only bfs can be simulated"),
        (GRAPH | {"nodes": 10**8, "policies": "fifo"}, "policies are limited"),
    ],
)
def test_what_cannot_be_built_is_refused_by_name(tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        Run(tmp_path, "graphs", settings, trials=1)


@pytest.mark.parametrize(
    ("generator", "args", "nodes", "links"),
    [
        ("cycle_graph", {"n": "10k"}, 10_000, 20_000),
        ("grid_2d_graph", {"m": 3, "n": 3, "periodic": "no"}, 9, 24),
        ("grid_2d_graph", {"m": 3, "n": 3, "periodic": ["Off", "yes"]}, 9, 30),
    ],
)
def test_a_generator_s_args_are_what_was_meant(generator, args, nodes, links):
    made = shufflelab.graph(generator=generator, args=args).generate()
    assert (made.max() + 1, len(made)) == (nodes, links)


def test_checking_a_config_runs_no_generator(monkeypatch):
    @functools.wraps(nx.gnp_random_graph)
    def generator(*_, **__):
        pytest.fail("the generator ran")

    monkeypatch.setattr(nx.generators, "gnp_random_graph", generator)
    shufflelab.graph(generator="gnp_random_graph", args={"n": 50, "p": 1})


SAMPLE_ARGS = {
    **{"n": 6, "m": 4, "k": 2, "d": 2, "r": 3, "h": 4, "l": 5, "m1": 4, "m2": 3, "q": 0.1},
    **{"p": 0.5, "p_in": 0.8, "p_out": 0.2, "radius": 0.5, "alpha": 1, "sizes": [9, 9]},
    **{"dim": [4, 5], "num_cliques": 4, "clique_size": 6},
}
OWN_ARGS = {
    "chordal_cycle_graph": {"p": 31},
    "hnm_harary_graph": {"m": 9},
    "paley_graph": {"p": 31},
    "stochastic_block_model": {"p": [[0.8, 0.2], [0.2, 0.8]]},
    "sudoku_graph": {"n": 2},
}


@pytest.mark.parametrize("name", sorted(generator_links._BY_NAME))
def test_a_generator_s_links_are_foreseen_within_a_factor_of_two(name):
    generator = getattr(nx, name)
    parameters = inspect.signature(generator).parameters
    needed = [k for k, p in parameters.items() if p.default is p.empty and k in SAMPLE_ARGS]
    args = {key: SAMPLE_ARGS[key] for key in needed} | OWN_ARGS.get(name, {})
    graph = generator(**args, **({"seed": 1} if "seed" in parameters else {}))
    links = graph.number_of_edges() * (1 if graph.is_directed() else 2)
    assert links / 2 <= generator_links.expected_links(name, args) <= 2 * links


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to its memory")
def test_a_generator_of_unforeseen_size_is_stopped_before_memory_runs_out():
    program = """
        import shufflelab
        from shufflelab.crawl.generate import networkx_graphs
        networkx_graphs.MOST_NETWORKX_LINKS = 250_000
        ring = shufflelab.graph(generator="circulant_graph", args={"n": "1M", "offsets": [1, 2]})
        try:
            ring.generate()
        except shufflelab.InputError as error:
            print(error, len(bytearray(10**9)))
    """
    said = subprocess.check_output([sys.executable, "-c", dedent(program)], text=True)
    assert re.search("needs more than 95.37 MiB.*smaller graph 1000000000", said)
