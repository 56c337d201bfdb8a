"""A figure as its subject declares it: the rows of its table, and how they are drawn."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

import pandas as pd
from numpy.typing import ArrayLike

from shufflelab.results.tables import Tables, by_series, join, summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from shufflelab.base.trials import Measurement, Trials
    from shufflelab.results.facts import Facts

Config = TypeVar("Config")
Data = TypeVar("Data")
Data_contra = TypeVar("Data_contra", contravariant=True)

Curves = Iterator[pd.DataFrame]
"""The parts of one figure's table."""
Measures = Callable[[Any], Sequence[str] | None]
"""Lists a figure's measured series from a workload's config; or returns None, if only data can."""


class Drawing(Protocol):
    """Draws a figure from its table alone, under the name of its workload."""

    @property
    def caption(self) -> str: ...

    @property
    def draw(self) -> Callable[[pd.DataFrame, str], Figure]: ...


@dataclass(frozen=True)
class FigureSpec(Generic[Data_contra]):
    """One figure of a subject, as `figure` declares it."""

    name: str
    curves: Callable[[Data_contra], Iterable[pd.DataFrame]]
    drawn_as: Drawing | Callable[[], Drawing]
    """A `Plot`, or a deferred function that loads a drawing of the subject's own."""
    measures: Measures
    """Lists its measured series, so that a user's formula for another is refused at once."""
    applies: Callable[[Any], bool] = lambda _config: True
    """Tells from a workload's config whether it has this figure."""
    remark: Callable[[Any], str] = lambda _facts: ""
    """Returns, from a workload's facts, a warning that its picture must carry."""
    settings: Callable[[Any], Sequence[str]] = lambda facts: facts.settings()
    """Lists, from those facts, what stands under its title."""
    is_share: bool = False
    """Whether the values lie between 0 and 1, and so do their intervals."""
    one_event: Callable[[Any, int], float] | None = None
    """From the facts and the number of points, what one more miss, key or pair does to a point."""
    is_heavy_tailed: bool = False
    """Whether a point is a mean, which a single large sample can sway.

    This and `one_event` tell how far a user's file may stray by chance alone.
    """

    @property
    def drawing(self) -> Drawing:
        """What draws its table."""
        return self.drawn_as() if callable(self.drawn_as) else self.drawn_as


def figure(
    drawn_as: Drawing | Callable[[], Drawing],
    measures: Measures | Sequence[str] = lambda _config: None,
    **fields: Any,
) -> Callable[[Callable[[Data], Iterable[pd.DataFrame]]], FigureSpec[Data]]:
    """Declare the figure whose rows the decorated function yields, under that function's name."""
    listed = measures if callable(measures) else lambda _config: measures
    return lambda curves: FigureSpec(curves.__name__, curves, drawn_as, listed, **fields)


@dataclass(frozen=True, kw_only=True)
class Tabulation(Generic[Config, Data]):
    """How a subject's measurements become tables. `Data` is what its figures' functions take."""

    figures: Sequence[FigureSpec[Data]]
    measured: Callable[[Config, Measurement], Data]
    """Unpacks a simulation's arrays."""
    unmeasured: Callable[[Config, Trials, ArrayLike | None], Data] | None = None
    """Returns the data of the models alone: at these x, or else at the build's own."""
    facts: Callable[[Config, Data, int], Facts]
    """Sums up a workload that had so many trials."""
    other_tables: Mapping[str, Callable[[Data, Tables], pd.DataFrame]] = field(default_factory=dict)
    """What lays out each table that has no picture, such as `answers`, given the figures' own."""
    cautions: Callable[[Config, Data], Iterable[str]] = lambda _config, _data: ()
    """Returns the API's warnings, such as points too large to simulate. The note has them too."""
    for_formulas: Callable[[Config, Data], object] = lambda config, _data: config
    """Returns the argument `data` of a user's formula."""
    groups_series: bool = False
    """Whether a table keeps each series' rows together, and not in the order given."""

    def figures_of(self, config: Config) -> list[FigureSpec[Data]]:
        """Return the figures that a workload has."""
        return [spec for spec in self.figures if spec.applies(config)]

    def tables(self, config: Config, data: Data, trials: int) -> dict[str, pd.DataFrame]:
        """Set each model beside its measurements."""
        tables = {spec.name: self.table(spec, data) for spec in self.figures_of(config)}
        facts = self.facts(config, data, trials).model_copy(update={"figures": " ".join(tables)})
        tables["summary"] = summary(**facts.rows())
        return tables | {name: lay_out(data, tables) for name, lay_out in self.other_tables.items()}

    def table(self, spec: FigureSpec[Data], data: Data) -> pd.DataFrame:
        """Lay out one figure's table."""
        table = join(*spec.curves(data))
        return by_series(table) if self.groups_series else table
