"""Run the benchmarks, and rewrite their rows in benchmarks/measured/.

`python benchmarks/run.py` takes about 40 minutes, 10 GB of temporary files and, for networkx,
5 GB of memory. `python benchmarks/run.py lru sweep` runs those alone.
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

import logs
import races
import workbench
from timing import call

MEASURED = Path(__file__).with_name("measured")
LIBRARIES = ("numpy", "numba", "pyarrow", "scipy", "igraph", "networkx", "libcachesim")


def stored_rows(name: str) -> list[dict[str, str]]:
    """Read a table of measured/, if it exists."""
    path = MEASURED / f"{name}.csv"
    return list(csv.DictReader(path.read_text().splitlines())) if path.exists() else []


def store_machine() -> None:
    """Record this machine. A library that is absent keeps the version that its races ran with."""
    machine = {
        "machine": platform.machine(),
        "cores": os.cpu_count(),
        "python": platform.python_version(),
    }
    installed = {name: version(name) for name in LIBRARIES if find_spec(name)}
    previous = next(iter(stored_rows("machine")), {})
    store("machine", [previous | machine | installed], ())


def store(name: str, rows: Iterable[races.Row], key: tuple[str, ...]) -> None:
    """Print each row as it comes, and put it in place of the stored one with the same key."""
    path = MEASURED / f"{name}.csv"
    kept = {tuple(row.get(k, "") for k in key): row for row in stored_rows(name)}
    for row in rows:
        row = {k: f"{v:.4g}" if isinstance(v, float) else str(v) for k, v in row.items()}
        print(*(f"{column}: {value}" for column, value in row.items()), sep="; ", file=sys.stderr)
        kept[tuple(row.get(k, "") for k in key)] = row
        with path.open("w") as file:
            columns = list(dict.fromkeys(column for row in kept.values() for column in row))
            writer = csv.DictWriter(file, columns, lineterminator="\n")
            writer.writeheader()
            writer.writerows(kept.values())


def main() -> None:
    """Make the inputs, race, and measure the scaling."""
    benchmarks = races.ALL | workbench.ALL | logs.ALL
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=", ".join([*benchmarks, "scaling"])
    )
    names = parser.parse_args().names or [*benchmarks, "scaling"]
    if unknown := set(names) - {*benchmarks, "scaling"}:
        parser.error(f"there is no benchmark {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        makers = {races.INPUTS.get(name) for name in names}
        if maker := next((m for m in ("make_large", "make_traces") if m in makers), None):
            call(f"inputs.{maker}", folder)
        for name in filter(benchmarks.__contains__, names):
            store("races", benchmarks[name](Path(folder)), ("work", "peer"))
    if "scaling" in names:
        store("scaling", call("scaling.measure").answer, ("work", "items"))
    store_machine()


if __name__ == "__main__":
    main()
