"""Rows that have a time are replayed in time order. " / " ends a line."""

import gzip
import io
import sys
from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from log_lines import alb, entry

from shufflelab.readers.files import opening
from shufflelab.readers.traces import merging
from shufflelab.readers.values.columns import Texts
from shufflelab.readers.values.times import NO_TIME, times

W1 = f"{entry('GET /a', second=0)}\n{entry('GET /b', second=2)}\n"
W2 = f"{entry('GET /a', second=1)}\n{entry('GET /b', second=3)}\n"
BY_KEY = "t,key / 1,a / 3,a / 5,a / 2,b / 4,b / 6,b"


@pytest.mark.parametrize(
    ("line", "flags", "header"),
    [
        (lambda key, t: entry(f"GET /{key}", second=t), [], ""),
        (lambda key, t: entry(f"GET /{key}", second=t, zone=f"1{t}:00:{{:02}} +0{t}00"), [], ""),
        (
            lambda key, t: f"2026-03-01 10:00:0{t} /{key}",
            ["--column", "3"],
            "#Fields: date time u\n",
        ),
        (lambda key, t: alb(f"GET /{key}", t), ["--time-column", "2"], ""),
        (lambda key, t: f"{key},9.{t}", ["--column", "k", "--time-column", "t"], "k,t\n"),
        (lambda key, t: f"{key},{2**60 + t}", ["--column", "k", "--time-column", "t"], "k,t\n"),
    ],
    ids=["access", "zones", "w3c", "iso", "decimal", "nanoseconds"],
)
def test_servers_logs_are_merged_by_time(cli, file, line, flags, header):
    logs = [file(f"w{n}.log", f"{header}{line('a', n)}\n{line('b', n + 2)}\n") for n in (1, 0)]
    _, out, stderr = cli("lru", *logs, "--sizes", "1", "--csv", *flags)
    assert out.splitlines()[1].startswith("1,2,")
    assert "2 files, merged by time" in stderr


def test_files_with_no_time_follow_one_another_and_say_so(cli, file):
    _, out, stderr = cli("lru", file("1.txt", "a\nb\n"), file("2.txt", "a\nb\n"), "--sizes", "1")
    assert out.split()[5] == "4"
    assert "2 files, one after another" in stderr


@given(st.lists(st.lists(st.integers(0, 5), max_size=8), min_size=2, max_size=5))
def test_ties_keep_the_order_of_the_files_and_then_of_the_lines(file, read, monkeypatch, moments):
    monkeypatch.setattr(merging, "BATCH_ROWS", 1)
    monkeypatch.setattr(opening, "BLOCK_BYTES", 16)
    sizes = iter(range(1, 99))
    files = [[(t, next(sizes)) for t in file_times] for file_times in [[3], *moments]]
    paths = [
        file(f"{n}.csv", "t,size\n" + "".join(f"{t},{size}\n" for t, size in rows))
        for n, rows in enumerate(files)
    ]
    trace = read(*paths, column="size", size_column="size", time_column=("t",))
    assert trace.sizes == [size for _, size in sorted(row for rows in files for row in rows)]
    late = sum(
        t < max(file_times[: n + 1]) for file_times in moments for n, t in enumerate(file_times)
    )
    assert trace.lines.out_of_order == late


def test_sizes_follow_the_merged_order(file, read):
    later = file("access.log", entry("GET /a", 304, 190, second=5))
    earlier = file("access.log.1", entry("GET /a", 200, 5000))
    assert read(later, earlier, size_column="bytes").sizes == [5000, 5000]


def test_a_bad_time_is_a_bad_row(cli, file):
    logs = file("1.csv", "k,t\na,1\n"), file("2.csv", "k,t\na,2\nb,01/02/2026\n")
    status, _, stderr = cli("lru", *logs, "--column", "k", "--time-column", "t")
    assert (status, "2.csv, line 3: '01/02/2026' is not a number or an ISO time" in stderr) == (
        2,
        True,
    )


def test_a_real_trace_dealt_to_four_servers_asks_for_the_same_cache(cli, file, real_data):
    keys = (real_data / "web07.txt").read_text().split()
    dates = pd.date_range("2026-02-28", periods=len(keys), freq="s").strftime("%d/%b/%Y:%H:%M:%S")
    lines = [
        f'h - - [{d} +0000] "GET /{k} HTTP/1.1" 200 1\n' for d, k in zip(dates, keys, strict=True)
    ]
    logs = [file(f"w{n}.log", "".join(lines[n::4])) for n in range(4)]
    joined = file("joined.log", "".join(log.read_text() for log in logs))
    for files in logs, [joined]:
        assert cli("lru", *files, "--target-miss-ratio", "0.45")[1].split()[5] == "1,866"


def test_joined_logs_on_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO((W1 + W2).encode())))
    _, out, stderr = cli("lru", "-", "--sizes", "1", "--csv")
    assert out.splitlines()[1].startswith("1,2,")
    assert "Sorted by time, with 1 row out of order" in stderr


def test_one_table_and_a_folder_of_parquet_parts(ask, tmp_path):
    flags = "--column key --time-column t --sizes 1"
    assert ask(f"lru a.csv {flags}", BY_KEY) == "6 of 6"
    assert "2 rows out of order" in ask.stderr
    pd.read_csv(tmp_path / "a.csv").to_parquet(tmp_path / "parts", partition_cols=["key"])
    assert ask(f"lru parts {flags}") == "6 of 6"
    assert "line 4: 'nonsense' is not" in ask(f"lru a.csv {flags}", BY_KEY.replace("5", "nonsense"))


@pytest.mark.parametrize("empty", ["", "\n"])
@pytest.mark.parametrize("flags", [[], ["--column", "path", "--size-column", "bytes"]])
def test_an_empty_file_changes_nothing(cli, file, empty, flags):
    w1, w2 = file("w1.log", W1), file("w2.log", W2)
    asked = "--sizes", "1", "--cache-unit", "objects", "--csv", *flags
    _, out, stderr = cli("lru", w1, file("empty.log", empty), w2, *asked)
    assert out.splitlines()[1].startswith("1,2,")
    assert "3 files, merged by time\n" in stderr


def test_a_file_with_no_times_follows_those_named_before_it(file, read):
    files = file("0.txt", "/x\n"), file("w1.log", W1), file("1.txt", "/y\n"), file("w2.log", W2)
    assert read(*files).pattern == "abbcdc"


def test_a_file_named_twice_is_refused_only_if_it_has_times(cli, file, read, tmp_path):
    log, keys = file("w1.log", W1), file("keys.txt", "a\nb\n")
    (tmp_path / "current.log").symlink_to(log)
    for twin in log, tmp_path / "current.log":
        status, _, stderr = cli("lru", log, twin)
        assert (status, f"{twin}: is named twice, once as {log}" in stderr) == (2, True)
    assert read(keys, keys).pattern == "abab"


def test_a_copy_is_refused_unless_it_is_short_enough_to_be_chance(cli, file):
    for repeats, status in (1, 0), (50, 2):
        log = (W1 * repeats).encode()
        exit_status, _, stderr = cli(
            "lru", file("a.log", log), file("a.log.gz", gzip.compress(log))
        )
        assert (exit_status, "a.log.gz: starts with the same" in stderr) == (status, bool(status))


def test_a_date_is_refused_without_its_zone(ask):
    clocks = ("a", "02:40:00 +0200"), ("b", "02:50:00 +0200"), ("a", "02:10:00 +0100")
    log = " / ".join(entry(f"GET /{key}", zone=clock) for key, clock in clocks)
    assert (
        "add the time zone's column to --time-column (time_column: in a config), as in 4,5"
        in ask("lru a.log --sizes 1 --time-column 4", log)
    )
    assert "here is a row, split at spaces: 1 '192.0.2.1'" in ask.stderr
    assert ask("lru a.log --sizes 1 --time-column 4,5") == "3 of 3"


def test_a_log_whose_dates_cannot_be_read_keeps_its_order(ask):
    log = (W1 + W2).strip().replace("Mar", "Mrz")
    assert ask("lru a.log --sizes 1", log) == "4 of 4"
    assert "Kept in file order: 4 rows whose time cannot be read" in ask.stderr
    assert "'01/Mrz/2026:10:00:00 +0000' is not" in ask("lru a.log --time-column time")


def test_one_unreadable_date_stays_behind_the_row_before_it(file, read):
    odd = entry("GET /c", second=9).replace("Mar", "Mrz")
    trace = read(file("a.log", W1 + W2.replace("\n", f"\n{odd}\n", 1)))
    assert trace.pattern == "aacbb"
    assert trace.facts()["note"] == (
        "Times run from 01/Mar/2026:10:00:00 +0000 to 01/Mar/2026:10:00:03 +0000. "
        "Sorted by time, with 1 row out of order. "
        "Kept in file order: 1 row whose time cannot be read."
    )


def test_every_answer_is_that_of_the_sorted_file(cli, file):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"t": rng.permutation(900), "key": rng.zipf(1.3, 900) % 60})
    asked = "--column", "key", "--models", "--policies", "fifo,random,sieve,s3fifo,optimal"
    mixed = file("mixed.csv", rows.to_csv(index=False))
    ordered = file("ordered.csv", rows.sort_values("t").to_csv(index=False))
    status, answer, _ = cli("lru", ordered, *asked)
    assert (status, cli("lru", mixed, "--time-column", "t", *asked)[1]) == (0, answer)


@given(
    st.datetimes(datetime(1960, 1, 2), datetime(2100, 1, 1)),
    st.integers(-720, 720),
    st.sampled_from(["T", " "]),
)
def test_a_time_is_the_moment_that_it_spells(moment, zone, separator):
    moment = moment.replace(tzinfo=timezone(timedelta(minutes=zone)))
    since = moment - datetime(1970, 1, 1, tzinfo=UTC)
    seconds, billionths = since // timedelta(seconds=1), since.microseconds * 1000
    iso = moment.isoformat(separator)
    spelt = [iso, f"[{moment:%d/%b/%Y:%H:%M:%S.%f %z}]", f"{abs(seconds)}.{since.microseconds:06}"]
    assert times([Texts.of(spelt)]).tolist() == [
        [seconds, billionths],
        [seconds, billionths],
        [abs(seconds), billionths],
    ]
    assert times([Texts.of([iso[:10]]), Texts.of([iso[11:]])]).tolist() == [[seconds, billionths]]


@pytest.mark.parametrize(
    "text", ["2026-03-01T24:00:01", "2026-02-30T10:00:00", "10:00:00", "1.2.3", "9" * 19, "", "-"]
)
def test_what_is_no_time(text):
    assert times([Texts.of([text])])[0, 1] == NO_TIME
