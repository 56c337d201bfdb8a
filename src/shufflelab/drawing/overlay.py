"""One of the usual figures, with the curves of many workloads on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from shufflelab.drawing.descriptions import formulas_in
from shufflelab.drawing.marks import Pen, how_to_read
from shufflelab.drawing.math_labels import key_labels
from shufflelab.drawing.painting import scale
from shufflelab.drawing.pens import pens_for, worth_naming
from shufflelab.drawing.plot import Chart, Plot, Series
from shufflelab.drawing.sheet import MOST_PANELS, Key, Sheet, titled
from shufflelab.drawing.style import GREY
from shufflelab.results.labels import values_in

_MOST_MARKERS = 17


@dataclass(frozen=True)
class Overlay:
    """Colour tells the workloads apart, so each measured series has a panel of its own."""

    chart: Chart
    varied: tuple[str, ...] = ()
    """A sweep's keys."""
    remark: str = ""
    """What a reader must know to read the curves."""
    labels: tuple[str, ...] = ()
    """What to call those keys, if not by their names."""
    series: tuple[str, ...] = ()
    """Those to draw, if not the usual ones."""

    @property
    def caption(self) -> str:
        """That of the usual figure."""
        return self.chart.caption

    def draw(self, table: pd.DataFrame, study: str) -> Figure:
        """Draw the table."""
        plot, curves = self.chart.as_curves(table)
        panels = _panels(plot, curves, self.series)
        headings = list(panels)[:MOST_PANELS]
        shown = pd.concat([curves[:0], *(panels[heading] for heading in headings)])
        sources = set(shown.source)
        pens, entries = self._pens(list(table.workload.unique()), sources)
        sheet = Sheet(headings if len(headings) > 1 else ("",))
        most = _MOST_MARKERS if len(headings) == 1 else _MOST_MARKERS // 2 + 2
        for axes, heading in zip(sheet.panels, headings, strict=False):
            for place, (name, rows) in enumerate(panels[heading].groupby("workload", sort=False)):
                # Fewer markers, and at other places on each curve, so that none hides the rest.
                step = ceil(rows[rows.source != "model"].x.nunique() / most) or 1
                pens[name].draw(axes, rows, slice(place % step, None, step))
            scale(plot, axes, shown)
        more = len(panels) - len(headings)
        notes = [self.remark, f"The table has {more} more series." if more else ""]
        of_entries = key_labels(self.varied, self.labels)[0] if len(self.varied) == 1 else ""
        key = Key(entries, how_to_read(sources, plot.randomised), notes, of_entries)
        title = titled(plot.title_of(curves), study, self.chart.settings)
        return sheet.finish(title, plot.x_label, plot.y_label, key)

    def _pens(self, names: Sequence[str], sources: set[str]) -> tuple[dict[str, Pen], list[Line2D]]:
        if not self.varied:
            pens = pens_for(names, ordered=False)
            return pens, [pen.entry(name, sources) for name, pen in pens.items()]
        values = {name: values_in(name, self.varied) for name in names}
        firsts = pens_for(list(dict.fromkeys(of_one[0] for of_one in values.values())))
        named = worth_naming(list(firsts))
        if len(self.varied) == 1:
            pens = {name: firsts[value] for name, (value,) in values.items()}
            return pens, [firsts[value].entry(value, sources) for value in named]
        # On a grid, colour tells the first key, and dashes and markers the second.
        seconds = pens_for(list(dict.fromkeys(of_one[1] for of_one in values.values())), False)
        pens = {n: seconds[b]._replace(colour=firsts[a].colour) for n, (a, b) in values.items()}
        one, other = key_labels(self.varied, self.labels)
        return pens, [
            *(Pen(firsts[a].colour, weight=3).entry(f"{one} = {a}", ["model"]) for a in named),
            *(p._replace(colour=GREY).entry(f"{other} = {b}", sources) for b, p in seconds.items()),
        ]


def _panels(plot: Plot, curves: pd.DataFrame, series: Sequence[str]) -> dict[str, pd.DataFrame]:
    """Return rows by label: of those series, or else of each measured one, or of the first model.

    Unless they are named, the user's formulas come first, and then the series that the most
    workloads share.
    """

    def present(chosen: Mapping[str, Series]) -> dict[str, pd.DataFrame]:
        panels = {}
        for name, words in chosen.items():
            if len(rows := words.rows(name, curves)):
                panels[words.label] = pd.concat([rows, words.predicted(curves)])
        return panels

    if series and (named := present(plot.chosen(curves, series))):
        return named
    every = present(plot.chosen(curves))
    measured = {label: rows for label, rows in every.items() if (rows.source != "model").any()}
    chosen = list(measured.items()) or list(every.items())[:1]
    formulas, labelled = formulas_in(curves), plot.labelled(curves)
    # A formula's panel has its curve too. With no model of ours, that curve needs no other.
    predicted = {labelled[words.predicts].label for words in formulas.values() if words.predicts}
    chosen = [
        (label, rows)
        for label, rows in chosen
        if label not in predicted or "model" in set(rows.source)
    ]
    return dict(
        sorted(chosen, key=lambda panel: (panel[0] not in formulas, -panel[1].workload.nunique()))
    )
