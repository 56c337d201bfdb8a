"""The figure `run_time`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from shufflelab.drawing.plot import Chart, Plot, Series
from shufflelab.drawing.scales import scale_x
from shufflelab.drawing.sheet import Key
from shufflelab.drawing.style import BLACK, BLUE, GREEN, GREY, ORANGE, SKY, VERMILION
from shufflelab.results.tables import curve

_PARTS = {
    "startup": ("Start-up", GREY),
    "reduce": ("Reduce", GREEN),
    "map": ("Map", BLUE),
    "shuffle": ("Shuffle phase, coded", ORANGE),
    "coding": ("Coding and bookkeeping", SKY),
}
# Past this many values of r the axis is logarithmic, since the small ones matter most.
_MANY = 40
# The bookkeeping grows as C(K, r + 1), and would flatten everything else.
_HEADROOM = 2.0


@dataclass(frozen=True)
class _RunTime(Chart):
    def names(self, table: pd.DataFrame) -> list[str]:
        return [*_PARTS, "uncoded", "stored", "best"]

    def as_curves(self, table: pd.DataFrame) -> tuple[Plot, pd.DataFrame]:
        words = self.title, self.caption, self.x_label, self.y_label
        # Far past its best r a run takes ages, and would flatten everything else.
        coded = table[table.series == "coded"]
        shown = coded[coded.value <= _HEADROOM * coded[coded.x == 1].value.max()]
        many = bool(table.x.max() > _MANY)
        whole = {"coded": Series("whole run, coded")}
        return Plot(*words, whole, log_x=many, log_y=True, whole_x=True), shown

    def paint(
        self, axes: Axes, table: pd.DataFrame, series: Sequence[str], first: int | None
    ) -> Key:
        coded = curve(table, "coded", "model").value
        repeats = np.arange(1, int(table.x.max()) + 1)
        top = min(1.12 * coded.max(), _HEADROOM * coded[1])
        chosen = series or self.names(table)
        shown = table[table.series.isin(list(chosen))]
        entries = list(_stack_parts(axes, shown, repeats, top))
        if "uncoded" in chosen:
            uncoded = curve(table, "uncoded", "model").value.reindex(repeats)
            style: dict[str, Any] = {
                "linestyle": "--",
                "color": rcParams["text.color"],
                "marker": "o" if len(repeats) <= _MANY else "",
                "markersize": 0.7 * rcParams["lines.markersize"],
            }
            axes.plot(uncoded.index, uncoded.to_numpy(), **style)
            entries.append(Line2D([], [], label="Whole run, uncoded", **style))
        entries += _mark_choice(axes, shown, repeats)
        scale_x(axes, table.x, log=len(repeats) > _MANY, whole=True)
        axes.set(xlim=(0.5, len(repeats) + 0.5), ylim=(0, top))
        axes.grid(visible=False, axis="x")
        return Key(entries)


def _stack_parts(
    axes: Axes, table: pd.DataFrame, repeats: np.ndarray, top: float
) -> Iterator[Artist]:
    edges = np.append(repeats, repeats[-1] + 1) - 0.5
    floor = np.zeros(len(repeats))
    for part, (label, colour) in _PARTS.items():
        predicted = curve(table, part, "model").value
        if predicted.any():
            # A time too long for the table runs off the top.
            seconds = predicted.reindex(repeats, fill_value=top).to_numpy()
            axes.stairs(floor + seconds, edges, baseline=floor, fill=True, color=colour)
            floor = floor + seconds
            yield Rectangle((0, 0), 0, 0, color=colour, linewidth=0, label=label)
    if len(repeats) <= _MANY:
        gap = 40 * rcParams["lines.linewidth"] / (len(repeats) + 5)
        axes.vlines(edges, 0, top, color=axes.get_facecolor(), linewidth=gap)


def _mark_choice(axes: Axes, table: pd.DataFrame, repeats: np.ndarray) -> Iterator[Artist]:
    stored = curve(table, "stored", "model").value
    style: dict[str, Any]
    if (stored > 1).any():
        style = {"facecolor": "#FFFFFF99", "edgecolor": GREY, "hatch": "//", "linewidth": 0}
        axes.axvspan(stored.index[stored > 1].min() - 0.5, repeats[-1] + 0.5, **style)
        yield Rectangle((0, 0), 0, 0, label="Too much to store", **style)
    for repeat, seconds in curve(table, "best", "model").value.items():
        size = 3 * rcParams["lines.markersize"]
        style = {"marker": "*", "ls": "none", "color": VERMILION, "mec": BLACK, "ms": size}
        axes.plot(repeat, seconds, **style)
        yield Line2D([], [], label=f"Best: r = {repeat:.0f}", **style)


RUN_TIME = _RunTime(
    "Predicted run time",
    "The predicted time of a whole coded run on the job's cluster, part by part. "
    "A larger r shortens the shuffle phase, but lengthens the Map phase. Not in the talk.",
    "r, the servers that map each subfile",
    "seconds",
)
