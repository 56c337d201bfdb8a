"""A build replaces or removes only what it wrote, and knows that in any clone."""

import json
import shutil

import pytest

from shufflelab.base.files import checksum

pytestmark = pytest.mark.slow

SMALL = "trials: 2\nstreams: {z: {keys: 50, frequency: {law: zipf, exponent: 1, mean: 4}}}\n"


def kept(project):
    return sorted(path.read_text() for path in (project / "results/kept").rglob("*.*"))


def save_in_the_middle(project, after, path, text):
    """Have a rule of the user's save a file as soon as its input is made."""
    (project / "saved").write_text(text)
    (project / "Snakefile").write_text(
        f"include: {str(project.root / 'Snakefile')!r}\n"
        f"rule save:\n  input: {after}\n  output: touch('done')\n  priority: 9\n"
        f"  shell: 'cp saved {path}'\n"
    )


def test_an_edit_before_a_file_s_job_is_kept(project):
    project.edit("my trace.txt", "b", "c")
    save_in_the_middle(project, "'figures/findings.csv'", "notebooks/overview.ipynb", "my notes")
    targets = "done", "notebooks/overview.html"
    said = project.shufflelab("build", *targets, "--snakefile", "Snakefile", "--cores", "1")
    assert (kept(project), "a copy is kept" in said) == (["my notes"], True)
    assert "rendered by shufflelab" in (project / "notebooks/overview.ipynb").read_text()


def test_an_edit_by_the_time_that_its_job_ends_is_kept(project):
    source = "# %%\nfrom pathlib import Path\nPath('own.ipynb').write_text('saved meanwhile')\n"
    (project / "notebooks/own.py").write_text(source)
    said = project.snakemake("notebooks/own.html")
    assert (kept(project), "files that you edited" in said) == (["saved meanwhile"], True)


def test_an_edit_after_a_file_s_job_does_not_pass_for_ours(project):
    table = project / "figures/mine/seen.png"
    before = checksum(table)
    (project / "figures/manifest.json").unlink()
    save_in_the_middle(project, "[]", "figures/mine/seen.png", "my notes")
    project.shufflelab("build", "done", "all", "--snakefile", "Snakefile", "--cores", "1")
    listed = json.loads((project / "figures/manifest.json").read_text())["artifacts"]
    assert listed["figures/mine/seen.png"]["sha256"] == before
    project.snakemake("figures/mine/seen.png")
    assert (kept(project), checksum(table)) == (["my notes"], before)


def test_a_generated_file_is_an_artifact_like_any_other(unbuilt):
    (unbuilt / "config.yaml").write_text(SMALL)
    (path := unbuilt / "results/generated/z.txt").parent.mkdir(parents=True)
    path.write_text("mine")
    assert "no record of writing it" in unbuilt.snakemake("results/generated/z.txt", status=2)
    path.rename(path.with_name("mine.txt"))
    unbuilt.snakemake("results/generated/z.txt")
    made = path.read_text()
    path.write_text("edited")
    unbuilt.snakemake("results/generated/z.txt")
    assert (path.read_text(), kept(unbuilt)) == (made, ["edited"])
    assert sorted(p.name for p in path.parent.iterdir()) == ["mine.txt", "z.txt"]


def test_our_outdated_pictures_go_and_the_user_s_stay(unbuilt):
    (unbuilt / "config.yaml").write_text(SMALL + "figures: {formats: [svg]}")
    unbuilt.snakemake("figures/z/seen.svg")
    for name in "spill.svg", "mine.svg":
        (unbuilt / "figures/z" / name).write_text("mine")
    unbuilt.edit("config.yaml", "svg", "png")
    unbuilt.edit("config.yaml", "exponent: 1", "exponent: 2")
    unbuilt.snakemake("figures/z/seen.png")
    assert sorted(p.name for p in unbuilt.folder.glob("figures/z/*.svg")) == [
        "mine.svg",
        "spill.svg",
    ]


def test_a_clone_of_a_build_of_one_target_builds(unbuilt, warm_project):
    clone = warm_project("clone")
    clone.edit("config.yaml", "trials: 3", "trials: 3\nfigures: {formats: svg}")
    unbuilt.verdicts_only()
    shutil.copytree(unbuilt / "figures", clone / "figures")
    clone.edit("my trace.txt", "b", "c")
    assert "kept" not in clone.snakemake()
    assert not (clone / "figures/.unlisted").exists()
