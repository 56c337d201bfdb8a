"""A build whose config names functions of the user's."""

import json

import pytest

from shufflelab.base.files import checksum
from shufflelab.results import tables

pytestmark = pytest.mark.slow

MINE = """\
import os
from pathlib import Path

from helper import KEYS

Path(__file__).with_name("ran").touch()


def noise(rng, items):
    return rng.integers(KEYS, size=items)


def careless(rng):
    return list(os.urandom(300))
"""
CONFIG = """\
trials: 3
streams:
  noise: {generator: mine.py:noise, args: {items: 200}, cache_sizes: [5]}
  careless: {generator: mine.py:careless}
  plain: {keys: 20, frequency: {law: constant, mean: 3}}
sweeps:
  length: {of: noise, vary: {args.items: [100, 200]}, label: items in the stream}
figures: {formats: svg, style: {svg.fonttype: none}, series: {noise/lru_size: [locality]}}
"""


def written(project):
    for name, text in {"mine.py": MINE, "helper.py": "KEYS = 30\n", "config.yaml": CONFIG}.items():
        (project / name).write_text(text)
    return project


@pytest.fixture(scope="module")
def built(warm_project):
    project = written(warm_project("own code"))
    project.snakemake()
    return project


def test_a_dry_run_does_not_run_it(unbuilt, built):
    assert "simulate noise" in written(unbuilt).would_run()
    assert ((unbuilt / "ran").exists(), (built / "ran").exists()) == (False, True)


@pytest.mark.parametrize(("file", "old"), [("mine.py", "300"), ("helper.py", "30")])
def test_an_edit_reruns_what_uses_the_file_and_no_more(project, file, old):
    project.edit(file, old, "40")
    jobs = {job.split("~")[0] for job in project.would_run() if job.startswith("simulate")}
    assert jobs == {"simulate noise", "simulate careless"}


def test_the_manifest_has_each_file_s_name_and_checksum(built):
    workloads = json.loads((built / "figures/manifest.json").read_text())["workloads"]
    found = {each["name"]: each["sha256"] for each in workloads["noise"]["inputs"]}
    assert found == {name: checksum(built / name) for name in ("mine.py", "helper.py")}
    assert workloads["plain"]["inputs"] == []


def test_its_stream_is_generated_and_follows_an_edit(project):
    project.edit("helper.py", "30", "2")
    project.snakemake("results/generated/noise.txt")
    keys = (project / "results/generated/noise.txt").read_text().split()
    assert (len(keys), len(set(keys))) == (200, 2)
    project.edit("helper.py", "2", "3")
    assert project.would_run("results/generated/noise.txt") == {"generate noise.txt"}


def test_verify_names_the_function_that_ignores_rng(built):
    said = built.shufflelab("verify", status=1)
    assert "careless gave different numbers" in said
    assert "noise" not in said


def test_a_sweep_has_its_label_and_the_own_order_with_an_interval(built):
    assert "items in the stream" in (built / "figures/length/miss_ratio.svg").read_text()
    own = tables.read(built / "figures/length/miss_ratio.csv").query("source == 'recorded'")
    assert (len(own), (own.low < own.high).all()) == (2, True)


def test_series_are_chosen_for_one_folder_and_a_typo_is_named(built, project):
    noise, plain = ((built / f"figures/{n}/lru_size.svg").read_text() for n in ("noise", "plain"))
    assert ("LRU, Theorem 3" in noise, "LRU, Theorem 3" in plain) == (False, True)
    project.edit("config.yaml", "[locality]", "[localty]")
    said = project.snakemake("figures/noise/lru_size.svg", status=2)
    assert ("localty" in said, "Traceback" in said) == (True, False)
