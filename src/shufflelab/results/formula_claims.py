"""Turn a user's formula into a claim, for both a build and the API's `judge`."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from shufflelab.results.figures import FigureSpec
from shufflelab.results.labels import FORMULAS
from shufflelab.results.model_error import Gap, curve_gap
from shufflelab.results.tables import Source, Tables
from shufflelab.results.verdicts import AS_RECORDED, Claim, Tolerance


def formula_claim(
    name: str, figure: FigureSpec[Any], series: str, source: Source, tolerance: Tolerance
) -> Claim:
    """Claim that the model rows with this name predict a measured series."""
    check = partial(_gap, figure=figure, source=source, series=[series], model=name)
    statement = f"Your formula predicts the {source} series {series}."
    suffix = AS_RECORDED if source == "recorded" else ""
    return Claim(name + suffix, statement, figure, tolerance, check, whose="user", source=source)


def _gap(tables: Tables, **which: Any) -> Gap:
    gap = curve_gap(tables, **which)
    if "by_chance" not in (points := gap.points):
        return gap
    # A shuffle's noise excuses the formula, but its mean does not. With fills there is no shuffle.
    strays = points.strays.where(points.by_chance.notna(), 0)
    return gap._replace(points=points.assign(by_chance=points.model, strays=strays))


def declared_claims(tables: Tables, figures: Sequence[FigureSpec[Any]]) -> Iterator[Claim]:
    """Yield a claim for each formula that a workload's tables declare."""
    by_name = {spec.name: spec for spec in figures}
    row: Any
    for row in tables[FORMULAS].itertuples():
        tolerance = Tolerance(row.tolerance, "your formula", row.relative)
        yield formula_claim(row.name, by_name[row.figure], row.series, row.source, tolerance)
