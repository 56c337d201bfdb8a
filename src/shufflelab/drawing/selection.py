"""Draw only some of a figure's series."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from types import SimpleNamespace
from typing import Any

import pandas as pd

from shufflelab.drawing.overlay import Overlay
from shufflelab.drawing.plot import Chart, Plot, Trend
from shufflelab.results.figures import Drawing


def possible_series(drawing: Drawing, table: pd.DataFrame) -> list[str]:
    """List the series that a figure has, and those that it would draw if its table had them."""
    if isinstance(drawing, Overlay):
        drawing, table = drawing.chart.as_curves(table)
    if isinstance(drawing, Chart):
        labelled = drawing.labelled(table) if isinstance(drawing, Plot) else ()
        return list(dict.fromkeys([*drawing.names(table), *labelled]))
    in_table = (name for column in _naming_columns(table) for name in table[column].astype(str))
    return list(dict.fromkeys([*in_table, *(drawing.series if isinstance(drawing, Trend) else ())]))


def only(drawing: Drawing, table: pd.DataFrame, series: Sequence[str]) -> tuple[Any, pd.DataFrame]:
    """Return what draws these curves, panels, lines or schemes, and its table.

    Those that the table lacks are passed over. If it lacks them all, the figure stays whole.
    """
    if isinstance(drawing, Overlay):
        return replace(drawing, series=tuple(series)), table
    if isinstance(drawing, Chart):
        present = drawing.names(table)
        chosen = [name for name in series if name in present]
        return SimpleNamespace(draw=partial(drawing.draw, series=chosen)), table
    if isinstance(drawing, Trend):
        drawing = replace(drawing, most_errors=max(len(series), drawing.most_errors))
    for column in _naming_columns(table):
        is_chosen = table[column].astype(str).isin(series)
        table = table[is_chosen] if is_chosen.any() else table
    return drawing, table


def _naming_columns(table: pd.DataFrame) -> list[str]:
    return [column for column in ("series", "scheme", "at") if column in table]
