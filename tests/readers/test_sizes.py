"""An object's size, and the columns that tell it. " / " ends a line; → is a tab."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from log_lines import entry, squid

import shufflelab
from shufflelab.readers.files import opening

DEBIAN_HAPROXY = (
    "2026-03-01T10:00:00+00:00 lb haproxy[7]: 192.0.2.1:5 [01/Mar/2026:10:00:00.100] fe be/s1 "
    '0/0/1/0/2 200 5000 - - ---- 1/1/0/0/0 0/0 "GET /a HTTP/1.1"'
)


def responses(method, status):
    whole, partial = ("GET", 200, 5000), (method, status, 190)
    return zip("aabba", (whole, partial, whole, partial, whole), strict=True)


@pytest.mark.parametrize(
    ("method", "status", "size"),
    [
        *(("GET", status, "10000") for status in (304, 206, 301, 416, 503)),
        ("HEAD", 200, "10000"),
        ("GET", 200, "5190"),
    ],
)
def test_only_a_whole_response_shrinks_its_object(ask, method, status, size):
    rows = list(responses(method, status))
    access = " / ".join(entry(f"{m} /{key}", s, n) for key, (m, s, n) in rows)
    table = " / ".join(f"{m}→/{key}→{s}→{n}" for key, (m, s, n) in rows)
    w3c = f"#Fields: cs-method path sc-status bytes / {table}"
    asked = "--column path --size-column bytes --target-miss-ratio 0.4"
    assert ask(f"lru a.log {asked}", access)["size"] == size
    assert ask(f"lru b.log {asked}", w3c)["size"] == size
    headed = f"Method→path→code→bytes / {table}"
    assert ask(f"lru c.tsv {asked} --status-column code", headed)["size"] == size
    as_floats = headed.replace(f"→{status}→", f"→{status:.2E}→")
    assert ask(f"lru d.tsv {asked} --status-column code", as_floats)["size"] == size


def test_a_partial_response_may_raise_a_size(file, read):
    log = "\n".join(entry("GET /a", s, n) for s, n in [(206, 5), (206, 9), (304, 1), (200, 3)])
    assert read(file("a.log", log), size_column="bytes").sizes == [5, 9, 9, 3]


def test_squid_s_status_follows_its_result(ask):
    results = {200: "TCP_MISS/200", 304: "TCP_IMS_HIT/304"}
    log = " / ".join(squid(key, results[s], n) for key, (_, s, n) in responses("GET", 304))
    flags = "--column 7 --size-column 5 --status-column 4 --time-column 1"
    assert ask(f"lru a.log {flags} --target-miss-ratio 0.4", log)["size"] == "10000"


def test_an_object_with_no_size_yet_takes_its_first_later_one(ask):
    rows = ("a", 304, 0), ("b", 304, 0), ("a", 200, 5000), ("b", 200, 5000)
    log = " / ".join(entry(f"GET /{key}", status, size) for key, status, size in rows)
    assert ask("lru a.log --size-column bytes --sizes 5kB", log) == "4 of 4"
    assert (ask.row["missed_bytes"], "No size" in ask.stderr) == ("20000", False)
    curve = shufflelab.lru_curve([*"abab"], "5kB", request_bytes=[0, 0, 5000, 5000])
    assert curve.missed_bytes.item() == 20000


def test_the_requests_that_never_get_a_size_are_counted(ask):
    table = "op,key,head,body,n / GET,a,9,0,3 / SET,a,9,0,1 / GET,b,9,0,1 / GET,b,9,70,1"
    ask("lru a.csv --column key --size-column head,body --count-column n --fill op=SET", table)
    assert "Column body never gives a size for the objects of 3 requests" in ask.stderr
    assert "Column head never" not in ask.stderr


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([200, 304]), st.integers(0, 3))))
def test_sizes_are_those_of_a_plain_reading(file, read, monkeypatch, rows):
    monkeypatch.setattr(opening, "BLOCK_BYTES", 16)
    rows, so_far, last = [("z", 200, 1), *rows], [], {}
    for key, status, size in rows:
        if size > last.get(key, 0) or (size and status == 200):
            last[key] = size
        so_far.append((key, last.get(key, 0)))
    first = {key: size for key, size in reversed(so_far) if size}
    table = file("a.csv", "key,code,size\n" + "".join("{},{},{}\n".format(*row) for row in rows))
    trace = read(table, column="key", size_column="size", status_column="code")
    assert trace.sizes == [size or first.get(key, 0) for key, size in so_far]


@pytest.mark.parametrize(
    ("command", "lines", "message"),
    [
        (
            "a.csv --column key --size-column size --target-miss-ratio 0.7",
            "key,size / a,- / b,- / a,-",
            "column size never contains a size (its first value is '-')",
        ),
        ("a.csv --column k --size-column n,m", "k,n,m / a,1,0", "column m never contains a size"),
        (
            "a.csv --column k --size-column n --skip-bad-rows",
            "k,n / a,1kB / b,2kB",
            "never contains a size (its first value is '1kB')",
        ),
        (
            "a.csv --column k --time-column t --skip-bad-rows",
            "k,t / a,noon / b,night",
            "never contains a time (its first value is 'noon')",
        ),
        (
            "a.csv --column k --size-column n --status-column s",
            "k,n,s / a,1,- / b,2,-",
            "column s never contains a status (its first value is '-')",
        ),
        (
            "a.csv --column k --size-column s --status-column n",
            "k,n,s / a,5000,200 / b,304,200 / c,77,200",
            "column n seldom contains a status (its first value is '5000')",
        ),
        (
            "a.log --size-column bytes",
            entry("GET /a", "0 200", 5000),
            "column status never contains a status (its first value is '0')",
        ),
        (
            "a.log --status-column 11 --size-column 12",
            DEBIAN_HAPROXY,
            "column 11 never contains a status (its first value is '-')",
        ),
        (
            "a.log --time-column 7 --status-column 11 --size-column 12",
            DEBIAN_HAPROXY,
            "'be/s1' is not a number or an ISO time",
        ),
    ],
)
def test_a_column_that_does_not_hold_what_it_should_is_refused(ask, command, lines, message):
    answer = ask(f"lru {command}", lines)
    assert answer.startswith("refused") and message in answer


def test_the_right_columns_are_the_cure(ask):
    ask("lru a.log --time-column 5 --status-column 9 --size-column 10 --sizes 9kB", DEBIAN_HAPROXY)
    assert ask.row["missed_bytes"] == "5000"
    shifted = entry("GET /a", "0 200", 7000)
    ask("lru a.log --status-column 8 --size-column 9 --sizes 9kB", shifted)
    assert ask.row["missed_bytes"] == "7000"


def test_one_file_may_lack_sizes_but_not_have_other_columns(cli, file):
    whole, aborted = file("1.log", entry("GET /a")), file("2.log", entry("GET /a", "000", "-"))
    assert cli("lru", aborted, whole, "--size-column", "bytes")[0] == 0
    shifted = file("3.log", entry("GET /a", "0 200", 5000))
    assert "3.log: column status never" in cli("lru", whole, shifted, "--size-column", "bytes")[2]


def test_python_refuses_sizes_that_are_all_absent():
    with pytest.raises(shufflelab.InputError, match="no request has a size"):
        shufflelab.lru_curve([*"aba"], "1kB", request_bytes=[0, 0, 0])
