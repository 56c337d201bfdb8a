"""What the painters are told of a figure: its series, its scales and its words."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Series:
    """What the legend calls a series, and its model if that has a name of its own."""

    label: str
    pen: int | None = None
    """The number of its colour, dashes and marker on every figure; by default, a free one."""
    model: str | None = None
    line: str | None = None
    """The table's series whose model is drawn with these markers, if not their own."""
    like: str | None = None
    """The series that this one only accompanies: in its colour, and dotted."""
    predicts: str | None = None
    """The series whose measured curve this model is of. In a panel of its own, it has that too."""
    against: Sequence[str] = ("recorded",)
    """That curve's sources."""
    is_usual: bool = True
    """Whether it is drawn by default."""

    def rows(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """Pick its measurements and their model."""
        modelled = table.source == "model"
        return table[(table.series == (self.line or name)).where(modelled, table.series == name)]

    def predicted(self, table: pd.DataFrame) -> pd.DataFrame:
        """Pick the measurements of the series that it `predicts`."""
        return table[(table.series == self.predicts) & table.source.isin(self.against)]

    def named(self, sources: set[str]) -> str:
        """Name what is drawn of it.

        >>> Series("LRU", model="Theorem 3").named({"model", "simulated"})
        'LRU, Theorem 3'
        """
        if not self.model or "model" not in sources:
            return self.label
        return self.model if self.model.startswith(self.label) else f"{self.label}, {self.model}"


def formulas_in(table: pd.DataFrame) -> dict[str, Series]:
    """Find the user's formulas, by the marks that `results.formulas.marked` has put on them."""
    if "predicts" not in table:
        return {}
    marks = table[["series", "predicts", "against"]].dropna().drop_duplicates("series")
    return {
        name: Series(name, predicts=series, against=sources)
        for name, series, sources in marks.to_numpy()
    }


def with_any_other(listed: Mapping[str, Series]) -> Callable[[pd.DataFrame], Mapping[str, Series]]:
    """Draw these series, and any other in the table under its own name, such as a new policy."""
    return lambda table: {
        **listed,
        **{name: Series(name) for name in table.series.unique() if name not in listed},
    }


@dataclass(frozen=True)
class CurvesDescription:
    """Curves of `value` against `x`. Series that the table lacks are skipped."""

    series: Mapping[str, Series] | Callable[[pd.DataFrame], Mapping[str, Series]]
    log_x: bool = False
    log_y: bool = False
    whole_x: bool = False
    randomised: str = "shuffled"
    """What the legend calls a simulation that stands beside the user's own data."""
    how_to_read: str = ""
    """The legend's heading, for a plot whose lines are not models."""

    def names(self, table: pd.DataFrame) -> list[str]:
        """List the series that can be asked for."""
        drawn = [
            name for name, words in self.labelled(table).items() if len(words.rows(name, table))
        ]
        return list(dict.fromkeys([*drawn, *table.series.unique()]))

    def labelled(self, table: pd.DataFrame) -> Mapping[str, Series]:
        """Return the series that it has labels for, whether or not the table has them."""
        formulas = formulas_in(table)
        ours = table[~table.series.isin(list(formulas))] if formulas else table
        labelled = dict(self.series(ours) if callable(self.series) else self.series)
        for name in filter(None, (words.predicts for words in formulas.values())):
            labelled[name] = replace(labelled.get(name, Series(name)), is_usual=True)
        return labelled | formulas

    def chosen(self, table: pd.DataFrame, series: Sequence[str] = ()) -> Mapping[str, Series]:
        """Return these series or, if none is named, the default ones."""
        labelled = self.labelled(table)
        named = {name: labelled.get(name, Series(name)) for name in series}
        return named or {name: words for name, words in labelled.items() if words.is_usual}


@dataclass(frozen=True)
class TrendDescription:
    """A sweep's metric, against the first key that the sweep varies.

    With one key and one series, each `at` is a line. Otherwise each is a panel, with a line for
    each value of the second key; or, if there is none, for each series.
    """

    title: str
    caption: str
    y_label: str
    at: str = "{}"
    """How the legend spells an `at`."""
    is_at_cache_sizes: bool = False
    """Whether an `at` is a cache's size, which takes the `unit`."""
    unit: str = ""
    log_y: bool = False
    of_errors: bool = False
    """Whether the values are errors, which have no model, and of which the largest matter."""
    remark: str = ""
    """What a reader must know to read the curves."""
    settings: tuple[str, ...] = ()
    """Those that all the sweep's points share, which stand under the title."""
    most_errors: int = 3
    """How many errors to draw, besides those of the user's formulas."""
    series: Mapping[str, Series] = field(default_factory=dict)
    """What to call the series, if the table has several."""
    labels: Sequence[str] = ()
    """What to call the varied keys, if not by their names."""
