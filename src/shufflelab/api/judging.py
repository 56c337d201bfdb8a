"""Compare a user's formula with a measured curve, by the rules of claims.csv."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from shufflelab.base.functions import free_name
from shufflelab.base.html import template
from shufflelab.results.figures import FigureSpec
from shufflelab.results.formula_claims import formula_claim
from shufflelab.results.formulas import Predict, Range, formula_rows
from shufflelab.results.tables import Source, Tables, as_stored, join
from shufflelab.results.verdicts import Tolerance, verdict

Formula = Callable[..., Any]

_BEST_FIRST = "holds", "inconclusive", "fails"
_SENTENCE = template("""\
<b>{{ verdict }}</b> on the {{ source }} curve: the worst error is {{ "%.3g" % error }}
{%- if at is not none %}, at x = {{ "{:,.10g}".format(at) }}{% endif %} \
(95% interval {{ "%.3g" % low }} to {{ "%.3g" % high }}), \
against a tolerance of {{ "%g" % tolerance }}""")


class Verdict(NamedTuple):
    """Whether a formula agrees with a measured curve."""

    verdict: str
    """`holds`, `fails`, or `inconclusive` if chance could explain either."""
    error: float
    """The largest error on the curve. `low` to `high` is its 95% confidence interval."""
    low: float
    high: float
    tolerance: float
    at: float | None
    """The x of the largest error, or None if there is no error."""
    source: Source
    """The curve that this is about: `simulated`, or `recorded` for the data's own order."""

    def _repr_html_(self) -> str:
        return _SENTENCE.render(self._asdict())


def takes_data(formula: Formula, args: Mapping[str, Any]) -> bool:
    """Tell `formula(x, data, **args)` from `formula(x, **args)`."""
    try:
        parameters = list(inspect.signature(formula).parameters.values())
    except ValueError:  # as for NumPy's own functions
        return False
    return any(
        second.name not in args
        and second.kind in (second.POSITIONAL_ONLY, second.POSITIONAL_OR_KEYWORD)
        and (second.default is second.empty or second.name == "data")
        for second in parameters[1:2]
    )


def judge_formula(
    tables: Tables,
    figure: FigureSpec[Any],
    measured: pd.DataFrame,
    predict: Predict,
    within: Range,
    tolerance: Tolerance,
) -> Verdict:
    """Add the formula to the figure's table, and return the worst verdict that a build would."""
    table = tables[figure.name]
    name = free_name("formula", set(table.series))
    # Rounded as the measurements are, so that an exact formula has no error.
    model = as_stored(figure.name, formula_rows(name, predict, table, measured, within))
    with_formula = {**tables, figure.name: join(table, model)}
    verdicts = []
    for source in measured.source.unique():
        claim = formula_claim(name, figure, measured.series.iloc[0], source, tolerance)
        error = claim.error(with_formula)
        assert error is not None
        outcome = verdict(error, tolerance.value)
        at = None if np.isnan(error.at) else float(error.at)
        verdicts.append(Verdict(outcome, *error[:3], tolerance.value, at, source))
    return max(verdicts, key=lambda each: (_BEST_FIRST.index(each.verdict), each.error))
