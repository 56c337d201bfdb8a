"""A workload's `models`: refuse those that cannot fit, and add the others to its tables."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from shufflelab.base.errors import InputError
from shufflelab.base.functions import Function, Role, free_name
from shufflelab.config.formulas import Formula
from shufflelab.config.workload import WorkloadConfig
from shufflelab.drawing.plot import Chart, Plot
from shufflelab.results import formulas
from shufflelab.results.figures import FigureSpec
from shufflelab.results.labels import FORMULAS
from shufflelab.results.tables import Tables, join, rows

Figures = Sequence[FigureSpec[Any]]
"""Those that a workload has."""

_FORMULA = Role("formula(x, data, **args)", "a number for each x")


def check_formulas(config: WorkloadConfig, figures: Figures) -> None:
    """Refuse a formula for a curve that the workload will not have, as far as its config tells."""
    specs = {spec.name: spec for spec in figures}
    choices = {name: spec.measures(config) for name, spec in specs.items()}
    measured = [name for name, series in choices.items() if series is None or len(series)]
    for place, model in enumerate(config.models):
        with _naming(place, model):
            if model.figure not in measured:
                listed = ", ".join(measured) or "none"
                raise InputError(
                    f"this workload has no such figure with measurements; the choices are {listed}"
                )
            if model.source == "recorded" and not config.has_own_order:
                raise InputError(
                    "source: recorded needs a workload with an order of its own (a file, a "
                    "generator or a stream with locality); remove source"
                )
            if (series := choices[model.figure]) is not None and model.series not in series:
                raise formulas.no_such_series(model.series, model.source, series)


def with_formulas(config: WorkloadConfig, figures: Figures, tables: Tables, data: object) -> Tables:
    """Add each formula's curve to its figure's table, and declare them all in one more table."""
    made, named = dict(tables), list(_named(config, figures, tables))
    for place, (name, model) in enumerate(named):
        with _naming(place, model):
            table = tables[model.figure]
            curve = formulas.measured_curve(table, model.series, model.source, model.x)
            predicted = formulas.formula_rows(name, partial(evaluate, model.called, data), curve)
        made[model.figure] = join(made[model.figure], predicted)
    return made | {FORMULAS: _declarations(named)}


def with_formulas_alone(
    config: WorkloadConfig, figures: Figures, tables: Tables, data: object
) -> Tables:
    """Do the same where nothing was measured. A formula takes the x of the other models."""
    made, named = dict(tables), list(_named(config, figures, tables))
    for place, (name, model) in enumerate(named):
        if model.figure in tables:
            x = np.unique(tables[model.figure].x)
            x = x if model.x is None else x[(model.x[0] <= x) & (x <= model.x[1])]
            with _naming(place, model):
                predicted = rows(name, "model", x, evaluate(model.called, data, x))
            made[model.figure] = join(made[model.figure], predicted)
    return made | {FORMULAS: _declarations(named)}


def _declarations(named: Sequence[tuple[str, Formula]]) -> pd.DataFrame:
    """Lay out the table that tells a figure and the judge what each formula claims."""
    entries = (dict(model) | {"name": name} for name, model in named)
    return pd.DataFrame(entries, columns=formulas.COLUMNS)


def evaluate(function: Function, data: object, x: np.ndarray) -> np.ndarray:
    """Call a formula on all of x at once; or, if it is written for one number, on each in turn.

    With None for `data`, it is called as `formula(x)`.
    """

    def call(at: Any) -> np.ndarray:
        given = [at] if data is None else [at, deepcopy(data)]
        return function.call(_FORMULA, partial(_as_numbers, np.shape(at)), *given)

    if not len(x):
        return x
    try:
        values = call(x.copy())
        if values.shape == x.shape and not _mixes_points(call, x, values):
            return values
        with_array = None
    except InputError as error:
        if not isinstance(error.__cause__, TypeError | ValueError):
            raise
        with_array = error
    try:
        return np.array([call(one) for one in x.tolist()], float)
    except InputError as error:
        if with_array is None or str(with_array) == str(error):
            raise
        raise InputError(f"with x as an array, {with_array}\nWith one x, {error}") from None


def _mixes_points(call: Callable[[float], np.ndarray], x: np.ndarray, values: np.ndarray) -> bool:
    """Tell whether a formula for one number has summed over x, where it meant to sum over keys."""
    middle = len(x) // 2
    try:
        return not np.isclose(call(float(x[middle])), values[middle], equal_nan=True)
    except InputError as error:
        if error.__cause__ is None:  # several numbers for one x: it has paired x with the keys
            raise
        return False  # it takes nothing but arrays


def _as_numbers(shape: tuple[int, ...], given: Any) -> np.ndarray:
    values = np.asarray(given)
    if values.dtype.kind not in "biuf" and (given is None or values.dtype.kind != "O"):
        raise InputError(f"it gave {given!r:.60}")
    if values.size == 1 and not shape:
        values = values.reshape(())
    if values.shape not in (shape, ()):
        expected = f"an array of shape {shape}" if shape else "one number, for one x"
        raise InputError(f"it gave an array of shape {values.shape}, and not {expected}")
    return values.astype(float)


def _named(
    config: WorkloadConfig, figures: Figures, tables: Tables
) -> Iterator[tuple[str, Formula]]:
    """Give each formula a name that no other has, and no series of its figure."""
    specs, names = {spec.name: spec for spec in figures}, set[str]()
    for model in config.models:
        taken = {*names, model.figure}  # a sweep's metric may call its one series after the figure
        if (table := tables.get(model.figure)) is not None:
            taken.update(_series_of(specs[model.figure], config, table))
        names.add(name := free_name(model.called.name, taken))
        yield name, model


def _series_of(spec: FigureSpec[Any], config: WorkloadConfig, table: pd.DataFrame) -> list[str]:
    """Include those that the table lacks, since our claims look for some models by name."""
    drawing = spec.drawing
    drawn = drawing.names(table) if isinstance(drawing, Chart) else []
    known = drawing.known(table) if isinstance(drawing, Plot) else {}
    return [*table.series.unique(), *drawn, *known, *(spec.measures(config) or ())]


@contextmanager
def _naming(place: int, model: Formula) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"models.{place}, on the figure {model.figure!r}: {error}") from None
