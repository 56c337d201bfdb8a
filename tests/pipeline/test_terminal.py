"""What a build prints, and how it shares out the cores."""

import os
import re
import shutil
import signal
import sys
import time

import pytest

from shufflelab.base.shipped import workflow_root

pytestmark = pytest.mark.slow

LONG = "{keys: 100000, frequency: {law: constant, mean: 10}, trials: %d}"


def test_redirected_output_has_one_line_as_each_job_ends(project):
    project.edit("config.yaml", "trials: 3", "trials: 4")
    lines = project.shufflelab("build", "figures/mine/seen.png").splitlines()
    assert lines[:3] == ["[1/3] simulate mine", "[2/3] tabulate mine", "[3/3] plot mine"]
    assert project.shufflelab("build", "figures/mine/seen.png", "-f", "--quiet") == ""


def test_one_file_is_counted_as_one(project):
    assert "Remade 1 file in figures/\n" in project.snakemake("-f", "figures/README.md")


def test_forcing_a_workload_s_name_alone_points_to_the_other_flag(project):
    assert "use -F, not -f" in project.snakemake("-f", "mine")
    assert "use -F, not -f" in project.snakemake("-f", "mine", "-n")
    said = project.snakemake("-F", "mine")
    assert "simulate mine" in said and "] finish mine\n" in said


def test_a_dry_run_in_a_clone_names_each_folder_in_a_few_lines(unbuilt):
    shutil.copy(workflow_root() / "config.yaml", unbuilt.folder)
    shutil.copytree(workflow_root() / "figures", unbuilt / "figures")
    said = unbuilt.snakemake("-n")
    folders = {f"figures/{path.name}/" for path in (unbuilt / "figures").glob("*/")}
    assert set(re.findall(r"figures/\w+/", said)) == folders
    assert "because" in said and len(said.splitlines()) < 20


def test_a_dry_run_of_one_workload_leaves_out_the_studies_that_share_its_trials(unbuilt):
    (unbuilt / "config.yaml").write_text(
        f"streams: {{a: {LONG % 2}, b: {LONG % 3}}}\ncomparisons: {{both: [a, b]}}"
    )
    assert re.findall(r"figures/\w+/", unbuilt.snakemake("-n", "a")) == ["figures/a/"]


def test_a_dry_run_tells_an_edit_of_the_code_from_one_of_the_settings(with_own_code):
    with (with_own_code.root / "src/shufflelab/drawing/marks.py").open("a") as source:
        source.write("EDITED = True\n")
    said = with_own_code.snakemake("-n", "mine")
    assert "- figures/mine/, because the code or a library has changed" in said


@pytest.mark.parametrize("program", [("snakemake",), ("shufflelab", "build")], ids=str)
def test_ctrl_c_during_a_plot_prints_one_line(project, program):
    log = project / "results/shufflelab/plot/mine.log"
    log.unlink()
    process = project.start(
        *program[1:],
        "-f",
        "figures/mine/seen.png",
        program=program[0],
        python=sys.executable,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while process.poll() is None and not (log.exists() and log.read_text()):
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGINT)  # as a terminal does
    lines = process.communicate(timeout=900)[0].splitlines()
    ours = [line for line in lines if not line.startswith("Using workflow specific profile")]
    assert ours == ["Stopped. Build again to finish what is left."] and process.returncode


def test_long_simulations_share_the_cores_by_their_work_and_one_alone_gets_all(unbuilt):
    workloads = f"  large: {LONG % 300}\n  small: {LONG % 100}\n  short: {LONG % 2}\n"
    (unbuilt / "config.yaml").write_text(f"streams:\n{workloads}")

    def threads(*targets):
        said = unbuilt.snakemake(*targets, "--dry-run", "--printshellcmds", "--cores", "8")
        return dict(re.findall(r"pipeline.run simulate (\w+) .* --threads (\d+)", said))

    assert threads("figures/claims.csv") == {"large": "6", "small": "2", "short": "1"}
    assert threads("small") == {"small": "8"}
