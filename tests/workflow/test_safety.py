"""Nothing of the user's is lost, and a broken build is never taken for a whole one."""

import os
import signal
import time

import pytest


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
        wait_for((unbuilt / "results/shufflelab/manifest/all.json").exists, first)
        os.killpg(first.pid, signal.SIGSTOP)
        assert "another build is running" in unbuilt.snakemake(status=2)
    finally:
        os.killpg(first.pid, signal.SIGKILL)
        first.communicate()


def test_a_bad_config_is_refused_before_any_job(unbuilt):
    unbuilt.edit("config.yaml", "trials", "trails")
    assert "did you mean 'trials'" in unbuilt.snakemake(status=2)
    assert not (unbuilt / "results").exists()


def test_a_bad_file_ends_the_command_with_2_and_its_message(unbuilt, cli):
    (unbuilt / "my trace.txt").write_text("")
    status, _, said = cli("build", unbuilt / "config.yaml", "--cores", "1", "--until", "simulate")
    assert status == 2
    assert said.startswith("shufflelab build: mine: my trace.txt: has no requests")
