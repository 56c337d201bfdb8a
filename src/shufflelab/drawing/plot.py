"""The usual figure: models as lines, measurements as markers with intervals."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import chain
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from shufflelab.drawing.style import BLACK, COLOURS, DASHES, MARKERS
from shufflelab.tables import curve

_TITLE_WIDTH = 64


@dataclass(frozen=True)
class Series:
    """What the legend calls a series, and its model if that has a name of its own."""

    label: str
    model: str | None = None


@dataclass(frozen=True)
class Plot:
    """A figure of `value` against `x`. Series that the table lacks are skipped."""

    title: str
    caption: str
    x_label: str
    y_label: str
    series: Mapping[str, Series] | Callable[[pd.DataFrame], Mapping[str, Series]]
    log_x: bool = False
    log_y: bool = False
    whole_x: bool = False
    randomised: str = "shuffled"
    """What the legend calls a simulation that stands beside the user's own data."""

    def draw(self, table: pd.DataFrame, workload: str) -> Figure:
        """Draw the table."""
        figure, axes = titled_axes(self.title, workload, self.x_label, self.y_label)
        chosen = self.series(table) if callable(self.series) else self.series
        measured = table[table.source != "model"].series
        several = measured[measured.isin(list(chosen))].nunique() > 1
        entries = [
            _draw_series(axes, table, name, series, index, several, self.randomised)
            for index, (name, series) in enumerate(chosen.items())
        ]
        self._scale(axes, table[table.series.isin(list(chosen))])
        _legend(figure, entries)
        return figure

    def _scale(self, axes: Axes, shown: pd.DataFrame) -> None:
        if self.log_x and (shown.x > 0).any():
            axes.set_xscale("log")
            _plain_numbers(axes.xaxis)
        elif self.whole_x:
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        # A log scale is no help over a narrow range.
        if self.log_y and shown.value.max() > 5 * shown.value[shown.value > 0].min():
            axes.set_yscale("log", nonpositive="mask")
            _plain_numbers(axes.yaxis)
        else:
            top = max(axes.dataLim.y1, 0) * 1.06 if len(shown) else 0
            axes.set_ylim(0, top or 1)
            if top >= 1e4:
                axes.yaxis.set_major_formatter(FuncFormatter(short_number))


def short_number(number: float, _position: object = None) -> str:
    """Label a tick.

    >>> [short_number(x) for x in (0.5, 2000, 25_000, 6.8e9)]
    ['0.5', '2k', '25k', '6.8G']
    """
    power = min(int(np.log10(max(abs(number), 1)) + 1e-9) // 3, 5)
    return f"{number / 1000**power:g}{' kMGTP'[power]}".strip()


def _plain_numbers(axis: Axis) -> None:
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,), numticks=12))
    axis.set_major_formatter(FuncFormatter(short_number))
    axis.set_minor_formatter(NullFormatter())


def _legend(figure: Figure, entries: list[list]) -> None:
    """Fill columns evenly, without parting a series' line from its markers."""
    handles = list(chain(*entries))
    if not handles:
        return
    across = 3 if max(len(handle.get_label()) for handle in handles) <= 24 else 2
    for rows in range(1, len(handles) + 1):
        columns: list[list] = [[]]
        for entry in entries if len(handles) > across else [[handle] for handle in handles]:
            if columns[-1] and len(columns[-1]) + len(entry) > rows:
                columns.append([])
            columns[-1] += entry
        if len(columns) <= across and max(map(len, columns)) <= rows:
            break
    blank = Line2D([], [], linestyle="none", label=" ")
    padded = [handle for column in columns for handle in column + [blank] * (rows - len(column))]
    figure.legend(handles=padded, loc="outside lower center", ncols=len(columns))


def titled_axes(title: str, workload: str, x_label: str, y_label: str) -> tuple[Figure, Axes]:
    """Start a figure."""
    figure = Figure()
    axes = figure.add_subplot(xlabel=x_label, ylabel=y_label)
    # Not matplotlib's own wrapping, which reads $…$ in a name as a formula.
    axes.set_title(fill(f"{title} ({workload})", _TITLE_WIDTH))
    return figure, axes


def error_bars(points: pd.DataFrame) -> np.ndarray:
    """Give a curve's intervals as matplotlib wants them."""
    return np.abs(np.nan_to_num([points.value - points.low, points.high - points.value]))


def _draw_series(
    axes: Axes,
    table: pd.DataFrame,
    name: str,
    series: Series,
    index: int,
    several: bool,
    randomised: str,
) -> list:
    colour, marker = COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)]
    model, simulated, recorded = (curve(table, name, s) for s in ("model", "simulated", "recorded"))
    alone = simulated.empty and recorded.empty
    handles: list = []
    if not model.empty:
        label = series.model or (series.label if alone else f"{series.label}, model")
        handles += axes.plot(
            model.index,
            model.value,
            color=colour,
            linestyle=DASHES[index % len(DASHES)],
            marker="_" if len(model) == 1 else "",
            markersize=24,
            label=label,
        )
    # Hollow markers are simulated, and filled ones the user's own data.
    own = colour if several else BLACK
    kinds = [
        (simulated, "simulated" if recorded.empty else randomised, colour, "none"),
        (recorded, "as recorded", own, own),
    ]
    for points, kind, edge, face in kinds:
        if not points.empty:
            handles.append(
                axes.errorbar(
                    points.index,
                    points.value,
                    yerr=error_bars(points) if points.low.notna().any() else None,
                    linestyle="none",
                    marker=marker,
                    markersize=4.5 if face == "none" else 3.2,
                    markeredgewidth=0.9,
                    elinewidth=0.9,
                    color=edge,
                    markerfacecolor=face,
                    label=f"{series.label}, {kind}",
                    zorder=3,
                    clip_on=points.low.min() < 0,
                )
            )
    return handles
