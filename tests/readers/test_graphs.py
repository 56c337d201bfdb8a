"""Graph files and objects. Links are written as digits: "01 12" is 0→1, then 1→2."""

import gzip

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from shufflelab.base.errors import InputError
from shufflelab.readers.graphs import read_graph
from shufflelab.readers.graphs.memory import graph_of
from shufflelab.readers.options import GraphOptions

MTX = "%%MatrixMarket matrix "
GML = "graph [ directed 1 node [ id 1 ] node [ id 2 ] node [ id 3 ] %s ]"
GRAPHML = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">%s</graphml>'


@pytest.mark.usefixtures("any_block_size")
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.txt", "# note\np q#1\np q#2\nq#1 r\n"),
        ("g.txt", "\ufeff# From\tTo\r\n30\t007\r\n30\t7\r\n\r\n#x y z\r\n007\tNA"),
        ("out.g", "% asym posweighted\n% 3 4 4\n 1  2 5 99\n1 3\n2 4\t0.5\n"),
        ("g.txt", "1 2\t0.5\n1 3\t0.5\n2 4\t1\n"),
        ("g.txt", "a b {'w': 1, 'c': \"x y\"}\na c {}\nb d {'w': 1, 'c': 2}\n"),
        ("g.txt", "a b # first\na c\n  # indented\nb d\n"),
        ("g.txt", "New York\tSan Jose\nNew York\tSan Juan\n# x\ty\nSan Jose\tRome\n"),
        ("g.txt", '"New York" "San Jose"\n"New York" "San Juan"\n"San Jose" Rome\n'),
        ("g.txt", '"from" "to"\n"1" "a" "b"\n"2" "a" "c"\n"3" "b" "d"\n'),
        ("g.txt", "# From To\n---- --\n1 2\n1 3\n2 4\n"),
        ("g.txt", "# From To\n(a) (b)\n(a) (c)\n(b) (d)\n"),
        ("g.txt", "1, 2\n1, 3\n2, 4\n"),
        ("g.txt", "source target\na b\na c\nsource target\nb d\n"),
        ("g.txt", "start b\nstart c\nb end\n"),
        ("g.txt", "node1 node2\nnode1 node3\nnode2 node4\n"),
        ("g.csv", "node1,node2\na,b\na,c\nb,d\n"),
        ("g.csv", "ann,bo\nann,cy\nbo,di\n"),
        ("g.csv", "0,1\n0,2\n1,3\n"),
        ("g.csv", "1 2\n1 3\n2 4\n"),
        ("g.csv", "Id;Target;Source\n1;b;a\n2;c;a\n3;d;b\n"),
        ("g.csv", ",follower,followee,weight\n0,a,b,1\n1,a,c,1\n2,b,d,1\n"),
        ("g.csv", "My links,\n,\n1,2\n1,3\n2,4\n"),
        ("g.tsv", "# FromNodeId\tToNodeId\n1\t2\n1\t3\n2\t4\n"),
    ],
)
def test_a_list_of_links_however_it_was_saved(file, links, name, text):
    assert links(file(name, text)) == (4, "01 02 13")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("g", "a a\na b\na b\n", (2, "00 01 01")),
        ("g", "% sym unweighted\n1 2\n1 3\n2 4\n", (4, "01 10 02 20 13 31")),
        ("g", "% bip unweighted\n1 1\n2 1\n", (3, "01 10 21 12")),
        ("g", "# Undirected graph: x\n1 2\n", (2, "01 10")),
        ("g", "# Undirected graph: x\n1 2\n2 1\n", (2, "01 10")),
        (
            "g.mtx",
            MTX + "coordinate pattern symmetric\n4 4 3\n1 1\n2 1\n3 2",
            (4, "00 10 01 21 12"),
        ),
        ("g.mtx", MTX + "coordinate real general\n3 3 3\n2 1 0\n1 3 -1\n2 1 2 ", (3, "10 02 10")),
        ("g.mtx", MTX + "coordinate real skew-symmetric\n2 2 1\n2 1 3\n", (2, "10 01")),
        ("g.mtx", MTX + "array real general\n2 2\n0\n1\n0\n0\n", (2, "10")),
        ("g.mtx", MTX + "coordinate pattern general\n2 2 0\n", (2, "")),
        ("g.gml", GML % ("edge [ source 1 target 2 ] " * 2), (3, "01 01")),
        ("g.gml", GML.replace("directed 1", "") % "edge [ source 1 target 3 ]", (3, "02 20")),
        ("g.gml", GML % "", (3, "")),
        (
            "g.graphml",
            GRAPHML % '<graph edgedefault="directed"><node id="z"/><edge source="b" target="a"/>'
            '<node id="a"><graph edgedefault="undirected"><edge source="a" target="z"/></graph>'
            '</node><edge source="z" target="b" directed="false"/><node id="b"/></graph>',
            (3, "12 20 02 01 10"),
        ),
    ],
)
def test_what_a_file_says_of_its_links(file, links, name, text, expected):
    assert links(file(name, text)) == expected
    assert links(file(name + ".gz", gzip.compress(text.encode()))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a b\nb b\nb c\n", "01 10 11 12 21"),
        ("a b\nb c\nc a\n", "01 10 12 21 20 02"),
        ("a b\nb a\n", "01 10"),
        ("% sym\na b\n", "01 10"),
    ],
)
def test_undirected_doubles_once(file, links, text, expected):
    assert links(file("g.txt", text), undirected=True)[1] == expected


def test_chosen_columns(file, links):
    path = file("g.txt", "# when FromNodeId ToNodeId\n9 a b\n9 c a\n")
    assert links(path, column=("FromNodeId", "ToNodeId")) == (3, "01 20")
    assert links(path, column=("3", "2")) == (3, "01 12")


@pytest.mark.parametrize(
    ("name", "text", "names"),
    [
        ("g.txt", "007 7\n7 café\n", ["007", 7, "café"]),
        ("g.txt", "% bip\n1 1\n2 1\n", ["1", "right:1", "2"]),
        ("g.mtx", MTX + "coordinate pattern general\n3 3 1\n3 2\n", ["1", "2", "3"]),
        (
            "g.gml",
            'graph [ node [ id 5 label "x5" ] node [ id 6 ] node [ id 7 label "é" ] ]',
            "56é",
        ),
        ("g.gml", f"graph [ node [ id {2**60} ] node [ id {2**60 + 1} ] ]", [2**60, 2**60 + 1]),
        ("g.gml", 'graph [ node [ label "my id 3" id "n1" ] node [ id n2 ] ]', ["my id 3", "n2"]),
    ],
)
def test_find(file, name, text, names):
    graph = read_graph(file(name, text), GraphOptions())
    assert [graph.find(name) for name in names] == list(range(len(names)))
    for unknown in "0", "4", "x", "x", "", "nan":
        with pytest.raises(InputError, match=f"{name} has no node"):
            graph.find(unknown)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g.txt", "# nothing\n", "has no nodes"),
        ("g.txt", "1\n2\n", "one column"),
        ("g.txt", "# c\n1 2\n\n2 3\n4", "line 5: '4' has 1 field where a link has 2"),
        ("g.txt", "1 2 3 4 5\n2 3\n", "adjacency list"),
        ("g.txt", "New York Rome\nRome Oslo\n", "names with spaces"),
        ("g.txt", "p q\n1 2\n", "--header or --no-header"),
        ("g.txt", "start end\nend x\n", "--header or --no-header"),
        ("g.txt", MTX + "coordinate pattern general\n2 2 1\n1 2\n", "--format mtx"),
        ("g.csv", "ann,bo\ncy,di\n", "--header or --no-header"),
        ("g.csv", "source,target\na,b\nc,\n", "line 3: a link lacks"),
        ("g.csv", "source,target\n1,2.0\n2,3.0\n", "both 2.0 and 2"),
        ("g.csv", "id,user,page\n1,2,3\n", "needs two columns"),
        ("g.mtx", MTX + "coordinate pattern general\n2 3 1\n1 3\n", "square"),
        ("g.mtx", MTX + "coordinate pattern general\n2 2 2\n1 2\n", "Truncated"),
        ("g.mtx", MTX + "coordinate pattern general\n2 2 1\n0 1\n", "Line 3"),
        ("g.mtx", MTX + f"coordinate pattern general\n2 2 {10**12}\n", "too short"),
        ("g.mtx", "", "Matrix Market"),
        ("g.gml", GML % "edge [ source 1 target 9 ]", "not valid GML"),
        ("g.gml", GML[:30], "not valid GML"),
        ("g.graphml", GRAPHML[:-5] % "<graph/>", "line 1: is not valid XML"),
        ("g.graphml", GRAPHML % "<graph/><graph/>", "second graph"),
        ("g.graphml", GRAPHML % '<graph><edge source="a"/></graph>', "'target'"),
        ("g.graphml", '<?xml version="1.0" encoding="Shift_JIS"?><graphml/>', "save it as UTF-8"),
        ("g.graphml", "<html/>", "no GraphML graph"),
    ],
)
def test_bad_input_is_refused_with_its_cause(file, links, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        links(file(name, text))


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_networkx_agrees_in_memory_and_through_its_files(kind, tmp_path):
    graph = kind([(5, 3), (3, 5), (5, 3), (3, 3), (1, 5)])
    graph.add_node(8)
    nx.write_gml(graph, tmp_path / "g.gml")
    nx.write_graphml(graph, tmp_path / "g.graphml")
    files = [read_graph(tmp_path / name, GraphOptions()) for name in ("g.gml", "g.graphml")]
    for links in graph_of(graph), *files:
        matrix = np.zeros((links.nodes, links.nodes))
        np.add.at(matrix, (links.sources, links.targets), 1)
        assert np.array_equal(matrix, nx.to_numpy_array(graph))
        assert links.find(8) == links.find("8") == 3


@pytest.mark.parametrize(
    ("pairs", "last"),
    [
        ([((0, 0), "b"), ("b", 7)], 7),
        (np.array([[-5, 2**40], [2**40, 0]]), "0"),
        (np.array([["a", "b"], ["b", "c"]]), "c"),
        (pd.DataFrame({"target": [2, 3], "source": [1, 2]}), 3),
        (pd.DataFrame({"a": [2**60, 2**60 + 1], "b": np.array([2**60 + 1, 4], "u8")}), 4),
    ],
)
def test_pairs_in_memory(pairs, last):
    graph = graph_of(pairs)
    assert (graph.sources.tolist(), graph.targets.tolist()) == ([0, 1], [1, 2])
    assert (graph.nodes, graph.find(last), graph.sources.dtype) == (3, 2, np.uint32)


@pytest.mark.parametrize("graph", ["g.txt", [], ["ab"], [(1, 2, 3)], np.eye(3), nx.Graph(), 5])
def test_what_is_not_a_graph(graph):
    with pytest.raises(InputError, match="pass a networkx graph"):
        graph_of(graph)
