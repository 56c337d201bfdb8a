"""The commands lru, spill and crawl, on inputs small enough to do by hand."""

import subprocess
import sys

import pytest

SIZED = "key,size / a,10 / b,80 / a,10 / c,20 / a,10 / b,80"
IN_BYTES = ("--column", "key", "--size-column", "size")
TWICE = "a / b / c / a / b / c"
RUNS = " / ".join("aaabbbcccddd")


def test_the_columns_are_the_documented_ones(ask):
    assert list(ask("lru", TWICE, "--sizes", "2")) == [
        "size",
        "misses",
        "miss_ratio",
        "model_miss_ratio",
    ]
    assert "6 rows read, 0 dropped, 3 distinct keys\n" in ask.stderr
    assert list(ask("spill", TWICE, "--buffers", "2")) == ["buffer", "runs", "pairs", "model_pairs"]


def test_objects_have_sizes(ask):
    answer = ask("lru", SIZED, *IN_BYTES, "--sizes", "100,110B,50,1KiB", name="t.csv")
    assert (answer["misses"], answer["missed_bytes"]) == ("4 3 4 3", "190 110 190 110")
    assert answer["byte_miss_ratio"].split()[0] == "0.904762"


def test_a_cache_of_objects_reports_bytes_too(ask):
    answer = ask("lru", SIZED, *IN_BYTES, "--cache-unit", "objects", "--sizes", "2", name="t.csv")
    assert (answer["misses"], answer["missed_bytes"]) == ("4", "190")


def test_the_smallest_cache_in_bytes_is_found_below_a_rise(ask):
    """10 bytes keep a, which b drives out of any cache from 80 to 89."""
    lines = "key,size" + " / a,10 / b,80" * 5
    assert ask("lru", lines, *IN_BYTES, "--sizes", "10,85,90", name="t.csv")["misses"] == "6 10 2"
    answer = ask("lru", lines, *IN_BYTES, "--target-miss-ratio", "0.6,0.59,0.1", name="t.csv")
    assert answer["size"] == "10 90 unreachable"
    assert answer["safe_size"] == "90 90 "


def test_cold_misses_and_the_warmup(ask):
    assert ask("lru", TWICE, "--sizes", "3")["miss_ratio"] == "0.5"
    assert ask("lru", TWICE, "--sizes", "3", "--warmup", "2")["miss_ratio"] == "0.25"
    assert "leaves none of the 6 requests" in ask("lru", TWICE, "--warmup", "6")
    answer = ask("lru", TWICE, "--target-miss-ratio", "0.1,50%,1")
    assert (answer["size"], answer["floor"]) == ("unreachable 3 1", "0.5 0.5 0.5")


def test_not_every_row_is_a_request(ask):
    lines = "op,key / GET,a / SET,b / LEASE,a / GET,d"
    answer = ask(
        "lru", lines, "--column", "key", "--where", "op=GET,LEASE", "--sizes", "1", name="t.csv"
    )
    assert answer["misses"] == "2"
    assert "4 rows read, 1 dropped, 2 distinct keys\n" in ask.stderr


def test_a_key_over_two_columns(ask):
    lines = "disk,block / 1,23 / 12,3 / 1,23"
    assert (
        ask("lru", lines, "--column", "disk,block", "--sizes", "1,2", name="t.csv")["misses"]
        == "3 2"
    )


@pytest.mark.parametrize(
    ("lines", "misses"),
    [("x / y / 007 / 7 / x", "5 4"), ("a", "1 1"), ("a / a", "1 1"), ("a / b", "2 2")],
)
def test_keys_are_text_and_may_be_few(ask, lines, misses):
    assert ask("lru", lines, "--sizes", "3,4")["misses"] == misses


def test_the_spill_is_not_monotone(ask):
    answer = ask("spill", RUNS, "--buffers", "1,2,3,4,5,6,1e3")
    assert (answer["pairs"], answer["runs"]) == ("12 8 4 6 6 4 4", "12 6 4 3 3 2 1")
    answer = ask("spill", RUNS, "--target-disk-io", "240,280,239", "--pair-bytes", "10")
    assert (answer["buffer"], answer["safe_buffer"]) == ("6 4 unreachable", "12 4 ")
    assert answer["buffer_bytes"] == "60 40 "


def test_a_buffer_in_bytes_holds_whole_pairs(ask):
    answer = ask("spill", RUNS, "--buffers", "49B", "--pair-bytes", "10")
    assert (answer["buffer"], answer["disk_bytes"]) == ("4", "280")


def test_a_histogram_gives_the_trace_s_model(ask):
    histogram = "frequency,keys / 3,4"
    for command, flags, column in [
        ("lru", ("--sizes", "1,3"), "model_miss_ratio"),
        ("spill", ("--buffers", "2,5"), "model_pairs"),
    ]:
        assert (
            ask(command, histogram, "--histogram", *flags)[column]
            == ask(command, RUNS, *flags)[column]
        )
    ratios = ask("lru", histogram, "--histogram", "--sizes", "1,2,3")["model_miss_ratio"].split()
    target = str(float(ratios[1]) + 0.001)
    answer = ask("lru", histogram, "--histogram", "--target-miss-ratio", f"{target},0.3")
    assert answer["model_size"] == "2 unreachable"
    answer = ask(
        "spill", histogram, "--histogram", "--target-disk-io", "24,23", "--pair-bytes", "1"
    )
    assert answer["model_buffer"] == "12 unreachable"


def test_a_histogram_of_degrees_gives_the_graph_s_model(ask):
    whole = ask("crawl", "1 2 / 1 3 / 2 1 / 2 3 / 3 1 / 3 2")
    alone = ask("crawl", "in_degree,out_degree,nodes / 2,2,3", "--histogram")
    assert alone == {name: whole[name] for name in ("nodes", "edges", "model_peak_frontier")}


@pytest.mark.parametrize(
    ("lines", "flags", "expected"),
    [
        ("# note / p q#1 / p q#2 / q#1 r", ("--start", "p"), "4 3 4 2 1"),
        ("% sym unweighted / 1 2 / 1 3 / 2 4", ("--start", "4"), "4 6 4 1 1"),
        ("1 2 / 1 3 / 2 4", ("--start", "4"), "4 3 1 0 0.25"),
        ("1 2 / 1 3 / 2 4", ("--start", "4", "--undirected"), "4 6 4 1 1"),
        ("1 2 / 3 4 / 5 6", ("--start", "1,3"), "6 3 4 2 0.666667"),
        ("1 2 / 3 4 / 5 6", ("--start", "1", "--start", "3", "--start", "1"), "6 3 4 2 0.666667"),
        ("1 2 / 1 3 / 1 4", ("--start", "1", "--order", "frn"), "4 3 4 3 1"),
        ("1 1 / 2 2", (), "2 2 2 0 1"),
    ],
)
def test_crawls(ask, lines, flags, expected):
    answer = ask("crawl", lines, *flags)
    del answer["model_peak_frontier"]
    assert " ".join(answer.values()) == expected


@pytest.mark.parametrize(
    ("command", "flags", "message"),
    [
        ("lru", ("--sizes", "0"), "at least 1"),
        ("lru", ("--sizes", "ten"), "'ten' is not a whole number"),
        ("lru", ("--sizes", "1GiB"), "--size-column"),
        ("lru", ("--sizes", "1Gig"), "unknown unit"),
        ("lru", ("--where", "op"), "COLUMN=VALUE"),
        ("lru", ("--target-miss-ratio", "10"), "between 0 and 1"),
        ("lru", ("--size", "3"), "unrecognized arguments"),
        ("spill", (), "--buffers"),
        ("spill", ("--buffers", "1MB"), "--pair-bytes"),
        ("spill", ("--target-disk-io", "1MB"), "--pair-bytes"),
        ("crawl", ("--start", "z"), "'z'"),
    ],
)
def test_bad_input_exits_with_2_and_the_cure(ask, command, flags, message):
    assert message in ask(command, "1 2 / 2 3" if command == "crawl" else TWICE, *flags)


def test_a_histogram_past_the_limit_is_refused_and_not_wrapped_round(ask):
    assert "the limit" in ask("lru", "frequency,keys / 1e10,1e10", "--histogram")


def test_an_empty_file_is_refused(ask):
    assert "has no requests" in ask("lru", "")


def test_standard_input_in_a_real_process():
    command = [sys.executable, "-m", "shufflelab", "lru", "-", "--sizes", "2", "--csv"]
    done = subprocess.run(command, input="a\nb\na\n", capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[1].startswith("2,2,0.666667,")


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        (["--help"], "numpy"),
        (["lru", "--help"], "numpy"),
        (["lru", __file__, "--format", "words"], "pandas"),
    ],
)
def test_a_command_does_not_import_what_it_does_not_need(arguments, unneeded):
    command = [sys.executable, "-X", "importtime", "-m", "shufflelab", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert unneeded not in [line.split("|")[-1].strip() for line in done.stderr.splitlines()]
