"""`shufflelab shuffle` in one process: what it prints, and what it refuses."""

import csv
import os
import subprocess
import sys

import pytest

from shufflelab.engine.report import PHASES


@pytest.fixture
def shuffle(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "book").write_text("to be or not to be")
    return lambda line: cli("shuffle", *f"--servers 3 --repeat 2 --output out {line}".split())


def test_csv_is_the_table_alone(shuffle):
    status, printed, _ = shuffle("book --csv")
    rows = list(csv.DictReader(printed.splitlines()))
    assert status == 0
    assert printed.startswith("scheme,payload_bytes,seconds,")
    assert [row["scheme"] for row in rows] == ["conventional", "uncoded", "coded"]
    for row in rows:
        phases = sum(float(row[f"{phase}_seconds"]) for phase in PHASES)
        assert float(row["seconds"]) == pytest.approx(phases, rel=1e-4)


def test_one_scheme_can_be_chosen(shuffle):
    assert shuffle("book --scheme uncoded")[1].count("coded") == 2  # once in each table


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("nothing", "nothing: there is no such file"),
        (".", "name plain files"),
        ("latin", "latin: byte 13 is not UTF-8"),
        ("book --job sort", "book: its 18 bytes are not a whole number of 100-byte records"),
        ("book --repeat 4", "choose from 1 to 3"),
        ("book --repeat 0", "choose from 1 to 3"),
        ("book --servers 0", "choose from 1 to 1000"),
        ("book --servers 1e15 --repeat 1e9", "choose from 1 to 1000"),
        (
            "book --servers 1000 --repeat 500",
            "too many to keep track of; lower repeat or servers\n",
        ),
        ("book --servers 20 --repeat 8", "or run under mpiexec"),
        ("book --output book", "would overwrite an input"),
        ("book --output link", "would overwrite an input"),
        ("book --output .", "name a plain file"),
        ("book --output book/out", "book/out: "),
        ("book --largest-message 0", "choose from 1 to 2^31"),
        ("book --multicast lo", "--multicast and --link go together"),
        ("book --multicast lo --link 1Mbit/s", "use mpiexec -n 3"),
        ("book --multicast lo --link 1Mbit/s --multicast-address 127.0.0.1:9", "not a multicast"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_lost(shuffle, tmp_path, line, message):
    (tmp_path / "latin").write_bytes("one two a café".encode("latin-1"))
    (tmp_path / "out").write_text("earlier")
    (tmp_path / "link").symlink_to("book")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, printed, error = shuffle(line)
    assert (status, printed, error.count("\n")) == (2, "", 1)
    assert message in error
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_sort_too_large_for_memory_is_refused(shuffle, tmp_path):
    with (tmp_path / "sparse").open("wb") as file:
        file.truncate(10**13)
    status, _, error = shuffle("sparse --job sort")
    (tmp_path / "sparse").unlink()
    assert status == 2
    assert "use mpiexec on more hosts" in error


@pytest.mark.parametrize(
    ("launcher", "status", "error"),
    [({}, 0, ""), ({"PMI_RANK": "0"}, 2, "pip install mpi4py"), ({"PMI_RANK": "1"}, 2, "")],
    ids=["one process", "rank 0", "rank 1"],
)
def test_without_mpi4py(tmp_path, launcher, status, error):
    (tmp_path / "book").write_text("a b")
    (tmp_path / "mpi4py.py").write_text("raise ImportError('not installed')")
    command = "-m shufflelab shuffle book --servers 2 --repeat 1 --output out"
    done = subprocess.run(
        [sys.executable, *command.split()],
        cwd=tmp_path,
        env=os.environ | launcher,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (status, bool(error))
    assert error in done.stderr
    assert (tmp_path / "out").exists() == (status == 0)
