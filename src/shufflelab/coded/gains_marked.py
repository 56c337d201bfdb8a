"""The talk's main figure: three loads, with the two gains marked between them."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes

from shufflelab.drawing.plot import Plot
from shufflelab.drawing.sheet import Key, inches
from shufflelab.results.tables import curve

_LOADS = ("conventional", "uncoded", "coded")
_USUAL = (*_LOADS, "limit")
_GAINS = ("repetition gain", "coding gain,\nin the limit")
_NARROWEST = 26
"""The width of a figure that just holds the gains' names, in multiples of their font size."""


class GainsMarked(Plot):
    """If just the usual curves are drawn, an arrow leads from each of the talk's to the next."""

    def paint(
        self, axes: Axes, table: pd.DataFrame, series: Sequence[str], first: int | None
    ) -> Key:
        """Draw the curves, and mark the gains at one r."""
        key = super().paint(axes, table, series, first)
        servers = int(table.x.max())
        narrowest = _NARROWEST * inches(rcParams["legend.fontsize"])
        has_room = axes.figure.bbox.width / axes.figure.dpi > narrowest
        if set(series or _USUAL) == set(_USUAL) and not first and servers > 2 and has_room:
            r = max(round(servers / 3), 2)
            loads = [curve(table, name, "model").value[r] for name in _LOADS]
            for gain, high, low in zip(_GAINS, loads, loads[1:], strict=False):
                _mark(axes, r, high, low, f"{gain}: {high / low:.3g}×")
        return key


def _mark(axes: Axes, r: int, high: float, low: float, text: str) -> None:
    ink, size = rcParams["text.color"], 72 * inches(rcParams["legend.fontsize"])
    width = rcParams["lines.markeredgewidth"]
    arrow = {"arrowstyle": "->", "color": ink, "linewidth": width, "mutation_scale": size}
    axes.annotate("", (r, low), (r, high), arrowprops=arrow)
    # Every curve falls to the right, so there is room on that side, above any padded marker.
    beside: dict[str, Any] = {
        "xytext": (size / 2, 0),
        "textcoords": "offset points",
        "va": "center",
    }
    beside["bbox"] = {"facecolor": axes.get_facecolor(), "linewidth": 0, "pad": 1, "alpha": 0.85}
    is_top = high == axes.dataLim.y1
    axes.annotate(text, (r, low + (high - low) * (0.55 if is_top else 0.42)), size=size, **beside)
