"""Run every benchmark, and rewrite benchmarks/measured/: `python benchmarks/run.py`.

It takes about 15 minutes, 3 GB of temporary files and, for networkx, 5 GB of memory.
This process stays small, since on Linux a child's peak memory starts from its parent's.
"""

import argparse
import csv
import os
import platform
import sys
import tempfile
from collections.abc import Iterable
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import races
from timing import call

MEASURED = Path(__file__).with_name("measured")
LIBRARIES = ("numpy", "numba", "pyarrow", "scipy", "igraph", "networkx", "libcachesim")


def store(name: str, rows: Iterable[races.Row]) -> None:
    """Print each row as it comes, then write them all."""
    kept = []
    for row in rows:
        kept.append({k: f"{v:.4g}" if isinstance(v, float) else v for k, v in row.items()})
        print(*(f"{key}: {value}" for key, value in kept[-1].items()), sep="; ", file=sys.stderr)
    MEASURED.mkdir(exist_ok=True)
    with (MEASURED / f"{name}.csv").open("w") as file:
        writer = csv.DictWriter(file, list(kept[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(kept)


def main() -> None:
    """Make the inputs, race, and measure the scaling."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["races", "scaling"])
    only = parser.parse_args().only
    if only != "scaling":
        with tempfile.TemporaryDirectory() as folder:
            call("inputs.make_large", folder)
            store("races", (row for race in races.ALL for row in race(Path(folder))))
    if only != "races":
        store("scaling", call("scaling.measure").answer)
    machine = {
        "machine": platform.machine(),
        "cores": os.cpu_count(),
        "python": platform.python_version(),
    }
    store("machine", [machine | {name: version(name) for name in LIBRARIES if find_spec(name)}])


if __name__ == "__main__":
    main()
