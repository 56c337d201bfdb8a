"""Keep a workload's results between calls, until a file that they were made from changes."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from shufflelab.base import files
from shufflelab.base.imported import IMPORTED
from shufflelab.base.trials import Measurement
from shufflelab.results.tables import Tables
from shufflelab.workloads.run import stored_tables
from shufflelab.workloads.workload import Workload

Kept = TypeVar("Kept")

_USERS_FRAME = 4
"""The caller of a workload's method, counted from `Runs.of`."""


class Run(NamedTuple):
    """A workload's results, with one number of trials."""

    tables: Tables
    data: object
    """What a formula is given."""


class _ByTrials(Generic[Kept]):
    def __init__(self) -> None:
        self._versions: list[object] = []
        self._kept: dict[int, Kept] = {}

    def made_from(self, inputs: Sequence[Path]) -> dict[int, Kept]:
        if (versions := [IMPORTED.forgotten, *map(files.version, inputs)]) != self._versions:
            self._versions, self._kept = versions, {}
        return self._kept


class Runs:
    """Measurements are kept apart from tables, so that an edit of a formula simulates nothing."""

    def __init__(self) -> None:
        self._measured, self._runs = _ByTrials[Measurement](), _ByTrials[Run]()

    def of(
        self,
        workload: Workload[Any],
        trial_inputs: Sequence[Path],
        all_inputs: Sequence[Path],
        threads: int,
    ) -> Run:
        """Simulate and tabulate, as far as is needed. Warn of what a build would note."""
        measured, runs = self._measured.made_from(trial_inputs), self._runs.made_from(all_inputs)
        config, trials, tabulation = workload.config, workload.trials, workload.subject.tabulation()
        if trials not in measured:
            measured[trials] = workload.measure(threads)
        if trials not in runs:
            data = workload.unpack(measured[trials])
            for note in tabulation.cautions(config, data):
                warnings.warn(f"{workload.name}: {note}", stacklevel=_USERS_FRAME)
            tables = stored_tables(workload, data)
            runs[trials] = Run(tables, tabulation.for_formulas(config, data))
        return runs[trials]
