"""Draw curves: models as lines, and measurements as markers with intervals."""

from collections.abc import Mapping, Sequence
from itertools import count

import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.colors import to_hex

from shufflelab.drawing.descriptions import CurvesDescription, Series, formulas_in
from shufflelab.drawing.marks import Pen, how_to_read, own_data
from shufflelab.drawing.scales import scale_x, scale_y
from shufflelab.drawing.sheet import Key
from shufflelab.drawing.style import COLOURS, GREY


def paint_curves(
    plot: CurvesDescription,
    axes: Axes,
    table: pd.DataFrame,
    series: Sequence[str],
    first: int | None,
) -> Key:
    """Draw those series (if none, the usual ones), in their own pens or from `first` on."""
    chosen = plot.chosen(table, series)
    curves = {name: words.rows(name, table) for name, words in chosen.items()}
    shown = pd.concat([table[:0], *curves.values()])
    pens = pens_of(plot, table, series, first)
    alone = not first and shown[shown.source != "model"].series.nunique() == 1
    entries, dotted = [], {}
    for name, words in chosen.items():
        if words.like in pens:
            pens[words.like]._replace(dashes=":", weight=0.6).draw(axes, curves[name])
            dotted[words.label] = Pen(GREY, ":", weight=0.6).entry(words.label, ["model"])
            continue
        rows, pen = curves[name], pens[name]
        label = words.named(set(rows.source))
        parts = [(pen, rows, label)]
        if alone:  # the user's own data stands out, where no colour need tell whose it is
            is_recorded = rows.source == "recorded"
            ink = pen._replace(colour=to_hex(rcParams["text.color"]))
            recorded = ink, rows[is_recorded], f"{words.label}, {own_data(plot.randomised)}"
            parts = [(pen, rows[~is_recorded], label), recorded]
        else:
            pen.guide(axes, rows)
        for pen, rows, label in parts:
            if len(rows):
                pen.draw(axes, rows)
                entries.append(pen.entry(label, set(rows.source)))
    scale(plot, axes, shown)
    heading = plot.how_to_read or how_to_read(set(shown.source), plot.randomised)
    return Key([*entries, *dotted.values()], heading)


def pens_of(
    plot: CurvesDescription, table: pd.DataFrame, series: Sequence[str], first: int | None
) -> dict[str, Pen]:
    """Return each series' fixed pen or, if `first` is set, the pens from that number on."""
    labelled, chosen = plot.labelled(table), plot.chosen(table, series)
    leading = [name for name, words in chosen.items() if words.like not in chosen]
    if first is not None:
        return {name: Pen.number(index) for index, name in enumerate(leading, start=first)}
    drawn = {name: words for name, words in {**labelled, **chosen}.items() if not words.like}
    taken = {words.pen for name, words in drawn.items() if len(words.rows(name, table))}
    free = (number for number in count() if number not in taken)
    numbers = {
        name: next(free) if words.pen is None else words.pen for name, words in drawn.items()
    }
    pens = {name: Pen.number(numbers[chosen[name].like or name]) for name in leading}
    return _with_formulas(pens, chosen, table)


def _with_formulas(
    pens: dict[str, Pen], chosen: Mapping[str, Series], table: pd.DataFrame
) -> dict[str, Pen]:
    """A curve's only line takes its colour. Any other formula takes one that is not in use."""
    formulas = [name for name in formulas_in(table) if name in pens]
    sources = {name: set(chosen[name].rows(name, table).source) for name in pens if formulas}
    used = {pens[name].colour for name, drawn in sources.items() if drawn and name not in formulas}
    unused = (pen for pen in map(Pen.number, range(len(COLOURS))) if pen.colour not in used)
    for name in formulas:
        curve = str(chosen[name].predicts)
        if sources.get(curve) and "model" not in sources[curve]:
            pens[name] = Pen(pens[curve].colour)
            sources[curve].add("model")
        else:
            pens[name] = next(unused, pens[name])
    return pens


def scale(plot: CurvesDescription, axes: Axes, shown: pd.DataFrame) -> None:
    """Scale a plot's axes to the rows that are drawn on them."""
    scale_x(axes, shown.x, plot.log_x, plot.whole_x)
    scale_y(axes, shown.value, plot.log_y)
