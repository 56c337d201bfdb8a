"""The usual figure: models as lines, measurements as markers with intervals."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from shufflelab.drawing.style import BLACK, COLOURS, DASHES, MARKERS
from shufflelab.tables import curve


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
    from_zero: bool = True

    def draw(self, table: pd.DataFrame, workload: str) -> Figure:
        """Draw the table."""
        figure, axes = titled_axes(self.title, workload, self.x_label, self.y_label)
        chosen = self.series(table) if callable(self.series) else self.series
        measured = table[table.source != "model"].series
        several = measured[measured.isin(list(chosen))].nunique() > 1
        handles = []
        for index, (name, series) in enumerate(chosen.items()):
            handles += _draw_series(axes, table, name, series, index, several)
        self._scale(axes, table[table.series.isin(list(chosen))])
        if handles:
            figure.legend(handles=handles, loc="outside lower center", ncols=2)
        return figure

    def _scale(self, axes: Axes, shown: pd.DataFrame) -> None:
        if self.log_x and (shown.x > 0).any():
            axes.set_xscale("log")
        elif self.whole_x:
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        if self.log_y and (shown.value > 0).any():
            axes.set_yscale("log", nonpositive="mask")
        elif self.from_zero:
            top = max(axes.dataLim.y1, 0) * 1.06 if len(shown) else 0
            axes.set_ylim(0, top or 1)


def titled_axes(title: str, workload: str, x_label: str, y_label: str) -> tuple[Figure, Axes]:
    """Start a figure."""
    figure = Figure()
    axes = figure.add_subplot(xlabel=x_label, ylabel=y_label)
    axes.set_title(f"{title} ({workload})", wrap=True)
    return figure, axes


def error_bars(points: pd.DataFrame) -> np.ndarray:
    """Give a curve's intervals as matplotlib wants them."""
    return np.abs(np.nan_to_num([points.value - points.low, points.high - points.value]))


def _draw_series(
    axes: Axes, table: pd.DataFrame, name: str, series: Series, index: int, several: bool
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
        (simulated, "simulated" if recorded.empty else "shuffled", colour, "none"),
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
