"""Small files whose right answer is known, through the commands. " / " ends a line; → is a tab."""

import decimal
import re
import struct
import uuid

import igraph
import networkx as nx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from shufflelab.readers.files.compression import zstd


def entry(request, size=600, agent="Agent/1.0 (X11; Linux)", status=200):
    return f'192.0.2.1 - - [01/Mar/2026:10:00:00 +0000] "{request}" {status} {size} "-" "{agent}"'


ACCESS = " / ".join(
    [
        entry("GET /a.js HTTP/1.1"),
        entry("GET /a.js HTTP/2.0", size="-", status=304),
        entry("GET /b c.js HTTP/1.0", agent=r"say \"hi\" \\"),
        entry("HEAD /b c.js", size=0),
        entry("GET /a.js HTTP/1.1"),
    ]
)
W3C = (
    "#Version: 1.0 / #Fields: date sc-bytes cs-uri-stem / "
    "2026-03-01→500→/a / 2026-03-01→700→/b / 2026-03-01→500→/a"
)
UNEVEN = '1 "GET" "u:1" / 2 "SET" "u:2" "v" "EX" "60" / 3 "PING" / 4 "GET" "u:1"'
COUNTED = "key,op,op_count / 11,GET,9 / 22,GET,1 / 11,GET,5 / 33,SET,1"
RANGES = "disk,offset,length / 0,0,8192 / 0,4096,4096 / 1,0,4096 / 0,6144,4096"
BLOCKS = "--column disk --offset-column offset --size-column length --block-size 4KiB"
NO_SIZE = "/a 600 / /a 0 / /b 600 / /b - / /a 600"
STRAY = 'word→n / "a→1 / b→2 / c"→3'
REFERERS = "url,referer / home, / a,home / b,home / c,b"
JSON_LINKS = '{"to": "a", "from": "home"} / {"from": "home", "to": "b"} / {"from": "b", "to": "c"}'
PAJEK = '*Vertices 4 / 1 "home" / 2 "a" / 3 "b" / 4 "c" / *Arcs 3 / 1 2 / 1 3'
DYNAMIC = "% asym dynamic / 1 2 +1 10 / 1 2 -1 20 / 2 3 +1 30"


@pytest.mark.parametrize(
    ("command", "lines", "expected"),
    [
        ("lru a.log --column 1 --sizes 9", "/a GET / /a PUT / /a DEL", "1 of 3"),
        ("lru a.log --sizes 9", "New York / Rome / San Luis Obispo / New York", "3 of 4"),
        ("lru a.csv --column user --sizes 9", "user,url / -,- / ann,/a", "2 of 2"),
        ("lru a.tsv --column q --sizes 9", 'q→n / "a b" c→1 / a b c→2', "2 of 2"),
        ("lru a.log --sizes 10", ACCESS, "2 of 5"),
        ("lru a.log --column 2 --sizes 9", '1 /a "(X11; 1)" / 2 /a "(X11; 2)"', "1 of 2"),
        ("lru a.log --column 6 --sizes 10", ACCESS, "4 of 5"),
        ("lru a.log --where method!=HEAD --where status=200 --sizes 10", ACCESS, "2 of 3"),
        ("lru a.log --column protocol --sizes 10", ACCESS, "3 of 4"),
        ("lru a.log --column time,host,agent --sizes 10", ACCESS, "2 of 5"),
        ("lru a.log --size-column bytes --sizes 600", ACCESS, "3 of 5"),
        ("lru a.log --sizes 10", f"{ACCESS} / {entry('-')} / {entry(r'x16 x03')}", "2 of 5"),
        ("lru a.log --column cs-uri-stem --sizes 2", W3C, "2 of 3"),
        ("lru a.log --column cs-uri-stem --sizes 2", f"{W3C} / {W3C}".replace("→", " "), "2 of 6"),
        ("lru a.log --column 3 --where 2=GET --sizes 10", UNEVEN, "1 of 2"),
        (
            "lru a.csv --column key --where op=GET --count-column op_count --sizes 1",
            COUNTED,
            "3 of 15",
        ),
        (f"lru a.csv {BLOCKS} --sizes 2", RANGES, "4 of 6"),
        (f"lru a.csv {BLOCKS} --sizes 8KiB", RANGES + " / 0,5,0", "4 of 6"),
        (f"lru a.csv {BLOCKS} --offset-unit 512 --sizes 9", RANGES + " / 0,9,1", "5 of 6"),
        (
            "lru a.csv --column 1 --size-column 2,3 --sizes 160B",
            "a,20,80 / b,20,80 / a,20,80 / b,20,80",
            "4 of 4",
        ),
        (
            "lru a.csv --column 1 --size-column 2,3 --sizes 160B",
            "a,20,80 / b,20,80 / b,20,0 / a,20,0",
            "3 of 4",
        ),
        ("lru a.txt --column 1 --size-column 2 --sizes 600", NO_SIZE, "3 of 5"),
        ("crawl g.txt --start a", "a→b / " * 200 + "b→New York / New Delhi→c", "5,202,3,1"),
        ("crawl g.txt --start a", "a→b / " * 200 + "b c", "3,201,3,1"),
        ("crawl e.jsonl --start home", JSON_LINKS, "4,3,4,2"),
        ("crawl e.jsonl --start home --where to!=a", JSON_LINKS, "3,2,3,1"),
        ("crawl g.adjlist --start 1", "#made by hand / 1 2 3 / 2 4#top", "4,3,4,2"),
        ("crawl p.net --start home", PAJEK + " / 3 4", "4,3,4,2"),
        ("crawl p.net --start c", PAJEK + " / *Edges / 3 4", "4,4,2,1"),
        ("crawl p.net --start 2", PAJEK + " / *Edges", "4,2,1,0"),
        ("crawl g.csv --start home --column referer,url", REFERERS, "4,3,4,2"),
        ("crawl g.csv --start z --column referer,url", REFERERS + " / z,", "5,3,1,0"),
        ("crawl g.txt --start 1", "# target source / 2 1 / 3 1", "3,2,3,2"),
        ("crawl g.txt --start 1", "# from to / source target / 1 2", "2,1,2,1"),
        ("crawl g.txt --start 1", "# ends in blanks   / " * 100 + "1 2", "2,1,2,1"),
        ("crawl g.txt --start http://a/p,1", "home http://a/p,1 / http://a/p,1 b", "3,2,2,1"),
        ("crawl g.txt --start /p,1", "/p,1 b / b c / d,2 e", "5,3,3,1"),
        ("crawl out.g --start 1", "% asym positive / 1 2 3 / 2 3", "3,4,3,1"),
        ("crawl out.g --start 1", "% asym posweighted / 1 2 3 / 2 3", "3,2,3,1"),
        (
            "crawl a.log --column referer,path --start /a",
            ACCESS.replace('"-"', '"/a"', 1),
            "3,1,2,1",
        ),
        (
            "crawl g.mtx --start 1",
            "%%MatrixMarket matrix array integer skew-symmetric / 40 40" + " / 1" * 780,
            "40,1560,40,39",
        ),
    ],
    ids=lambda value: value[:50],
)
def test_a_file_is_read_as_it_is_meant(ask, command, lines, expected):
    assert ask(command, lines) == expected


@pytest.mark.parametrize(
    ("command", "lines", "cause", "cure", "expected"),
    [
        (
            "lru a.log --sizes 9",
            "00:01 /a / 00:02 /a / 00:03 /a x",
            "looks like a table",
            "--column 2",
            "1 of 3",
        ),
        (
            "lru a.log --sizes 9",
            "route 66 / route 1",
            "looks like a table",
            "--format lines",
            "2 of 2",
        ),
        ("lru a.tsv --column word --sizes 9", STRAY, "opens a quote", "--quote none", "3 of 3"),
        ("lru a.tsv --column word --sizes 9", STRAY, "opens a quote", "--quote double", "1 of 1"),
        (
            "lru a.tsv --column word --sizes 9",
            'word→n / "a→1 / b→2',
            "not closed",
            "--quote none",
            "2 of 2",
        ),
        (
            "lru a.csv --column q --sizes 9",
            "q,n / a,1 / # 1 fan,2",
            "comment or a row",
            "--no-comments",
            "2 of 2",
        ),
        (
            "lru a.csv --column q --sizes 9",
            "q,n / a,1 / b,2,3 / a,4",
            "line 3",
            "--skip-bad-rows",
            "1 of 2",
        ),
        (
            "lru a.log --column 3 --sizes 9",
            UNEVEN,
            "line 3: lacks a column",
            "--skip-bad-rows",
            "2 of 3",
        ),
        (
            "lru a.log --sizes 9",
            ACCESS + " / 192.0.2.1 - - [01",
            "line 6",
            "--skip-bad-rows",
            "2 of 5",
        ),
        (
            "lru a.jsonl --sizes 9",
            '{"k": 1} / {"k": / {"k": 1}',
            "line 2",
            "--skip-bad-rows",
            "1 of 2",
        ),
        (
            "lru a.txt --sizes 9",
            "é\nè\né\n".encode("cp1252"),
            "not UTF-8",
            "--encoding cp1252",
            "2 of 3",
        ),
        (
            "lru a.txt --sizes 9",
            "é\r\nè\r\né".encode("utf-16"),
            "not UTF-8",
            "--encoding utf-16",
            "2 of 3",
        ),
        (
            "crawl g.txt --start home",
            "home %C3%89cole / %C3%89cole a",
            "comment or a row",
            "--no-comments",
            "3,2,3,1",
        ),
        ("crawl g.txt --start 1", "#1 3 / 1 2", "comment or a row", "--comments", "2,1,2,1"),
        (
            "crawl g.txt --start index",
            "index page / about contact",
            "header",
            "--no-header",
            "4,2,2,1",
        ),
        (
            "crawl g.csv --start index",
            "index,page / about,contact",
            "header",
            "--no-header",
            "4,2,2,1",
        ),
        ("crawl g.csv --start home", REFERERS, "header", "--column referer,url", "4,3,4,2"),
        (
            "crawl g.csv --start home --header",
            REFERERS,
            "source",
            "--column referer,url",
            "4,3,4,2",
        ),
        (
            "crawl g.csv --start a",
            "source,target / a,b / c,",
            "lacks",
            "--column source,target",
            "3,1,2,1",
        ),
        ("crawl g.txt --start 1", "1 2 3 / 2 4", "adjacency", "--format adjlist", "4,3,4,2"),
        (
            "crawl g.txt --start 1",
            "1 2 / " * 300 + "2 3 4",
            "line 301",
            "--column 1,2",
            "3,301,3,1",
        ),
        (
            "crawl g.txt --start a",
            "a b friend / b c foe",
            "more than two words",
            "--column 1,2",
            "3,2,3,1",
        ),
        (
            "crawl g.txt --start 1",
            "1 2 / " * 300 + "2.0 3",
            "both 2.0 and 2",
            "--column 1,2",
            "4,301,2,1",
        ),
        ("crawl g.txt --start Rome", "New York,Rome", "or by spaces", "--delimiter ','", "2,1,1,0"),
        ("crawl g.txt --start home", PAJEK, "pajek", "--format pajek", "4,2,3,2"),
        ("crawl g.graph --start 1", "1 2 / 2 3", "METIS", "--format edges", "3,2,3,1"),
        ("crawl out.g --start 1", DYNAMIC, "dynamic", "--column 1,2 --where 3!=-1", "3,2,3,1"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_a_refusal_names_a_cure_that_works(ask, command, lines, cause, cure, expected):
    refusal = ask(command, lines)
    assert refusal.startswith("refused") and cause in refusal
    assert all(word in refusal for word in cure.split() if word.startswith("--"))
    assert ask(f"{command} {cure}") == expected


@pytest.mark.parametrize(
    ("command", "lines", "cause"),
    [
        (
            "lru a.csv --column url",
            "url,user" + " / /a,ann" * 250 + " / User,URL / ann,/a",
            "line 252: .* a second header that differs",
        ),
        (
            "lru a.csv --column url",
            "time,url,size / 1,/a,5 / url,ts,bytes / /a,2,5",
            "a second header that differs",
        ),
        (
            "lru a.log --column date",
            W3C + " / #Fields: cs-uri-stem date sc-bytes",
            "a second header that differs",
        ),
        ("crawl d.txt", "c a graph / p edge 4 3 / e 1 2 / e 1 3 / e 3 4", "DIMACS"),
        ("crawl d.txt", "/* by hand */ / digraph { / a -> b; / }", "DOT"),
        ("crawl g.csv", 'url,links / home,"a,b" / b,c', "header"),
        (
            "crawl g.mtx",
            "%%MatrixMarket matrix coordinate pattern general / 2000000000 2000000000 0",
            "declares",
        ),
        ("crawl g.net", "*Vertices 2000000000", "declares"),
        ("crawl g.net", "*Vertices 2 / *Arcs / 1 5", "not valid Pajek"),
        ("crawl g.gexf", "<gexf", "not GEXF"),
        ("crawl out.g", "% asym positive / 1 2 1000000000", "the limit"),
        ("lru a.csv --column 1 --count-column 2", "a,1 / b,10000001", "line 2: exceeds the limits"),
        (f"lru a.csv {BLOCKS}", f"disk,offset,length / 0,0,{2**48}", "line 2: exceeds the limits"),
        ("lru a.csv --column 1 --count-column 2", "a,1 / b,", "'' is not a count"),
        (
            "lru a.csv --column 1 --size-column 2 --sizes 1kB",
            f"a,{2**48} / b,{2**48} / " * 20_000,
            "2\\^62",
        ),
        ("lru a.csv --column 1 --size-column 3 --size-column 4", "a,1,2,3", "given twice"),
        ("lru a.csv --header --no-header", "a", "not allowed with"),
        ("lru a.csv --column ''", "a", "is empty"),
        ("lru a.txt --format lines --column 1", "a b", "takes each whole line"),
        ("lru a.txt --format words --column 1", "a b", "--column .* does not apply"),
        ("lru a.jsonl --delimiter ,", "1", "--delimiter .* does not apply"),
        ("lru a.csv --histogram --where 1=2", "1,2", "--where .* does not apply"),
        ("lru a.csv --block-size 4KiB", "1,2", "needs --offset-column"),
        ("lru a.csv --encoding rot13", "1,2", "not an encoding"),
        ("spill a.csv --column k --size-column n --buffers 2", "k,n / a,1", "--pair-bytes"),
        ("crawl g.gml --column 1,2", "graph [ ]", "--column .* does not apply"),
        ("crawl g.csv --histogram --undirected", "1,1,1", "--undirected"),
    ],
    ids=lambda value: value[:40],
)
def test_what_is_refused(ask, command, lines, cause):
    assert re.match(f"(?s)refused: .*{cause}", ask(command, lines))


def test_a_size_of_zero_does_not_shrink_the_cache_that_is_needed(ask):
    answer = ask("lru a.txt --column 1 --size-column 2 --target-miss-ratio 0.4", NO_SIZE)
    assert answer["size"] == "1200"


def test_oracle_records_of_size_zero_are_dropped(ask):
    records = b"".join(struct.pack("<IQIq", 0, *r, -1) for r in [(1, 10), (2, 0), (1, 10)])
    assert ask("lru a.oracleGeneral --sizes 1", records) == "1 of 2"
    assert "1 of size 0" in ask.stderr


@pytest.mark.parametrize("extension", ["gml", "graphml", "gexf", "net"])
def test_a_node_has_the_name_that_networkx_was_given(ask, tmp_path, extension):
    write = getattr(nx, "write_" + extension.replace("net", "pajek"))
    write(nx.DiGraph([(1, 0), (0, 2), (2, "café")]), tmp_path / f"g.{extension}")
    assert ask(f"crawl g.{extension} --start 1") == "4,3,4,1"
    assert ask(f"crawl g.{extension} --start café") == "4,3,1,0"


@pytest.mark.parametrize("extension", ["gml", "graphml", "net"])
def test_a_node_has_the_name_that_igraph_was_given(ask, tmp_path, extension):
    graph = igraph.Graph.TupleList([("1", "0"), ("0", "2"), ("2", "café")], directed=True)
    graph.write(str(tmp_path / f"g.{extension}"))
    assert ask(f"crawl g.{extension} --start 1") == "4,3,4,1"
    assert ask(f"crawl g.{extension} --start café") == "4,3,1,0"


@pytest.mark.parametrize("extension", ["graphml", "gexf"])
def test_a_label_that_is_another_node_s_id_is_asked_about(ask, tmp_path, extension):
    graph = nx.DiGraph([(1, 2)])
    nx.set_node_attributes(graph, {1: "2", 2: "end"}, "label")
    getattr(nx, f"write_{extension}")(graph, tmp_path / f"g.{extension}")
    assert "write id:2 or label:2" in ask(f"crawl g.{extension} --start 2")
    assert ask(f"crawl g.{extension} --start label:2") == "2,1,2,1"
    for start in ("id:2", "end"):
        assert ask(f"crawl g.{extension} --start {start}") == "2,1,1,0"


def test_stored_values_are_spelled_as_people_write_them(ask, tmp_path):
    ids = [uuid.UUID(int=n) for n in (1, 1, 2)]
    columns = {
        "key": pa.array(map(decimal.Decimal, ("7", "70", "0.5")), pa.decimal128(38, 9)),
        "id": pa.array([value.bytes for value in ids], pa.uuid()),
        "share": pa.array([0.1, 0.1, 0.2], pa.float32()),
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    for where in ("key=7,70", "key=0.5,70", f"id={ids[0]}", "share=0.1"):
        assert ask(f"lru a.parquet --column key --where {where} --sizes 9") == "2 of 2"


def test_a_folder_of_parquet_parts(ask, tmp_path):
    (folder := tmp_path / "parts").mkdir()
    (folder / "_SUCCESS").touch()
    for number, keys in {2: "ab", 9: "", 10: "bc"}.items():
        columns = {"from": list(keys), "to": list(keys.upper())}
        pq.write_table(pa.table(columns), folder / f"part-{number}.parquet")
    assert ask("lru parts --column from --sizes 1") == "3 of 4"
    assert ask("crawl parts --start b") == "6,4,2,1"
    (folder / "more.csv").write_text("a\n")
    assert "not a Parquet dataset" in ask("lru parts --column from")


def test_zstd_with_a_long_window(ask):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 30})
    assert ask("lru a.zst --sizes 9", packer.compress(b"a\nb\na\n") + packer.flush()) == "2 of 3"


def test_a_command_says_how_it_read_and_what_became_of_each_line(ask):
    lines = "Report /  / op,url / GET,/a / PUT,/b / GET, / # note / GET,/a,9 / op,url / GET,/c"
    ask("lru a.csv --column url --where op=GET --skip-bad-rows --sizes 9", lines)
    assert re.sub(r"\S+/a\.csv", "a.csv", ask.stderr).splitlines() == [
        "Read as csv, separated by ',', header on line 3, key in column url; the first key is '/a'",
        "5 rows read, 3 dropped, 2 distinct keys",
        "Rows dropped: 1 bad, 1 by --where, 1 with no key",
        "The first bad row: a.csv, line 8: 'GET,/a,9' has 3 fields, not 2 "
        "(split at ',': 1 'GET', 2 '/a', 3 '9')",
        "Skipped: 2 lines above the table, 1 comment line, 1 header line, 1 repeated header line",
    ]
    ask("crawl g.txt --start 1", "# FromNodeId→ToNodeId / 1→2")
    assert ask.stderr.splitlines()[:2] == [
        "Read as an edge list, separated by tabs, header on line 1, source in column 1 "
        "(FromNodeId), target in column 2 (ToNodeId); the links are directed, since --undirected "
        "is not given; the first link is '1' -> '2'",
        "1 row read, 0 dropped, 2 nodes, 1 link",
    ]
