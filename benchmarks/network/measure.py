"""Sort the same records on each test network by each scheme, and write a row for every run.

Usage, as root: python benchmarks/network/measure.py FOLDER
"""

import argparse
import csv
import hashlib
import os
import platform
import sys
import tempfile
import time
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from experiment import CALIBRATION, DATA, NETWORKS, SERVERS, UNLIMITED, Way, ways
from testbed import INTERFACE, Network, Testbed, built, obstacle

from shufflelab.base import files
from shufflelab.results import tables

RECORD, KEY = 100, 10


class Records(NamedTuple):
    """An input file, and the checksum of its records as Python sorts them."""

    path: Path
    sorted_checksum: str


def make_records(path: Path, size: int) -> Records:
    """Write random records. Each size has its own seed."""
    content = np.random.default_rng(size).bytes(size)
    path.write_bytes(content)
    records = (content[start : start + RECORD] for start in range(0, size, RECORD))
    in_order = b"".join(sorted(records, key=lambda record: record[:KEY]))
    return Records(path, hashlib.sha256(in_order).hexdigest())


def sort_once(testbed: Testbed, link: str, records: Records, way: Way) -> dict[str, object]:
    """Time one whole `mpiexec`, count its bytes on the wire, and check its output."""
    output = records.path.with_name("sorted")
    command: list[str | Path] = [sys.executable, "-m", "shufflelab", "shuffle", records.path]
    command += ["--job", "sort", "--output", output, "--csv", "--scheme", way.scheme]
    command += ["--servers", str(len(testbed.hosts)), "--repeat", str(way.repeat)]
    if way.multicast:
        command += ["--multicast", INTERFACE, "--link", link]
    before, start = testbed.wire_bytes(), time.perf_counter()
    printed = testbed.mpiexec(command)
    seconds, wire_bytes = time.perf_counter() - start, testbed.wire_bytes() - before
    if files.checksum(output) != records.sorted_checksum:
        raise AssertionError(f"{way} gave a wrong sort")
    output.unlink()
    (report,) = csv.DictReader(printed.splitlines())
    return {**way._asdict(), "wall_seconds": seconds, "wire_bytes": wire_bytes, **report}


def sort_on(name: str, network: Network, records: Records, chosen: list[Way]) -> Iterator[dict]:
    """Build a network, and sort once in each way."""
    with built(network, SERVERS) as testbed:
        for way in chosen:
            row = sort_once(testbed, network.link or UNLIMITED, records, way)
            print(f"{name}: {way}: {row['wall_seconds']:.2f} s", file=sys.stderr)
            yield {"network": name, **row}


def describe_machine() -> pd.DataFrame:
    """Record what the times depend on."""
    return tables.summary(
        processor=platform.machine(),
        cores=os.cpu_count(),
        memory_gib=round(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30),
        linux=platform.release().partition("-")[0],
        tcp=Path("/proc/sys/net/ipv4/tcp_congestion_control").read_text().strip(),
        python=platform.python_version(),
        **{package: version(package) for package in ("numpy", "mpi4py", "mpich")},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=3, help="how often each run is made")
    options = parser.parse_args()
    if reason := obstacle():
        parser.error(reason)
    rows: list[dict] = []
    with tempfile.TemporaryDirectory() as scratch:
        small = make_records(Path(scratch, "calibration"), CALIBRATION.data)
        records = make_records(Path(scratch, "records"), DATA)
        # Rounds are outermost, so that a slow spell of the machine spoils one run of each at most.
        for _ in range(options.rounds):
            rows += sort_on("calibration", Network(link=None), small, CALIBRATION.ways)
            for name, network in NETWORKS.items():
                rows += sort_on(name, network, records, ways(network))
    files.write(options.folder / "runs.csv", tables.to_csv(pd.DataFrame(rows)))
    files.write(options.folder / "machine.csv", tables.to_csv(describe_machine()))


if __name__ == "__main__":
    main()
