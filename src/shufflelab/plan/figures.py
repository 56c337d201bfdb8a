"""The figure `run_time`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from shufflelab.drawing.plot import titled_axes
from shufflelab.drawing.style import BLACK, BLUE, GREEN, GREY, ORANGE, SKY, VERMILION, Drawing
from shufflelab.tables import curve

_PARTS = {
    "startup": ("Start-up", GREY),
    "reduce": ("Reduce", GREEN),
    "map": ("Map", BLUE),
    "shuffle": ("Coded shuffle", ORANGE),
    "coding": ("Coding, and keeping track of groups", SKY),
}
# Past this many values of r the axis is logarithmic, since the small ones matter most.
_MANY = 40
# The bookkeeping grows as C(K, r + 1), and would flatten everything else.
_HEADROOM = 2.0


@dataclass(frozen=True)
class _RunTime:
    caption: str = (
        "The predicted time of a whole coded run on the job's cluster, part by part. "
        "A larger r buys a shorter shuffle with a longer Map. Not in the talk."
    )

    def draw(self, table: pd.DataFrame, workload: str) -> Figure:
        figure, axes = titled_axes(
            "Predicted run time", workload, "r, the servers that map each subfile", "Seconds"
        )
        coded = curve(table, "coded", "model").value
        repeats = np.arange(1, int(table.x.max()) + 1)
        top = min(1.12 * coded.max(), _HEADROOM * coded[1])
        _stack_parts(axes, table, repeats, top)
        uncoded = curve(table, "uncoded", "model").value.reindex(repeats)
        marker = "o" if len(repeats) <= _MANY else ""
        axes.plot(uncoded, f"{marker}--", color=BLACK, markersize=3, label="Whole run, uncoded")
        _mark_choice(axes, table, repeats)
        axes.set(xlim=(0.5, len(repeats) + 0.5), ylim=(0, top))
        axes.grid(visible=False, axis="x")
        if len(repeats) > _MANY:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        else:
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        figure.legend(loc="outside lower center", ncols=3)
        return figure


def _stack_parts(axes: Axes, table: pd.DataFrame, repeats: np.ndarray, top: float) -> None:
    edges = np.append(repeats, repeats[-1] + 1) - 0.5
    floor = np.zeros(len(repeats))
    for part, (label, colour) in _PARTS.items():
        # A time too long for the table runs off the top.
        seconds = curve(table, part, "model").value.reindex(repeats, fill_value=top).to_numpy()
        if seconds.any():
            axes.stairs(
                floor + seconds, edges, baseline=floor, fill=True, color=colour, label=label
            )
        floor = floor + seconds
    if len(repeats) <= _MANY:
        axes.vlines(edges, 0, top, color="white", linewidth=60 / (len(repeats) + 5))


def _mark_choice(axes: Axes, table: pd.DataFrame, repeats: np.ndarray) -> None:
    stored = curve(table, "stored", "model").value
    if (stored > 1).any():
        span = stored.index[stored > 1].min() - 0.5, repeats[-1] + 0.5
        style = {"facecolor": "#FFFFFF99", "edgecolor": GREY, "hatch": "//", "linewidth": 0}
        axes.axvspan(*span, label="Too much to store", **style)  # type: ignore[arg-type]
    for repeat, seconds in curve(table, "best", "model").value.items():
        label = f"Best: r = {repeat:.0f}"
        axes.plot(repeat, seconds, "*", color=VERMILION, mec=BLACK, markersize=14, label=label)


RUN_TIME: Drawing = _RunTime()
