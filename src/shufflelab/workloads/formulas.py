"""A workload's `models`: refuse those that cannot fit, and add the others to its tables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shufflelab.base.errors import InputError
from shufflelab.base.functions import free_name
from shufflelab.config.formulas import Formula
from shufflelab.config.workload import WorkloadConfig
from shufflelab.drawing.plot import Chart, Plot
from shufflelab.results import formulas
from shufflelab.results.figures import FigureSpec
from shufflelab.results.labels import FORMULAS
from shufflelab.results.tables import Tables, join, rows
from shufflelab.workloads.evaluation import evaluate

Figures = Sequence[FigureSpec[Any]]
"""Those that a workload has."""

_SHARES = np.arange(1, 51) / 50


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
                raise InputError(formulas.NO_OWN_ORDER)
            if (series := choices[model.figure]) is not None and model.series not in series:
                raise formulas.no_such_series(model.series, model.source, series)


def with_formulas(config: WorkloadConfig, figures: Figures, tables: Tables, data: object) -> Tables:
    """Add each formula's curve to its figure's table, and declare them all in one more table."""
    made, declared = dict(tables), []
    for place, (name, model) in enumerate(_named(config, figures, tables)):
        with _naming(place, model):
            table = tables[model.figure]
            measured = formulas.measured_curve(table, model.series, model.source, model.x)
            predicted = formulas.formula_rows(name, _predict(model, data), table, measured, model.x)
        made[model.figure] = join(made[model.figure], predicted)
        for source in measured.source.unique():
            declared.append(dict(model, name=name, source=source))
    return made | {FORMULAS: pd.DataFrame(declared, columns=formulas.COLUMNS)}


def with_formulas_alone(
    config: WorkloadConfig,
    figures: Figures,
    tables: Tables,
    data: object,
    asked_x: ArrayLike | None,
) -> Tables:
    """Do the same where nothing was measured. A formula takes the x of the other models.

    Only a crawl's figures may have no other model, and their x is a share.
    """
    made, declared = dict(tables), []
    for place, (name, model) in enumerate(_named(config, figures, tables)):
        if model.figure in tables:
            if (table := tables[model.figure]).empty:
                table = rows(model.series, "model", _SHARES if asked_x is None else asked_x, 0)
            x = formulas.x_of_models(table, model.series, model.x)
            with _naming(place, model):
                predicted = rows(name, "model", x, _predict(model, data)(x, np.ones(len(x), bool)))
            made[model.figure] = join(made[model.figure], predicted)
            declared.append(dict(model, name=name, source="simulated"))
    return made | {FORMULAS: pd.DataFrame(declared, columns=formulas.COLUMNS)}


def _predict(model: Formula, data: object) -> formulas.Predict:
    return partial(evaluate, model.called, data, model.vectorized)


def _named(
    config: WorkloadConfig, figures: Figures, tables: Tables
) -> Iterator[tuple[str, Formula]]:
    """Name each formula, avoiding the names of other formulas and of its figure's series."""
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
    labelled = drawing.labelled(table) if isinstance(drawing, Plot) else {}
    return [*table.series.unique(), *drawn, *labelled, *(spec.measures(config) or ())]


@contextmanager
def _naming(place: int, model: Formula) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"models.{place}, on the figure {model.figure!r}: {error}") from None
