"""What users add: sweeps and comparisons, rules and notebooks of their own, generated files."""

import csv
import json
import re

import pytest

from shufflelab.base.files import checksum
from shufflelab.pipeline.layout import workflow_root
from shufflelab.results import tables

pytestmark = pytest.mark.slow

CONFIG = """\
trials: 3
streams:
  zipf: {keys: 50, frequency: {law: zipf, exponent: 1, mean: 4}}
  =1+1: {path: my trace.txt}
sweeps:
  skew: {of: zipf, vary: {frequency.exponent: [0.5, 1, 3]}}
comparisons:
  both: [zipf, =1+1]
figures: {formats: [svg]}
"""
NOTEBOOK = """\
# %% [markdown]
# # My own

# %%
import pandas as pd
from helper import FACTOR

print("rows:", FACTOR * len(pd.read_csv("../figures/both/workloads.csv")))
"""


@pytest.fixture(scope="module")
def built(warm_project):
    project = warm_project("studies")
    (project / "config.yaml").write_text(CONFIG)
    (project / "notebooks").mkdir()
    (project / "notebooks/own.py").write_text(NOTEBOOK)
    (project / "notebooks/helper.py").write_text("FACTOR = 21\n")
    (project / "notebooks/paired.py").write_text("# %%\n1 / 0\n")
    (project / "notebooks/paired.ipynb").write_text("{}")
    (project / "notebooks/_scratch.py").write_text("# %%\n1 / 0\n")
    project.said = project.shufflelab("build")
    return project


def test_a_build_ends_with_a_few_useful_lines(built):
    lines = built.said.splitlines()
    assert len([line for line in lines if not re.match(r"\[\d+/\d+\] ", line)]) < 13
    assert re.search(r"^Remade .*figures/skew/", built.said, re.M)
    assert re.search(r"^The talks' statements: \d+ .*\nVerdicts.* fail", built.said, re.M)
    assert re.search(r"^Note on skew: Some keys never occur.*exponent=3", built.said, re.M)
    to_open = "notebooks/overview.html", "figures/README.md"
    assert lines[-2:] == [f"Open {built / page}" for page in to_open]


def test_a_sweep_s_own_point_has_the_workload_s_very_numbers(built):
    swept, alone = (tables.read(built / f"figures/{f}/seen.csv") for f in ("skew", "zipf"))
    point = swept[swept.workload == "frequency.exponent=1"].drop(columns="workload")
    assert point.reset_index(drop=True).equals(alone)


def test_studies_are_in_the_manifest_and_the_notebooks_in_any_format(built):
    found = json.loads((built / "figures/manifest.json").read_text())
    points = found["sweeps"]["skew"]["points"]
    assert [point["settings"]["frequency"]["exponent"] for point in points] == [0.5, 1, 3]
    assert found["artifacts"]["figures/skew/miss_ratio.svg"]["of"] == "skew"
    assert {path.suffix for path in built.folder.glob("figures/*/*")} == {".csv", ".svg"}
    assert {p.name for p in built.folder.glob("figures/*/")} == {"zipf", "=1+1", "skew", "both"}
    assert "The comparison <code>both</code>" in (built / "notebooks/overview.html").read_text()
    page = (built / "notebooks/streams.html").read_text()
    assert "data:image/png" in page.partition("The sweep <code>skew</code>")[2]


def test_a_new_value_runs_alone(project):
    project.edit("config.yaml", "[0.5, 1, 3]", "[0.25, 0.5, 1, 3]")
    jobs = sorted(project.would_run("figures/skew/miss_ratio.svg"))
    assert [job.split("~")[0] for job in jobs] == ["plot skew", "simulate zipf", "tabulate skew"]


def test_a_name_like_a_formula_stays_text_in_every_table(built):
    cells = {
        cell
        for path in built.folder.glob("figures/**/*.csv")
        for row in csv.reader(path.read_text().splitlines())
        for cell in row
    }
    assert ("'=1+1" in cells, [cell for cell in cells if cell.startswith("=")]) == (True, [])


def test_a_user_s_notebook_runs_in_every_build_since_it_may_read_anything(project):
    assert "rows: 42" in (project / "notebooks/own.html").read_text()
    assert (project / "notebooks/paired.ipynb").read_text() == "{}"
    assert project.would_run() == {"notebook own", "manifest all"}
    assert project.would_run("figures/claims.csv") == set()
    project.edit("notebooks/helper.py", "21", "1 / 0")
    said = project.snakemake(status=2)
    assert ("notebook own" in said, "ZeroDivisionError" in said) == (True, True)
    assert "start its name with _, as in _own.py" in said


def test_all_of_it_verifies(built):
    assert "have the same bytes" in built.shufflelab("verify")


def test_the_docs_own_rule_works(project):
    page = (workflow_root() / "docs/how-to/extending.md").read_text()
    (project / "Snakefile").write_text(re.search(r"```snakemake\n(.*?)```", page, re.S)[1])
    project.edit("config.yaml", "keys: 50", "keys: 20")
    project.shufflelab("build", "--snakefile", "Snakefile")
    table = tables.read(project / "figures/zipf/lru_size.csv")
    assert table.x.max() == 20
    kept = (project / "measured.csv").read_text().splitlines()
    assert len(kept) == 1 + (table.source == "simulated").sum()


def test_a_stream_is_generated_by_its_name(project):
    project.snakemake("results/generated/zipf.txt")
    assert len((project / "results/generated/zipf.txt").read_text().splitlines()) == 200
    assert project.would_run("results/generated/zipf.txt") == set()
    project.edit("config.yaml", "keys: 50", "keys: 20")
    assert project.would_run("results/generated/zipf.txt") == {"generate zipf.txt"}


INCLUDING = """\
from shufflelab.pipeline.layout import workflow_root

configfile: "mine.yaml"

names, tables, build, files, json, kind, python = "abcdefg"
before = dict(globals())

onsuccess:
    print("my handler")

rule mine:
    input: "figures/zipf/seen.csv"
    output: "mine.txt"
    params: said=lambda _: f"{names} {config['colour']} {config['size']}"
    shell: "echo {params.said} > {output}"

include: workflow_root() / "Snakefile"

ours = [name for name, value in dict(globals()).items() if before.get(name) is not value]
print("changed:", *sorted(name for name in ours if not name.startswith("_")))
"""


def test_a_snakefile_that_includes_ours_keeps_its_names_config_and_handler(project):
    (project / "Snakefile").write_text(INCLUDING)
    (project / "mine.yaml").write_text("colour: red\n")
    said = project.shufflelab("build", "--snakefile", "Snakefile", "--config", "size=9")
    assert (project / "mine.txt").read_text() == "a red 9\n"
    assert "my handler" in said
    assert "changed: before min_version onerror onsuccess\n" in said


def test_a_trace_that_a_rule_makes_is_read_as_made(warm_project):
    unbuilt = warm_project("made")
    config = """\
trials: 2
streams:
  z: {keys: 50, frequency: {law: constant, mean: 2}}
  back: {path: results/generated/z.txt}
  half: {path: half.txt}
figures: {formats: svg}
"""
    (unbuilt / "config.yaml").write_text(config)
    assert "'half.txt' is not a file" in unbuilt.snakemake("--dry-run", status=2)
    (unbuilt / "Snakefile").write_text(
        f"include: {str(unbuilt.root / 'Snakefile')!r}\n"
        "rule half:\n  input: 'results/generated/z.txt'\n  output: 'half.txt'\n"
        "  shell: 'sed -n 1~2p {input} > {output}'\n"
    )
    own = "--snakefile", "Snakefile"
    for keys in 50, 20:
        unbuilt.edit("config.yaml", "keys: 50", f"keys: {keys}")
        unbuilt.shufflelab("build", "figures/claims.csv" if keys == 50 else "all", *own)
        assert f"rows_read,{2 * keys}\n" in (unbuilt / "figures/back/summary.csv").read_text()
        assert f"rows_read,{keys}\n" in (unbuilt / "figures/half/summary.csv").read_text()
    assert "Nothing to be done" in unbuilt.shufflelab("build", "all", *own)
    listed = json.loads((unbuilt / "figures/manifest.json").read_text())["workloads"]["half"]
    assert listed["inputs"] == [{"name": "half.txt", "sha256": checksum(unbuilt / "half.txt")}]
