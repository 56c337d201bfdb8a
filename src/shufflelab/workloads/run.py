"""Measure and tabulate in one go. A build takes the same two steps, with a file between them."""

from typing import Any

from shufflelab.results.tables import Tables, as_stored
from shufflelab.workloads.workload import Workload


def run(workload: Workload[Any], threads: int = 1) -> Tables:
    """Return a workload's tables, as a build would store them."""
    return stored_tables(workload, workload.unpack(workload.measure(threads)))


def stored_tables(workload: Workload[Any], data: Any) -> Tables:
    """Tabulate, and round each table to the digits that are stored."""
    tables = workload.tabulate(data)
    return {name: as_stored(name, table) for name, table in tables.items()}
