"""A build's tables, as a notebook reads them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from shufflelab.base.shipped import REAL_TRACES, TALK_SCALE, workflow_root
from shufflelab.drawing.overlay import Overlay
from shufflelab.drawing.plot import Chart
from shufflelab.report.text import literal
from shufflelab.results import tables
from shufflelab.results.facts import Facts, StudyFacts, facts_of_members, members_in
from shufflelab.results.figures import Drawing
from shufflelab.results.formulas import COLUMNS, marked
from shufflelab.results.labels import FORMULAS
from shufflelab.workloads.drawings import drawings_of
from shufflelab.workloads.shared_settings import shared_settings

_MOST_TOGETHER = 6


class Folder:
    """A folder of figures/: a workload's or a study's."""

    def __init__(self, folder: Path, claims: pd.DataFrame) -> None:
        self.name, self.path = folder.name, folder
        rows = claims[claims.workload == self.name]
        is_formula = rows.whose == "user"
        self.claims, self.formula_verdicts = rows[~is_formula], rows[is_formula]

    def __str__(self) -> str:
        return literal(self.name)

    @cached_property
    def facts(self) -> Facts:
        """Its summary."""
        return Facts.read({"summary": self.table("summary")})

    @property
    def what(self) -> str:
        """What a caption calls it."""
        return self.facts.kind.capitalize() if isinstance(self.facts, StudyFacts) else "Workload"

    @property
    def in_the_package(self) -> Path | None:
        """Its path under the workflow's root, if its tables come with the package."""
        is_shipped = self.path.parent == workflow_root() / REAL_TRACES
        return REAL_TRACES / self.name if is_shipped else None

    def folders_with(self, figure: str) -> list["Folder"]:
        """Return the folders whose tables a picture of it shows: this one."""
        return [self] if self.has(figure) else []

    @property
    def is_recorded(self) -> bool:
        """Whether it has an order of its own: a user's file, or what a generator made."""
        return bool((self.table("seen").source == "recorded").any()) if self.has("seen") else False

    def has(self, figure: str) -> bool:
        """Tell whether this build drew a figure. An earlier one may have left others."""
        return figure in self.facts.figures.split()

    def table(self, figure: str) -> pd.DataFrame:
        """Read a figure's table."""
        return tables.read(self.path / f"{figure}.csv")

    def to_draw(self, figure: str) -> pd.DataFrame:
        """Read it, with the marks by which a drawing knows the user's formulas."""
        return marked(self.table(figure), figure, self.formulas)

    @cached_property
    def formulas(self) -> pd.DataFrame:
        """The user's formulas. A build removes their table once the config has none."""
        is_there = (self.path / f"{FORMULAS}.csv").exists()
        return self.table(FORMULAS) if is_there else pd.DataFrame(columns=COLUMNS)

    def curve(self, figure: str, series: str, source: tables.Source = "model") -> pd.Series:
        """Read one series' values, by x. It is empty if the table has no such series."""
        return tables.curve(self.table(figure), series, source).value

    def drawing(self, figure: str) -> Drawing:
        """Return a figure's drawing."""
        return drawings_of(self.facts)[figure]


class StudyFolder(Folder):
    """The folder of a sweep, a comparison or a survey."""

    facts: StudyFacts

    @cached_property
    def members(self) -> dict[str, Facts]:
        """Each member's facts, by its label."""
        return facts_of_members({"workloads": self.table("workloads")}, self.facts.of_kind)

    def drawing(self, figure: str) -> Drawing:
        """Return a figure's drawing."""
        return drawings_of(self.facts, members_in(self.table(figure), self.members))[figure]


class Together:
    """Several workloads on the same axes, as a comparison draws them."""

    def __init__(self, name: str, members: Sequence[Folder]) -> None:
        self.name, self.members = name, members
        self.claims = pd.concat([member.claims for member in members])

    def has(self, figure: str) -> bool:
        """Tell whether any member has a figure."""
        return bool(self.folders_with(figure))

    def folders_with(self, figure: str) -> list[Folder]:
        """Pick the members that have it."""
        return [member for member in self.members if member.has(figure)]

    def to_draw(self, figure: str) -> pd.DataFrame:
        """Stack the members' tables."""
        present = self.folders_with(figure)
        return tables.join(*(one.to_draw(figure).assign(workload=one.name) for one in present))

    def drawing(self, figure: str) -> Drawing:
        """Return a figure's drawing."""
        drawings = {member.name: member.drawing(figure) for member in self.folders_with(figure)}
        charts = {name: chart for name, chart in drawings.items() if isinstance(chart, Chart)}
        settings = shared_settings({name: chart.settings for name, chart in charts.items()})
        remark = max(chart.remark for chart in charts.values())
        return Overlay(replace(next(iter(charts.values())), settings=settings), remark=remark)


View = Folder | Together
"""What one picture shows."""


class Results:
    """The workloads, sweeps and comparisons of the latest build, in the config's order."""

    def __init__(self, figures: str | Path) -> None:
        def read(name: str) -> pd.DataFrame:
            return tables.read(Path(figures, f"{name}.csv"))

        verdicts, self.findings = read("claims"), read("findings").fillna("")
        self.claims = verdicts[verdicts.whose != "user"]
        self.workloads = [Folder(Path(figures, n), verdicts) for n in read("workloads").workload]
        self.studies = [StudyFolder(Path(figures, n), verdicts) for n in read("studies").study]
        self.folders = {folder.name: folder for folder in (*self.workloads, *self.studies)}

    def of_kind(self, kind: str) -> list[Folder]:
        """Pick the streams, graphs, jobs or examples."""
        return [workload for workload in self.workloads if workload.facts.kind == kind]

    def sweeps(self, kind: str) -> list[StudyFolder]:
        """Pick the sweeps of one kind of workload."""
        return self._studies("sweep", kind)

    def comparisons(self, kind: str) -> list[Together]:
        """Pick the comparisons of one kind of workload."""
        return [
            Together(study.name, [self.folders[name] for name in study.members])
            for study in self._studies("comparison", kind)
        ]

    def views(self, kind: str, apart: Sequence[Folder] = ()) -> list[View]:
        """Show a kind's workloads in few pictures, but for those that a page sets apart.

        Each comparison is one, and the other generated workloads share one. A file has its own.
        """
        compared = self.comparisons(kind)
        placed = [*apart, *(member for comparison in compared for member in comparison.members)]
        recorded = [one for one in self.of_kind(kind) if one.is_recorded and one not in apart]
        rest = [one for one in self.of_kind(kind) if one not in (*placed, *recorded)]
        return [*compared, *together(rest), *recorded]

    def apart(self, kind: str, has_own_section: Callable[[Folder], bool]) -> list[Folder]:
        """Pick the workloads that a page shows in a section of their own, if it has others."""
        chosen = list(filter(has_own_section, self.of_kind(kind)))
        return chosen if len(chosen) < len(self.of_kind(kind)) else []

    def close_ups(self, kind: str, finding: str, apart: Sequence[Folder] = ()) -> list[Folder]:
        """Pick the workloads worth a picture each: the one that shows a finding, and any file."""
        paths = self.findings.figure[self.findings.id == finding]
        names = {path.partition("/")[0] for path in paths}
        every = [workload for workload in self.of_kind(kind) if workload not in apart]
        return [one for one in every if one.name in names or one.is_recorded] or every[:1]

    def _studies(self, what: str, kind: str) -> list[StudyFolder]:
        return [s for s in self.studies if (s.facts.kind, s.facts.of_kind) == (what, kind)]


def together(workloads: Sequence[Folder]) -> list[View]:
    """Put workloads on the same axes, as many at a time as the eye can tell apart."""
    starts = range(0, len(workloads), _MOST_TOGETHER)
    groups = (workloads[start : start + _MOST_TOGETHER] for start in starts)
    return [Together("", group) if group[1:] else group[0] for group in groups]


def real_data(kind: str) -> list[Folder]:
    """Return the public streams or graphs whose tables come with the package."""
    return Results(workflow_root() / REAL_TRACES).of_kind(kind)


def talk_scale() -> list[Folder]:
    """Return the graphs of the talk's own sizes, whose tables come with the package too."""
    return Results(workflow_root() / TALK_SCALE).of_kind("graph")
