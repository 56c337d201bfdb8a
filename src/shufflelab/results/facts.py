"""The facts of a folder of figures: its summary.csv, as a typed record."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict

from shufflelab.base.import_graph import deferred

if TYPE_CHECKING:
    import pandas as pd

    from shufflelab.results.tables import Tables


class Facts(BaseModel):
    """What claims and pages may know of a workload. A subject's subclass narrows `kind`."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, defer_build=True)

    SAMPLE: ClassVar[str] = "a single random order of the same data"
    """What one random trial of a user's data is called."""
    _BY_KIND: ClassVar[dict[str, type[Facts]]] = {}

    kind: str
    trials: int = 0
    note: str | None = None
    """What a reader should be told."""
    figures: str = ""
    """The names of its figures, between spaces."""

    @classmethod
    def __pydantic_init_subclass__(cls, **_options: Any) -> None:
        cls._BY_KIND.update(dict.fromkeys(get_args(cls.model_fields["kind"].annotation), cls))

    @classmethod
    @deferred
    def read(cls, tables: Tables) -> Self:
        """Read the summary among a folder's tables."""
        from shufflelab.results.tables import summary_text

        return cls.parse(summary_text(tables))

    @classmethod
    def parse(cls, stored: Mapping[Any, Any]) -> Self:
        """Read stored facts, as the subclass that their `kind` names."""
        facts = cls._BY_KIND.get(stored["kind"], cls).model_validate(stored)
        if not isinstance(facts, cls):
            raise TypeError(f"a {facts.kind} has no {cls.__name__}")
        return facts

    def rows(self) -> dict[str, Any]:
        """Return the facts that were given, in their stored order: a subclass's own come first."""
        values = {"kind": self.kind} | self.model_dump(exclude_unset=True, exclude_none=True)
        declared = (name for cls in type(self).__mro__ for name in inspect.get_annotations(cls))
        rows: dict[str, Any] = {}
        for name in filter(values.__contains__, ["kind", *declared]):
            value = values[name]
            if isinstance(value, bool):
                value = "yes" if value else "no"
            rows |= value if isinstance(value, dict) else {name: value}
        return rows

    def describe(self) -> str:
        """Say in a few words what the workload is."""
        return self.kind

    def settings(self) -> list[str]:
        """List what a figure says of the workload under its title, such as "n = 10,000"."""
        return []

    def trials_of(self, figure: str, series: str, trials: int) -> int:
        """Tell how many trials a measured series would get, if the config asked for so many."""
        return trials

    @property
    def untested(self) -> str:
        """Why a talk's formulas are not judged on it, with any cure; or "", if they are."""
        return ""

    @property
    def is_file(self) -> bool:
        """Whether it is a user's own data, which is a single sample."""
        return False

    @property
    def has_one_order(self) -> bool:
        """Whether its recorded curves are exact, as a trace's are and a crawl's are not."""
        return False

    @property
    def skew(self) -> float:
        """A finding is illustrated by the workload for which this is largest."""
        return 0


StudyKind = Literal["sweep", "comparison", "survey"]


class StudyFacts(Facts):
    """The summary of a sweep, a comparison or a survey."""

    kind: StudyKind
    of_kind: str
    """The kind of its members."""
    of: str | None = None
    """The workload that a sweep varies."""
    first_key: str | None = None
    second_key: str | None = None
    first_label: str | None = None
    cache_unit: Literal["bytes"] | None = None

    @property
    def varied(self) -> tuple[str, ...]:
        """The keys that a sweep varies."""
        return tuple(key for key in (self.first_key, self.second_key) if key)

    @property
    def labels(self) -> tuple[str, ...]:
        """What its figures call those keys."""
        return (self.first_label, *self.varied[1:]) if self.first_label else self.varied


def members_in(table: pd.DataFrame, members: Mapping[str, Facts]) -> dict[str, Facts]:
    """Keep the members that a figure's table has rows of. A sweep's metric speaks of them all."""
    drawn = set(map(str, table.get("workload", members)))
    return {label: facts for label, facts in members.items() if label in drawn}


def facts_of_members(tables: Tables, kind: str) -> dict[str, Facts]:
    """Read each member's facts from a study's table `workloads`, by the member's label."""
    rows = tables["workloads"].astype(object).set_index("workload").iterrows()
    return {str(label): Facts.parse({**row.dropna(), "kind": kind}) for label, row in rows}
