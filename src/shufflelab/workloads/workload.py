"""One workload, ready to run. The rules, the API and the tests all measure and tabulate here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic

from shufflelab.base import outputs
from shufflelab.base.errors import InputError
from shufflelab.base.import_graph import deferred
from shufflelab.base.trials import Measurement, Trials
from shufflelab.results.labels import FORMULAS
from shufflelab.subject import Config, Subject
from shufflelab.workloads.subjects import BY_KIND

if TYPE_CHECKING:
    from shufflelab.results.figures import FigureSpec
    from shufflelab.results.tables import Tables


@dataclass(frozen=True)
class Workload(Generic[Config]):
    """An entry of a config, with all else that its results depend on."""

    name: str
    """With the seed, it fixes the random numbers. A sweep's points share their workload's."""
    subject: Subject[Config]
    config: Config
    seed: int = 0
    trials: int = 0
    folder: Path = Path()
    """Where the paths in its config start."""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Workload[Any]:
        """Undo `to_json`."""
        subject, folder = BY_KIND[stored["kind"]], Path(stored["folder"])
        config = subject.config.model_validate(stored["settings"], context={"folder": folder})
        return cls(stored["name"], subject, config, stored["seed"], stored["trials"], folder)

    def to_json(self) -> dict[str, Any]:
        """Describe it in plain data, with no key that is at its default."""
        return {
            "name": self.name,
            "kind": self.subject.kind,
            "settings": self.config.model_dump(
                mode="json", exclude_defaults=True, exclude={"trials"}
            ),
            "folder": str(self.folder),
            "seed": self.seed,
            "trials": self.trials,
        }

    @property
    def figures(self) -> list[FigureSpec[Any]]:
        """The figures that it has."""
        return self.subject.tabulation().figures_of(self.config)

    @property
    def figure_names(self) -> list[str]:
        """The names of those figures."""
        return [spec.name for spec in self.figures]

    @property
    def table_names(self) -> list[str]:
        """The names of its tables."""
        names = [*self.figure_names, "summary", *self.subject.tabulation().other_tables]
        return [*names, FORMULAS] if self.config.models else names

    @property
    def without_formulas(self) -> Workload[Config]:
        """All that its trials depend on."""
        return replace(self, config=self.config.model_copy(update={"models": ()}))

    @property
    def is_generated(self) -> bool:
        """Whether each trial makes data that can be saved."""
        return bool(self.subject.save) and not self.config.is_file

    def seeded(self, threads: int = 1) -> Trials:
        """Return its trials' source of random numbers."""
        # A user's function may keep state between its calls, so they are made in turn.
        return Trials(
            self.seed, self.name, self.trials, 1 if self.config.runs_own_code else threads
        )

    def measure(self, threads: int = 1, files: Sequence[Path] = ()) -> Measurement:
        """Run the trials: on these files, or else on any that its config names."""
        if not self.config.is_file:
            return self.subject.measure(self.config, self.seeded(threads))
        assert self.subject.measure_file
        files = files or self.config.local_files(self.folder)
        return self.subject.measure_file(self.config, self.seeded(threads), files)

    def unpack(self, measurements: Measurement) -> Any:
        """Turn the result of `measure` into the data that the subject's figures take."""
        return self.subject.tabulation().measured(self.config, measurements)

    @deferred
    def tabulate(self, data: Any) -> Tables:
        """Set the models, and the user's formulas, beside the measurements in that data."""
        from shufflelab.workloads.formulas import with_formulas

        tabulation = self.subject.tabulation()
        tables = tabulation.tables(self.config, data, self.trials)
        if not self.config.models:
            return tables
        for_formulas = tabulation.for_formulas(self.config, data)
        return with_formulas(self.config, self.figures, tables, for_formulas)

    def save(self, trial: int, path: Path, inputs: Sequence[Path] = ()) -> None:
        """Write one trial's exact data, and never onto one of the config's `inputs`."""
        self.check_trial(trial)
        outputs.check(path, inputs)  # before the data is made, which may take long
        assert self.subject.save
        self.subject.save(self.config, self.seeded(), trial, path, inputs)

    def check_trial(self, trial: int) -> None:
        """Refuse a workload that generates nothing, or a trial that it does not have."""
        if not self.is_generated:
            raise InputError(
                f"{self.name} is not a generated stream or graph, so there is nothing to write"
            )
        if not 0 <= trial < self.trials:
            raise InputError(
                f"{self.name} has the trials 0 to {self.trials - 1}, and no trial {trial}; "
                "choose one of those, or raise trials"
            )
