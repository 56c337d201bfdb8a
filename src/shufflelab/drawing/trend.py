"""Draw a sweep's metric, against the first key that it varies."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy

from shufflelab.base.arrays import thinned
from shufflelab.drawing import descriptions
from shufflelab.drawing.descriptions import CurvesDescription, Series, TrendDescription
from shufflelab.drawing.marks import Pen, how_to_read
from shufflelab.drawing.math_labels import key_labels
from shufflelab.drawing.painting import paint_curves
from shufflelab.drawing.pens import as_numbers, pens_for, worth_naming
from shufflelab.drawing.scales import log_down_to_zero, scale_x, scale_y
from shufflelab.drawing.sheet import MOST_PANELS, Key, Sheet, titled
from shufflelab.drawing.style import GREY

_MOST_LINES = 8
_BESIDE_FORMULAS = 2
_MORE = "The CSV table has more curves."


def draw_trend(trend: TrendDescription, table: pd.DataFrame, study: str) -> Figure:
    """Draw the table."""
    first, *second = varied = table.columns[: table.columns.get_loc("metric")]
    x_label, *second_label = key_labels(list(varied), trend.labels)
    table = table.assign(**{key: table[key].map(_text) for key in (*varied, "at")})
    steps = list(table[first].unique())
    numbers = as_numbers(steps) if steps else None
    places = dict(zip(steps, range(len(steps)) if numbers is None else numbers, strict=True))
    has_series = "series" in table and table.series.nunique() > 1
    ats, hint = _choose(trend, table, MOST_PANELS if second or has_series else _MOST_LINES)
    shown = table[table["at"].isin(ats)].assign(x=lambda rows: rows[first].map(places))
    shown = shown.sort_values("x", kind="stable")
    if trend.of_errors:  # they have no model, and are joined by lines
        shown = pd.concat([shown.assign(source="model"), shown])
    headings = [_name(trend, at) for at in ats] if second or has_series else []
    panels = [shown[shown["at"] == at] for at in ats] if headings else [shown]
    if second and has_series:
        headings, panels, hint = _by_series_too(trend, headings, panels, hint)
    sheet = Sheet(headings or ("",))
    if has_series and not second:
        entries = _draw_series(trend, sheet, panels)
    elif second:
        pens = pens_for(list(table[second[0]].unique()))
        entries = _draw_lines(sheet, panels, second[0], pens, str, trend.of_errors)
    else:
        name = _names(trend, shown).__getitem__
        entries = _draw_lines(sheet, panels, "at", pens_for(ats), name, trend.of_errors)
    if trend.of_errors:
        entries += _draw_tolerances(sheet, panels)
    for axes in sheet.panels:
        _scale(trend, axes, shown, numbers)
    if not steps:
        sheet.panels[0].set(xticks=[], yticks=[])
        sheet.panels[0].text(0.5, 0.5, "Nothing to show for this sweep", ha="center")
    elif numbers is None:
        sheet.name_places(steps)
    how = "Bars: 95% intervals." if trend.of_errors else how_to_read(set(shown.source), "simulated")
    key = Key(entries, how, [hint, trend.remark], *second_label)
    return sheet.finish(titled(trend.title, study, trend.settings), x_label, trend.y_label, key)


def _draw_lines(
    sheet: Sheet,
    panels: list[pd.DataFrame],
    column: str,
    pens: dict[str, Pen],
    name: Callable[[str], str],
    side_by_side: bool,
) -> list[Artist]:
    """Draw a line for each value of a column, and return the legend's entries."""
    for axes, rows in zip(sheet.panels, panels, strict=True):
        curves = rows.groupby(column, sort=False)
        for place, (value, curve) in enumerate(curves):
            earlier = len(axes.lines)
            pens[str(value)].draw(axes, curve)
            if side_by_side:  # so that long intervals do not hide each other
                shift = (place - (len(curves) - 1) / 2) * rcParams["lines.linewidth"] / 72
                for line in axes.lines[earlier:]:
                    line.set_transform(offset_copy(axes.transData, sheet.figure, shift))
    sources = {value: set(rows.source) for value, rows in pd.concat(panels).groupby(column)}
    named = worth_naming([value for value in pens if value in sources])
    return [pens[value].entry(name(value), sources[value]) for value in named]


def _draw_tolerances(sheet: Sheet, panels: list[pd.DataFrame]) -> list[Artist]:
    """Draw a level line at each tolerance of the claims that are shown, and return its entry."""
    lines = [
        axes.axhline(tolerance, color=GREY, alpha=0.5, zorder=1.8, label="tolerance")
        for axes, rows in zip(sheet.panels, panels, strict=True)
        for tolerance in rows.tolerance[rows.tolerance > 0].unique()
    ]
    return [*lines[:1]]


def _draw_series(trend: TrendDescription, sheet: Sheet, panels: list[pd.DataFrame]) -> list[Artist]:
    """Draw each panel's series as a workload's own figure does, and return the legend's entries."""
    every = pd.concat(panels)
    curves = CurvesDescription(descriptions.with_any_other(trend.series)(every))
    entries: dict[object, Artist] = {}
    for axes, rows in zip(sheet.panels, panels, strict=True):
        key = paint_curves(curves, axes, rows, (), None)
        entries |= {entry.get_label(): entry for entry in key.entries}
    for words in trend.series.values():  # a panel that lacks the model needs no entry of its own
        if words.model and words.named({"model"}) in entries:
            entries.pop(words.label, None)
    return list(entries.values())


def _by_series_too(
    trend: TrendDescription, headings: list[str], panels: list[pd.DataFrame], hint: str
) -> tuple[list[str], list[pd.DataFrame], str]:
    """On a grid the lines are the second key's, so each series needs panels of its own."""
    parts = []
    for place, panel in reversed(list(enumerate(panels))):  # the largest sizes are kept first
        for name, rows in panel.groupby("series", sort=False):
            words = trend.series.get(str(name), Series(str(name)))
            shown = pd.concat([rows, words.predicted(panel)])
            parts.append((place, f"{words.label}, {headings[place]}", shown))
    _, names, kept = zip(*sorted(parts[:MOST_PANELS], key=lambda part: part[0]), strict=True)
    return list(names), list(kept), _MORE if len(kept) < len(parts) else hint


def _choose(trend: TrendDescription, table: pd.DataFrame, most: int) -> tuple[list[str], str]:
    """Return the values of `at` that fit in the figure, and a note if any are left out."""
    if not (every := list(table["at"].unique())):
        return [], ""
    if trend.of_errors:
        formulas = list(table["at"][table.whose == "user"].unique())
        others = table[table.whose != "user"]
        # Beside the user's formulas, errors that are only noise would hide theirs.
        others = others[others.low > others.tolerance] if formulas else others[others.value > 0]
        most_errors = _BESIDE_FORMULAS if formulas else trend.most_errors
        largest = others.groupby("at").value.max().nlargest(most_errors).index
        chosen = [*formulas, *(at for at in every if at in largest)]
        which = _MORE if formulas else f"Shown: the {len(chosen)} largest of {len(every)} errors."
        return chosen, which if len(chosen) < len(every) else ""
    measured = list(table["at"][table.source != "model"].unique()) or every
    if as_numbers(measured) is not None:
        measured.sort(key=float)
    chosen = thinned(np.array(measured), most).tolist() if measured else []
    return chosen, _MORE if len(chosen) < len(measured) else ""


def _names(trend: TrendDescription, table: pd.DataFrame) -> dict[str, str]:
    """Name each line. Where claims have different tolerances, say which is whose."""
    if trend.of_errors and table.tolerance.nunique() > 1:
        limits = zip(table["at"], table.tolerance, strict=True)
        return {claim: f"{claim}, tolerance {tolerance:g}" for claim, tolerance in limits}
    return {at: _name(trend, at) for at in table["at"]}


def _name(trend: TrendDescription, at: str) -> str:
    return trend.at.format(f"{int(at):,}{trend.unit}" if at.isdigit() else at)


def _scale(
    trend: TrendDescription, axes: Axes, rows: pd.DataFrame, numbers: np.ndarray | None
) -> None:
    if numbers is not None:
        axes.update_datalim([(numbers.min(), 1), (numbers.max(), 1)], updatey=False)
        is_whole = bool((numbers % 1 == 0).all())
        scale_x(axes, pd.Series(numbers), _span_decades(numbers), is_whole)
    scale_y(axes, rows.value, trend.log_y)
    if trend.of_errors and axes.get_yscale() == "log" and 0 in rows[["value", "low"]].to_numpy():
        log_down_to_zero(axes, "y", rows.value)


def _span_decades(numbers: np.ndarray) -> bool:
    """Tell whether most would be crowded at one end of a linear axis. A 0 is left out."""
    if numbers.min() < 0 or len(positive := numbers[numbers > 0]) < 2:
        return False
    low, high = positive.min(), positive.max()
    if len(positive) == 2:
        return bool(high >= 100 * low)
    return bool(high >= 20 * low and np.median(positive) < high / 3)


def _text(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)
