"""`shufflelab shuffle` in one process: what it prints, and what it refuses."""

import csv
import os
import subprocess
import sys

import pytest

from shufflelab.coded.engine.report import PHASES


@pytest.fixture
def shuffle(cli, with_defaults, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "book").write_text("to be or not to be")
    return lambda line: cli("shuffle", *with_defaults(line, servers=3, repeat=2, output="out"))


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
        ("book --assigned 1", "choose from 2 to 3"),
        ("book --assigned 4", "choose from 2 to 3"),
        ("book --servers 20 --repeat 5 --assigned 7", "leave out assigned"),
        ("book --servers 16 --repeat 5 --pack", "the limit is 20,000"),
        ("book --output locked", "locked: it is read-only"),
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
    (tmp_path / "locked").touch(0o444)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, printed, error = shuffle(line)
    assert (status, printed, error.count("\n")) == (2, "", 1)
    assert message in error
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_race_s_columns_come_only_with_its_flag(shuffle):
    plain, raced = (shuffle(f"book --csv {flag}")[1].splitlines() for flag in ("", "--assigned 3"))
    assert plain[0].endswith("reduce_seconds")
    assert raced[0] == plain[0] + ",assigned,subfiles,maps,packed_bytes"
    rows = [(row["assigned"], row["subfiles"], row["maps"]) for row in csv.DictReader(raced)]
    assert rows == [("1", "3", "3"), ("3", "24", "48"), ("3", "24", "48")]


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_the_output_keeps_its_mode(shuffle, tmp_path, mode):
    (out := tmp_path / "out").write_text("earlier")
    out.chmod(mode)
    assert shuffle("book")[0] == 0
    assert (out.stat().st_mode & 0o777, out.read_text()[:4]) == (mode, "be\t2")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_the_output_keeps_its_owner(shuffle, tmp_path):
    (out := tmp_path / "out").touch()
    os.chown(out, 1234, 5678)
    assert shuffle("book")[0] == 0
    assert (out.stat().st_uid, out.stat().st_gid) == (1234, 5678)


def test_a_new_output_follows_the_umask_and_may_have_the_longest_name(shuffle, tmp_path):
    assert shuffle(f"book --output {'x' * 255}")[0] == 0
    assert (tmp_path / ("x" * 255)).stat().st_mode == (tmp_path / "book").stat().st_mode


def test_a_link_as_output_stays_a_link(shuffle, tmp_path):
    (tmp_path / "out").symlink_to("counts")
    assert shuffle("book")[0] == 0
    assert (tmp_path / "out").is_symlink()
    assert (tmp_path / "counts").read_text().startswith("be\t2")


@pytest.mark.parametrize("is_link", [True, False], ids=["link", "input"])
def test_a_file_named_like_a_scratch_file_is_left_alone(shuffle, tmp_path, is_link):
    trap = tmp_path / ".out.partial"
    trap.symlink_to("book") if is_link else trap.write_text("to be or not to be")
    assert shuffle("book" if is_link else trap.name)[0] == 0
    assert trap.read_text() == (tmp_path / "book").read_text() == "to be or not to be"
    assert {path.name for path in tmp_path.iterdir()} == {"book", "out", trap.name}


@pytest.mark.parametrize(
    ("given", "status", "speaks"),
    [
        ({"STEP_NUM_TASKS": 3, "PROCID": 0}, 2, True),
        ({"STEP_NUM_TASKS": 3, "PROCID": 1}, 2, False),
        ({"STEP_NUM_TASKS": 3, "PROCID": 0, "PTY_PORT": 1, "TASK_PID": os.getpid()}, 2, True),
        ({"STEP_NUM_TASKS": 3, "PROCID": 0, "PTY_PORT": 1, "TASK_PID": 1}, 0, False),
        ({"STEP_NUM_TASKS": 1, "PROCID": 0}, 0, False),
        ({"NTASKS": 3, "PROCID": 0}, 0, False),
    ],
    ids=[
        "task 0",
        "task 1",
        "task with a terminal",
        "typed in a shell",
        "one task",
        "batch script",
    ],
)
def test_tasks_of_srun_with_no_mpi_are_refused(shuffle, monkeypatch, given, status, speaks):
    for name, value in given.items():
        monkeypatch.setenv(f"SLURM_{name}", str(value))
    ended, printed, error = shuffle("book")
    assert (ended, bool(printed), "srun --mpi=pmi2" in error) == (status, status == 0, speaks)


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
