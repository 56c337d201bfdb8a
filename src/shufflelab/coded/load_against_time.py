"""Figs 5 and 6: what a smaller load costs in Map time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes

from shufflelab.coded.series import CODED, CONVENTIONAL, LIMIT
from shufflelab.drawing.descriptions import formulas_in
from shufflelab.drawing.painting import pens_of
from shufflelab.drawing.plot import Chart, Plot, Series
from shufflelab.drawing.sheet import Key

_SERIES = {
    "coded": CODED,
    "conventional": CONVENTIONAL,
    "limit": LIMIT,
}
_TIME_AND_LOAD = {
    "coded": ("time", "load"),
    "coded_finite": ("time", "load_finite"),
    "conventional": ("conventional_time", "conventional_load"),
}


@dataclass(frozen=True)
class LoadAgainstTime(Chart):
    """The series `load` against the series `time`, with each point's r beside it."""

    def names(self, table: pd.DataFrame) -> list[str]:
        """List the schemes."""
        return [*_SERIES, *formulas_in(table)]

    def as_curves(self, table: pd.DataFrame) -> tuple[Plot, pd.DataFrame]:
        """Pair each load with its time, which becomes its x."""
        keys = [*table.columns.intersection(["workload"]), "source", "r"]
        unmarked = table.drop(columns=["predicts", "against"], errors="ignore")
        by_r = unmarked.rename(columns={"x": "r"})
        times = by_r.rename(columns={"value": "x", "low": "x_low", "high": "x_high"})
        formulas = formulas_in(table).items()
        of_user = {name: _paired(name, str(words.predicts)) for name, words in formulas}
        pairs = [
            by_r[by_r.series == load]
            .merge(times[times.series == time].drop(columns="series"), on=keys)
            .assign(series=scheme)
            for scheme, (time, load) in (_TIME_AND_LOAD | of_user).items()
        ]
        series = {"coded": _SERIES["coded"]}
        series |= {name: Series(name, predicts="coded", against=["simulated"]) for name in of_user}
        plot = Plot(self.title, self.caption, self.x_label, self.y_label, series)
        return plot, pd.concat(pairs, ignore_index=True)

    def paint(
        self, axes: Axes, table: pd.DataFrame, series: Sequence[str], first: int | None
    ) -> Key:
        """Draw those schemes, or both."""
        plot, curves = self.as_curves(table)
        plot = replace(plot, series={**plot.labelled(curves), **_SERIES})
        # A level line, as in `tradeoff`: a lone point's short dash would look like an error bar.
        start = curves.query("series == 'conventional' and source == 'model'")
        curves = pd.concat([curves, start.assign(x=curves.x.max())], ignore_index=True)
        key = plot.paint(axes, curves, series, first)
        for name, pen in pens_of(plot, curves, series, first).items():
            timed = curves[curves.series == name].dropna(subset="x_low")
            width = rcParams["lines.markeredgewidth"]
            axes.hlines(timed.value, timed.x_low, timed.x_high, pen.colour, linewidth=width)
        axes.set(xlim=(0, axes.dataLim.x1 * 1.18), ylim=(0, axes.dataLim.y1 * 1.15 or 1))
        if list(series) != ["conventional"]:
            _name_points(axes, curves[curves.series == "coded"].drop_duplicates("r", keep="last"))
        return key


def _paired(formula: str, predicts: str) -> tuple[str, str]:
    """A user's formula gives a time or a load, and our model gives the other."""
    time, load = _TIME_AND_LOAD["conventional" if "conventional" in predicts else "coded_finite"]
    return (formula, load) if predicts == time else (time, formula)


def _name_points(axes: Axes, points: pd.DataFrame) -> None:
    """Write r beside each point. Where they are crowded, all but the first get a bare number."""
    size = 0.9 * rcParams["font.size"]
    points = points.sort_values("r")
    is_roomy = all(_have_room(axes, points, 3.4 * size, 1.5 * size))
    named = points[_have_room(axes, points, 1.0 * size, 1.3 * size)]
    where = {"xytext": (0.4 * size, 0.4 * size), "textcoords": "offset points"}
    for place, point in enumerate(named.itertuples()):
        text = f"r = {point.r:.0f}" if is_roomy or place == 0 else f"{point.r:.0f}"
        axes.annotate(text, (point.x, point.value), size=size, **where)  # type: ignore[arg-type]


def _have_room(axes: Axes, points: pd.DataFrame, width: float, height: float) -> np.ndarray:
    """Tell which points are clear of the last label, if each label is of this size in points."""
    # A label's share of the axes, which the layout has yet to shrink.
    label = np.array([width, height]) / (np.array(axes.bbox.size) * 72 / axes.figure.dpi)
    places = points[["x", "value"]].to_numpy() / [axes.get_xlim()[1], axes.get_ylim()[1]]
    last, clear = np.full(2, np.inf), np.zeros(len(points), bool)
    for index, place in enumerate(places):
        if (abs(place - last) > label).any():
            last, clear[index] = place, True
    return clear
