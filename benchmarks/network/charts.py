"""The figures of the measured runs, each drawn from `comparison.csv`."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pandas as pd
from experiment import DATA, NETWORKS, SERVERS
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from shufflelab.config.figures import HEIGHT, WIDTH
from shufflelab.drawing.style import BLUE, DASHES, GREEN, VERMILION

_JOB = f"sort of {DATA / 1e6:.0f} MB on {SERVERS} servers"
_X_LABEL = "r (1 is conventional MapReduce)"
_WAYS: dict[tuple[str, bool], dict[str, Any]] = {
    ("uncoded", False): {"label": "Uncoded", "color": BLUE, "marker": "s", "ls": DASHES[1]},
    ("coded", False): {"label": "Coded, unicast", "color": GREEN, "marker": "x", "ls": DASHES[3]},
    ("coded", True): {"label": "Coded, multicast", "color": VERMILION, "marker": "o", "ls": "-"},
}
_PANELS = {
    "shared": "One shared {} link",
    "per_host": "{} for each host",
    "fast": "One shared {} link",
}


class Chart(NamedTuple):
    """A `Drawing`."""

    caption: str
    draw: Callable[[pd.DataFrame, str], Figure]


def _times(table: pd.DataFrame, _: str) -> Figure:
    figure = Figure(figsize=(1.6 * WIDTH, 0.9 * HEIGHT))
    for axes, (name, title) in zip(figure.subplots(1, len(_PANELS)), _PANELS.items(), strict=True):
        for runs, line, points in _curves(table[table.network == name]):
            axes.plot(runs["repeat"], runs.planned_seconds, **line)
            spread = [runs.seconds - runs.fastest, runs.slowest - runs.seconds]
            axes.errorbar(runs["repeat"], runs.seconds, spread, elinewidth=0.9, **points)
        axes.set(title=title.format(NETWORKS[name].link), xlabel=_X_LABEL, ylabel="Seconds")
        axes.set(xticks=range(1, SERVERS + 1), ylim=(0, 1.08 * axes.dataLim.y1))
    figure.suptitle(f"A whole {_JOB}: measured (markers, with the range) and planned (lines)")
    return _with_legend(figure)


def _wire(table: pd.DataFrame, _: str) -> Figure:
    figure = Figure()
    axes = figure.add_subplot(xlabel=_X_LABEL, ylabel="MB on the shared link")
    for runs, line, points in _curves(table[table.network == "shared"]):
        axes.plot(runs["repeat"], runs.theory_bytes / 1e6, **line)
        axes.plot(runs["repeat"], runs.wire_bytes / 1e6, clip_on=False, **points)
    axes.set(title=f"A {_JOB}: counted (markers) and theory (lines)", ylim=0)
    return _with_legend(figure)


def _curves(table: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, dict, dict]]:
    """Give each way's runs, and the styles of its line and points. All share r = 1 and r = K."""
    ends = table["repeat"].isin([1, SERVERS])
    for (scheme, multicast), style in _WAYS.items():
        runs = table[ends | ((table.scheme == scheme) & (table.multicast == multicast))]
        points = style | {"ls": "none", "markerfacecolor": "none"}
        yield runs.sort_values("repeat"), style | {"marker": ""}, points


def _with_legend(figure: Figure) -> Figure:
    handles = [Line2D([], [], markerfacecolor="none", **style) for style in _WAYS.values()]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles), handlelength=3)
    return figure


CHARTS = {
    "times": Chart("Whole runs on three networks, against the plan.", _times),
    "wire": Chart("Bytes on the shared link, against the theory.", _wire),
}
