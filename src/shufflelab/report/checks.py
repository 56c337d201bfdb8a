"""Rows of claims.csv, for a reader: a few under a figure, or all of them."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from markupsafe import Markup

from shufflelab.base.html import template
from shufflelab.report.text import (
    badge,
    code,
    html_in_words,
    html_table,
    in_words,
    show_html,
    table,
)
from shufflelab.results.verdicts import Claim
from shufflelab.workloads.subjects import BY_KIND

VERDICTS = ["holds", "fails", "inconclusive"]

_NAME = '<strong>{{ row.claim }}</strong>{% if row.whose == "ours" %} (ours){% endif %}'
_LINE = template(
    "<p>{{ badge(row.verdict) }} "
    + _NAME
    + """\
{% if workloads != ["examples"] %}, on {{ names(workloads) }}{% endif %}.
{%- if row.tolerance %} Its worst error is {{ error }}, \
against a tolerance of {{ "%g" % row.tolerance }}.{% endif %}
{%- if row.why is string %} {{ row.why }}{% endif %}</p>
""",
    badge=badge,
)
_CLAIM = template(
    "<details{% if is_open %} open{% endif %}><summary>"
    + _NAME
    + """: {{ summary }}</summary>\
<p>{{ statement }} The tolerance is {{ "%g" % row.tolerance }}, \
and the figure is <code>{{ row.figure }}</code>.</p>{{ numbers }}
{%- for why, rows in reasons %}<p><strong>On {{ names(rows.workload) }}:</strong> {{ why }}</p>
{%- endfor %}</details>
"""
)


def tally(verdicts: pd.Series) -> str:
    """Count verdicts in words.

    >>> tally(pd.Series(["holds", "holds", "fails"]))
    '2 hold and 1 fails'
    """
    forms = [("holds", "hold"), ("fails", "fail"), ("is inconclusive", "are inconclusive")]
    counts = [int((verdicts == verdict).sum()) for verdict in VERDICTS]
    parts = [f"{n} {form[n > 1]}" for n, form in zip(counts, forms, strict=True) if n]
    return in_words(parts or ["none could be made"])


def show_verdicts(claims: pd.DataFrame) -> None:
    """Give each claim a line for the workloads where it holds, and one for each where not."""
    lines = []
    for _, rows in claims.groupby("claim", sort=False):
        holding = rows[rows.verdict == "holds"]
        if len(holding):
            lines.append(_line(next(holding.nlargest(1, "error").itertuples()), holding.workload))
        others = rows[rows.verdict != "holds"].itertuples()
        lines += [_line(row, [row.workload]) for row in others]
    show_html("".join(lines), "verdicts")


def every_claim() -> list[Claim]:
    """List all the subjects' claims, each name once."""
    claims = (claim for subject in BY_KIND.values() for claim in subject.claims())
    return list({claim.name: claim for claim in claims}.values())


def show_tolerances() -> None:
    """Tabulate the tolerances that the claims have."""
    tolerances = {claim.tolerance for claim in every_claim()}
    allowed = {
        of: f"{value:g} of the formula's value" if is_relative else f"{value:g}"
        for value, of, is_relative in sorted(tolerances, key=lambda each: (each.is_relative, each))
    }
    table({"tolerance": allowed}, corner="what is compared")


def show_all_checks(verdicts: pd.DataFrame, claims: Iterable[Claim]) -> None:
    """List every check, in the order of the claims. What always holds starts folded."""
    blocks = (_checks_of(claim, verdicts[verdicts.claim == claim.name]) for claim in claims)
    show_html("".join(blocks), "checks")


def _checks_of(claim: Claim, rows: pd.DataFrame) -> str:
    if rows.empty:
        return ""
    counts = rows.verdict.value_counts()
    marks = (badge(verdict) + f" on {counts[verdict]}" for verdict in VERDICTS if verdict in counts)
    cells = (
        [
            code(str(row.workload)),
            badge(str(row.verdict)),
            _number(row.error),
            _interval(row),
            _at(row),
        ]
        for row in rows.itertuples()
    )
    return _CLAIM.render(
        row=next(rows.itertuples()),
        is_open=set(counts.index) != {"holds"},
        summary=html_in_words(marks) if len(rows) > 1 else badge(counts.index[0]),
        statement=claim.statement,
        numbers=html_table(["workload", "verdict", "error", "95% interval", "worst at x"], cells),
        reasons=rows[rows.verdict != "holds"].dropna(subset="why").groupby("why", sort=False),
        names=_names,
    )


def _line(row: Any, workloads: Iterable[Any]) -> str:
    return _LINE.render(row=row, workloads=list(workloads), error=_number(row.error), names=_names)


def _names(workloads: Iterable[str]) -> Markup:
    return html_in_words(map(code, workloads))


def _interval(row: Any) -> str:
    if pd.isna(row.high):
        return "none"
    return "exact" if row.low == row.high else f"{_number(row.low)} to {_number(row.high)}"


def _at(row: Any) -> str:
    return "" if pd.isna(row.at) else f"{row.at:,.10g}"


def _number(error: float) -> str:
    """Keep two digits, and no exponent.

    >>> _number(0.000012345), _number(0.5), _number(120.0)
    ('0.000012', '0.5', '120')
    """
    return "" if pd.isna(error) else f"{float(f'{error:.2g}'):,.7f}".rstrip("0").rstrip(".")
