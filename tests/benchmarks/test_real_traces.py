"""The kept tables of real traces, and the figures that the page on replication quotes."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest
import yaml
from running import Run

from shufflelab.base.files import checksum
from shufflelab.results import tables

ROOT = Path(__file__).parents[2]
KEPT = ROOT / "benchmarks" / "real_traces"
CONFIG = yaml.safe_load((KEPT / "config.yaml").read_text())
FILES = {
    "disk": "cloudPhysicsIO.csv",
    "sprite": "sprite.trace.gz",
    "alice": "alice.txt",
    "votes": "wiki-Vote.txt",
}
PAGE = (ROOT / "docs" / "how-it-works" / "replication.md").read_text()


@pytest.mark.parametrize("name", FILES)
def test_the_kept_tables_are_those_of_the_file_with_that_checksum(real_data, tmp_path, name):
    section = "streams" if name in CONFIG["streams"] else "graphs"
    settings, file = dict(CONFIG[section][name]), real_data / FILES[name]
    del settings["url"]
    assert settings.pop("sha256") == checksum(file)
    trials = settings.pop("trials", CONFIG["trials"])
    fresh = Run(tmp_path, section, settings | {"path": str(file)}, trials, name=name)
    for figure in fresh.drawings:
        kept = tables.read(KEPT / "figures" / name / f"{figure}.csv")
        pd.testing.assert_frame_equal(kept, fresh.tables[figure], check_dtype=False, rtol=2e-5)
    claims = tables.read(KEPT / "figures" / "claims.csv").query("workload == @name")
    assert dict(zip(claims.claim, claims.verdict, strict=True)) == fresh.verdicts()


def test_the_manifest_vouches_for_every_kept_table():
    listed = json.loads((KEPT / "figures" / "manifest.json").read_text())["artifacts"]
    kept = {str(p.relative_to(KEPT)): checksum(p) for p in (KEPT / "figures").rglob("*.csv")}
    assert kept == {path: entry["sha256"] for path, entry in listed.items() if path.endswith("csv")}


@pytest.mark.parametrize("name", CONFIG["streams"])
def test_the_page_quotes_a_trace_s_errors(name):
    table = tables.read(KEPT / "figures" / name / "lru_size.csv")
    curves = table.pivot(index="x", columns=["series", "source"], values="value")
    pairs = [("lru", "simulated"), ("lru", "recorded"), ("locality", "recorded")]
    errors = ((curves[model, "model"] - curves["lru", s]).abs().max() for model, s in pairs)
    assert re.search(rf"`{name}`[^|]*\| " + r" \| ".join(f"{e:.4f}" for e in errors), PAGE)


def test_the_page_quotes_the_simple_graphs_errors_and_the_padding():
    def read(name):
        return tables.read(ROOT / "figures" / f"{name}.csv")

    claims = tables.join(
        read("claims").query("workload == 'simple_hubs'"), read("simple_skew/verdicts")
    )
    for _, errors in claims.set_index("claim").groupby("workload").error:
        quoted = errors[["Theorem 2: seen set", "Simple-graph model: seen set"]]
        assert "| {:.4f} | {:.4f} |".format(*quoted) in PAGE
    padding = read("talk/padding").query("source == 'simulated'")
    for series, most in padding.groupby("series").value.max().items():
        assert re.search(rf"^\| `{series}` .*\| {most:.{int(most < 10)}f}% \|$", PAGE, re.M)
