"""What is not a list of links is read rightly, or refused by name."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

KARATE = nx.to_numpy_array(nx.karate_club_graph(), weight=None, dtype=int)
LINKS = np.argwhere(KARATE)
PAJEK = "*Vertices 3 / *Arcs / 1 2 / 1 3"


@pytest.mark.parametrize("array", [KARATE, LINKS.T, KARATE[:3, :3]], ids=["matrix", "2 by m", "3"])
def test_an_array_of_another_shape_is_refused(ask, tmp_path, array):
    np.save(tmp_path / "g.npy", array)
    assert "shape (links, 2)" in ask("crawl g.npy")
    for name, delimiter in ("g.csv", ","), ("g.txt", " "):
        np.savetxt(tmp_path / name, array, "%d", delimiter)
        assert "looks like a matrix" in ask(f"crawl {name}")


def test_links_with_a_weight_are_read_once_their_ends_are_named(ask, tmp_path):
    np.save(tmp_path / "g.npy", np.column_stack([LINKS, LINKS[:, 0]]))
    assert ask("crawl g.npy --column 1,2 --start 0").startswith("34,156,34,")


def test_an_adjacency_list_s_comments(ask):
    assert ask("crawl g.adjlist --start a", "a b c # a comment / d e") == "5,3,3,2"
    assert "--no-comments" in ask("crawl g.adjlist --start a", "a b#1 #c d")
    assert ask("crawl g.adjlist --start a --comments") == "2,1,2,1"
    assert ask("crawl g.adjlist --start a --no-comments") == "4,3,4,3"


@pytest.mark.parametrize(
    ("lines", "delimiter"),
    [("a,b,c / d,e", ","), ("a, b, c / d, e", ","), ("a;b;c / d;e", ";"), ("a→b 1→c / d→e", "tab")],
)
def test_an_adjacency_list_with_another_separator(ask, lines, delimiter):
    assert "--delimiter" in ask("crawl g.adjlist --start a", lines)
    assert ask(f"crawl g.adjlist --start a --delimiter '{delimiter}'") == "5,3,3,2"


@pytest.mark.parametrize("lines", ["a: b c / d: e", "a -> b c / d -> e"])
def test_an_adjacency_list_s_marks_are_not_taken_for_names(ask, lines):
    assert "keep only the names" in ask("crawl g.adjlist", lines)


def test_pajek_s_sections(ask):
    assert "the section *Links" in ask("crawl g.net", PAJEK.replace("Arcs", "Links"))
    assert "line 6: starts a second" in ask("crawl g.net", f"*Network a / {PAJEK} / " * 2)
    assert "starts a second" in ask("crawl g.net", f"{PAJEK} / {PAJEK}")
    project = f"*Network a / {PAJEK} / *Partition p / *Vertices 3 / 1 / 2 / 2"
    assert ask("crawl g.net --start 1", project) == "3,2,3,2"


@pytest.mark.parametrize("namespace", ["http://www.gexf.net/1.3", "http://gexf.net/1.3"])
def test_gephi_s_gexf(ask, namespace):
    text = (
        f'<gexf xmlns="{namespace}" version="1.3" xmlns:viz="{namespace}/viz">'
        '<graph defaultedgetype="directed" mode="static"><nodes>'
        '<node id="0" label="home"><viz:size value="10.0"/></node><node id="1" label="a"/></nodes>'
        '<edges><edge id="0" source="0" target="1"/></edges></graph></gexf>'
    )
    assert ask("crawl g.gexf --start home", text) == "2,1,2,1"


def test_a_parquet_folder_s_partitions_are_columns(ask, tmp_path):
    rows = {"t": [1, 2, 3, 4], "op": ["a/b", "GET", "GET", None], "day": 3, "k": list("xxyy")}
    pd.DataFrame(rows).to_parquet(tmp_path / "log", partition_cols=["day", "op"])
    assert ask("lru log --column k --where op=GET --where day=3 --sizes 9") == "2 of 2"
    assert ask("lru log --column op --sizes 9") == "2 of 3"
    assert ask("lru log --column k --where op=a/b --sizes 9") == "1 of 1"
    assert ask("lru log --column k --time-column t --sizes 1") == "2 of 4"
    (tmp_path / "log" / "_delta_log").mkdir()
    assert "Delta Lake" in ask("lru log --column k")
    assert "Delta Lake" in ask("lru log/day=3 --column k")
