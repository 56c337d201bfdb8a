"""JSON Lines and the binary formats."""

import io
import struct

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from shufflelab.base.errors import InputError
from shufflelab.readers.tables import binary


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(binary, "BATCH_ROWS", 2)


def oracle(*requests):
    return b"".join(struct.pack("<IQIq", 1, key, size, -1) for key, size in requests)


def npy(array):
    np.save(out := io.BytesIO(), array)
    return out.getvalue()


def parquet(**columns):
    pq.write_table(pa.table(columns), out := io.BytesIO())
    return out.getvalue()


@pytest.mark.usefixtures("any_block_size")
@pytest.mark.parametrize(
    ("values", "pattern", "dropped"),
    [
        (['"007"', '"7"', "7", '"007"'], "abba", 0),
        (["7", '"7"', "-7", "true", '"null"'], "aabcd", 0),
        ([2**53, 2**53 + 1, 2**64 - 1, 2**64, 2**64 + 1, 2**53], "abcdea", 0),
        ([2**64 - 1, 2**64 - 2, 2**64 - 1], "aba", 0),
        (["0.1", "0.10000000000000001", "0.1"], "aba", 0),
        ([r'"\u00e9"', '"é"', '" é"', r'"\ud800"'], "aabc", 0),
        (['"2020-01-01"', '"2020-01-01 00:00:00"'], "ab", 0),
        (["null", 1, "null", 2], "ab", 2),
    ],
)
@pytest.mark.parametrize(
    ("shape", "column"),
    [('{"n": 1, "k": %s}', "k"), ('{"r": {"k": %s}}', "r.k"), ("[0, %s]", 2), ("%s", 1)],
)
def test_json_values_are_text(file, read, values, pattern, dropped, shape, column):
    path = file("t.jsonl", "\r\n \r\n".join(shape % value for value in values))
    trace = read(path, column=(column,))
    assert (trace.pattern, trace.lines.dropped.total()) == (pattern, dropped)


def test_json_records_may_differ(file, read):
    path = file("t.ndjson", '{"hi": 1}\n{"k": "a", "n": 5, "ok": true}\nnull\n{"k": "b", "n": 6}\n')
    assert read(path, column=("k",), size_column="n").sizes == [5, 6]
    assert read(path, column=("k",), where={"ok": ("true",)}).lines.dropped.total() == 3


@pytest.mark.parametrize(
    ("array", "pattern"),
    [
        (np.array([5, 2**64 - 1, 2**64 - 2, 5], "u8"), "abca"),
        (np.array([1, 2, -1, 1, -1], ">i2"), "abcac"),
        (np.array([1.0, 2.0, 1.5, 1.0, np.nan, -0.0, 0.0]), "abcadd"),
        (np.array(["007", "7", "é", "007"]), "abca"),
        (np.array([b"ab", b"a", b"ab"]), "aba"),
        (np.array([[3], [4], [3]]), "aba"),
        (np.array(["2020-01-01", "2020-01-02", "2020-01-01"], "M8[D]"), "aba"),
    ],
)
def test_numpy_arrays(file, read, array, pattern):
    assert read(file("t.npy", npy(array))).pattern == pattern


def test_numpy_columns(file, read):
    matrix = np.asfortranarray([[7, 10], [8, 20], [7, 30]])
    records = np.array(list(map(tuple, matrix)), [("key", "i4"), ("size", "u2")])
    for array in matrix, records:
        trace = read(file("t.npy", npy(array)), column=(1,), size_column=2)
        assert (trace.pattern, trace.sizes) == ("aba", [10, 20, 30])


@pytest.mark.parametrize(
    "keys",
    [
        pa.array([2**62, 2**62 + 1, None, 2**62]),
        pa.array([-1, 1, -1], pa.int8()),
        pa.array(["007", None, "7", "007"], pa.large_string()),
        pa.array(["NA", "b", None, "NA"]).dictionary_encode(),
        pa.array([b"\xff\0", b"\xff\1", b"\xff\0"], pa.binary(2)),
        pa.array([b"\xff" * 16, b"\0" * 16, b"\xff" * 16], pa.uuid()),
        pa.array([1.0, None, 2.0, 1.0]),
        pa.array([1, 2, 1], pa.timestamp("ns")),
    ],
    ids=lambda keys: str(keys.type),
)
def test_parquet(file, read, keys):
    trace = read(file("t.parquet", parquet(key=keys)))
    assert (trace.pattern, trace.lines.dropped.total()) == ("aba", keys.null_count)


def test_parquet_fields_and_filters(file, read):
    rows = [{"url": "a", "n": 1}, {"url": "b", "n": 2}, {"url": "a", "n": 3}]
    path = file("t.parquet", parquet(status=[200, 404, 200], request=rows))
    trace = read(path, column=("request.url",), size_column=3, where={"status": ("200",)})
    assert (trace.pattern, trace.sizes) == ("aa", [1, 3])


@pytest.mark.usefixtures("any_block_size")
def test_oracle_drops_requests_of_size_zero(file, read):
    trace = read(file("w.oracleGeneral.bin", oracle((1, 8), (2**64 - 1, 0), (1, 8))))
    assert (trace.pattern, trace.sizes, trace.lines.dropped.total()) == ("aa", [8, 8], 1)


def test_a_key_is_the_same_in_every_file_and_format(file, read):
    keys = [7, 123456789012, 2**64 - 1]
    trace = read(
        file("a.txt", "\n".join(map(str, keys))),
        file("empty.csv", ""),
        file("b.csv", "key\n" + "\n".join(map(str, keys))),
        file("c.oracleGeneral", oracle(*((key, 1) for key in keys))),
        file("d.npy", npy(np.array(keys, "u8"))),
        file("e.parquet", parquet(key=list(map(str, keys)))),
        file("f.jsonl", "".join(f'{{"key": {key}}}\n' for key in keys)),
    )
    assert (trace.pattern, trace.has_sizes) == ("abc" * 6, False)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.jsonl", '{"k": 1}\n\n{"k": ', "line 3: is not one JSON value"),
        ("t.jsonl", '{"k": 1}\n{"k": [[1]]}\n', "line 2: has an object, or a list"),
        ("t.json", '[{"k": 1}, {"k": 2}]', "one JSON array"),
        ("t.json", '[\n{"k": 1}\n]', "one JSON array"),
        ("t.oracleGeneral", oracle((1, 1), (2, 1))[:-5], "19 bytes into record 2"),
        ("t.oracleGeneral", "12345\n" * 4, "does not contain oracleGeneral"),
        ("t.bin", oracle((1, 1)), "--format"),
        ("t.npy", npy(np.array([{}, {}])), "astype"),
        ("t.npy", npy(np.arange(9))[:-3], "not a complete .npy"),
        ("t.npy", npy(np.arange(9)) * 2, "more than one array"),
        ("t.npy", npy(np.zeros((2, 2, 2))), "shape"),
        ("t.npy", npy(np.arange(0)), "no requests"),
        ("t.npy", npy(np.array([2.0**53])), "rounds different ids to one value"),
        ("t.npy", npy(np.array([2.0**24], "f4")), "rounds different ids to one value"),
        ("t.npy", npy(np.arange(9)).replace(b",)", b", "), "not a complete .npy"),
        ("t.npy", b"", "not a complete .npy"),
        ("t.parquet", parquet(key=[1])[:-9], "not a complete Parquet"),
        ("t.parquet", parquet(key=[[[1]]]), "cannot be keys"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(file, read, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(file(name, content))
