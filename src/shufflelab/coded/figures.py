"""A job's figures."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from shufflelab.arrays import thinned
from shufflelab.drawing.plot import Plot, Series, error_bars, short_number, titled_axes
from shufflelab.drawing.style import BLACK, BLUE, VERMILION, Drawing
from shufflelab.plan.figures import RUN_TIME
from shufflelab.tables import curve

_R = "computation load r (servers that map each subfile)"
_LOAD = "communication load (values sent)"
_GAINS = {
    "overall": Series("both gains"),
    "coding": Series("coding gain"),
    "repetition": Series("repetition gain"),
}


@dataclass(frozen=True)
class LoadAgainstTime:
    """Figs 5 and 6: what a smaller load costs in Map time, with each point's r beside it."""

    title: str
    caption: str
    x_label: str

    def draw(self, table: pd.DataFrame, workload: str) -> Figure:
        """Draw the table."""
        figure, axes = titled_axes(self.title, workload, self.x_label, _LOAD)
        time, load = curve(table, "time", "model"), curve(table, "load", "model")
        axes.plot(time.value, load.value, ".-", color=BLUE, label="coded, model (limit in N)")
        plain = (curve(table, f"conventional_{s}", "model").value for s in ("time", "load"))
        axes.plot(*plain, "+", color=BLACK, markersize=13, label="conventional, model")
        for prefix, label, colour, marker in (
            ("conventional_", "conventional", VERMILION, "s"),
            ("", "coded", BLUE, "o"),
        ):
            x, y = (curve(table, prefix + s, "simulated") for s in ("time", "load"))
            if not x.empty:
                bars = (error_bars(y), error_bars(x))
                style: dict = {"color": colour, "markerfacecolor": "none", "elinewidth": 0.9}
                axes.errorbar(x.value, y.value, *bars, marker, label=f"{label}, simulated", **style)
                time, load = x, y
        for r in thinned(time.index.to_numpy(), 10):
            place = (time.value[r], load.value[r])
            axes.annotate(f"r = {r:.0f}", place, xytext=(5, 5), textcoords="offset points")
        axes.set_xlim(0, axes.dataLim.x1 * 1.12)
        axes.set_ylim(0, axes.dataLim.y1 * 1.1)
        axes.yaxis.set_major_formatter(FuncFormatter(short_number))
        figure.legend(loc="outside lower center", ncols=2)
        return figure


def _some_repeats(table: pd.DataFrame) -> dict[str, Series]:
    names = table.series[table.series.str.startswith("coded")].unique()
    shown = thinned(np.array(names[1:] if len(names) > 1 else names), 6)
    labels = {name: name.removeprefix("coded ").replace("=", " = ") for name in shown}
    return {name: Series(label, model=f"{label}, limit") for name, label in labels.items()}


FIGURES: dict[str, Drawing] = {
    "tradeoff": Plot(
        "Communication against computation",
        "The load of each scheme as every subfile is mapped r times. The coded model is the "
        "limit in N; the markers above it pay for padding.",
        _R,
        _LOAD,
        {
            "coded": Series("coded", model="coded, model (limit in N)"),
            "uncoded": Series("uncoded"),
            "balanced": Series("coded, balanced split"),
            "random": Series("coded, random assignment"),
            "conventional": Series("conventional"),
            "cut_set": Series("cut-set bound"),
        },
        whole_x=True,
    ),
    "gains": Plot(
        "Repetition and coding gains",
        "By how much repetition, and then coding, divide the load. The models are limits in N; "
        "the simulation is at the job's own N.",
        _R,
        "gain (times less load)",
        _GAINS,
        log_y=True,
        whole_x=True,
    ),
    "gains_by_servers": Plot(
        "Gains at r = 2 as the cluster grows",
        "With p = r = 2 and Q = K, the repetition gain fades as K grows and the coding gain stays.",
        "servers K",
        "gain (times less load)",
        _GAINS,
        whole_x=True,
    ),
    "subfile_time": LoadAgainstTime(
        "Load against the time to map one subfile",
        "Fig 5: waiting for more servers to finish a subfile buys a smaller load.",
        "mean time to map one subfile at r servers",
    ),
    "map_time": LoadAgainstTime(
        "Load against the overall Map time",
        "Fig 6: the same trade, against the time until the last subfile is done.",
        "mean overall Map time",
    ),
    "convergence": Plot(
        "The coded load as the job grows",
        "The simulated load, as a fraction of QN, falls to the theorem's limit as N grows.",
        "subfiles N",
        "communication load / QN",
        _some_repeats,
        log_x=True,
    ),
    "optimality": Plot(
        "Load over the cut-set bound",
        "How far the coded load is from the lower bound, which is the larger of two cuts.",
        _R,
        "load / cut-set bound",
        {
            "coded": Series("coded", model="coded, model (limit in N)"),
            "ceiling": Series("3 + √5"),
            "balanced": Series("coded, balanced split"),
            "first_cut": Series("first cut"),
            "second_cut": Series("second cut"),
        },
        whole_x=True,
    ),
    "run_time": RUN_TIME,
}
