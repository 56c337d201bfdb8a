"""A study looks across workloads: a sweep of one workload's settings, a comparison or a survey."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from shufflelab.results.labels import FORMULAS, MODEL_ERROR
from shufflelab.subject import Subject
from shufflelab.workloads.workload import Workload

if TYPE_CHECKING:
    from shufflelab.results.facts import StudyKind
    from shufflelab.results.figures import FigureSpec


@dataclass(frozen=True)
class Study:
    """Several workloads that share a folder of figures."""

    kind: StudyKind
    members: Mapping[str, Workload[Any]]
    """By their labels in the column `workload`."""
    of: str | None = None
    """The workload that a sweep varies, whose random numbers every point draws."""
    varied: tuple[str, ...] = ()
    points: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each member of a sweep, its value of each varied key."""
    label: str = ""
    """What the figures call the first varied key, if not by its name."""

    @property
    def subject(self) -> Subject[Any]:
        """That of all its members."""
        return next(iter(self.members.values())).subject

    @property
    def metrics(self) -> list[FigureSpec[Any]]:
        """The subject's own numbers that it follows."""
        configs = [member.config for member in self.members.values()] if self.of else []
        return [spec for spec in self.subject.studies().metrics if any(map(spec.applies, configs))]

    @property
    def figure_names(self) -> list[str]:
        """Its metrics, and then each figure that any member has."""
        metrics = [*(metric.name for metric in self.metrics), MODEL_ERROR] if self.of else []
        overlaid = (name for member in self.members.values() for name in member.figure_names)
        return [*metrics, *dict.fromkeys(overlaid)]

    @property
    def table_names(self) -> list[str]:
        """The names of its tables."""
        others = self.subject.tabulation().other_tables
        of_a_sweep = ["points", "verdicts"] if self.of else []
        formulas = [FORMULAS] if any(one.config.models for one in self.members.values()) else []
        return [*self.figure_names, *others, *formulas, *of_a_sweep, "workloads", "summary"]


class SurveyStudy(Study):
    """A study with figures of its own, in place of its members'."""

    @property
    def figure_names(self) -> list[str]:
        """Those that its subject declares for a survey."""
        return [spec.name for spec in self.subject.studies().surveyed]

    @property
    def table_names(self) -> list[str]:
        """The names of its tables."""
        return [*self.figure_names, "workloads", "summary"]


STUDY_TYPES = {"sweep": Study, "comparison": Study, "survey": SurveyStudy}
