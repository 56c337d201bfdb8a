"""A file that can be read in two ways: we stop, or say which way we took and name the flag."""

import gzip
import json
import warnings
from datetime import UTC, datetime

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shufflelab
from shufflelab import InputError
from shufflelab.base import units
from shufflelab.readers.graphs import read_graph
from shufflelab.readers.graphs.memory import graph_of
from shufflelab.readers.options import GraphOptions

BLOCKS = "--offset-column lba --size-column size --block-size 4KiB --sizes 10"
IN_SECTORS = "lba,size / 0,4096 / 8,4096 / 16,4096 / 24,4096"
CHAIN = "0 1 / 0 2 / 1 2"


def test_offsets_that_must_be_sectors_are_refused_until_their_unit_is_given(ask, any_block_size):
    assert "--offset-unit 512" in ask(f"lru t.csv {BLOCKS}", IN_SECTORS).split("refused")[1]
    for unit, answer in (512, "4 of 4"), (1, "2 of 7"):
        assert ask(f"lru t.csv {BLOCKS} --offset-unit {unit}") == answer
        assert "sectors" not in ask.stderr


@pytest.mark.parametrize(
    ("rows", "flags", "named"),
    [
        ("0,4096 / 4096,512 / 8192,4096 / 7,512", "", []),
        ("0,1048576 / 2048,1048576", "", ["--offset-unit"]),
        ("0,8 / 8,8 / 17,8", "", ["--offset-unit", "--size-unit"]),
        ("0,8 / 8,8 / 17,8", "--offset-unit 512", ["--size-unit"]),
        ("0,8 / 8,8 / 17,8", "--offset-unit 1 --size-unit 1", []),
    ],
)
def test_ranges_that_may_be_bytes_are_read_so(ask, rows, flags, named):
    assert "refused" not in ask(f"lru t.csv {BLOCKS} {flags}", f"lba,size / {rows}")
    assert [flag for flag in ("--offset-unit", "--size-unit") if flag in ask.stderr] == named


def test_a_real_disk_trace_in_sectors(ask, real_data):
    command = f"lru {real_data / 'cloudPhysicsIO.csv'} {BLOCKS.replace('lba', 'lbn')}000"
    assert "--offset-unit" in ask(command).split("refused")[1]
    ask(f"{command} --offset-unit 512")
    assert float(ask.row["miss_ratio"]) > 0.85


GRAPHML = '<graphml><graph edgedefault="{}"><edge source="a" target="b"/>{}</graph></graphml>'
GEXF = (
    '<gexf><graph defaultedgetype="{}"><nodes><node id="a"/><node id="b"/></nodes>'
    '<edges><edge id="0" source="a" target="b"/></edges></graph></gexf>'
)
GML = "graph [ {} node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 ] ]"
MTX = "%%MatrixMarket matrix coordinate pattern {} / 2 2 1 / 2 1"
UNSURE = "directed, since --undirected is not given"


@pytest.mark.parametrize(
    ("command", "lines", "direction"),
    [
        ("g.txt", CHAIN, UNSURE),
        ("g.csv", "node_1,node_2 / 0,1 / 1,1", UNSURE),
        ("g.adjlist", "0 1 2 / 1 2", UNSURE),
        ("g.txt", f"{CHAIN} / 2 0", "directed"),
        ("g.txt --undirected", CHAIN, "undirected"),
        ("g.txt --undirected", "0 1 / 1 0", "undirected"),
        ("g.txt", f"# Directed graph / {CHAIN}", "directed"),
        ("g.txt", f"# Undirected graph / {CHAIN}", "undirected"),
        ("g.txt", f"% asym / {CHAIN}", "directed"),
        ("g.txt", f"% sym / {CHAIN}", "undirected"),
        ("g.csv", "Source,Target,Type / a,b,Directed / b,c,Directed", "directed"),
        ("g.csv", "Source,Target,Type / a,b,Directed / b,c,Undirected", "partly undirected"),
        ("g.graphml", GRAPHML.format("directed", ""), "directed"),
        ("g.graphml", GRAPHML.format("undirected", ""), "undirected"),
        ("g.gexf", GEXF.format("directed"), "directed"),
        ("g.gexf", GEXF.format("undirected"), "undirected"),
        ("g.gml", GML.format("directed 1"), "directed"),
        ("g.gml", GML.format(""), "undirected"),
        ("g.mtx", MTX.format("general"), "directed"),
        ("g.mtx", MTX.format("symmetric"), "undirected"),
        ("g.net", "*Vertices 3 / *Arcs / 1 2 / *Edges", "directed"),
        ("g.net", "*Vertices 3 / *Arcs / 1 2 / *Edges / 2 3", "partly undirected"),
    ],
)
def test_the_first_line_says_which_way_the_links_go(ask, command, lines, direction):
    ask(f"crawl {command}", lines)
    assert f"; the links are {direction};" in ask.stderr.splitlines()[0]
    assert ("--undirected" in ask.stderr) == (direction == UNSURE)


@given(st.lists(st.tuples(st.integers(0, 70), st.integers(0, 70)), min_size=1, max_size=60))
def test_a_link_s_reverse_is_found_wherever_it_is(pairs):
    expected = any((b, a) in pairs for a, b in pairs if a != b)
    assert graph_of(pairs).has_a_link_both_ways() == expected
    assert graph_of([*pairs, (-1, -2), (-2, -1)]).has_a_link_both_ways()


@pytest.mark.parametrize(
    ("lines", "row", "cured"),
    [
        ("a→likes→b / b→likes→c", "1 'a', 2 'likes', 3 'b'", "--column 1,3 --start a"),
        ("20 1 2 / 40 2 3", "1 '20', 2 '1', 3 '2'", "--column 2,3 --start 1"),
    ],
)
def test_links_that_lead_nowhere_get_a_row_with_its_fields_numbered(ask, lines, row, cured):
    ask("crawl g.txt", lines)
    assert "check --column" in ask.stderr and row in ask.stderr
    assert ask(f"crawl g.txt {cured}") == "3,2,3,1"
    ask("crawl g.txt --column 1,2")
    assert "check --column" not in ask.stderr


TIMED = "a,0 / a,2 / b,1 / b,3"
SITES = [f'{s}.org 1.2.3.4 - - [01/Mar/2026:10:00:00 +0000] "GET /a HTTP/1.1" 200 5' for s in "ab"]
LABELLED = 'graph [ directed 1 node [ id 0 label "1" ] node [ id 1 label "x" ] ]'


@pytest.mark.parametrize(
    ("command", "lines", "message", "cure"),
    [
        *(
            (
                "lru t.csv --column key",
                f"key,{name} / {TIMED}",
                "own order",
                f"--time-column {name}",
            )
            for name in ("timestamp", "Time", "ts", "created_at", "event_time", "date")
        ),
        (
            "lru t.csv --column key --size-column bytes --cache-unit bytes",
            "key,bytes,status / a,900,200 / a,9,304",
            "whole object",
            "--status-column status",
        ),
        ("lru t.csv --column key", "key,count / a,5 / b,3", "counted once", "--count-column count"),
        ("lru t.log", " / ".join(SITES), "first field", "--column 1,path"),
        ("lru t.log", 'x 1 "GET /a HTTP/1.1" / x 0 "GET /b HTTP/1.1"', "order", "--time-column 2"),
        ("lru t.csv --column 1", "1;2,3 / 4;5,6", "at ';' would fit", "--delimiter ;"),
        ("lru t.csv --column 1 --size-column 2", "1,2 / 3,4", "in bytes", "--cache-unit objects"),
        ("crawl g.txt", "0 1 2 / 1 0 2 / 2 0 1", "after the second", "--format adjlist"),
        ("crawl g.txt", "4 3 / 1 2 / 2 1 / 1 4", "numbers of nodes and links", "--no-header"),
        ("crawl g.txt", '"from" "to" / "2" "a" "b" / "5" "b" "a"', "shorter", "--column 2,3"),
    ],
)
def test_another_plausible_reading_is_named_until_its_flag_is_given(
    ask, command, lines, message, cure
):
    flag = cure.split()[0]
    assert "refused" not in ask(command, lines)
    assert any(message in line and flag in line for line in ask.stderr.splitlines())
    assert "refused" not in ask(f"{command} {cure}")
    assert flag not in ask.stderr


def test_the_time_column_changes_the_answer(ask):
    command = "lru t.csv --column key --sizes 1"
    assert ask(command, f"key,timestamp / {TIMED}") == "2 of 4"
    assert ask(f"{command} --time-column timestamp") == "4 of 4"


@pytest.mark.parametrize("header", ["key,response_time,status", "key,time-taken,ttl"])
def test_a_column_that_changes_nothing_is_not_named(ask, header):
    ask("lru t.csv --column key", f"{header} / a,1,200 / b,2,304")
    assert len(ask.stderr.splitlines()) == 2


@pytest.mark.parametrize(
    ("command", "lines", "message"),
    [
        ("crawl g.gml --start 1", LABELLED, "taken as the label; to choose, put id: or label:"),
        ("crawl g.txt --start a,b", "a,b→a / a→b", "one node; for several, repeat --start"),
        ("crawl g.txt --undirected", "a b / b a / b c", "count twice each way"),
        ("lru t.csv --column 2", "user,url / u,/a / v,/b", "key in column 2 (url)"),
        ("spill t.txt --buffers 1K --pair-bytes 9", "a / b", "a number of pairs"),
    ],
)
def test_the_account_says_which_reading_was_taken(ask, command, lines, message):
    ask(command, lines)
    assert message in ask.stderr and "shufflelab" not in ask.stderr


@pytest.mark.parametrize(
    "lines",
    [
        "101 3 / 205 1",
        "a 3 / b 1",
        "3 / 1",
        "user,requests / 101,3 / 205,1",
        "count,frequency / 1,3 / 2,1",
        "id,frequency,keys / 1,1,3 / 2,2,1",
    ],
)
def test_a_histogram_needs_a_clear_header(ask, lines):
    message = ask("lru h.txt --histogram", lines)
    assert message.startswith("refused") and "frequency,keys" in message and "key,count" in message


@pytest.mark.parametrize(
    ("lines", "requests"),
    [
        ("key,count / 101,3 / 205,1", 4),
        ("key count / a 3 / b 1", 4),
        ("frequency,keys / 101,3 / 205,1", 508),
        ("# frequency keys / 101 3 / 205 1", 508),
        ("My counts / / key,count / 101,3 / 205,1", 4),
    ],
)
def test_each_header_that_is_advised_is_read(ask, lines, requests):
    ask("lru h.txt --histogram", lines.replace("/ /", "/  /"))
    assert f" {requests} requests" in ask.stderr


def test_a_histogram_of_degrees_needs_a_header_too(ask):
    assert "in_degree,out_degree,nodes" in ask("crawl h.txt --histogram", "2 2 40").split(";")[1]


def test_two_pairs_of_columns_that_could_be_the_ends_are_refused(ask):
    assert "--column" in ask("crawl g.csv", "u,v,start,end / a,b,1,5 / b,c,2,6").split("refused")[1]


@pytest.mark.parametrize("copied", [100, 990, 1000])
def test_a_log_beside_a_copy_of_its_start_is_refused(read, file, copied, any_block_size):
    rows = [f"{second},k{second % 7}\n" for second in range(1000)]
    how = {"column": 2, "time_column": ("1",), "header": False}
    log = file("a.csv", "".join(rows))
    copy = file("b.csv.gz", gzip.compress("".join(rows[:copied]).encode()))
    with pytest.raises(InputError, match=r"same 100 requests, at the same times, as .*b\.csv"):
        read(copy, log, **how)
    other = file("c.csv", "".join([*rows[:99], "99,other\n"]))
    assert read(log, other, **how).requests == 1100


def test_the_account_gives_the_first_and_last_time_as_they_were_written(read, file):
    seconds = file("a.csv", "t,key\n1767225601.5,a\n1767225601.25,b\n")
    milliseconds = file("b.csv", "t,key\n1767225600000,a\n1767225602000,b\n")
    trace = read(milliseconds, seconds, column="key", time_column=("t",))
    for message in trace.account(), trace.facts()["note"]:
        assert "Times run from 1767225601.25 to 1767225602000" in message
        assert "differ in unit" in message


def test_rotated_logs_with_no_times_are_said_to_be_backwards(read, file):
    newest, older = file("k.log", "a\n"), file("k.log.1", "b\n")
    assert "name the oldest first" in read(newest, older).account()
    assert not read(older, newest).lines.doubts


def test_files_with_no_times_are_listed_in_the_order_of_their_replay(read, file):
    trace = read(*(file(f"day{day}.txt", "a\n") for day in (1, 10, 2)))
    assert "3 files, one after another: day1.txt, day10.txt, day2.txt" in trace.account()


@pytest.mark.parametrize("zone", ["Europe/Berlin", "No/Such_Zone"])
def test_zoned_times_in_parquet_need_no_database_of_zones(read, tmp_path, zone):
    moments = [datetime(2026, 3, 1, hour, tzinfo=UTC).timestamp() * 1000 for hour in (3, 1, 2)]
    times = pa.array(list(map(int, moments)), pa.int64()).cast(pa.timestamp("ms", zone))
    pyarrow.parquet.write_table(pa.table({"t": times, "key": [*"aab"]}), tmp_path / "t.parquet")
    trace = read(tmp_path / "t.parquet", column="key", time_column=("t",))
    assert trace.pattern == "aba"
    assert "from 2026-03-01 01:00:00.000Z to" in trace.account()


def test_a_build_notes_the_same_doubts_but_shows_no_row_and_python_warns(file):
    path = file("g.txt", "secret\tlikes\tb\nb\tlikes\tc\n")
    with pytest.warns(UserWarning, match="check --column.*--undirected"):
        facts = shufflelab.graph(path=path).table("summary", 2).set_index("fact").value
    assert "check --column" in facts["note"] and "undirected: true" in facts["note"]
    assert "secret" not in json.dumps(facts.to_dict())
    with warnings.catch_warnings(action="error"):
        settled = shufflelab.graph(path=path, column=[1, 3], undirected=False).table("summary", 2)
    assert "--" not in settled.to_csv()


def test_the_real_files_raise_no_doubt_but_the_disk_trace_s_times(read, real_data):
    for name in "wiki-Vote.txt", "polblogs.gml", "cnr-2000.txt.xz":
        assert not read_graph(real_data / name, GraphOptions()).lines.doubts
    for name in "web07.txt", "sprite.trace.gz", "cloudPhysicsIO.oracleGeneral.bin":
        assert not read(real_data / name).lines.doubts
    (doubt,) = read(real_data / "cloudPhysicsIO.csv", column="lbn").lines.doubts
    assert "--time-column time" in doubt


@pytest.mark.parametrize(
    ("parse", "doubtful", "cures"),
    [
        (units.parse_rate, "20mb/s", {"20Mbit/s": 2.5e6, "20MB/s": 2e7}),
        (units.parse_block_size, "4KB", {"4KiB": 4096, "4000": 4000}),
        (units.parse_count, "10.000", {"10": 10, "10000": 10_000}),
    ],
)
def test_a_number_with_two_readings_is_refused_with_both(parse, doubtful, cures):
    with pytest.raises(InputError) as refusal:
        parse(doubtful)
    assert {text: parse(text) for text in cures if text in str(refusal.value)} == cures


def test_sizes_in_another_order_than_their_keys_are_refused():
    frame = pd.DataFrame({"key": [*"abab"], "size": [1, 9, 1, 9]})
    keys = frame.key.sort_values()
    with pytest.raises(InputError, match="same index in different orders"):
        shufflelab.lru_curve(keys, 1, request_bytes=frame["size"])
    paired = shufflelab.lru_curve(keys, 1, request_bytes=frame["size"].loc[keys.index])
    assert paired.missed_bytes.tolist() == [19]


def test_the_docs_pattern_takes_rotated_logs_and_says_how_many(file, tmp_path):
    line = '192.0.2.1 - - [01/Mar/2026:10:00:0{} +0000] "GET /a HTTP/1.1" 200 5\n'
    file("access.log", line.format(3))
    file("access.log.1", line.format(2))
    file("access.log.2.gz", gzip.compress(line.format(1).encode()))
    for pattern, items, matched in ("access.log*", "3", "3 files"), ("*.log", "1", "1 file"):
        facts = shufflelab.stream(path=tmp_path / pattern).table("summary", 2).set_index("fact")
        assert facts.value["items"] == facts.value["files_read"] == items
        assert f"`path` matched {matched}." in facts.value["note"]
