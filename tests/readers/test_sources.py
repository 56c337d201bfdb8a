"""Compression, standard input, reading ahead, and what gets imported."""

import bz2
import gzip
import io
import lzma
import subprocess
import sys
import tarfile
import threading
from itertools import count
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from tqdm import tqdm

from shufflelab.base.errors import InputError
from shufflelab.readers.files import text
from shufflelab.readers.options import TraceOptions, carries_sizes
from shufflelab.readers.traces import read_trace, trace_of

COMPRESSORS = {
    "gz": gzip.compress,
    "xz": lzma.compress,
    "bz2": bz2.compress,
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}
each_compression = pytest.mark.parametrize(("suffix", "compress"), COMPRESSORS.items())


@each_compression
def test_joined_archives(file, read, suffix, compress):
    joined = compress(b"a\nb\n") + compress(b"") + compress(b"a\nb\n")
    assert read(file(f"t.{suffix}", joined)).pattern == "abab"


@each_compression
@pytest.mark.parametrize("lost", [1, 5, 30])
def test_a_truncated_archive_is_refused(file, read, suffix, compress, lost):
    whole = compress("\n".join(map(str, range(1000))).encode())
    for content in whole[:-lost], whole + whole[:-lost]:
        with pytest.raises(InputError, match="cut short or damaged"):
            read(file(f"t.{suffix}", content))


@each_compression
def test_a_damaged_later_archive_is_refused(file, read, suffix, compress):
    whole = compress(b"a\nb\n")
    with pytest.raises(InputError, match="cut short or damaged"):
        read(file(f"t.{suffix}", whole + b"?" + whole[1:]))


@each_compression
def test_a_compressed_array_on_standard_input(monkeypatch, read, suffix, compress):
    np.save(out := io.BytesIO(), [4, 5, 4])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(compress(out.getvalue()))))
    trace = read(Path("-"), format="npy")
    assert (trace.pattern, trace.name) == ("aba", "standard input")


def test_a_file_unpacked_but_not_renamed(file, read):
    assert read(file("t.csv.gz", "key\nBZh9\nb\n")).pattern == "ab"


def test_a_tar_archive_is_refused(file, read, tmp_path):
    with tarfile.open(tmp_path / "t.tar.bz2", "w:bz2") as archive:
        archive.add(file("t.txt", "a\n"))
    with pytest.raises(InputError, match="unpack it"):
        read(tmp_path / "t.tar.bz2")


def test_a_wrong_path_is_refused_before_any_reading(file, tmp_path):
    for path, message in (tmp_path / "absent", "no such file"), (tmp_path, "is a folder"):
        with pytest.raises(InputError, match=message):
            read_trace([file("t.txt", "a"), path], TraceOptions())


def test_an_endless_line_is_refused(file, read, monkeypatch):
    monkeypatch.setattr(text, "LONGEST_LINE", 10)
    with pytest.raises(InputError, match="line 2: is longer than the limit"):
        read(file("t.txt", "a\n" + "b" * 11))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("a.CSV.GZ", "csv"),
        ("log.jsonl.1.zst", "jsonl"),
        ("w.oracleGeneral.sample10.zst", "oracle"),
        ("w.oracleGeneral.csv", "csv"),
        ("sprite.trace.gz", "lines"),
    ],
)
def test_the_extension_gives_the_format(name, expected):
    assert TraceOptions().format_of(Path(name)) == expected
    assert carries_sizes([Path(name)], TraceOptions()) == (expected == "oracle")


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_counts_stored_bytes_on_a_terminal_only(file, monkeypatch, is_terminal):
    steps = []
    monkeypatch.setattr(tqdm, "update", lambda _, count: steps.append(count))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    path = file("t.gz", gzip.compress(b"a\n" * 1000))
    list(read_trace([path, path], TraceOptions(), progress=True))
    assert sum(steps) == (2 * path.stat().st_size if is_terminal else 0)


def test_leaving_early_stops_the_reader():
    before = set(threading.enumerate())
    for chunk in trace_of(count()):
        assert chunk.ids[-1] == len(chunk.ids) - 1
        (reader,) = set(threading.enumerate()) - before
        break
    reader.join(timeout=60)
    assert not reader.is_alive()


def test_a_trace_is_read_once():
    list(trace := trace_of([1]))
    with pytest.raises(RuntimeError):
        list(trace)


def test_a_real_pipe_needs_no_pandas(file):
    script = """
import sys
from shufflelab.readers.options import TraceOptions
from shufflelab.readers.traces import read_trace
trace = read_trace(["-", sys.argv[1]], TraceOptions(column=("key",)))
print([chunk.ids.tolist() for chunk in trace], {"pandas", "igraph"} & set(sys.modules))
"""
    command = [sys.executable, "-c", script, file("t.jsonl", '{"key": -1}')]
    piped = gzip.compress(b"time,key\n1,a\n2,-1\n")
    done = subprocess.run(command, input=piped, capture_output=True, check=True)
    assert done.stdout == b"[[0, 1], [1]] set()\n"
