"""Draw a `Trend`: a sweep's metric, against the first key that it varies."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from shufflelab.base.arrays import thinned
from shufflelab.drawing.marks import how_to_read
from shufflelab.drawing.overlay import MOST_PANELS
from shufflelab.drawing.painting import titled
from shufflelab.drawing.pens import as_numbers, pens_for, worth_naming
from shufflelab.drawing.plot import Trend
from shufflelab.drawing.scales import scale_x, scale_y
from shufflelab.drawing.sheet import Key, Sheet

_MOST_LINES = 8


def draw_trend(trend: Trend, table: pd.DataFrame, study: str) -> Figure:
    """Draw the table."""
    first, *second = table.columns[: table.columns.get_loc("metric")]
    table = table.assign(**{key: table[key].map(_text) for key in (first, *second, "at")})
    steps = list(table[first].unique())
    numbers = as_numbers(steps)
    places = dict(zip(steps, range(len(steps)) if numbers is None else numbers, strict=True))
    ats, hint = _choose(trend, table, MOST_PANELS if second else _MOST_LINES)
    shown = table[table["at"].isin(ats)].assign(x=lambda rows: rows[first].map(places))
    shown = shown.sort_values("x", kind="stable")
    if trend.of_errors:  # joined by lines, and without their wide intervals, which would tangle
        shown = pd.concat([shown.assign(source="model"), shown.assign(low=np.nan)])
    line, sources = [*second, "at"][0], set(shown.source)
    pens = pens_for(list(table[line].unique()) if second else ats)
    sheet = Sheet([_name(trend, at) for at in ats] if second and ats else ("",))
    for place, axes in enumerate(sheet.panels):
        rows = shown[shown["at"].isin(ats[place : place + 1])] if second else shown
        for value, curve in rows.groupby(line, sort=False):
            pens[value].draw(axes, curve)
        _scale(trend, axes, shown, numbers)
    if numbers is None:
        sheet.name_places(steps)
    labels = {v: v if second else _name(trend, v) for v in worth_naming(list(pens))}
    entries = [pens[value].entry(label, sources) for value, label in labels.items()]
    how = hint if trend.of_errors else f"{how_to_read(sources, 'simulated')} {hint}".strip()
    key = Key(
        entries,
        "\n".join(
            filter(None, [f"{how} {trend.remark}".strip(), *(f"{name}:" for name in second)])
        ),
    )
    return sheet.finish(titled(trend.title, study), first, trend.y_label, key)


def _choose(trend: Trend, table: pd.DataFrame, most: int) -> tuple[list[str], str]:
    """Give the `at`s that there is room for, and a word on any that there is not."""
    every = list(table["at"].unique())
    if trend.of_errors:
        largest = table[table.value > 0].groupby("at").value.max().nlargest(most).index
        chosen = [at for at in every if at in largest]
        which = f"The {len(chosen)} largest of {len(every)}. " * (len(chosen) < len(every))
        return chosen, f"{which}The table has the intervals."
    measured = list(table["at"][table.source != "model"].unique()) or every
    if as_numbers(measured) is not None:
        measured.sort(key=float)
    chosen = thinned(np.array(measured), most).tolist() if measured else []
    return chosen, "The table has more." if len(chosen) < len(measured) else ""


def _name(trend: Trend, at: str) -> str:
    return trend.at.format(f"{int(at):,}{trend.unit}" if at.isdigit() else at)


def _scale(trend: Trend, axes: Axes, rows: pd.DataFrame, numbers: np.ndarray | None) -> None:
    if numbers is not None:
        low, high = numbers.min(), numbers.max()
        crowded = low > 0 and high >= 20 * low and np.median(numbers) < high / 3
        log = bool(crowded or (len(numbers) == 2 and high >= 100 * low > 0))
        axes.update_datalim([(low, 1), (high, 1)], updatey=False)
        scale_x(axes, pd.Series(numbers), log, whole=bool((numbers % 1 == 0).all()))
    scale_y(axes, rows.value, trend.log_y)


def _text(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)
