"""A folder that any release built is rebuilt and verified with no manual step."""

import json
import shutil
import subprocess

import pytest

from shufflelab.pipeline.layout import workflow_root
from shufflelab.pipeline.verify import Verification

pytestmark = pytest.mark.slow

PARTS = ["src", "workflow", "profiles", "Snakefile", "environment.yml", ":(glob)notebooks/*.py"]


@pytest.fixture
def released(tmp_path_factory, request):
    root, release = tmp_path_factory.mktemp("released"), request.param
    command = ["git", "-C", workflow_root(), "archive", "-o", root / "all.tar", release, *PARTS]
    if not shutil.which("git") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip(f"this is not a clone that holds the commit {release}")
    subprocess.run(["tar", "xf", "all.tar"], cwd=root, check=True)
    # The release still runs and signs each notebook. What they show is replaced, and never read.
    for source in (root / "notebooks").glob("*.py"):
        source.write_text("# %%\nprint('an old page')\n")
    return root


def built_by(release, project, monkeypatch, *targets):
    today, project.root = project.root, release
    with monkeypatch.context() as patch:
        patch.setenv("NUMBA_OPT", "0")  # its loops are compiled for a few hundred items
        patch.setenv("NUMBA_CACHE_DIR", str(release / "compiled"))
        project.snakemake(*targets)
    project.root = today


@pytest.mark.parametrize("released", ["fddd138"], indirect=True)
def test_a_released_build_of_one_target_is_known_in_a_clone(
    unbuilt, released, new_project, monkeypatch
):
    config = "streams: {s: {keys: 9, frequency: {law: poisson, mean: 2}}}"
    (unbuilt / "config.yaml").write_text(config)
    built_by(released, unbuilt, monkeypatch, "figures/s/seen.csv")
    clone = new_project("clone")
    shutil.copy(unbuilt / "config.yaml", clone.folder)
    shutil.copytree(unbuilt / "figures", clone / "figures")
    assert "a copy is kept" not in clone.snakemake("figures/s/seen.csv")
    old, new, summary = unbuilt.artifacts(), clone.artifacts(), "figures/s/summary.csv"
    assert old.keys() == new.keys()
    # Later releases add facts, and so record another checksum for the summary.
    changed = {path for path in old if old[path] != new[path]}
    assert changed == {summary, "figures/.unlisted/tabulate.s.json"}
    assert set(old[summary].splitlines()) < set(new[summary].splitlines())


@pytest.mark.parametrize("released", ["32070b9", "dfca2c1"], indirect=True)
def test_a_released_build_opens_rebuilds_and_verifies(
    unbuilt, released, new_project, built, cells, monkeypatch
):
    built_by(released, unbuilt, monkeypatch)
    before = unbuilt.artifacts()
    assert b"an old page" in before["notebooks/overview.html"]  # it was the old code

    # As a colleague gets it, by git: with the manifest as its only record.
    clone = new_project("clone")
    for committed in ("figures", "notebooks"):
        shutil.copytree(unbuilt / committed, clone / committed)
    assert "simulate mine" in clone.would_run()

    assert "a copy is kept" not in unbuilt.warmed(cells).shufflelab("build")
    verification = Verification(unbuilt.folder, built.folder)  # a fresh build of the same config
    assert (verification.same_bytes_expected, list(verification.differences())) == (True, [])
    after = unbuilt.artifacts()
    assert before.keys() <= after.keys()
    old, new = (json.loads(files["figures/manifest.json"]) for files in (before, after))
    assert (new["format"], new["workloads"]) == (1, old["workloads"])
    assert old.keys() <= new.keys()
    assert "notebooks/crawls.html" in new["left_over"]
