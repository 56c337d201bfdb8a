"""The objects that `stream`, `graph` and `job` give. They call what the build's rules call."""

import os
from collections.abc import Mapping, Sequence
from html import escape
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shufflelab import files, generating, verdicts
from shufflelab.config.load import checked
from shufflelab.config.settings import Settings
from shufflelab.crawl import measure as crawls
from shufflelab.errors import InputError
from shufflelab.limits import is_unstored
from shufflelab.objects.judging import Formula, Verdict, judge_formula, measured_curve
from shufflelab.pipeline.kinds import KINDS, Kind, figures_of
from shufflelab.pipeline.targets import kind_of
from shufflelab.streams import measure as shuffles
from shufflelab.tables import MEASURED, Source, Tables, as_stored
from shufflelab.trials import Trials
from shufflelab.units import parse_count

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_THREADS = 4


class InteractiveWorkload:
    """One entry of a config. `trials` is its own, or else 200, unless a call gives another."""

    _SECTION: ClassVar[str]

    def __init__(self, name: str, seed: int, keys: Mapping[str, Any]) -> None:
        self.name, self.seed = str(name), seed
        self.keys = _as_typed({key: value for key, value in keys.items() if value is not None})
        if "url" in self.keys:
            raise InputError("only a build downloads a url; give the file as a path")
        self._folder = Path.cwd()
        self._settings: Any = self._config().workloads[self.name]
        self._kind: Kind = KINDS[kind_of(self._settings)]
        self._simulated: dict[int, Tables] = {}
        self._simulated_from: list[tuple] = []

    @property
    def figures(self) -> list[str]:
        """The names of its figures."""
        return list(self._drawings)

    def model(self, figure: str, x: ArrayLike | None = None) -> pd.DataFrame:
        """Give a figure's formulas alone, at these x or else at the build's own."""
        self._check(figure)
        if not self._files:
            table = self._kind.load("formulas", "model_table")(
                *self._run(self._config()), figure, x
            )
            return as_stored(figure, table) if x is None else table
        if x is not None:
            raise InputError(
                "a file's model is at its table's x; add to cache_sizes or buffer_sizes"
            )
        table = self.table(figure, trials=1).query("source == 'model'")
        if table.empty and self.keys.get("fill"):
            raise InputError(
                f"the model of {figure} has no place for fills; use table(), or no fill"
            )
        return table.reset_index(drop=True)

    def table(self, figure: str, trials: int | None = None) -> pd.DataFrame:
        """Give a figure's table as a build writes it; or `summary`, or `answers`."""
        self._check(figure, *self._kind.other_tables)
        return self._tables(trials)[figure].drop(columns="span", errors="ignore")

    def plot(
        self,
        figure: str,
        ax: "Axes | None" = None,
        series: str | Sequence[str] | None = None,
        trials: int | None = None,
    ) -> "Axes":
        """Draw a figure, or some of its series, on your axes or on new ones.

        With `trials=0`, it draws the formulas alone.
        """
        from shufflelab.drawing.plot import draw_on

        self._check(figure)
        table = self.model(figure) if trials == 0 else self.table(figure, trials)
        return draw_on(self._drawings[figure], table, self.name, ax, series)

    def judge(
        self,
        figure: str,
        series: str,
        formula: Formula,
        tolerance: float = 0.01,
        *,
        relative: bool = False,
        trials: int | None = None,
        source: Source = "simulated",
        x: tuple[float, float] | None = None,
    ) -> Verdict:
        """Hold formula(x) against a measured series, at its worst point.

        With `relative`, the error is a share of the formula's value. `source="recorded"` judges
        it on your file's own order, or on a generator's own graphs. `x=(low, high)` judges only
        the points in that range.
        """
        self._check(figure)
        if not callable(formula):
            raise InputError(f"the formula is {formula!r:.60}; pass a function of x")
        if not isinstance(tolerance, Real) or not tolerance >= 0:
            raise InputError(f"the tolerance is {tolerance!r}; it must be a number, at least 0")
        if source not in MEASURED:
            raise InputError(f"the source is {source!r}; it must be 'simulated' or 'recorded'")
        tables = self._tables(trials)
        measured = measured_curve(tables[figure], series, source, x)
        return judge_formula(tables, figure, measured, formula, tolerance, relative)

    def claims(self, trials: int | None = None) -> pd.DataFrame:
        """Give its rows of claims.csv."""
        return verdicts.judge(self._kind.load("claims", "CLAIMS"), self.name, self._tables(trials))

    def __repr__(self) -> str:
        keys = "".join(f"{key}={value!r}, " for key, value in self.keys.items())
        return f"shufflelab.{self._SECTION[:-1]}({keys}name={self.name!r}, seed={self.seed})"

    def _repr_html_(self) -> str:
        facts = {**self.keys, "seed": self.seed, "figures": ", ".join(self.figures)}
        cells = (
            f"<tr><th>{escape(key)}</th><td>{escape(_shown(value))}</td></tr>"
            for key, value in facts.items()
        )
        caption = f"<caption>{self._SECTION[:-1]} <b>{escape(self.name)}</b></caption>"
        return f"<table class='tex2jax_ignore mathjax_ignore'>{caption}{''.join(cells)}</table>"

    @property
    def _drawings(self) -> dict[str, Any]:
        return figures_of([kind_of(self._settings)])

    @property
    def _files(self) -> list[Path]:
        return self._settings.local_files(self._folder) if "path" in self.keys else []

    def _check(self, figure: str, *others: str) -> None:
        if figure not in (choices := [*self.figures, *others]):
            raise InputError(f"{self.name} has no figure {figure!r}; it has {', '.join(choices)}")

    def _config(self, trials: int | None = None) -> Settings:
        """Check the keys as a config's are, with this number of trials."""
        keys = self.keys | ({} if trials is None else {"trials": str(trials)})
        return checked(self._folder, {"seed": str(self.seed), self._SECTION: {self.name: keys}})

    def _run(self, config: Settings) -> tuple[Any, Trials]:
        settings, threads = config.workloads[self.name], min(os.cpu_count() or 1, _MOST_THREADS)
        return settings, Trials(config.seed, self.name, settings.trials or config.trials, threads)

    def _tables(self, count: int | None) -> Tables:
        config = self._config(count)
        settings, trials = self._run(config)
        if (versions := list(map(files.version, config.inputs))) != self._simulated_from:
            self._simulated, self._simulated_from = {}, versions
        if trials.count not in self._simulated:
            if self._files:
                found = self._kind.load("measure_file", "measure")(settings, trials, self._files)
            else:
                found = self._kind.load("measure", "measure")(settings, trials)
            tables = self._kind.load("tables", "tabulate")(settings, found, trials.count)
            self._simulated[trials.count] = {n: _with_spans(n, t) for n, t in tables.items()}
        return self._simulated[trials.count]


class JobWorkload(InteractiveWorkload):
    """A Coded MapReduce job."""

    _SECTION = "jobs"


class _Generated(InteractiveWorkload):
    def save(self, path: str | os.PathLike[str], trial: int = 0) -> None:
        """Write a trial's very data, as `shufflelab generate` does."""
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"{path!r:.60} is not a path")
        generating.generate(*self._trial(trial), Path(path), self._config().inputs)

    def _trial(self, trial: int, in_memory: bool = False) -> tuple[Any, Trials, int]:
        asked = *self._run(self._config()), parse_count(str(trial))
        generating.check(*asked)
        if in_memory and is_unstored(*self._settings.size):
            raise InputError(f"{self.name} is too large to hold in memory; call save() with a path")
        return asked


class StreamWorkload(_Generated):
    """A stream of keys."""

    _SECTION = "streams"

    def generate(self, trial: int = 0) -> np.ndarray:
        """Give a trial's very keys."""
        return np.concatenate(list(shuffles.generate(*self._trial(trial, in_memory=True))))


class GraphWorkload(_Generated):
    """A directed graph to crawl."""

    _SECTION = "graphs"

    def generate(self, trial: int = 0) -> np.ndarray:
        """Give a trial's very links, a row for each, in the order that its BFS follows them."""
        _, links = crawls.generate(*self._trial(trial, in_memory=True))
        return np.concatenate([np.column_stack(piece) for piece in links])


def _with_spans(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """Give a table as it is stored, but with its spans."""
    stored = as_stored(name, table)
    return stored.assign(span=table.span.to_numpy()) if "span" in table else stored


def _as_typed(value: Any) -> Any:
    """Give a value as a config's loader would: text, in lists and mappings."""
    if hasattr(value, "items"):
        return {str(key): _as_typed(inner) for key, inner in value.items()}
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple | range):
        return [_as_typed(inner) for inner in value]
    return value if value is None else str(value)


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_shown(inner)}" for key, inner in value.items())
    return ", ".join(map(_shown, value)) if isinstance(value, list) else str(value)
