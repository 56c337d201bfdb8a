"""Exactly what is stale runs again, through Snakemake itself."""

import json
import os
import subprocess

import pytest

NOTEBOOKS = {f"notebook {name}" for name in ("overview", "coded_mapreduce", "streams", "crawls")}
PAGES = NOTEBOOKS | {"manifest all"}
SUMMARIES = PAGES | {"judge all"}


def steps(actions, *names):
    return {f"{action} {name}" for action in actions.split() for name in names}


def miss_ratio(project):
    return (project / "figures/mine/answers.csv").read_text().splitlines()[1].split(",")[1]


def test_a_second_run_does_nothing_even_if_files_are_touched(project):
    assert "Nothing to be done" in project.snakemake()
    for path in ("config.yaml", "my trace.txt", "figures/mine/seen.csv"):
        (project / path).touch()
    project.forget(".snakemake")
    assert project.would_run() == set()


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
        ("src/shufflelab/streams/distances.py", "simulate tabulate plot", SUMMARIES),
        ("src/shufflelab/streams/model.py", "tabulate plot", SUMMARIES),
        ("src/shufflelab/drawing/style.py", "plot", PAGES),
        ("src/shufflelab/verdicts.py", "", SUMMARIES),
        ("src/shufflelab/crawl/model.py", "", set()),
        ("notebooks/crawls.py", "", {"notebook crawls", "manifest all"}),
    ],
)
def test_editing_code_reruns_what_depends_on_it(with_own_code, edited, actions, others):
    with (with_own_code.root / edited).open("a") as file:
        file.write("# an edit\n")
    assert with_own_code.would_run() == steps(actions, "mine", with_own_code.odd_name) | others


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


def test_a_fresh_clone_follows_its_edited_config(project):
    project.forget("results", ".snakemake")
    project.edit("config.yaml", "cache_sizes: [1]", "cache_sizes: [2]")
    assert steps("plot", "mine") <= project.would_run()
    project.verdicts_only()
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
    assert sorted(path.name for path in (unbuilt / "figures").iterdir()) == ["007", "claims.csv"]
    assert '"seed": 3' in (unbuilt / "results/shufflelab/simulate/007.json").read_text()
