"""The figures that a subject declares. The code that draws them is deferred.

So a subject can declare a plot beside its table, and making the table needs no matplotlib.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from shufflelab.base.import_graph import deferred
from shufflelab.drawing.descriptions import CurvesDescription, TrendDescription
from shufflelab.drawing.descriptions import Series as Series  # a plot is declared with these

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from shufflelab.drawing.sheet import Key


@dataclass(frozen=True)
class Chart:
    """A figure of one pair of axes, which may be the user's own."""

    title: str
    caption: str
    x_label: str
    y_label: str
    remark: str = field(default="", kw_only=True)
    """What a reader must know to read the curves."""
    settings: tuple[str, ...] = field(default=(), kw_only=True)
    """Those of its workload, which stand under the title."""

    def title_of(self, table: pd.DataFrame) -> str:
        """Return the title that suits this table."""
        return self.title

    def names(self, table: pd.DataFrame) -> list[str]:
        """List the series that can be asked for."""
        raise NotImplementedError

    def paint(
        self, axes: Axes, table: pd.DataFrame, series: Sequence[str], first: int | None
    ) -> Key:
        """Draw those series (if none, the usual ones), in their own pens or from `first` on."""
        raise NotImplementedError

    def as_curves(self, table: pd.DataFrame) -> tuple[Plot, pd.DataFrame]:
        """Reduce the figure to curves of `value` against `x`, which can be overlaid."""
        raise NotImplementedError

    @deferred
    def draw(self, table: pd.DataFrame, workload: str, series: Sequence[str] = ()) -> Figure:
        """Draw the table with its title, labels and legend."""
        from shufflelab.drawing.sheet import Sheet, titled

        sheet = Sheet()
        key = self.paint(sheet.panels[0], table, series, None)._replace(notes=[self.remark])
        title = titled(self.title_of(table), workload, self.settings)
        return sheet.finish(title, self.x_label, self.y_label, key)


@dataclass(frozen=True)
class Plot(CurvesDescription, Chart):
    """A figure of `value` against `x`."""

    @deferred
    def paint(
        self, axes: Axes, table: pd.DataFrame, series: Sequence[str], first: int | None
    ) -> Key:
        """Draw those series (if none, the usual ones), in their own pens or from `first` on."""
        from shufflelab.drawing.painting import paint_curves

        return paint_curves(self, axes, table, series, first)

    def as_curves(self, table: pd.DataFrame) -> tuple[Plot, pd.DataFrame]:
        """Return the plot and its table unchanged, since they are curves already."""
        return self, table


@dataclass(frozen=True)
class Trend(TrendDescription):
    """A figure of a sweep's metric."""

    @deferred
    def draw(self, table: pd.DataFrame, study: str) -> Figure:
        """Draw the table."""
        from shufflelab.drawing.trend import draw_trend

        return draw_trend(self, table, study)
