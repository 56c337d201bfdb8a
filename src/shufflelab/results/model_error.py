"""How far a model is from a measurement, with an interval for that distance."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy  # it loads each part on first use
from numpy.typing import ArrayLike

from shufflelab.base.limits import MOST_TRIALS
from shufflelab.results import single_shuffle
from shufflelab.results.facts import Facts
from shufflelab.results.figures import FigureSpec
from shufflelab.results.tables import CONFIDENCE, Source, Tables, student_quantile

_ROUND_TRIALS = [*(digit * 10**power for power in range(5) for digit in range(1, 10)), MOST_TRIALS]


class Error(NamedTuple):
    """How far a claim is from the measurement, with a 95% interval for that distance.

    For an inequality it is the amount by which the inequality is broken: 0 where it is kept.
    """

    value: float
    low: float
    high: float
    at: float = np.nan
    """The x of the worst point."""
    trials_needed: Callable[[float], float] = lambda _: np.nan
    """Given the tolerance, estimates the config's `trials` that would decide it; or returns NaN."""
    of_one_sample: bool = False
    """Whether it is a file's own order. `low` is then the part that no shuffle would explain."""

    @classmethod
    def exactly(cls, value: float) -> "Error":
        """Wrap an error that involves no chance."""
        return cls(value, value, value)


class Gap(NamedTuple):
    """Measured points beside their model. A claim's tolerance sets the unit of their distance."""

    points: pd.DataFrame
    """As `beside_model` gives them. With a column `lowest`, any value from it up to the model
    is allowed."""
    most: float = np.inf
    """The largest value that is possible."""

    def error(self, relative: bool) -> Error | None:
        """Find the worst point's distance.

        A relative one is a share of the model; or of the measurement, where the model is next to 0.
        """
        points, scale = self.points, np.ones(len(self.points))
        if relative:
            model, top = points.model.abs(), np.fmax(points.high, points.value)
            scale = np.where(model > top / 1000, model, np.where(points.value > 0, top, np.inf))
        lowest = points.lowest if "lowest" in points else points.model
        return worst_point(points, lowest, points.model, scale, self.most)


def curve_gap(
    tables: Tables,
    figure: FigureSpec[Any],
    source: Source = "simulated",
    series: Sequence[str] = (),
    model: str | None = None,
) -> Gap:
    """Compare a figure's measured series (by default, all) with their models."""
    points = beside_model(tables, figure, series, model=model, source=source)
    return Gap(points, 1 if figure.is_share else np.inf)


def beside_model(
    tables: Tables,
    figure: FigureSpec[Any],
    series: Sequence[str] = (),
    *,
    model: str | None = None,
    source: Source = "simulated",
) -> pd.DataFrame:
    """Return the points of measured series (by default, all), with columns `model` and `trials`.

    The model is the series of the same name, unless one is named. One more column, `trials_of`,
    tells how many trials the point would get if the config asked for another number.
    """
    table, facts = tables[figure.name], Facts.read(tables)
    names, sources = table.series.to_numpy(), table.source.to_numpy()
    is_chosen = (sources == source) & (np.isin(names, series) if series else True)
    measured = table[is_chosen]
    trials_of = {name: partial(facts.trials_of, figure.name, name) for name in set(measured.series)}
    trials = {name: of_series(facts.trials) for name, of_series in trials_of.items()}
    measured = measured.assign(
        trials=measured.series.map(trials), trials_of=measured.series.map(trials_of)
    )
    if source == "recorded" and facts.is_file:
        measured = single_shuffle.beside(measured, table, figure, facts)
    is_model, x = sources == "model", table.x.to_numpy()
    places = zip(names[is_model], x[is_model], strict=True)
    models = dict(zip(places, table.value.to_numpy(float)[is_model], strict=True))
    chosen = zip(names[is_chosen], x[is_chosen], strict=True)
    predicted = np.array([models.get((model or name, at), np.nan) for name, at in chosen], float)
    points = measured.assign(series=model or measured.series, model=predicted)
    return points[~np.isnan(predicted)].reset_index(drop=True)


def worst_point(
    points: pd.DataFrame,
    lowest: ArrayLike,
    highest: ArrayLike,
    scale: ArrayLike = 1,
    most: float = np.inf,
) -> Error | None:
    """Find how far measured points lie outside what a claim allows, in units of `scale`.

    Their intervals are widened to allow for looking at many points, though not past 0 or `most`.
    A point that has none (NaN) keeps the claim from holding. A file's point counts against the
    claim only by as much as it lies beyond single shuffles.
    """
    if points.empty:
        return None
    x, value, low, high = (points[c].to_numpy(float) for c in ("x", "value", "low", "high"))
    lowest, highest, scale = (np.asarray(a, float) for a in (lowest, highest, scale))
    trials = int(points.trials.min())
    single, joint = (student_quantile(max(trials, 2), n) for n in (1, len(points)))
    standard_error = np.maximum(high - value, value - low) / single / scale
    low, high = ((value + (end - value) * joint / single).clip(0, most) for end in (low, high))

    def outside(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
        return np.maximum(top - highest, lowest - bottom) / scale

    def trials_in_config(tolerance: float) -> float:
        needed = _trials_needed(gaps, standard_error, trials, tolerance)
        shares = set(points.get("trials_of", ()))
        enough = (n for n in _ROUND_TRIALS if min([n, *(of(n) for of in shares)]) >= needed)
        return next(enough, np.nan)

    gaps = np.nan_to_num(outside(value, value), nan=0)
    worst, at_least = max(gaps.max(), 0), outside(low, high)
    if "strays" in points:
        beyond = (np.abs(value - points.by_chance) - points.strays).to_numpy() / scale
        at_least = np.minimum(at_least, beyond)
    return Error(
        float(worst),
        float(np.fmax.reduce(at_least, initial=0)),
        float(np.where(np.isnan(low), np.inf, np.fmax(outside(high, low), 0)).max()),
        x[gaps.argmax()] if worst else np.nan,
        trials_in_config,
        of_one_sample="strays" in points,
    )


def _trials_needed(gaps: np.ndarray, errors: np.ndarray, trials: int, tolerance: float) -> float:
    """Scale the standard errors by 1/√trials, until one point is outside or all are inside."""
    if trials < 2 or np.isnan(errors).any():
        return np.nan
    # The worst of many points is off by about `luck` standard errors, now and in a later run.
    luck = max(scipy.special.ndtri(1 - 1 / (2 * len(gaps))), 1)
    width = scipy.special.ndtri(1 - (1 - CONFIDENCE) / (2 * len(gaps)))
    is_noise = (gaps > 0) & (gaps < student_quantile(trials, len(gaps)) * errors) & (tolerance > 0)
    room = tolerance - np.where(is_noise, 0, gaps)
    with np.errstate(divide="ignore", invalid="ignore"):
        one_out = (((width + 1) * errors / room) ** 2)[room < 0]
        all_in = np.nan_to_num(((width + luck) * errors / room) ** 2, posinf=np.inf)
    return trials * max(one_out.min() if len(one_out) else all_in.max(), 2)
