"""Rows of claims.csv, for a reader: a few under a figure, or all of them."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import pandas as pd
from markupsafe import Markup

from shufflelab.base.html import template
from shufflelab.base.units import two_digits
from shufflelab.report import text
from shufflelab.report.text import badge, code, show_html
from shufflelab.results.verdicts import Claim
from shufflelab.workloads.subjects import BY_KIND

VERDICTS = ["holds", "fails", "inconclusive"]

_NAME = '<strong>{{ row.claim }}</strong>{% if row.whose == "ours" %} (ours){% endif %}'
_LINE = template(
    "<p>{{ badge(row.verdict) }} "
    + _NAME
    + """\
{% if workloads %}, on {{ workloads }}{% endif %}
{%- if row.tolerance or row.whose == "user" %}: error {{ error }} (tolerance {{ tolerance }})\
{% if leaves_out %}, leaving out {{ leaves_out }}{% endif %}{% endif %}.
{%- if why %} {{ why }}{% endif %}</p>
""",
    badge=badge,
)
_CLAIM = template(
    "<details><summary>"
    + _NAME
    + """: {{ summary }}</summary>\
<p>{{ statement }} (Tolerance {{ tolerance }}; figure <code>{{ row.figure }}</code>.)</p>\
{{ numbers }}</details>
"""
)
_FOLDED = template(
    "<details><summary><strong>{{ heading }}:</strong> {{ summary }}</summary>"
    "{{ inside | safe }}</details>"
)
_CAUSE = template(
    """\
<p>{{ badge("fails") }} \
<strong>{{ rows | length }} {{ "failures" if rows | length > 1 else "failure" }} on \
{{ names(rows.workload.unique()) }}.</strong> {{ why }}</p>
""",
    badge=badge,
)


def tally(verdicts: pd.Series) -> str:
    """Count verdicts in words.

    >>> tally(pd.Series(["holds", "holds", "fails"]))
    '2 hold and 1 fails'
    """
    forms = [("holds", "hold"), ("fails", "fail"), ("is inconclusive", "are inconclusive")]
    counts = [int((verdicts == verdict).sum()) for verdict in VERDICTS]
    parts = [f"{n} {form[n > 1]}" for n, form in zip(counts, forms, strict=True) if n]
    return text.in_words(parts or ["nothing could be judged"])


def show_verdicts(verdicts: pd.DataFrame, causes: set[object]) -> None:
    """Show a line for each verdict of each claim, with the largest error behind it.

    `causes` are those of failures that the reader has just been told, and gains the new ones.
    """
    lines = []
    verdicts = verdicts.fillna({"why": ""})
    for name, of_claim in verdicts.groupby("claim", sort=False):
        claim = next(claim for claim in every_claim() if claim.name == name)
        for (_, why), rows in of_claim.groupby(["verdict", "why"], sort=False):
            # A picture names its workloads, so a line need do so only if it is not about them all.
            is_of_all = len(rows) == verdicts.workload.nunique()
            workloads = "" if is_of_all else _names(rows.workload)
            worst = next(rows.nlargest(1, "error").itertuples())
            new, is_relative = "" if why in causes else str(why), claim.tolerance.is_relative
            lines.append(_line(worst, workloads, new, is_relative, claim.leaves_out))
            if worst.verdict == "fails":
                causes.add(why)
    show_html("".join(lines), "verdicts")


def show_causes(verdicts: pd.DataFrame) -> None:
    """Show each cause of a failure once, with the number of verdicts that it explains."""
    causes = verdicts[verdicts.verdict == "fails"].groupby("why", sort=False)
    lines = (_CAUSE.render(why=why, rows=rows, names=_names) for why, rows in causes)
    show_html("".join(lines), "checks")


@cache
def every_claim() -> list[Claim]:
    """List all the subjects' claims, each name once."""
    claims = (claim for subject in BY_KIND.values() for claim in subject.claims())
    return list({claim.name: claim for claim in claims}.values())


def show_tolerances() -> None:
    """Tabulate the tolerances that the claims have."""
    tolerances = {claim.tolerance for claim in every_claim()}
    allowed = {
        of: f"{100 * value:g}% of the formula's value" if is_relative else f"{value:g}"
        for value, of, is_relative in sorted(tolerances, key=lambda each: (each.is_relative, each))
    }
    text.table({"tolerance": allowed}, corner="what is compared")


def show_all_checks(heading: str, verdicts: pd.DataFrame) -> None:
    """List every verdict, in the order of the claims, and folded."""
    blocks = (_checks_of(claim, verdicts[verdicts.claim == claim.name]) for claim in every_claim())
    if inside := "".join(blocks):
        summary = f"of {len(verdicts)} verdicts, {tally(verdicts.verdict)}"
        show_html(_FOLDED.render(heading=heading, summary=summary, inside=inside), "checks")


def _checks_of(claim: Claim, rows: pd.DataFrame) -> str:
    if rows.empty:
        return ""
    counts = rows.verdict.value_counts()
    marks = (badge(verdict) + f" on {counts[verdict]}" for verdict in VERDICTS if verdict in counts)
    cells = (
        [
            code(str(row.workload)),
            badge(str(row.verdict)),
            _amount(row.error, claim.tolerance.is_relative),
            _interval(row, claim),
            _at(row),
        ]
        for row in rows.itertuples()
    )
    return _CLAIM.render(
        row=next(rows.itertuples()),
        tolerance=_amount(claim.tolerance.value, claim.tolerance.is_relative),
        summary=text.html_in_words(marks) if len(rows) > 1 else badge(counts.index[0]),
        statement=claim.statement,
        numbers=text.html_table(
            ["workload", "verdict", "error", "95% interval", "worst at x"], cells
        ),
    )


def formula_verdict(formula: Any, row: Any) -> str:
    """Return the line for a user's formula, from its rows of formulas.csv and claims.csv."""
    why = row.why if isinstance(row.why, str) else ""
    if pd.notna(row.at):
        why = f"It is worst at x = {_at(row)}. {why}".strip()
    curve = Markup("the curve {} of {}").format(code(formula.series), code(row.workload))
    return _line(row, curve, why, formula.relative)


def _line(row: Any, workloads: str, why: str, is_relative: bool, leaves_out: str = "") -> str:
    error, tolerance = (_amount(number, is_relative) for number in (row.error, row.tolerance))
    words = {"workloads": workloads, "why": why, "leaves_out": leaves_out}
    return _LINE.render(row=row, error=error, tolerance=tolerance, **words)


def _amount(error: Any, is_relative: bool) -> str:
    return f"{two_digits(100 * error)}%" if is_relative else two_digits(error)


def _names(workloads: Iterable[str]) -> Markup:
    return text.html_in_words(map(code, workloads))


def _interval(row: Any, claim: Claim) -> str:
    if pd.isna(row.high):
        return "none"
    low, high = (_amount(end, claim.tolerance.is_relative) for end in (row.low, row.high))
    return "exact" if row.low == row.high else f"{low} to {high}"


def _at(row: Any) -> str:
    return "" if pd.isna(row.at) else f"{row.at:,.10g}"
