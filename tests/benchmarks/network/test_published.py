"""The committed tables follow from the committed runs, and each target can be missed."""

from pathlib import Path

import pandas as pd
import pytest

from shufflelab.results.tables import to_csv

FOLDER = Path(__file__).parents[3] / "benchmarks" / "network"


@pytest.fixture
def compare(script):
    return script("compare")


@pytest.fixture
def runs():
    return pd.read_csv(FOLDER / "runs.csv")


def test_the_tables_are_those_of_the_present_plan(compare, runs):
    table = compare.compare(runs)
    made = {
        "comparison": table,
        "choices": compare.choices(table),
        "targets": compare.targets(table),
    }
    for name, content in made.items():
        assert to_csv(content) == (FOLDER / f"{name}.csv").read_text(), name


def test_the_plan_sees_nothing_of_the_runs_that_judge_it(compare, runs):
    planned = compare.compare(runs).planned_seconds
    runs.loc[runs.network != "calibration", runs.filter(like="seconds").columns] *= 2
    assert compare.compare(runs).planned_seconds.equals(planned)


def test_bad_runs_miss_every_target(compare, runs):
    judged = runs.network != "calibration"
    runs.loc[judged, "wire_bytes"] *= 2
    runs.loc[judged, "wall_seconds"] = 100 + (runs["repeat"] - 2).abs()
    assert not compare.targets(compare.compare(runs)).met.any()
