"""The user's own formulas: each with its verdict and its figure, and along any sweep."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import pandas as pd

from shufflelab.base.html import template
from shufflelab.drawing.selection import possible_series
from shufflelab.report.checks import formula_verdict, tally
from shufflelab.report.pictures import show, show_small
from shufflelab.report.results import Folder, Results, StudyFolder
from shufflelab.report.text import show_html
from shufflelab.results.labels import MODEL_ERROR

_ALONG = template("""\
{% for name, outcome in tallies %}<p><strong>{{ name }}</strong>, at the points of the sweep \
<code>{{ sweep }}</code>: {{ outcome }}.</p>{% endfor %}""")


def show_formulas(results: Results, kind: str) -> None:
    """Draw each formula for one kind of workload beside its curve, and its error in each sweep."""
    for workload in results.of_kind(kind):
        for formula, verdicts in _judged(workload):
            show(formula.figure, [workload], _with_its_curve(workload, formula), verdicts=False)
            show_html(verdicts, "verdicts")
    for sweep in results.sweeps(kind):
        if len(_swept(sweep)):
            show(MODEL_ERROR, [sweep])
            show_html(_along(sweep), "verdicts")


def show_formula_cards(results: Results) -> None:
    """Show each formula's verdict and a small picture, as the overview does for a finding."""
    for workload in results.workloads:
        for formula, verdicts in _judged(workload):
            show_html(verdicts, "finding")
            show_small(workload, formula.figure, _with_its_curve(workload, formula))
    for sweep in results.studies:
        if sweep.facts.kind == "sweep" and len(swept := _swept(sweep)):
            show_html(_along(sweep), "finding")
            show_small(sweep, MODEL_ERROR, list(swept.claim))


def _judged(workload: Folder) -> Iterator[tuple[Any, str]]:
    """Yield each formula with the lines of its verdicts. Both tables have the config's order."""
    rows = workload.formulas.itertuples(), workload.formula_verdicts.itertuples()
    pairs = zip(*rows, strict=True) if len(workload.formula_verdicts) else []
    for _, group in groupby(pairs, lambda pair: pair[0].name):
        formulas, verdicts = zip(*group, strict=True)
        yield formulas[0], "".join(map(formula_verdict, formulas, verdicts))


def _swept(sweep: StudyFolder) -> pd.DataFrame:
    return sweep.table("verdicts").query("whose == 'user'")


def _with_its_curve(workload: Folder, formula: Any) -> Sequence[str]:
    """Pick those two series; or keep the figure whole, if it does not draw the curve by itself."""
    drawable = possible_series(workload.drawing(formula.figure), workload.to_draw(formula.figure))
    return [formula.series, formula.name] if formula.series in drawable else []


def _along(sweep: StudyFolder) -> str:
    verdicts = _swept(sweep).groupby("claim", sort=False).verdict
    return _ALONG.render(sweep=sweep.name, tallies=verdicts.agg(tally).items())
