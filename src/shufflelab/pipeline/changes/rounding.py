"""Look past the last printed digit, which another processor may round the other way."""

import numpy as np
import pandas as pd

_LAST_DIGIT = 1.001e-5  # of six
_NOISE = 1e-11
_OF_ERRORS = ("claims", "verdicts", "model_error", "points")
# A last digit can move a verdict's worst point, or a rounded estimate, by any amount.
_FRAGILE = ["at", "trials_needed", "why"]
# An error's interval stretches those of its points, and their last digits, by up to about this.
_MOST_WIDENING = 20


def without_rounding(
    name: str, old: pd.DataFrame, new: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return two forms of a table, made equal wherever rounding could explain a difference."""
    if old.shape != new.shape or list(old) != list(new):
        return old, new
    if "trials_needed" in new:
        old, new = old.drop(columns=_FRAGILE), new.drop(columns=_FRAGILE)
    # An error is a difference of two printed values, so it is only as exact as they are.
    slack = dict.fromkeys(new, 2 * _LAST_DIGIT if name in _OF_ERRORS else _NOISE)
    if name in _OF_ERRORS:
        slack |= dict.fromkeys(["low", "high"], _MOST_WIDENING * 2 * _LAST_DIGIT)
    columns = {
        column: np.where(
            _is_close(old[column], new[column], slack[column]), new[column], old[column]
        )
        for column in new
    }
    return pd.DataFrame(columns), new


def _is_close(old_cells: pd.Series, new_cells: pd.Series, slack: float) -> pd.Series:
    old, new = (
        pd.to_numeric(cells, errors="coerce").astype(float) for cells in (old_cells, new_cells)
    )
    # A count is printed in full, so it must match in full.
    counts_differ = (old % 1 == 0) & (new % 1 == 0) & ((old - new).abs() > 1)
    return ~counts_differ & np.isclose(old, new, rtol=_LAST_DIGIT, atol=slack)
