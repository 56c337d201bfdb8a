"""How a newcomer finds things: targets by name, the index of figures, and a build's last lines."""

import re
from pathlib import Path
from urllib.parse import unquote

import mistune
import pytest
from bs4 import BeautifulSoup

from shufflelab.pipeline.layout import workflow_root
from shufflelab.pipeline.outcome import outcome, stored_failures
from shufflelab.pipeline.verify import Verification
from shufflelab.results import tables
from shufflelab.workloads.subjects import SUBJECTS

slow = pytest.mark.slow


def rendered(index):
    return BeautifulSoup(mistune.html(index.read_text()), "html.parser")


def rows_of(page):
    rows = ([cell.get_text() for cell in row("td")] for row in page.table.tbody("tr"))
    return {name: cells for name, *cells in rows}


def broken_links(page, folder):
    targets = [*(a["href"] for a in page("a")), *(img["src"] for img in page("img"))]
    files = [unquote(target) for target in targets if not target.startswith(("#", "data:"))]
    assert files
    return [file for file in files if not (folder / file.partition("#")[0]).exists()]


@slow
@pytest.mark.parametrize("target", ["mine", "figures/mine", "./figures/mine/"])
def test_a_workload_s_name_is_a_target(unbuilt, target):
    assert unbuilt.would_run(target) == {"simulate mine", "tabulate mine", "plot mine"}


@slow
def test_the_command_builds_a_workload_with_any_name(unbuilt):
    said = unbuilt.shufflelab("build", unbuilt.odd_name)
    folder = unbuilt / "figures" / unbuilt.odd_name
    assert (folder / "lru_size.png").exists() and not (unbuilt / "figures/mine").exists()
    assert said.endswith(f"Open {folder}\n")


@slow
@pytest.mark.parametrize(
    ("target", "advice"),
    [
        ("mien", "nearest names are: mine"),
        ("figures/mien", "nearest names are: mine"),
        ("figures/mine/lru.png", "figures/mine/lru_size.png"),
        ("figures/mine/seen.pdf", "Add pdf to the list `formats`"),
        ("xyz", "one of these: mine, é"),
    ],
)
def test_a_mistyped_target_gets_the_nearest_names(unbuilt, target, advice):
    unbuilt.edit("config.yaml", "trials: 3", "figures: {formats: png}")
    said = unbuilt.shufflelab("build", "mine", target, status=2)
    assert (advice in said, "Exception" in said) == (True, False)


@slow
@pytest.mark.parametrize(
    ("name", "flags"), [("network", []), ("index", ["--quiet", "all"]), ("all", ["--cores", "all"])]
)
def test_a_name_of_both_a_rule_and_a_workload_is_refused_with_its_cure(unbuilt, name, flags):
    unbuilt.edit("config.yaml", "mine:", f"{name}:")
    assert f"write figures/{name};" in unbuilt.snakemake(name, "--dry-run", *flags, status=2)
    steps = {f"{step} {name}" for step in ("simulate", "tabulate", "plot")}
    assert unbuilt.would_run(f"figures/{name}", "--cores", "all") == steps
    assert steps < unbuilt.would_run("--cores", "all")


@slow
@pytest.mark.parametrize("rule", ["rule mine:\n    shell: ''", "rule a:\n    output: 'mine'"])
@pytest.mark.parametrize("is_first", [True, False])
def test_so_is_that_of_a_user_s_rule_or_its_output(unbuilt, rule, is_first):
    parts = [rule, f"include: {str(workflow_root() / 'Snakefile')!r}"]
    (unbuilt / "Snakefile").write_text("\n\n".join(parts if is_first else parts[::-1]) + "\n")
    said = unbuilt.shufflelab("build", "mine", "-n", "-s", "Snakefile", status=2)
    assert ("write figures/mine;" in said, "Exception" in said) == (True, False)


@slow
@pytest.mark.parametrize("words", [["mine"], ["mine", "other.yaml"], ["other"]])
def test_a_workload_s_name_wins_over_a_file_s(unbuilt, words):
    (unbuilt / "mine").write_text("a\nb\n")
    for name in "config.yaml", "other.yaml", "other":
        (unbuilt / name).write_text("streams: {mine: {path: mine, trials: 2}}")
    assert "remake:\n- figures/mine/, " in unbuilt.shufflelab("build", *words, "--dry-run")


@pytest.mark.parametrize(
    "value", ["path: access.log.?", "path: *.log", "url: https://me:PW@h/a.txt?download=1"]
)
def test_yaml_that_snakemake_alone_cannot_read_gets_its_line_and_cure(cli, tmp_path, value):
    (tmp_path / "config.yaml").write_text(f"streams:\n  s: {{{value}}}\n")
    status, _, said = cli("build", tmp_path / "config.yaml")
    assert (status, "PW" in said) == (2, False)
    assert "config.yaml, line 2: " in said and " in quotes" in said


@slow
def test_a_failing_run_of_a_sweep_is_named_by_its_setting(unbuilt):
    (unbuilt / "f.py").write_text("def f(rng, n):\n    return range(10 // n)\n")
    (unbuilt / "config.yaml").write_text(
        "trials: 2\nstreams: {s: {generator: 'f.py:f', args: {n: 1}}}\n"
        "sweeps: {w: {of: s, vary: {args.n: [0, 1]}}}"
    )
    assert "simulate s (args.n=0): " in unbuilt.snakemake("w", status=2)


def test_the_shipped_index_shows_every_slide_in_order_and_every_folder():
    figures = workflow_root() / "figures"
    page = rendered(figures / "README.md")
    slides = [slide for subject in SUBJECTS for slide in subject.topic.slides]
    assert [Path(img["src"]).stem for img in page("img")] == [slide.figure for slide in slides]
    of_talks = tables.read(figures / "claims.csv").query("whose == 'talk'").figure
    assert set(of_talks) <= {slide.figure for slide in slides}
    rows = rows_of(page)
    assert rows.keys() == {folder.name for folder in figures.glob("[!.]*/")}
    assert (rows["skew"][0], rows["skewed"][0]) == ("sweep", "graph")
    assert "out_degree: shuffled" in rows["skewed"][2]
    assert broken_links(page, figures) == []


@pytest.mark.parametrize("name", ["overview", "coded_mapreduce", "streams", "crawls"])
def test_each_stored_picture_of_a_page_leads_to_its_table(name):
    notebooks = workflow_root() / "notebooks"
    page = BeautifulSoup((notebooks / f"{name}.html").read_text(), "html.parser")
    of_tables = [picture for picture in page("img") if picture["alt"] != "A plot"]
    captions = [picture.parent.find_next_sibling().div for picture in of_tables]
    assert captions == page.select(".table-link") and len(captions) > 8
    for caption in captions:
        assert caption.code and bool(caption.a) != ("in the package" in caption.get_text())
    assert broken_links(page, notebooks) == []
    last = page.main.find_all("p")[-1].get_text()
    assert re.fullmatch(r"Made by shufflelab [\d.]+, with the seed 2015\.", last)


@slow
def test_the_index_keeps_names_as_text_and_marks_a_removed_workload(project):
    project.edit("config.yaml", "  mine: {path: my trace.txt,", "  a|*b*: {path: my trace.txt,")
    project.edit("config.yaml", "cache_sizes: [1]", "column: 1, where: 1!=secret")
    project.snakemake()
    page = rendered(project / "figures/README.md")
    kinds = {name: cells[0] for name, cells in rows_of(page).items()}
    assert kinds == {"a|*b*": "stream", project.odd_name: "stream", "mine": "left over"}
    assert "secret" not in str(page) and broken_links(page, project / "figures") == []
    assert "have the same bytes" in project.shufflelab("verify")
    project.forget("figures/mine")
    assert project.would_run() == {"index all", "manifest all"}


@slow
def test_a_user_s_own_readme_is_left_alone(project, built):
    (own := project / "figures/README.md").write_text("# My figures\n")
    project.forget("figures/mine")
    assert "README.md is your own, so it was left alone" in project.snakemake()
    assert "no record of writing it" in project.snakemake("figures/README.md", status=2)
    assert own.read_text() == "# My figures\n"
    assert list(Verification(project.folder, built.folder).differences()) == []


@slow
def test_one_edited_word_of_our_notebook_changes_only_that_word(project):
    page, notebook = (project / f"notebooks/overview.{form}" for form in ("html", "ipynb"))
    before = [page.read_text(), notebook.read_text()]
    source = (workflow_root() / "notebooks/overview.py").read_text()
    (project / "notebooks/overview.py").write_text(source.replace("they right?", "they sound?"))
    project.snakemake("notebooks/overview.html")
    expected = [text.replace("they right?", "they sound?") for text in before]
    assert expected != before
    assert [page.read_text(), notebook.read_text()] == expected


def test_a_build_names_the_new_failures_and_what_would_decide_the_rest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("figures").mkdir()
    assert stored_failures() == []
    Path("figures/findings.csv").write_text("status,whose\nreplicated,talk\n")
    Path("figures/claims.csv").write_text(
        "claim,workload,verdict,high,whose,trials_needed\n"
        "Old,a,fails,1,talk,\nNew,a,fails,1,talk,\n"
        "Open,a,inconclusive,1,talk,50\nOne sample,a,inconclusive,1,talk,\n"
    )
    said = list(outcome([("a", "Old")]))
    assert "Newly failing on a: “New”" in said
    assert "Inconclusive verdicts: more `trials` in the config would decide 1 of them." in said
    assert "All of these failures were already in the stored results." in outcome(stored_failures())


@slow
def test_a_sweep_to_which_no_claim_applies_is_drawn(unbuilt):
    (unbuilt / "config.yaml").write_text(
        "streams: {c: {keys: 9, frequency: {law: constant, mean: 1}, trials: 2}}\n"
        "sweeps: {a: {of: c, vary: {keys: [10, 20]}}}\nfigures: {formats: svg}"
    )
    unbuilt.snakemake("a")
    assert tables.read(unbuilt / "figures/a/model_error.csv").empty
    assert (unbuilt / "figures/a/model_error.svg").exists()
