"""Nothing of the user's is lost, and a broken build is never taken for a whole one."""

import logging
import os
import shutil
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from shufflelab.base import files
from shufflelab.pipeline.console import Console
from shufflelab.pipeline.layout import wildcard
from shufflelab.pipeline.snakemake_internals import Message

pytestmark = pytest.mark.slow


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.02)


@pytest.mark.parametrize(
    "path",
    [
        "figures/mine/seen.png",
        "figures/claims.csv",
        "figures/manifest.json",
        "notebooks/overview.ipynb",
    ],
)
def test_a_user_s_file_in_the_way_stops_the_build(unbuilt, path):
    (unbuilt / path).parent.mkdir(parents=True)
    (unbuilt / path).write_text("{}")
    output = unbuilt.snakemake(status=2)
    assert path in output
    assert "Traceback" not in output
    assert unbuilt.artifacts() == {path: b"{}"}


def test_a_user_s_notebook_in_the_place_of_ours_stops_it_too(project):
    (project / "notebooks/streams.ipynb").write_text("{}")
    assert "no record of writing" in project.snakemake(status=2)


def test_an_edited_table_is_kept_before_it_is_rebuilt(project):
    before = (project / "figures/mine/seen.csv").read_text()
    (project / "figures/mine/seen.csv").write_text("my notes")
    assert "a copy is kept" in project.verdicts_only()
    assert (project / "figures/mine/seen.csv").read_text() == before
    assert [p.read_text() for p in (project / "results/kept").rglob("*.csv")] == ["my notes"]


def test_killed_builds_and_one_core_give_the_same_bytes_and_spare_the_user_s_files(built, project):
    project.forget("figures", "results")  # the signed notebooks stay
    shutil.copytree(
        built / "results/shufflelab/standalone", project / "results/shufflelab/standalone"
    )
    own = {
        "figures/mine/notes.txt": b"mine",
        "notebooks/streams.py": b"raise SystemExit",
        "notebooks/pandas.py": b"1 / 0",
    }
    for path, content in own.items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_bytes(content)
    for sign in (
        "results/shufflelab/simulate/mine.lock",
        "figures/mine/uniqueness.svg",
        "results/shufflelab/notebook/*.lock",
    ):
        process = project.start(start_new_session=True)
        wait_for(lambda sign=sign: any(project.folder.glob(sign)), process)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        whole = built.artifacts() | own
        assert [
            p for p, content in project.artifacts().items() if whole.get(p, content) != content
        ] == []
    project.snakemake("--cores", "1")
    assert project.artifacts() == built.artifacts() | own


def test_a_second_build_at_once_is_refused(unbuilt):
    first = unbuilt.start(start_new_session=True)
    try:
        wait_for((unbuilt / "results/shufflelab/manifest/earlier.written").exists, first)
        os.killpg(first.pid, signal.SIGSTOP)
        assert "another build is running" in unbuilt.snakemake(status=2)
    finally:
        os.killpg(first.pid, signal.SIGKILL)
        first.communicate()


def test_a_bad_config_is_refused_before_any_job(unbuilt):
    unbuilt.edit("config.yaml", "trials", "trails")
    assert "did you mean 'trials'" in unbuilt.snakemake(status=2)
    assert not (unbuilt / "results").exists()


def test_a_bad_file_ends_the_command_with_2_and_its_message(unbuilt):
    (unbuilt / "my trace.txt").write_text("")
    said = unbuilt.shufflelab("build", "figures/claims.csv", status=2)
    assert "shufflelab: simulate mine: my trace.txt: has no requests" in said
    assert len(said.splitlines()) < 5


@pytest.fixture
def long_job(unbuilt):
    """`shufflelab build`, and the process of a simulation that would take hours."""
    unbuilt.edit("config.yaml", "keys: 50,", "keys: 1e6, trials: 1e5,")
    process = unbuilt.start("build", "figures/claims.csv", program="shufflelab")
    wait_for(lambda: any(unbuilt.folder.glob("results/shufflelab/simulate/é*.lock")), process)
    family = psutil.Process(process.pid).children(recursive=True)
    jobs = []
    for member in family:
        with suppress(psutil.NoSuchProcess):
            jobs += [member] * (wildcard(unbuilt.odd_name) in member.cmdline())
    yield process, jobs
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.kill()


def test_sigterm_ends_the_build_and_its_jobs(long_job):
    process, jobs = long_job
    process.terminate()
    said = process.communicate(timeout=900)[0]
    assert (process.returncode, "memory" in said, len(jobs)) == (143, False, 1)
    deadline = time.monotonic() + 120  # only so that a failure ends; the job would take hours
    while is_at_work(jobs[0]):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_at_work(job):
    """A job that has ended stays a zombie for as long as nothing reaps it, as in a container."""
    with suppress(psutil.NoSuchProcess):
        return job.is_running() and job.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_killed_step_names_the_likely_cause(long_job):
    process, (job,) = long_job
    job.kill()
    assert (
        "was killed, most likely because it ran out of memory"
        in process.communicate(timeout=900)[0]
    )


@pytest.mark.parametrize("log", ["", None])
def test_a_cluster_s_job_that_never_started_gets_no_guess(tmp_path, capsys, log):
    if log is not None:
        (tmp_path / "mine.log").write_text(log)
    snakemake = SimpleNamespace(is_dry=False, is_main_process=False, count_jobs=lambda: 1)
    console = Console(SimpleNamespace(snakemake=snakemake, simulations={}, named_folders={}))
    error = {
        "shellcmd": "-m shufflelab.pipeline.run",
        "log": [tmp_path / "mine.log", "slurm/7.log"],
    }
    for event in "run_info", "job_error":
        record = logging.makeLogRecord({"event": event, "levelno": logging.ERROR, **error})
        console.accept(Message.of(record))
    said = capsys.readouterr().err
    assert "mine: it failed before it started\nThe cluster's own log is slurm/7.log" in said
    assert "memory" not in said


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
def test_a_full_disk_is_named(tmp_path):
    (tmp_path / ".t.csv.partial").symlink_to("/dev/full")
    with pytest.raises(OSError) as failure:
        files.write(tmp_path / "t.csv", "a")
    assert f"the disk that contains {tmp_path} is full" in files.explained(failure.value)


def test_a_host_with_no_flock_a_long_tmpdir_and_no_cache(with_own_code, tmp_path, monkeypatch):
    source, long = with_own_code.root / "src", tmp_path / ("t" * 100)
    (source / "sitecustomize.py").write_text(
        "import errno, fcntl\n"
        "def refuse(*_): raise OSError(errno.ENOSYS, 'Function not implemented')\n"
        "fcntl.flock = refuse\n"
    )
    long.mkdir()
    monkeypatch.setenv("TMPDIR", str(long))
    monkeypatch.setenv("NUMBA_CACHE_DIR", "/dev/null/cache")
    monkeypatch.setenv("NUMBA_OPT", "0")  # it compiles afresh, for a few hundred items
    before = with_own_code.artifacts()
    (with_own_code / f"results/shufflelab/simulate/{wildcard(with_own_code.odd_name)}.npz").unlink()
    with_own_code.snakemake("notebooks/streams.html", python=sys.executable)
    assert with_own_code.artifacts() == before
    assert list(source.rglob("*.nbi")) == []
