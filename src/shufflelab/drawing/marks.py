"""One series on the axes: its model as a line, and its measurements as markers with intervals."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from shufflelab.drawing.style import DASHES, MARKERS, colour


class Pen(NamedTuple):
    """What tells one series from the others."""

    colour: str
    dashes: Any = "-"
    marker: str = "o"
    weight: float = 1

    @classmethod
    def number(cls, index: int) -> "Pen":
        """Return the pen of a plot's first series, or its second…"""
        return cls(colour(index), DASHES[index % len(DASHES)], MARKERS[index % len(MARKERS)])

    def draw(self, axes: Axes, rows: pd.DataFrame, every: slice = slice(None)) -> None:
        """Draw rows of the tidy table; of the measured points, those that `every` picks.

        The point farthest from the model is always among them, so that thinning hides no failure.
        """
        sources = rows.source.to_numpy()
        numbers = rows[["x", "value", "low", "high"]].to_numpy(float)
        x, value, _, _ = model = numbers[sources == "model"].T
        if len(x):
            lone = {"marker": "_", "markersize": 5 * rcParams["lines.markersize"]}
            style: dict[str, Any] = lone if len(x) == 1 else {"marker": ""}
            width = self.weight * rcParams["lines.linewidth"]
            axes.plot(x, value, color=self.colour, linestyle=self.dashes, lw=width, **style)
        for source in ("simulated", "recorded"):
            x, value, low, high = _thinned(numbers[sources == source].T, every, model)
            if len(x):
                axes.plot(x, value, zorder=3, clip_on=False, in_layout=False, **self._dots(source))
            if (has_bar := high > low).any():
                # One line with gaps draws far sooner than a collection of bars.
                ends = np.column_stack([low, high, np.full(len(x), np.nan)])[has_bar].ravel()
                width = rcParams["lines.markeredgewidth"]
                axes.plot(x[has_bar].repeat(3), ends, "-", color=self.colour, lw=width, marker="")

    def guide(self, axes: Axes, rows: pd.DataFrame) -> None:
        """Join the markers that no model's line passes through, faintly, to lead the eye."""
        unmodelled = ["recorded"] if (rows.source == "model").any() else ["recorded", "simulated"]
        for _, curve in rows[rows.source.isin(unmodelled)].groupby("source"):
            width = 0.6 * rcParams["lines.linewidth"]
            axes.plot(curve.x, curve.value, "-", color=self.colour, lw=width, alpha=0.3, marker="")

    def entry(self, label: str, sources: Collection[str]) -> Line2D:
        """Return the series' one entry in a legend: its line, its marker, or both."""
        measured = [source for source in ("simulated", "recorded") if source in sources]
        style = self._dots(measured[0]) if measured else {"color": self.colour, "marker": ""}
        style["linestyle"] = self.dashes if "model" in sources else "none"
        return Line2D(
            [], [], linewidth=self.weight * rcParams["lines.linewidth"], label=label, **style
        )

    def _dots(self, source: str) -> dict[str, Any]:
        """Hollow markers are simulated, and filled ones the user's own data."""
        hollow = source == "simulated"
        return {
            "linestyle": "none",
            "marker": self.marker,
            "color": self.colour,
            "markerfacecolor": "none" if hollow else self.colour,
            "markersize": rcParams["lines.markersize"] * (1 if hollow else 0.7),
        }


def _thinned(points: np.ndarray, every: slice, model: np.ndarray) -> np.ndarray:
    kept = np.zeros(points.shape[1], bool)
    kept[every] = True
    if points.size and model.size:
        expected = np.interp(points[0], *model[:2, model[0].argsort()])
        kept[np.abs(points[1] - expected).argmax()] = True
    return points[:, kept]


def own_data(randomised: str) -> str:
    """Name the data as it was read or generated, before it is shuffled or rewired."""
    return "its own links" if randomised == "rewired" else "its own order"


def how_to_read(sources: Collection[str], randomised: str = "shuffled") -> str:
    """Say what lines and markers stand for.

    >>> how_to_read({"model", "simulated"})
    'Lines: model. Markers: simulated.'
    """
    words = {"model": "Lines: model.", "simulated": "Markers: simulated."}
    if "recorded" in sources:
        words["simulated"] = f"Hollow: {randomised}."
        words["recorded"] = f"Filled: {own_data(randomised)}."
    return " ".join(text for source, text in words.items() if source in sources)
