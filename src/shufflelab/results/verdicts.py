"""Judge claims from the tables alone."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from shufflelab.results import single_shuffle
from shufflelab.results.facts import Facts
from shufflelab.results.figures import FigureSpec
from shufflelab.results.model_error import Error, Gap
from shufflelab.results.tables import Source, Tables

_TYPES = {
    **dict.fromkeys(["claim", "workload", "verdict"], str),
    **dict.fromkeys(["error", "tolerance", "low", "high", "at"], float),
    **dict.fromkeys(["figure", "whose"], str),
    "trials_needed": float,
    "why": str,
    "source": str,
}
COLUMNS = list(_TYPES)
UNEXPLAINED = "We know of no cause."
AS_RECORDED = " (recorded order)"
"""Tells apart, by name, a claim about a file's own order from the same one about its shuffles."""


class Tolerance(NamedTuple):
    """The error that a claim may have."""

    value: float
    of: str
    """What it is a tolerance for, as the report lists it."""
    is_relative: bool = False
    """Whether it, and so the claim's error, is a share of the formula's value."""


EXACT = Tolerance(0, "exact counts, and inequalities")

Check = Callable[[Tables], Gap | Error | None]
"""Returns a curve's `Gap`, or the `Error` of an exact count or inequality. It returns None for a
workload that the claim does not apply to, or could not fail on."""
Cause = Callable[[Tables, Error], str]
"""Names what a workload lacks that a claim needs, in a plain sentence; or returns ""."""


@dataclass(frozen=True)
class Claim:
    """One checkable statement, of a talk, of our own or of the user's."""

    name: str
    statement: str
    figure: FigureSpec[Any]
    """The figure that shows its error."""
    tolerance: Tolerance
    check: Check
    whose: Literal["talk", "ours", "user"] = "talk"
    causes: Sequence[Cause] = ()
    """The known reasons for it to fail, the likeliest first."""
    is_assumed: Callable[[Facts], bool] = lambda _facts: True
    """Tells whether a workload is of the kind that the talk assumes. If not, its row is ours."""
    leaves_out: str = ""
    """What the figure shows and the error does not count, if anything."""
    source: Source = "simulated"
    """Whether it is tested on random trials, or on data in its own order."""

    def error(self, tables: Tables) -> Error | None:
        """Measure how far it is from a workload's tables, in the unit of its tolerance."""
        gap = self.check(tables)
        if not isinstance(gap, Gap):
            return gap
        value, _, is_relative = self.tolerance
        # If both curves are smaller than the tolerance, even a formula of 0 would hold.
        is_small = not is_relative and gap.points[["value", "model"]].abs().max().max() < value
        return None if is_small and self.whose != "user" else gap.error(is_relative)


def judge(claims: Iterable[Claim], workload: str, tables: Tables) -> pd.DataFrame:
    """Return one workload's rows of claims.csv."""
    facts = Facts.read(tables) if "summary" in tables else None
    errors = ((claim, claim.error(tables)) for claim in claims if claim.figure.name in tables)
    rows = [
        _row(claim, workload, error, tables, facts) for claim, error in errors if error is not None
    ]
    return pd.DataFrame(rows, columns=COLUMNS).astype(_TYPES)


def verdict(error: Error, tolerance: float) -> str:
    """Compare the error's whole interval with the tolerance.

    >>> [verdict(Error(0.02, low, high), 0.03) for low, high in [(0, 0.03), (0, 0.04)]]
    ['holds', 'inconclusive']
    """
    if error.high <= tolerance:
        return "holds"
    return "fails" if error.low > tolerance else "inconclusive"


def _row(claim: Claim, workload: str, error: Error, tables: Tables, facts: Facts | None) -> tuple:
    tolerance = claim.tolerance.value
    outcome, needed, why = verdict(error, tolerance), np.nan, ""
    if outcome == "fails" and claim.whose != "user":  # theirs is not ours to explain
        why = next(filter(None, (cause(tables, error) for cause in claim.causes)), UNEXPLAINED)
    elif outcome == "inconclusive" and error.of_one_sample and error.value > tolerance:
        assert facts
        why = single_shuffle.why_undecided(facts)
    elif outcome == "inconclusive" and np.isinf(error.high):
        why = (
            "At least one point has no confidence interval, because it has only one trial or no "
            "samples; run more trials."
        )
    elif outcome == "inconclusive":
        needed = error.trials_needed(tolerance)
        why = f"About {needed:,.0f} trials would show whether the claim holds."
        if np.isnan(needed):
            why = "Deciding this claim would probably take more trials than can be run."
    numbers = error.value, tolerance, error.low, np.nan_to_num(error.high, posinf=np.nan)
    is_assumed = facts is None or claim.is_assumed(facts)
    about = claim.figure.name, claim.whose if is_assumed else "ours"
    return claim.name, workload, outcome, *numbers, error.at, *about, needed, why, claim.source
