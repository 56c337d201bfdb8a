"""What `generate` writes is the trial's own data, for us and for other programs."""

import csv
import io
import json

import networkx as nx
import numpy as np
import pytest
import scipy.io

import shufflelab
from shufflelab.crawl.generate import formats as graphs
from shufflelab.readers.graphs import read_graph
from shufflelab.readers.options import GraphOptions
from shufflelab.readers.tables.binary import ORACLE
from shufflelab.streams.generate import formats as streams

LAW = {"law": "zipf", "exponent": 0.9, "mean": 4}
STREAM = {"keys": 300, "frequency": LAW, "cache_sizes": [40], "policies": ["optimal"], "trials": 3}
# Some of its nodes have no link, and some links are repeated.
GRAPH = {"nodes": 60, "in_degree": LAW | {"exponent": 1.6}, "out_degree": "same", "trials": 3}
GROWN = {"generator": "barabasi_albert_graph", "args": {"n": 30, "m": 2}, "trials": 3}


@pytest.fixture
def generate(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for module in (graphs, streams):
        monkeypatch.setattr(module, "_AT_ONCE", 7)
    (tmp_path / "mine.txt").write_text("a\n")
    config = {
        "streams": {"s": STREAM, "mine": {"path": "mine.txt"}},
        "graphs": {"g": GRAPH, "grown": GROWN},
        "jobs": {"j": {"servers": 3, "keys": 3, "subfiles": 6, "assigned": 2}},
    }
    (tmp_path / "config.yaml").write_text(json.dumps(config))

    def run(name, file, *flags):
        status, _, run.said = cli("generate", name, "--output", file, *flags)
        return tmp_path / file if status == 0 else None

    return run


def first_trial(series):
    table = shufflelab.stream(name="s", **STREAM).table("lru_size", trials=1)
    return table.query("source == 'simulated' and x == 40 and series == @series").value.item()


@pytest.mark.parametrize(
    "extension",
    [
        *("txt", "csv", "tsv", "jsonl", "parquet", "npy", "oracleGeneral"),
        *("txt.gz", "CSV.xz", "npy.bz2", "oracleGeneral.zst", "parquet.gz"),
    ],
)
def test_a_stream_read_back_gives_the_trial_s_numbers(generate, cli, extension):
    path = generate("s", f"s.{extension}")
    (row,) = csv.DictReader(io.StringIO(cli("lru", path, "--sizes", 40, "--csv")[1]))
    assert float(row["miss_ratio"]) == first_trial("lru")
    assert path.read_bytes() == generate("s", f"again.{extension}").read_bytes()


def test_each_trial_has_its_own_order_of_the_same_keys(generate):
    first, third = (np.load(generate("s", "s.npy", "--trial", trial)) for trial in (0, 2))
    assert third.tolist() == shufflelab.stream(name="s", **STREAM).generate(2).tolist()
    assert first.tolist() != third.tolist() and sorted(first) == sorted(third)


def test_an_oracle_record_tells_when_its_key_comes_next(generate):
    records = np.fromfile(generate("s", "s.oracleGeneral"), ORACLE)
    keys = records["id"].tolist()
    later = [(key, keys[place + 1 :], place + 2) for place, key in enumerate(keys)]
    assert records["next"].tolist() == [
        rest.index(k) + n if k in rest else -1 for k, rest, n in later
    ]


@pytest.mark.parametrize(
    ("extension", "kind", "policy", "series"),
    [
        ("txt", "PLAIN_TXT_TRACE", "LRU", "lru"),
        ("oracleGeneral", "ORACLE_GENERAL_TRACE", "LRU", "lru"),
        ("oracleGeneral.zst", "ORACLE_GENERAL_TRACE", "Belady", "optimal"),
    ],
)
def test_libcachesim_reads_a_stream(generate, extension, kind, policy, series):
    peer = pytest.importorskip("libcachesim")
    options = peer.ReaderInitParam(ignore_obj_size=True)
    reader = peer.TraceReader(
        str(generate("s", f"s.{extension}")), getattr(peer.TraceType, kind), options
    )
    ratio = getattr(peer, policy)(40).process_trace(reader)[0]
    assert ratio == pytest.approx(first_trial(series), abs=1e-6)


def _named(read):
    return lambda path: nx.relabel_nodes(read(path), int)


DECLARING = {
    "adjlist": lambda p: nx.read_adjlist(p, nodetype=int, create_using=nx.MultiDiGraph),
    "graphml": _named(nx.read_graphml),
    "gexf": _named(nx.read_gexf),
    "gml": _named(nx.read_gml),
    "net": _named(nx.read_pajek),
    "mtx": lambda p: nx.from_scipy_sparse_array(
        scipy.io.mmread(p, spmatrix=False).tocsr().astype(int), True, nx.MultiDiGraph
    ),
}
LISTS = {"txt.gz": lambda p: nx.read_edgelist(p, nodetype=int, create_using=nx.MultiDiGraph)}


@pytest.mark.parametrize(("name", "keys"), [("g", GRAPH), ("grown", GROWN)])
@pytest.mark.parametrize("extension", [*DECLARING, *LISTS, "csv", "tsv", "jsonl", "parquet", "npy"])
def test_a_graph_is_read_back_link_for_link(generate, name, keys, extension):
    workload = shufflelab.graph(name=name, **keys)
    links, path = workload.generate(1).tolist(), generate(name, f"g.{extension}", "--trial", 1)
    nodes = keys.get("nodes", 30) if extension in DECLARING else np.max(links) + 1
    ours = read_graph(path, GraphOptions())
    numbers = {ours.find(str(n + (extension == "mtx"))): n for n in range(nodes)}
    found = [[numbers[a], numbers[b]] for a, b in zip(ours.sources, ours.targets, strict=True)]
    order = sorted if extension in ("adjlist", "gexf") else list  # networkx groups the links
    assert (ours.nodes, order(found)) == (nodes, order(links))
    if read := (DECLARING | LISTS).get(extension):
        theirs = read(path)
        assert (len(theirs), sorted(map(list, theirs.edges()))) == (nodes, sorted(links))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("nope", "a.txt"), "choose from s, g, grown"),
        (("j", "a.txt"), "not a generated stream or graph"),
        (("mine", "a.txt"), "not a generated stream or graph"),
        (("s", "a.gml"), "one of .txt, .csv"),
        (("s", "a.txt", "--trial", 3), "trials 0 to 2"),
        (("s", "mine.txt"), "would overwrite an input"),
    ],
)
def test_what_cannot_be_written_is_refused(generate, tmp_path, arguments, message):
    assert generate(*arguments) is None
    assert message in generate.said
    assert sorted(path.name for path in tmp_path.iterdir()) == ["config.yaml", "mine.txt"]
    assert (tmp_path / "mine.txt").read_text() == "a\n"


def test_a_file_that_is_replaced_keeps_its_mode_and_a_read_only_one_stays(generate):
    (path := generate("s", "s.txt")).chmod(0o600)
    assert generate("s", "s.txt", "--trial", 1).stat().st_mode & 0o777 == 0o600
    path.chmod(0o400)
    before = path.read_bytes()
    assert generate("s", "s.txt") is None and "read-only" in generate.said
    assert path.read_bytes() == before
