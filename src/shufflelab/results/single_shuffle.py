"""How far one shuffle of a file's data may be from the mean of many.

Even a trace in perfectly random order is only one shuffle, and a random graph only one wiring.
"""

from typing import Any

import numpy as np
import pandas as pd
import scipy  # it loads each part on first use

from shufflelab.results.facts import Facts
from shufflelab.results.figures import FigureSpec
from shufflelab.results.tables import CONFIDENCE, UNSEEN, student_quantile

_CURVES = 10
"""A file is judged on about so many curves, and chance must seldom fail it on any of them."""


def beside(
    recorded: pd.DataFrame, table: pd.DataFrame, figure: FigureSpec[Any], facts: Facts
) -> pd.DataFrame:
    """Add to a file's points `by_chance`, the shuffles' mean, and `strays`, how far one may be."""
    trials, looks = max(facts.trials, 2), _CURVES * max(len(recorded), 1)
    shuffles = table[table.source == "simulated"].set_index(["series", "x"])
    shuffles = shuffles.reindex(pd.MultiIndex.from_frame(recorded[["series", "x"]]))
    mean, low, high = (shuffles[column].to_numpy(float) for column in ("value", "low", "high"))
    margin = np.maximum(high - mean, mean - low)
    # Student's interval for one more trial, at all the points at once.
    strays = (
        student_quantile(trials, looks) / student_quantile(trials) * margin * np.sqrt(trials + 1)
    )
    if figure.is_heavy_tailed:
        # One hub can make a point. The margin has room for the largest surprise that any trial
        # had, and a bin that a hub fills holds fewer other nodes to average it with.
        with np.errstate(divide="ignore", invalid="ignore"):
            crowding = np.fmax(recorded.value.to_numpy() / mean, 1)
        strays = (strays + margin * trials / UNSEEN) * crowding
    elif figure.one_event:
        # A count of rare events has a longer tail than a normal one (Cornish and Fisher).
        events = (scipy.special.ndtri((1 - CONFIDENCE) / (2 * looks)) ** 2 - 1) / 6
        strays += events * figure.one_event(facts, table.x.nunique())
    if facts.has_one_order:
        recorded = recorded.assign(low=recorded.value, high=recorded.value)
    return recorded.assign(by_chance=mean, strays=strays)


def why_undecided(facts: Facts) -> str:
    """Explain an error that is past its tolerance, but not past what a shuffle may have."""
    if facts.trials == 1:
        return (
            f"One trial cannot show how far {facts.SAMPLE} may be from the formula; run more "
            "trials."
        )
    return (
        f"The error may be chance: judging by {facts.trials:,} trials, {facts.SAMPLE} may be just "
        "as far from the formula."
    )
