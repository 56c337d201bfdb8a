"""Measure and tabulate in one go. A build takes the same two steps, with a file between them."""

from typing import Any

from shufflelab.base.trials import Measurement
from shufflelab.results.tables import Tables, as_stored
from shufflelab.workloads.workload import Workload


def run(workload: Workload[Any], threads: int = 1) -> Tables:
    """Return a workload's tables, as a build would store them."""
    return stored_tables(workload, workload.measure(threads))


def stored_tables(workload: Workload[Any], measurements: Measurement) -> Tables:
    """Tabulate, and round each table to the digits that are stored."""
    tables = workload.tabulate(measurements)
    return {name: as_stored(name, table) for name, table in tables.items()}
