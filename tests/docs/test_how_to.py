"""The how-to pages, followed from top to bottom as a reader would, with few trials."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import forked
import pytest

from shufflelab.results import tables
from shufflelab.workloads.load import load

DOCS = Path(__file__).parents[2] / "docs"
GIT = {f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}


def passage(page, start=None, stop=None):
    """Return a page from the heading `start` up to the heading `stop`; by default, to its ends."""
    text = (DOCS / page).read_text()
    first, last = (heading and text.index(f"\n## {heading}\n") for heading in (start, stop))
    return text[first:last]


@pytest.fixture
def follow(tmp_path):
    """Save each config, run each command, and hold each `text` block against what was printed."""

    def run(*command):
        program = [forked.python(), "-m"] if command[0] == "shufflelab" else []
        environment = os.environ | GIT | {"GIT_CONFIG_GLOBAL": os.devnull}
        done = subprocess.run(
            [*program, *command], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == (command[1] == "diff"), done.stderr
        return done.stdout

    def follow(page, start=None, stop=None):
        shutil.copy(DOCS / "examples" / "paper.mplstyle", tmp_path)
        text = passage(page, start, stop)
        printed = ""
        for before, language, block in re.findall(r"(.*?)```(\w+)\n(.*?)```", text, re.S):
            if language == "yaml":
                few = "" if "trials:" in block else "trials: 4\n"
                one_format = "" if "figures:" in block else "figures: {formats: png}\n"
                (tmp_path / "config.yaml").write_text(few + one_format + block)
            elif language == "sh":
                printed = [run(*shlex.split(line)) for line in block.splitlines()][-1]
            elif language == "python" and re.search("^(def|class) ", block, re.M):
                (tmp_path / re.findall(r"`(\w+\.py)`", before)[-1]).write_text(block)
            elif language == "python":
                printed = run(forked.python(), "-c", block)
            else:
                assert printed == block
        return printed

    return follow


@pytest.mark.slow
def test_a_first_edit_and_a_first_trace(follow, tmp_path):
    shutil.copy(DOCS / "examples" / "requests.csv", tmp_path)
    follow("start/first-build.md", start="Change a setting")

    def miss_ratio(folder, source):
        table = tables.read(folder / "lru_size.csv")
        return table[(table.series == "lru") & (table.source == source)].set_index("x").value

    edited = miss_ratio(tmp_path / "figures/zipf", "simulated")
    shipped = miss_ratio(DOCS.parent / "figures/zipf", "simulated")
    assert edited[100] < shipped[100]
    assert miss_ratio(tmp_path / "figures/mine", "recorded")[100] == 0.317
    assert (tmp_path / "figures/mine/answers.csv").exists()


@pytest.mark.slow
def test_how_the_miss_ratio_depends_on_skew(follow, tmp_path):
    follow("how-to/sweeps.md", stop="Compare several workloads")
    points = tables.read(tmp_path / "figures/skew/miss_ratio.csv")
    simulated = points.query("`at` == 100 and source == 'simulated'")
    assert list(simulated["frequency.exponent"]) == [0.4, 0.6, 0.8, 1, 1.2]
    assert simulated.value.is_monotonic_decreasing
    assert tables.read(tmp_path / "figures/skew/workloads.csv").distinct_keys.iloc[-1] == 7359
    assert (tmp_path / "figures/size/coded_load.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_comparing_several_workloads(follow):
    header, _, *rows = follow("how-to/sweeps.md", start="Compare several workloads").splitlines()
    assert header.split() == ["workload", "pareto", "poisson", "uniform", "zipf"]
    for row in rows:
        _, pareto, _, uniform, zipf = map(float, row.split())
        assert zipf < pareto < uniform
    assert len(rows) == 2


@pytest.mark.slow
def test_a_figure_for_a_paper(follow, tmp_path):
    latex = follow("how-to/export.md", stop="Sharing your results")
    assert "miss ratio of a cache of 1,000 objects & 0.573 & 0.573 \\\\" in latex
    folder = tmp_path / "figures" / "zipf"
    assert {path.suffix for path in folder.iterdir()} == {".csv", ".pdf"}
    pdf = (folder / "lru_size.pdf").read_bytes()
    assert b"/MediaBox [ 0 0 237.6 " in pdf  # 3.3 inches, in points
    assert b"STIXGeneral" in pdf
    assert b"/Type3" not in pdf


@pytest.mark.slow
def test_sharing_results(follow, tmp_path):
    stream = "{keys: 100, frequency: {law: constant, mean: 2}}"
    config = f"trials: 2\nstreams: {{flat: {stream}}}\nfigures: {{formats: png}}"
    (tmp_path / "config.yaml").write_text(config)
    printed = follow("how-to/export.md", "Sharing your results", "Saving a stream or a graph")
    assert "have the same bytes" in printed


@pytest.mark.slow
def test_whether_a_formula_holds(follow, tmp_path):
    follow("how-to/own-idea.md", "Does my formula hold?", "Does my crawl order need less memory?")
    verdicts = tables.read(tmp_path / "figures/q/verdicts.csv").query("whose == 'user'").verdict
    assert (verdicts.iloc[0], set(verdicts.iloc[2:])) == ("fails", {"holds"})
    points = tables.read(tmp_path / "figures/q/policy_miss_ratio.csv").query("`at` == 100")
    assert points.series.value_counts().to_dict() == {"lru": 8, "qlru": 4, "qlru_formula": 4}


@pytest.mark.slow
def test_whether_a_crawl_order_needs_less_memory(follow, tmp_path):
    follow("how-to/own-idea.md", "Does my crawl order need less memory?", "Is my placement better?")
    peaks, coverage = (
        tables.read(tmp_path / f"figures/web/{name}.csv").query("source == 'simulated'")
        for name in ("peaks", "coverage")
    )
    peaks, early = (rows.set_index("series").value for rows in (peaks, coverage.query("x == 0.1")))
    page = " ".join((DOCS / "how-to/own-idea.md").read_text().split())
    assert f"at {peaks.Backlinks:.0%} of the pages, against {peaks.bfs:.0%} for" in page
    assert f"(BFS) and {peaks.frn:.0%} for" in page
    assert (
        f"{early.Backlinks:.0%} for `Backlinks`, {early.bfs:.0%} for BFS and {early.frn:.0%}"
        in page
    )


@pytest.mark.slow
def test_see_what_changed(follow, tmp_path):
    printed = follow("how-to/reproducing.md", start="See what changed", stop="On Slurm")
    assert "moved by up to" in printed
    assert (tmp_path / "changes.html").read_text().count("<img") == 1


@pytest.mark.slow
def test_when_theorem_3_breaks(follow, tmp_path):
    follow("how-to/own-idea.md", stop="Does my formula hold?")
    points = tables.read(tmp_path / "figures/life/miss_ratio.csv")
    ratio = points.pivot(index="args.life", columns=["series", "source"], values="value")
    off = (ratio["lru", "model"] - ratio["lru", "recorded"]).abs()
    assert (off[0.01] > 0.5, off[0.1] > 0.1, off[1] < 0.01) == (True, True, True)
    assert (ratio["lru", "model"] - ratio["lru", "simulated"]).abs().max() < 0.01
    assert (tmp_path / "figures/life/miss_ratio.pdf").exists()


@pytest.mark.slow
def test_whether_a_placement_is_better(follow, tmp_path):
    follow("how-to/own-idea.md", "Is my placement better?", "Next")
    load, sets = (
        tables.read(tmp_path / f"figures/racks/{name}.csv")
        .query("source == 'simulated' and x == 3")
        .set_index("series")
        .value
        for name in ("placements", "placement_subfiles")
    )
    assert load.batches < load.by_rack < load.ring
    assert sets.ring < sets.by_rack < sets.batches


def test_each_study_is_short_and_each_function_of_the_docs_is_in_the_examples():
    studies = re.findall(r"```(python|yaml)\n(.*?)```", passage("how-to/own-idea.md"), re.S)
    most = {"python": 20, "yaml": 11}
    assert [block.count("\n") <= most[language] for language, block in studies] == [True] * 9
    functions = re.findall(r"^(?:def|class) .*?(?=```)", passage("how-to/own-idea.md"), re.S | re.M)
    examples = "".join(path.read_text() for path in (DOCS / "examples").glob("*.py"))
    assert [function in examples for function in functions] == [True] * 5


def test_the_shipped_configs_commented_examples_are_valid(tmp_path):
    shipped = (DOCS.parent / "config.yaml").read_text()
    # An example is indented, or starts with its key; a line of prose starts with a capital.
    text = re.sub(r"^(  )# (?=[a-z ])(?!.*\.$)|^# (?=figures:)", r"\1", shipped, flags=re.M)
    (tmp_path / "traces").mkdir()
    shutil.copy(DOCS / "examples" / "requests.csv", tmp_path / "traces")
    shutil.copy(DOCS / "examples" / "links.txt", tmp_path)
    shutil.copy(DOCS / "examples" / "mine.py", tmp_path)
    (tmp_path / "config.yaml").write_text(text)
    settings = load(tmp_path / "config.yaml")
    assert {"wide", "mine", "grown", "site", "stragglers", "noise", "guess", "uneven"} <= set(
        settings.workloads
    )
    assert list(settings.studies) == ["skew", "simple_skew", "window", "size", "laws"]
    assert settings.figures.formats == ("pdf",)
