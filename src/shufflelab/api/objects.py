"""The objects that `stream`, `graph` and `job` return. They call what the build's rules call."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shufflelab.api.judging import Formula, Verdict, judge_formula, takes_data
from shufflelab.api.runs import Run, Runs
from shufflelab.base.errors import InputError
from shufflelab.base.functions import Function
from shufflelab.base.html import template
from shufflelab.base.limits import is_unstored
from shufflelab.base.secrets import without_secrets
from shufflelab.base.units import parse_count
from shufflelab.coded import subject as jobs
from shufflelab.config.formulas import none_of_ours, range_of_x
from shufflelab.crawl import subject as graphs
from shufflelab.crawl.generate.source import links_of_trial
from shufflelab.results.facts import Facts
from shufflelab.results.figures import FigureSpec
from shufflelab.results.formulas import marked, measured_curve
from shufflelab.results.labels import FORMULAS
from shufflelab.results.tables import MEASURED, Source, Tables, as_stored
from shufflelab.results.verdicts import Tolerance
from shufflelab.streams import subject as streams
from shufflelab.streams.generate.source import keys_of_trial
from shufflelab.subject import Subject
from shufflelab.workloads.drawings import with_facts
from shufflelab.workloads.evaluation import evaluate
from shufflelab.workloads.formulas import with_formulas_alone
from shufflelab.workloads.judging import judge_workload
from shufflelab.workloads.load import checked
from shufflelab.workloads.settings import Settings
from shufflelab.workloads.workload import Workload

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_THREADS = 4

_CARD = template("""\
<table class="tex2jax_ignore mathjax_ignore"><caption>{{ kind }} <b>{{ name }}</b></caption>
{%- for key, value in rows %}<tr><th>{{ key }}</th><td>{{ value }}</td></tr>{% endfor -%}
</table>""")


class InteractiveWorkload:
    """A stream, graph or job, as one entry of a config defines it."""

    _SUBJECT: ClassVar[Subject[Any]]

    def __init__(self, name: str, seed: int, keys: Mapping[str, Any]) -> None:
        self.name, self.seed = str(name), seed
        self.keys = _as_typed({key: value for key, value in keys.items() if value is not None})
        if "url" in self.keys or "sha256" in self.keys:
            raise InputError(
                "only `shufflelab build` downloads a url; download it, and pass its path"
            )
        self._folder = Path.cwd()
        workload = self._workload()
        self._figures = {spec.name: spec for spec in workload.figures}
        self._table_names = workload.table_names
        self._runs = Runs()

    @property
    def figures(self) -> list[str]:
        """The names of its figures, which the other methods take.

        Examples
        --------
        >>> import shufflelab
        >>> flat = shufflelab.stream(keys=100, frequency={"law": "constant", "mean": 2})
        >>> flat.figures
        ['uniqueness', 'seen', 'lru_time', 'lru_size', 'spill', 'disk_io']
        """
        return list(self._figures)

    def model(self, figure: str, x: ArrayLike | None = None) -> pd.DataFrame:
        """Evaluate a figure's formulas, without simulating.

        Parameters
        ----------
        figure : str
            One of `figures`.
        x : number or list of numbers, optional
            Where on the figure's horizontal axis to evaluate them. By default, at the points that
            `shufflelab build` uses. A workload that is read from a file allows no others.

        Returns
        -------
        DataFrame
            The rows of `table` whose source is "model".

        Raises
        ------
        InputError
            If there is no such figure, or `x` is outside the range of its axis.

        Examples
        --------
        >>> import shufflelab
        >>> flat = shufflelab.stream(keys=100, frequency={"law": "constant", "mean": 2})
        >>> flat.model("seen", x=[0.5, 1]).value.tolist()
        [0.75, 1.0]
        """
        return self._models(figure, x)[figure]

    def table(self, figure: str, trials: int | None = None) -> pd.DataFrame:
        """Simulate, and return a table as a build writes it. A later call reuses the simulation.

        Parameters
        ----------
        figure : str
            One of `figures`; or "summary", for the workload's facts; or, for a stream or a
            graph, "answers", for the results at its `cache_sizes`, `buffer_sizes` and targets;
            or, for a graph, "peaks", for the largest frontier of each crawl order.
        trials : int, optional
            How many random trials to average over. By default, the workload's `trials`.

        Returns
        -------
        DataFrame
            For a figure, a row for each point: its `series`, its `source` ("model",
            "simulated" or "recorded"), `x`, `value`, and the 95% interval `low` to `high`.

        Raises
        ------
        InputError
            If there is no such table, or a file cannot be read.

        Examples
        --------
        >>> import shufflelab
        >>> flat = shufflelab.stream(keys=100, frequency={"law": "constant", "mean": 2})
        >>> flat.table("seen", trials=5).query("x == 1")[["source", "value"]].values.tolist()
        [['model', 1.0], ['simulated', 1.0]]
        """
        self._check_name(figure, self._table_names)
        return self._run(trials).tables[figure].drop(columns="span", errors="ignore")

    def plot(
        self,
        figure: str,
        ax: "Axes | None" = None,
        series: str | Sequence[str] | None = None,
        trials: int | None = None,
    ) -> "Axes":
        """Draw a figure: formulas as lines, and measurements as markers with intervals.

        Parameters
        ----------
        figure : str
            One of `figures`.
        ax : matplotlib Axes, optional
            The axes to draw on. Each call adds to them, in new colours. By default, new axes.
        series : str or list of str, optional
            The series of the figure's table to draw. By default, those that a build draws.
        trials : int, optional
            As in `table`. With 0, the formulas are drawn alone.

        Returns
        -------
        matplotlib Axes

        Raises
        ------
        InputError
            If there is no such figure or series.

        Examples
        --------
        >>> from matplotlib.figure import Figure
        >>> import shufflelab
        >>> flat = shufflelab.stream(keys=100, frequency={"law": "constant", "mean": 2})
        >>> flat.plot("seen", ax=Figure().subplots(), trials=5).get_ylabel()
        'keys seen / n'
        """
        from shufflelab.drawing.own_axes import draw_on

        spec = self._figure(figure)
        tables = self._models(figure) if trials == 0 else self._run(trials).tables
        drawing = spec.drawing if trials == 0 else with_facts(spec, Facts.read(tables))
        table = marked(tables[figure], figure, tables.get(FORMULAS))
        return draw_on(drawing, table, self.name, ax, series)

    def judge(
        self,
        figure: str,
        series: str,
        formula: Formula,
        tolerance: float = 0.01,
        *,
        args: Mapping[str, Any] | None = None,
        relative: bool = False,
        trials: int | None = None,
        source: Source | None = None,
        x: tuple[float, float] | None = None,
        vectorized: bool | None = None,
    ) -> Verdict:
        """Test a formula of yours against a measured curve, as a build tests its own formulas.

        Parameters
        ----------
        figure, series : str
            The figure, and the series of its table that the formula predicts.
        formula : function
            `formula(x)`, or `formula(x, data, **args)` as in a workload's `models`. It takes x as a
            number or an array, and gives the predicted value.
        tolerance : float
            The formula holds if its error is at most this at every point of the curve.
        args : dict, optional
            The formula's arguments, by name.
        relative : bool
            Whether to measure the error relative to the formula's value.
        trials : int, optional
            As in `table`.
        source : "simulated" or "recorded", optional
            Which curve to test against. "simulated" is for random orders and random graphs.
            "recorded" is for your file as recorded, or for a generator's output as it is.
            By default both are tested, if the workload has both, and the worse verdict is returned.
        x : (low, high), optional
            Judge only the points in this range.
        vectorized : bool, optional
            Whether to call the formula once with the array of all x, or with each x in turn. By
            default it is called in whichever way works.

        Returns
        -------
        Verdict
            Its `verdict` is "holds", "fails", or "inconclusive" if chance could explain either.
            `error` is the largest error, `low` to `high` is its 95% interval, and `at` is its x.
            `source` says which curve the verdict is for.

        Raises
        ------
        InputError
            If there is no such curve, or the formula gives no finite number on it; or if it gives
            different answers for an array and for one x, and `vectorized` is not given.

        Examples
        --------
        >>> import shufflelab
        >>> flat = shufflelab.stream(keys=100, frequency={"law": "constant", "mean": 2})
        >>> flat.judge("seen", "seen", lambda x: x, trials=20).verdict
        'fails'
        """
        spec = self._figure(figure)
        if not callable(formula):
            raise InputError(f"the formula is {formula!r:.60}; pass a function of x")
        if not isinstance(tolerance, Real) or not tolerance >= 0:
            raise InputError(f"the tolerance is {tolerance!r}; it must be a number, at least 0")
        if source not in (None, *MEASURED):
            raise InputError(f"the source is {source!r}; it must be 'simulated' or 'recorded'")
        if vectorized not in (None, True, False):
            raise InputError(f"vectorized is {vectorized!r:.60}; it must be True or False")
        entry, within = {"function": formula, "args": args}, range_of_x(x)
        function = Function.listed(entry, self._folder, none_of_ours)
        tables, data = self._run(trials)
        data = data if takes_data(formula, function.args) else None
        predict = partial(evaluate, function, data, vectorized)
        measured = measured_curve(tables[figure], series, source, within)
        allowed = Tolerance(tolerance, "your formula", relative)
        return judge_formula(tables, spec, measured, predict, within, allowed)

    def claims(self, trials: int | None = None) -> pd.DataFrame:
        """Judge each claim on this workload.

        A *claim* is one formula or inequality: from a talk, from this package, or from your
        `models`. Its *verdict* says whether the simulation agrees with it.

        Parameters
        ----------
        trials : int, optional
            As in `table`.

        Returns
        -------
        DataFrame
            Its rows of claims.csv: each `claim`, with its `verdict`, `error` and `tolerance`.

        Raises
        ------
        InputError
            If a file cannot be read.

        Examples
        --------
        >>> import shufflelab
        >>> flat = shufflelab.stream(keys=100, frequency={"law": "constant", "mean": 2})
        >>> flat.claims(trials=5).claim.tolist()[:2]
        ['Theorem 1: uniqueness', 'Theorem 2: seen set']
        """
        return judge_workload(self._SUBJECT, self.name, self._run(trials).tables)

    def __repr__(self) -> str:
        keys = "".join(f"{key}={value!r}, " for key, value in without_secrets(self.keys).items())
        return f"shufflelab.{self._SUBJECT.kind}({keys}name={self.name!r}, seed={self.seed})"

    def _repr_html_(self) -> str:
        shown = {**without_secrets(self.keys), "seed": self.seed, "figures": self.figures}
        rows = [(key, _shown(value)) for key, value in shown.items()]
        return _CARD.render(kind=self._SUBJECT.kind, name=self.name, rows=rows)

    def _figure(self, name: str) -> FigureSpec[Any]:
        self._check_name(name, self.figures)
        return self._figures[name]

    def _check_name(self, name: str, choices: list[str]) -> None:
        if name not in choices:
            raise InputError(f"{self.name} has no figure {name!r}; it has {', '.join(choices)}")

    def _settings(self, trials: int | None = None, **changes: Any) -> Settings:
        """Check the keys as a config's are, with this number of trials."""
        keys = self.keys | changes | ({} if trials is None else {"trials": str(trials)})
        config = {"seed": str(self.seed), self._SUBJECT.section: {self.name: keys}}
        return checked(self._folder, config)

    def _workload(self) -> Workload[Any]:
        return self._settings().workloads[self.name]

    def _models(self, figure: str, x: ArrayLike | None = None) -> Tables:
        spec, workload = self._figure(figure), self._workload()
        if workload.config.is_file:
            return self._models_of_a_file(figure, x)
        config, tabulation = workload.config, workload.subject.tabulation()
        assert tabulation.unmeasured
        data = tabulation.unmeasured(config, workload.seeded(_threads()), x)
        tables: Tables = {figure: tabulation.table(spec, data)}
        if config.models:
            for_formulas = tabulation.for_formulas(config, data)
            tables = with_formulas_alone(config, workload.figures, tables, for_formulas, x)
        return {**tables, figure: as_stored(figure, tables[figure])} if x is None else tables

    def _models_of_a_file(self, figure: str, x: ArrayLike | None) -> Tables:
        if x is not None:
            raise InputError(
                "x cannot be chosen for a workload that is read from a file; leave it out, and "
                "add the sizes that you need to cache_sizes or buffer_sizes"
            )
        table = self.table(figure, trials=1).query("source == 'model'")
        if table.empty and self.keys.get("fill"):
            raise InputError(
                f"the model of {figure} does not cover writes; "
                "call table() for the measurements, or leave out fill"
            )
        return {**self._run(1).tables, figure: table.reset_index(drop=True)}

    def _run(self, trials: int | None) -> Run:
        settings = self._settings(trials)
        of_trials = self._settings(trials, models=[]) if "models" in self.keys else settings
        workload = settings.workloads[self.name]
        return self._runs.of(workload, of_trials.inputs, settings.inputs, _threads())


class JobWorkload(InteractiveWorkload):
    """A Coded MapReduce job."""

    _SUBJECT = jobs.SUBJECT


class _Generated(InteractiveWorkload):
    def save(self, path: str | os.PathLike[str], trial: int = 0) -> None:
        """Write the exact data that one trial measures, as `shufflelab generate` does.

        Parameters
        ----------
        path : str or Path
            The file to write. Its extension gives the format, as in zipf.txt or hubs.gml.gz.
        trial : int
            Which trial, counted from 0.

        Raises
        ------
        InputError
            If the workload is read from a file, has no such trial, or the format is unknown.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> import shufflelab
        >>> flat = shufflelab.stream(keys=100, frequency={"law": "constant", "mean": 2})
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     flat.save(path := pathlib.Path(folder, "flat.txt"))
        ...     len(path.read_text().splitlines())
        200
        """
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"{path!r:.60} is not a path")
        settings = self._settings()
        settings.workloads[self.name].save(parse_count(str(trial)), Path(path), settings.inputs)

    def _in_memory(self, trial: int) -> tuple[Workload[Any], int]:
        workload, trial = self._workload(), parse_count(str(trial))
        workload.check_trial(trial)
        if is_unstored(*workload.config.size):
            raise InputError(f"{self.name} is too large to fit in memory; call save() with a path")
        return workload, trial


class StreamWorkload(_Generated):
    """A stream of keys."""

    _SUBJECT = streams.SUBJECT

    def generate(self, trial: int = 0) -> np.ndarray:
        """Return the exact keys that one trial measures.

        Parameters
        ----------
        trial : int
            Which trial, counted from 0.

        Returns
        -------
        ndarray
            The keys, numbered from 0, in the stream's order.

        Raises
        ------
        InputError
            If the stream is read from a file, has no such trial, or is too large for memory.

        Examples
        --------
        >>> import shufflelab
        >>> flat = shufflelab.stream(keys=100, frequency={"law": "constant", "mean": 2})
        >>> flat.generate().tolist().count(7)
        2
        """
        workload, trial = self._in_memory(trial)
        return np.concatenate(list(keys_of_trial(workload.config, workload.seeded(), trial).chunks))


class GraphWorkload(_Generated):
    """A directed graph to crawl."""

    _SUBJECT = graphs.SUBJECT

    def generate(self, trial: int = 0) -> np.ndarray:
        """Return the exact links that one trial crawls.

        Parameters
        ----------
        trial : int
            Which trial, counted from 0.

        Returns
        -------
        ndarray
            A row of source and target for each link, in the order that a breadth-first crawl
            follows them. Nodes are numbered from 0 as they first appear.

        Raises
        ------
        InputError
            If the graph is read from a file, has no such trial, or is too large for memory.

        Examples
        --------
        >>> import shufflelab
        >>> three = dict(law="constant", mean=3)
        >>> shufflelab.graph(nodes=10, in_degree=three, out_degree="same").generate().shape
        (30, 2)
        """
        workload, trial = self._in_memory(trial)
        _, links = links_of_trial(workload.config, workload.seeded(), trial)
        return np.concatenate([np.column_stack(piece) for piece in links])


def _threads() -> int:
    return min(os.cpu_count() or 1, _MOST_THREADS)


def _as_typed(value: Any) -> Any:
    """Convert a value to text in lists and mappings, as the config loader does. Functions stay."""
    if callable(value):
        return value
    if hasattr(value, "items"):
        # A function gets its args as they are.
        has_args = "function" in value or "generator" in value
        return {
            str(key): inner if has_args and key == "args" else _as_typed(inner)
            for key, inner in value.items()
        }
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple | range):
        return [_as_typed(inner) for inner in value]
    return value if value is None else str(value)


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_shown(inner)}" for key, inner in value.items())
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    return getattr(value, "__name__", str(value))
