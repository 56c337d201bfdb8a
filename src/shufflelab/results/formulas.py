"""A user's formula, as a curve of a figure's table."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from shufflelab.base.errors import InputError
from shufflelab.results.labels import FORMULAS
from shufflelab.results.spans import Span
from shufflelab.results.tables import MEASURED, Source, Tables, rows

COLUMNS = ["name", "figure", "series", "source", "tolerance", "relative"]
"""Those of the table that declares them, with a row for each verdict that a formula gets."""

NO_OWN_ORDER = (
    "source: recorded needs a workload with an order of its own (a file, a generator or a stream "
    "with locality); remove source"
)

Predict = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Takes x, and marks on those of them at which the formula must have a value."""
Range = tuple[float, float] | None
"""The lowest and the highest x to take, if not all are."""


def measured_curve(
    table: pd.DataFrame, series: str, source: Source | None, within: Range
) -> pd.DataFrame:
    """Pick the points to judge: those of one source, or by default of each that was measured."""
    measured = table[table.source.isin([source] if source else MEASURED)]
    if source == "recorded" and measured.empty:
        raise InputError(NO_OWN_ORDER)
    points = measured[measured.series == series]
    if points.empty:
        raise no_such_series(series, source, measured.series.unique().tolist())
    if within is None:
        return points
    if not (inside := points.x.between(*within)).any():
        raise InputError(
            f"no point has x from {within[0]:g} to {within[1]:g}; choose a range that overlaps "
            f"{points.x.min():g} to {points.x.max():g}"
        )
    return points[inside]


def no_such_series(series: str, source: Source | None, choices: Sequence[str]) -> InputError:
    """Refuse a formula for a curve that a figure lacks."""
    kind, listed = source or "measured", ", ".join(choices) or "none"
    return InputError(f"the figure has no {kind} series {series!r}; it has {listed}")


def x_of_models(table: pd.DataFrame, series: str, within: Range) -> np.ndarray:
    """Return the x of our model of a series or, if it has none, those of the other models."""
    models = table[table.source == "model"]
    of_series = models[models.series == series]
    x = (of_series if len(of_series) else models).x
    return np.unique(x[x.between(*within)] if within else x)


def formula_rows(
    name: str, predict: Predict, table: pd.DataFrame, measured: pd.DataFrame, within: Range
) -> pd.DataFrame:
    """Average a formula over each measured point's span, in one call with x in rising order.

    Points with no span were measured at their x. The formula is then also drawn wherever our
    models are, as far as it has a value there.
    """
    points = measured.drop_duplicates("x").set_index("x").sort_index()
    if "span" not in points or points.span.isna().any():
        x = np.union1d(points.index, x_of_models(table, points.series.iloc[0], within))
        return rows(name, "model", x, predict(x, np.isin(x, points.index)))
    places, weights = zip(*map(Span.quadrature, points.span), strict=True)
    x = np.concatenate(places)
    parts = np.split(predict(x, np.ones(len(x), bool)), np.cumsum(list(map(len, places)))[:-1])
    return rows(name, "model", points.index, list(map(np.dot, parts, weights)))


def marked(table: pd.DataFrame, figure: str, declared: pd.DataFrame | None) -> pd.DataFrame:
    """Mark the rows of formulas with the series that each `predicts`, `against` which sources.

    That is all that a drawing need know of them. Those columns are never stored.
    """
    if declared is None:
        return table
    if "metric" not in table:  # a sweep's metric has the formulas of whichever figure it follows
        declared = declared[declared.figure == figure]
    names = {"name": "series", "series": "predicts", "source": "against"}
    marks = declared.filter([*table.columns.intersection(["workload"]), *names])
    marks = marks.rename(columns=names).assign(source="model")
    if marks.empty or "series" not in table:
        return table
    by_formula = marks.groupby(list(table.columns.intersection(marks.columns)), as_index=False)
    return table.merge(by_formula.agg({"predicts": "first", "against": tuple}), how="left")


def rows_of(tables: Tables, figure: str, series: Sequence[str]) -> pd.DataFrame:
    """Pick some series of a figure's table, and the user's formulas for them."""
    table = tables[figure]
    predicts = marked(table, figure, tables.get(FORMULAS)).reindex(columns=["predicts"]).predicts
    return table[table.series.isin(series) | predicts.isin(series).to_numpy()]
