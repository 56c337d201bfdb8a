"""A log means what its server meant. " / " ends a line; → is a tab."""

import fnmatch
import json
import re

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from log_lines import alb, entry, haproxy

from shufflelab.readers.tables.selection import matches
from shufflelab.readers.values.columns import Texts


@pytest.mark.parametrize(
    "line",
    [
        lambda request: entry(request, client="example.org:80 192.0.2.1 - -"),
        lambda request: entry(request, client="Mar  1 10:00:00 web nginx[7]: 192.0.2.1 - -"),
        lambda request: entry(request, client="192.0.2.1 - Ann Lee"),
        lambda request: entry(request, client="192.0.2.1, 192.0.2.7 - -"),
        alb,
        haproxy,
        lambda request: haproxy(request, "{Agent/1.0 (X11)}" if "POST" in request else "{}"),
    ],
    ids=["virtual host", "syslog", "user", "clients", "alb", "haproxy", "captured"],
)
def test_a_request_in_any_layout_has_its_columns(ask, line):
    log = " / ".join(map(line, ["GET /a", "POST /a", "GET /a?v=1", "GET /a"]))
    assert ask("lru a.log --sizes 9", log) == "2 of 4"
    assert ask("lru a.log --sizes 9 --where method=GET") == "2 of 3"
    assert ask("lru a.log --sizes 9 --column stem --where protocol=HTTP/1.1") == "1 of 4"
    assert ask("lru a.log --sizes 9 --format access") == "2 of 4"


def test_what_stands_before_the_date_may_differ_from_row_to_row(ask):
    clients = ["a.org:80 192.0.2.1 - -", "192.0.2.1 - Ann Lee", "192.0.2.1, 192.0.2.7 - bo"]
    ask("lru a.log", " / ".join(entry("GET /a", client=client) for client in clients))
    assert ask("lru a.log --sizes 9 --where 'user=Ann Lee' --where host=192.0.2.1") == "1 of 1"
    assert ask("lru a.log --sizes 9 --where host=192.0.2.1") == "1 of 2"
    assert ask("lru a.log --sizes 9 --where 'host=192.0.2.1*7' --where bytes=600") == "1 of 1"


def test_a_log_with_a_header_or_a_greeting(ask):
    rows = '1 "GET /a HTTP/1.1" 200 / 2 "GET /a HTTP/2.0" 404'
    assert (
        ask("lru a.log --sizes 9 --where status=200", f"time request status / {rows}") == "1 of 1"
    )
    assert ask("lru a.log --sizes 9", f"Proxy in started now. / {rows}") == "1 of 2"
    assert "1 with no key" in ask.stderr


def test_a_pattern_and_a_condition_that_matches_nothing(ask):
    log = " / ".join(entry(f"GET {path}") for path in ["/api/1", "/a", "/api/2", "/a", "*"])
    assert ask("lru a.log --sizes 9 --where 'path!=/api/*'", log) == "2 of 3"
    assert "matched no row" not in ask.stderr
    assert ask(r"lru a.log --sizes 9 --where 'path!=\*,/v2/*'") == "3 of 4"
    assert "--where matched no row with '/v2/*' in column path" in ask.stderr


def test_the_stored_account_names_no_value(file, read):
    trace = read(file("a.csv", "op,k\nGET,a\n"), column="k", where={"op!": ("secret",)})
    assert trace.facts()["note"] == "A value of `where` matched no row in column op."


@given(st.lists(st.text("ab", max_size=6), min_size=1), st.text("ab*", max_size=6))
def test_a_pattern_matches_as_a_shell_s_does(values, pattern):
    expected = [fnmatch.fnmatchcase(value, pattern) for value in values]
    assert matches(Texts.of(values), pattern).tolist() == expected


def test_a_pattern_matches_stored_numbers():
    assert matches(np.array([200, 404, 2], np.uint64), "2*").tolist() == [True, False, True]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jl", "a.log", "a.parquet"])
@pytest.mark.parametrize("spell", [int, str, lambda n: n + 0.5], ids=["int", "text", "float"])
def test_a_list_is_a_request_or_a_link_for_each_element(ask, tmp_path, name, spell):
    def write(**columns):
        table = pa.table(columns)
        if name.endswith("parquet"):
            return pq.write_table(table, tmp_path / name)
        return (tmp_path / name).write_text(
            "".join(f"{json.dumps(r)}\n" for r in table.to_pylist())
        )

    lists = [[], [0, 1, 2], None, [0, 1, 3], [7]]
    write(ids=[row and list(map(spell, row)) for row in lists], op=list("ggggp"))
    assert ask(f"lru {name} --column ids --sizes 3 --where op=g") == "4 of 6"
    assert "5 rows read, 3 dropped, 6 requests" in ask.stderr
    assert "only a key" in ask(f"lru {name} --column op --where ids=1")
    write(url=list(map(spell, [0, 2, 9])), links=[[spell(1), spell(2)], [spell(3)], []])
    assert ask(f"crawl {name} --column url,links --start {spell(0)}") == "5,3,4,2"


def test_odd_lists(ask):
    assert ask("lru a.jsonl --sizes 9", '{"k": 1} / {"k": [1, "2"]} / {"k": "2"}') == "2 of 4"
    assert "line 2: has an empty element" in ask("lru a.jsonl", '{"k": [1]} / {"k": [1, null]}')
    assert "lists in two columns" in ask("crawl a.jsonl --column a,b", '{"a": [1], "b": [2]}')


def test_json_lines_under_a_log_s_name(ask):
    lines = '{"request": {"uri": "/a"}, "n": 1} / {"request": {"uri": "/a"}, "n": 2}'
    assert ask("lru a.log --column request.uri --sizes 9", lines) == "1 of 2"
    assert ask("lru a.log --format lines --sizes 9") == "2 of 2"
    assert "does not apply to the format jsonl" in ask("lru a.log --no-header")


HAR = {"log": {"version": "1.2", "entries": [{"request": {"url": "/a"}}]}}
CUT = " / ".join([entry("GET /a"), entry("GET /b")[:50], entry("GET /a")])


@pytest.mark.parametrize(
    ("command", "lines", "right", "wrong"),
    [
        (
            "crawl g.txt",
            "home -> a / home -> b / b -> c",
            "1 'home', 2 '->', 3 'a'",
            "1,2|adj|skip",
        ),
        ("crawl g.txt", "4 / 1 2 / 3 /  / 0", "WebGraph", "adjlist|--column"),
        ("crawl g.txt", "4 3 / 2 3 4 / 1 / 1 / 1", "METIS", "adjlist|--column"),
        ("lru a.log", CUT, "--skip-bad-rows", "--quote"),
        ("lru a.csv --column k", 'k,n / "a,b",1 / "a', "--skip-bad-rows", "--quote"),
        ("lru a.har", json.dumps(HAR), ".log.entries[]", "jsonl"),
        ("lru a.json", json.dumps(HAR, indent=1), ".log.entries[]", "jsonl"),
        ("lru a.txt", "1;/a;9 / 2;/b;9", "split at ';': 1 '2', 2 '/b', 3 '9'", "jsonl"),
        ("lru a.tsv", "1→/a→9 / 2→/b→9", "split at tabs: 1 '1', 2 '/a', 3 '9'", "jsonl"),
    ],
)
def test_no_cure_is_offered_unless_it_is_right(ask, command, lines, right, wrong):
    assert right in ask(command, lines)
    assert not re.search(wrong, ask.stderr.partition(": ")[2].partition(" ")[2])


def test_a_log_whose_first_or_any_line_is_cut(ask):
    assert ask("lru a.log --skip-bad-rows --sizes 9", f'1.0" / {CUT}') == "1 of 2"


def test_tabs_win_over_the_commas_in_every_url(ask):
    assert ask("crawl g.txt --start /a,1", "/a,1→/b,2 / /b,2→/c,3") == "3,2,3,1"
    assert ask("lru t.txt --column 2 --sizes 9", "1→/a,1 / 2→/b,1 / 3→/a,1") == "2 of 3"
    assert ask("lru t.txt --column 1 --sizes 9", "7,→/a / 8,→/b") == "2 of 2"
    assert "separated by ','" in ask.stderr


def test_a_size_in_blocks_says_so(ask):
    ranges = "--offset-column 1 --size-column 2 --block-size 4KiB"
    assert ask(f"lru a.csv {ranges} --target-miss-ratio 0.5", "0,8192 / 0,8192")["size"] == "2"
    assert "Sizes are in blocks of 4 KiB." in ask.stderr
