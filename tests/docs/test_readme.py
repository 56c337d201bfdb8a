"""Each figure that the README quotes is the one in its table."""

import re
import shlex
import subprocess
from pathlib import Path

import forked
import pandas as pd
import pytest
from matplotlib.image import imread

ROOT = Path(__file__).parents[2]
README = " ".join((ROOT / "README.md").read_text().split())
TRACES = ("disk", "sprite", "alice")


def read(name):
    return pd.read_csv(ROOT / f"{name}.csv")


def quotes():
    status = read("figures/findings").query("whose == 'talk'").status.value_counts()
    yield (
        f"Of their {status.sum()} statements, {status['replicated']} are replicated, "
        f"{status['conditional']} holds on a condition, and {status['not checkable']} cannot be"
    )
    load = read("figures/talk/tradeoff").query("series == 'coded' and source == 'simulated'")
    once, twice = load.set_index("x").value[[1, 2]]
    yield f"saves {1 - twice / once:.1%} in"
    over = read("figures/talk/padding").query("source == 'simulated'").groupby("series").value.max()
    yield f"up to {over.coded:.0f}% higher"
    placed = read("figures/placed/padding").query("source == 'simulated' and series == 'no_race'")
    yield f"the excess is {over.no_race:.1f}% in the talk's job, and {placed.value.max():.0f}% in"
    job = read("figures/talk/summary").set_index("fact").value
    yield f"{job.servers} servers and {int(job.subfiles):,} pieces"
    yield f"On {int(read('figures/simple/summary').set_index('fact').value.nodes):,} pages"

    small = read("figures/simple/summary").set_index("fact").value.top_frequency
    failing = read("figures/simple_skew/workloads").top_frequency.min()
    yield f"has {small} links in and as many out, and some fail if it has {failing}"
    hubs = read("figures/simple_hubs/summary").set_index("fact").value
    yield f"links to {int(hubs.top_out_degree) / int(hubs.nodes):.0%} of the graph"

    real = read("benchmarks/real_traces/figures/claims").query("workload in @TRACES")
    worst = real.groupby("claim").error.max()
    recorded = worst["Theorem 3: miss ratio (recorded order)"]
    yield f"off by up to {recorded:.2f}, or {100 * recorded:.0f} percentage points"
    curves = pd.concat(
        read(f"benchmarks/real_traces/figures/{name}/lru_size").pivot(
            index="x", columns=["series", "source"], values="value"
        )
        for name in TRACES
    )
    gaps = (curves["locality", "model"] - curves["lru", "recorded"]).abs()
    yield f"off by {gaps.max():.3f} at most"

    races = read("benchmarks/measured/races").set_index("work")
    yield f"takes {races.seconds['the default build, from nothing']:.0f} s"
    lru = races.loc["LRU curve from .txt, whole process"]
    yield f"takes {lru.seconds:.1f} s for all"
    yield f"takes {lru.peer_seconds:.1f} s for one"
    network = read("benchmarks/network/targets").set_index("target").measured
    yield f"Coded MapReduce is {network['speed-up: shared, r = 3']:.1f} times as fast"


def test_each_figure_is_that_of_its_table():
    assert [quote for quote in quotes() if quote not in README] == []


def test_no_finding_has_a_figure_that_is_not_tied():
    findings = README[README.index("## What we found") : README.index("## Your own data")]
    numbers = re.compile(r"\d[\d,.]*\d|\d")
    assert set(numbers.findall(findings)) <= set(numbers.findall(" ".join(quotes())))


@pytest.mark.slow
def test_the_line_to_add_and_its_command_give_the_picture_shown(tmp_path):
    text = (ROOT / "README.md").read_text()
    (line,) = re.findall(r"```yaml\n(.*?)```", text, re.S)
    config = (ROOT / "config.yaml").read_text().replace("\nstreams:\n", f"\nstreams:\n{line}")
    (tmp_path / "config.yaml").write_text(config)
    (command,) = re.findall("^.venv/bin/(snakemake .*)", text, re.M)
    words = [forked.python(), "-m", *shlex.split(command), "--snakefile", ROOT / "Snakefile"]
    subprocess.run(words, cwd=tmp_path, check=True)
    (shown,), (made,) = re.findall('src="(docs/.*?)"', text), re.findall(r"`(figures/.*png)`", text)
    # Another platform may round a pixel's shade differently.
    assert abs(imread(ROOT / shown) - imread(tmp_path / made)).mean() < 1e-4


def test_the_crawl_formulas_hold_and_fail_where_it_says():
    claims = read("figures/claims").query(
        "whose == 'talk' and claim != 'Theorem 9: FRN as transcribed'"
    )
    share = (claims.verdict == "holds").groupby(claims.workload).mean()
    assert share.simple == 1 and share.simple_hubs < 0.5
    swept = read("figures/simple_skew/verdicts").query("claim == 'Theorem 3: miss rate'")
    assert set(swept.verdict) == {"fails"}
    ours = read("figures/claims").query("claim == 'Simple-graph model: seen set'")
    assert dict(zip(ours.workload, ours.verdict, strict=True)) == {
        "simple": "holds",
        "simple_hubs": "fails",
    }
