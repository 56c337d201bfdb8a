"""A user's formula, as a curve of a figure's table."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from shufflelab.base.errors import InputError
from shufflelab.results.labels import FORMULAS
from shufflelab.results.spans import Span
from shufflelab.results.tables import Source, Tables, rows

COLUMNS = ["name", "figure", "series", "source", "tolerance", "relative"]
"""Those of the table that declares them."""

Predict = Callable[[np.ndarray], np.ndarray]


def measured_curve(table: pd.DataFrame, series: str, source: Source, x: Any) -> pd.DataFrame:
    """Pick the points to judge: all, or those with x in (low, high), ends included."""
    points = table[(table.series == series) & (table.source == source)]
    if points.empty:
        raise no_such_series(series, source, table.series[table.source == source].unique().tolist())
    if x is None:
        return points
    try:
        low, high = map(float, x)
    except (TypeError, ValueError):
        raise InputError(f"x is {x!r:.60}; give a range of two numbers, as (low, high)") from None
    if not (inside := points.x.between(low, high)).any():
        raise InputError(
            f"no point has x from {low:g} to {high:g}; choose a range that overlaps "
            f"{points.x.min():g} to {points.x.max():g}"
        )
    return points[inside]


def no_such_series(series: str, source: Source, choices: Sequence[str]) -> InputError:
    """Refuse a formula for a curve that a figure lacks."""
    listed = ", ".join(choices) or "none"
    return InputError(f"the figure has no {source} series {series!r}; it has {listed}")


def formula_rows(name: str, predict: Predict, measured: pd.DataFrame) -> pd.DataFrame:
    """Average a formula over each point's span. A point with none was measured at its x."""
    spans = measured.get("span", measured.x)
    rules = [
        (span if isinstance(span, Span) else Span(x, x)).quadrature()
        for span, x in zip(spans, measured.x, strict=True)
    ]
    places, weights = zip(*rules, strict=True)
    values = predict(x := np.concatenate(places))
    if not np.isfinite(values).all():
        raise InputError(
            f"the formula gives no finite number at x = {x[~np.isfinite(values)][0]:g}; fix it, "
            "or limit the range of x"
        )
    parts = np.split(values, np.cumsum(list(map(len, places)))[:-1])
    return rows(name, "model", measured.x, list(map(np.dot, parts, weights)))


def marked(table: pd.DataFrame, figure: str, declared: pd.DataFrame | None) -> pd.DataFrame:
    """Mark the rows of formulas with the series and the source that each `predicts`, `against`.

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
    return table.merge(marks.drop_duplicates(table.columns.intersection(marks.columns)), how="left")


def rows_of(tables: Tables, figure: str, series: Sequence[str]) -> pd.DataFrame:
    """Pick some series of a figure's table, and the user's formulas for them."""
    table = tables[figure]
    predicts = marked(table, figure, tables.get(FORMULAS)).reindex(columns=["predicts"]).predicts
    return table[table.series.isin(series) | predicts.isin(series).to_numpy()]
