"""The files that Gephi writes. " / " ends a line."""

import pandas as pd
import pytest

GEXF = """\
<gexf xmlns="{}"><graph defaultedgetype="directed">
<nodes><node id="a">{}</node><node id="b"/></nodes>
<edges><edge id="0" source="a" target="b"/></edges>{}
</graph></gexf>"""
USUAL = "http://www.gexf.net/1.2draft"
BACK = '<edges><edge id="1" source="b" target="a"/></edges>'


def test_an_undirected_row_is_followed_both_ways(ask, tmp_path):
    table = "Source,Target,Type / b,a,Undirected / c,a,Undirected"
    assert ask("crawl g.csv --start a", table) == "3,4,3,2"
    assert ask("crawl g.csv --start a --column Target,Source") == "3,4,3,2"
    pd.read_csv(tmp_path / "g.csv").to_parquet(tmp_path / "g.parquet")
    assert ask("crawl g.parquet --start a") == "3,4,3,2"
    assert ask("crawl g.txt --start a", table.replace(",", ";").lower()) == "3,4,3,2"


def test_each_row_has_its_own_direction(file, links):
    table = file("g.csv", "Source,Target,Type\na,b,Directed\nb,c,Undirected\nc,c,Undirected\n")
    assert links(table) == (3, "01 12 21 22")
    assert links(table, undirected=True) == (3, "01 10 12 21 22")


def test_a_type_that_is_no_direction_among_some_that_are_is_refused(ask):
    table = "Source,Target,Type / a,b,Undirected / b,c,Undirected."
    assert "has Undirected, but also 'Undirected.'" in ask("crawl g.csv", table)


def test_any_other_type_is_ignored(file, links):
    assert links(file("g.csv", "source,target,type\na,b,friend\nb,c,\n")) == (3, "01 12")
    lists = file("g.jsonl", '{"source": "a", "target": "b", "type": ["x", "y"]}')
    assert links(lists) == (2, "01")
    assert links(file("g.txt", "source target type\na b 1\nb c\n"), column=(1, 2)) == (3, "01 12")


@pytest.mark.parametrize("host", ["http://gexf.net", "http://www.gexf.net", "https://gexf.net"])
@pytest.mark.parametrize("version", ["1.1draft", "1.2draft", "1.2", "1.3"])
def test_gexf_s_namespace_in_any_spelling(file, links, host, version):
    assert links(file("g.gexf", GEXF.format(f"{host}/{version}", "", ""))) == (2, "01")


@pytest.mark.parametrize(
    ("inside_a_node", "at_the_end", "lost"),
    [
        (BACK, "", "<edges>"),
        ("", BACK, "<edges>"),
        ("", '<nodes><node id="c"/></nodes>', "<nodes>"),
    ],
)
def test_what_would_be_lost_of_gexf_is_refused(ask, inside_a_node, at_the_end, lost):
    assert f"has {lost} outside" in ask(
        "crawl g.gexf", GEXF.format(USUAL, inside_a_node, at_the_end)
    )


def test_gexf_with_no_namespace_a_capital_or_no_end(ask, file, links):
    text = GEXF.format("", "", "").replace("directed", "Directed")
    assert links(file("g.gexf", text.replace(' xmlns=""', ""))) == (2, "01")
    assert "is not valid XML" in ask("crawl g.gexf", text[:-3])


def test_nodes_inside_a_node_are_read(file, links):
    assert links(file("g.gexf", GEXF.format(USUAL, '<nodes><node id="c"/></nodes>', "")))[0] == 3
