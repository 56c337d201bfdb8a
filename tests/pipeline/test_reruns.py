"""Exactly what is stale runs again, through Snakemake itself."""

import json
import os
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from shufflelab.pipeline.layout import workflow_root

pytestmark = pytest.mark.slow

PAGES = {"notebook overview", "notebook streams", "manifest all"}
SUMMARIES = PAGES | {"judge all", "index all"}
CELLS = {"standalone overview", "standalone streams"}
"""The live cells may call any code, and read no table."""


def steps(actions, *names):
    return {f"{action} {name}" for action in actions.split() for name in names}


def miss_ratio(project):
    return (project / "figures/mine/answers.csv").read_text().splitlines()[1].split(",")[1]


def test_a_second_run_does_nothing_even_if_files_are_touched(project):
    assert "Nothing to be done" in project.snakemake()
    for path in ("config.yaml", "my trace.txt", "figures/mine/seen.csv"):
        (project / path).touch()
    assert project.would_run() == set()


def test_a_dry_run_leaves_no_trace(project):
    def state():
        files = [
            p for top in ("figures", "notebooks", "results") for p in (project / top).rglob("*")
        ]
        return {path: path.stat().st_mtime_ns for path in files if path.is_file()}

    table = (project / "figures/mine/seen.csv").read_text()
    (project / "figures/mine/seen.csv").write_text("edited")
    project.edit("config.yaml", "trials: 3", "trials: 4")
    before = state()
    said = " ".join(project.snakemake("--dry-run").split())
    assert f"figures/{project.odd_name}/, because the settings, the data or" in said
    assert state() == before
    project.edit("config.yaml", "trials: 4", "trials: 3")
    (project / "figures/mine/seen.csv").write_text(table)
    assert project.would_run() == set()


def test_one_figure_runs_its_own_jobs_alone(project):
    project.edit("config.yaml", "trials: 3", "trials: 4")
    assert project.would_run("figures/mine/seen.pdf") == steps("simulate tabulate plot", "mine")


def test_a_deleted_picture_is_named_as_the_reason(project):
    (project / "figures/mine/seen.png").unlink()
    assert "- figures/mine/, because some files are missing" in project.snakemake("-n")
    assert "Missing output files: figures/mine/seen.png" in project.snakemake("-n", "--verbose")


def test_a_failed_job_leaves_no_figure_passing_for_current(project):
    (project / "my trace.txt").write_text("")
    project.snakemake("figures/mine/seen.pdf", status=2)
    assert project.would_run("figures/mine/seen.pdf") == steps("simulate tabulate plot", "mine")


def test_the_look_of_figures_reruns_plots_alone(project):
    project.edit(
        "config.yaml", "trials: 3", "trials: 3\nfigures: {formats: pdf, style: my.mplstyle}"
    )
    (project / "my.mplstyle").write_text("lines.linewidth: 3\n")
    plots = steps("plot", "mine", project.odd_name) | {
        "index all",
        "manifest all",
    }  # for the formats
    assert project.would_run() == plots
    project.snakemake("figures/mine/seen.pdf")
    assert "plot mine" not in project.would_run()
    (project / "my.mplstyle").write_text("lines.linewidth: 4\n")
    assert project.would_run() == plots


def test_editing_a_workload_reruns_it_and_the_summaries(project):
    project.edit("config.yaml", "cache_sizes: [1]", "cache_sizes: [2]")
    assert project.would_run() == steps("simulate tabulate plot", "mine") | SUMMARIES


def test_new_content_with_an_old_date(project):
    assert miss_ratio(project) == "1"
    (project / "my trace.txt").write_text("a\na\nb\nb\n")
    os.utime(project / "my trace.txt", (1_580_000_000, 1_580_000_000))
    assert project.would_run() == steps("simulate tabulate plot", "mine") | SUMMARIES
    project.verdicts_only()
    assert miss_ratio(project) == "0.5"


@pytest.mark.parametrize(
    ("edited", "actions", "others"),
    [
        ("src/shufflelab/streams/simulators/distances.py", "simulate tabulate plot", SUMMARIES),
        ("src/shufflelab/streams/model.py", "tabulate plot", SUMMARIES),
        ("src/shufflelab/drawing/style.py", "plot", PAGES | {"index all"}),
        (
            "src/shufflelab/readers/tables/delimited.py",
            "",
            steps("simulate tabulate plot", "mine") | SUMMARIES,
        ),
        ("src/shufflelab/streams/figures.py", "tabulate plot", SUMMARIES),
        ("src/shufflelab/drawing/painting.py", "plot", PAGES | {"index all"}),
        ("src/shufflelab/results/verdicts.py", "", SUMMARIES),
        ("src/shufflelab/streams/statements.py", "", SUMMARIES),
        ("src/shufflelab/crawl/simulators/orders.py", "", PAGES),
        ("src/shufflelab/crawl/model.py", "", PAGES),
        ("src/shufflelab/cli/diff.py", "", set()),
        ("notebooks/streams.py", "", {"standalone streams", "notebook streams", "manifest all"}),
    ],
)
def test_editing_code_reruns_what_depends_on_it(with_own_code, edited, actions, others):
    shown = "benchmarks/real_traces/figures"  # the pages follow these tables too
    shutil.copytree(workflow_root() / shown, with_own_code.root / shown, dirs_exist_ok=True)
    with (with_own_code.root / edited).open("a") as file:
        file.write("# an edit\n")
    # The notebooks' sources have moved with the package, which alone would rerun them.
    due = with_own_code.would_run("--rerun-triggers", "mtime", "params", "code")
    cells = CELLS if others and edited.startswith("src") else set()
    assert due == steps(actions, "mine", with_own_code.odd_name) | others | cells


def test_a_folder_of_parts_follows_their_contents(unbuilt):
    (unbuilt / "parts").mkdir()
    pd.DataFrame({"key": ["a", "b"]}).to_parquet(unbuilt / "parts/0.parquet")
    (unbuilt / "config.yaml").write_text("streams: {mine: {path: parts, trials: 2}}")
    unbuilt.snakemake("figures/mine/seen.csv")
    (unbuilt / "parts/_SUCCESS").touch()
    assert unbuilt.would_run("figures/mine/seen.csv") == set()
    pd.DataFrame({"key": ["a"]}).to_parquet(unbuilt / "parts/1.parquet")
    assert unbuilt.would_run("figures/mine/seen.csv") == steps("simulate tabulate", "mine")


def test_a_checkout_of_older_figures_is_rebuilt(project):
    def git(*arguments):
        subprocess.run(["git", *arguments], cwd=project.folder, check=True, capture_output=True)

    git("init")
    git("add", "figures")
    project.edit("config.yaml", "cache_sizes: [1]", "cache_sizes: [2]")
    project.verdicts_only()
    git("checkout", "figures")
    assert miss_ratio(project) == "1"
    assert "a copy is kept" not in project.verdicts_only()
    assert miss_ratio(project) == "0.5"


@pytest.mark.parametrize("absent", [("results", ".snakemake"), (".snakemake",), ("results",)])
def test_a_fresh_clone_follows_its_edited_config(project, absent):
    project.forget(*absent)
    project.edit("config.yaml", "cache_sizes: [1]", "cache_sizes: [2]")
    project.snakemake("figures/mine/answers.csv")
    assert miss_ratio(project) == "0.5"


def test_a_removed_workload_drops_out_and_may_come_back(project):
    before = project.artifacts()
    project.edit("config.yaml", "  mine:", "  # mine:")
    assert project.would_run() == SUMMARIES
    project.snakemake()
    after = project.artifacts()
    for summary in ("figures/claims.csv", "notebooks/overview.html", "notebooks/streams.ipynb"):
        assert (b">mine<" in before[summary]) or (b",mine," in before[summary])
        assert (b">mine<" not in after[summary]) and (b",mine," not in after[summary])
    assert after["figures/mine/seen.png"] == before["figures/mine/seen.png"]
    assert "figures/mine/seen.png" in json.loads(after["figures/manifest.json"])["left_over"]
    project.forget("results")
    project.edit("config.yaml", "  # mine:", "  mine:")
    assert "plot mine" in project.would_run()


def test_a_configfile_runs_its_own_workloads_alone(unbuilt):
    (unbuilt / "other").mkdir()
    (unbuilt / "other/t.txt").write_text("a\n")
    (unbuilt / "other/mine.yaml").write_text("streams:\n  007: {path: t.txt, trials: 2}\n")
    unbuilt.verdicts_only("--configfile", "other/mine.yaml", "--config", "seed=3")
    assert sorted(path.name for path in (unbuilt / "figures").iterdir()) == [
        ".unlisted",
        "007",
        "claims.csv",
        "findings.csv",
        "studies.csv",
        "workloads.csv",
    ]
    assert '"seed": 3' in unbuilt.snakemake(
        "-npF", "--configfile", "other/mine.yaml", "--config", "seed=3"
    )


def test_a_page_is_made_for_each_subject_that_has_a_workload_and_reads_no_other(project):
    assert {path.stem for path in (project / "notebooks").iterdir()} == {"overview", "streams"}
    assert "notebook crawls" in project.would_run("notebooks/crawls.html")
    streams = (project / "config.yaml").read_text()
    graph = "graphs: {g: {generator: path_graph, args: {n: 60}}}\nfigures: {formats: svg}\n"
    (project / "config.yaml").write_text(streams + graph)
    assert {"notebook crawls", "notebook streams"} < project.would_run()  # it gains a link
    project.snakemake("notebooks/streams.html")
    page = (project / "notebooks/streams.html").read_text()
    assert ('href="crawls.html"' in page, "coded_mapreduce.html" in page) == (True, False)

    project.edit("config.yaml", "n: 60", "n: 70")
    assert project.would_run("notebooks/streams.html") == set()
    (project / "figures/mine/seen.csv").write_text("edited")
    assert "notebook streams" in project.would_run("notebooks/streams.html")


def test_planning_a_build_loads_no_library_that_only_its_jobs_need(unbuilt, monkeypatch):
    shutil.copy(workflow_root() / "config.yaml", unbuilt.folder)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    said = unbuilt.shufflelab("build", "-n", python=sys.executable)
    imported = set(re.findall(r"^import time:.*\| +(\S+)$", said, re.M))
    assert "shufflelab.coded.figures" in imported
    assert imported & {"matplotlib", "numba", "scipy.special", "scipy.stats", "networkx"} == set()


def test_a_page_with_no_workload_is_made_by_name_and_spares_a_user_s_file(warm_project):
    project = warm_project("by name")
    (project / "notebooks").mkdir()
    (project / "notebooks/crawls.ipynb").write_text("{}")
    assert "no record of writing" in project.snakemake("notebooks/crawls.html", status=2)
    (project / "notebooks/crawls.ipynb").unlink()
    project.snakemake("notebooks/crawls.html")
    assert "only the “Try it” cells have figures" in (project / "notebooks/crawls.html").read_text()
