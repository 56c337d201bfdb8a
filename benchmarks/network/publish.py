"""Turn measured runs into tables and figures.

Usage: python benchmarks/network/publish.py MEASURED_FOLDER FOLDER
"""

import argparse
from pathlib import Path

import pandas as pd
from charts import CHARTS
from compare import calibrate, choices, compare, targets

from shufflelab.base import files
from shufflelab.drawing.style import render
from shufflelab.results import tables


def publish(measured: Path, folder: Path) -> None:
    """Write everything that follows from `runs.csv`, beside a copy of the measurements."""
    runs = pd.read_csv(measured / "runs.csv")
    comparison = compare(runs)
    derived = {
        "calibration": tables.summary(**calibrate(runs)),
        "comparison": comparison,
        "choices": choices(comparison),
        "targets": targets(comparison),
    }
    for name in ("runs.csv", "machine.csv"):
        files.write(folder / name, (measured / name).read_bytes())
    for name, table in derived.items():
        files.write(folder / f"{name}.csv", tables.to_csv(table))
    for name, chart in CHARTS.items():
        for extension, content in render(chart, comparison, name).items():
            files.write(folder / f"{name}.{extension}", content)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measured", type=Path)
    parser.add_argument("folder", type=Path)
    publish(**vars(parser.parse_args()))
