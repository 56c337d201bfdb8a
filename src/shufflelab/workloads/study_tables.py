"""A study's tables, made of its members' stored tables and nothing else."""

from collections.abc import Iterable, Mapping
from functools import singledispatch
from typing import Any

import pandas as pd

from shufflelab.results.facts import StudyFacts
from shufflelab.results.labels import MODEL_ERROR
from shufflelab.results.metrics import Member, Members
from shufflelab.results.tables import Tables, join, summary, summary_text
from shufflelab.workloads.judging import judge_workload
from shufflelab.workloads.study import Study, SurveyStudy

_METRIC_COLUMNS = ["metric", "at", "source", "value", "low", "high"]


def tabulate_study(study: Study, stored: Mapping[str, Tables]) -> Tables:
    """Lay out every table that `Study.table_names` names, from each member's, by its label."""
    members = {label: Member(study.members[label].config, stored[label]) for label in stored}
    made = _curves(study, members)
    described = pd.DataFrame({"workload": label} | summary_text(stored[label]) for label in stored)
    made["workloads"] = described.drop(columns=["kind", "figures"])
    if study.of:
        made |= _across_points(study, members)
    return made | {"summary": summary(**_facts(study, members).rows())}


@singledispatch
def _curves(_study: Study, members: Members[Any]) -> dict[str, pd.DataFrame]:
    """Stack the members' tables of each name."""
    names = dict.fromkeys(name for member in members.values() for name in member.tables)
    return {name: _stacked(name, members) for name in names if name != "summary"}


@_curves.register
def _surveyed(study: SurveyStudy, members: Members[Any]) -> dict[str, pd.DataFrame]:
    return {spec.name: _joined(spec.curves(members)) for spec in study.subject.studies().surveyed}


def _facts(study: Study, members: Members[Any]) -> StudyFacts:
    spec = study.subject.studies()
    first_key, second_key = [*study.varied, None, None][:2]
    return StudyFacts(
        kind=study.kind,
        of_kind=study.subject.kind,
        of=study.of,
        first_key=first_key,
        second_key=second_key,
        first_label=study.label or None,
        cache_unit="bytes" if study.of and spec.is_in_bytes(members) else None,
        note=spec.note(members),
        figures=" ".join(study.figure_names),
    )


def _stacked(name: str, members: Members[Any]) -> pd.DataFrame:
    parts = {label: tables[name] for label, (_, tables) in members.items() if name in tables}
    stacked = _joined(part.assign(workload=label) for label, part in parts.items())
    return stacked[["workload", *stacked.columns.drop("workload")]]


def _joined(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Leave empty parts out, since their columns have no types."""
    parts = list(parts)
    return join(*([part for part in parts if len(part)] or parts))


def _across_points(study: Study, members: Members[Any]) -> dict[str, pd.DataFrame]:
    judged = (judge_workload(study.subject, label, one.tables) for label, one in members.items())
    verdicts = join(*judged)
    metrics = {metric.name: _joined(metric.curves(members)) for metric in study.metrics}
    has_series = any("series" in rows and rows.series.nunique() > 1 for rows in metrics.values())
    columns = [*study.varied, *_METRIC_COLUMNS]
    if has_series:
        columns.append("series")
    made = {}
    for name, rows in (metrics | {MODEL_ERROR: _errors(verdicts)}).items():
        rows = rows.assign(metric=name, series=rows.get("series", name))
        for place, key in enumerate(study.varied):
            rows[key] = [study.points[label][place] for label in rows.workload]
        made[name] = rows[columns]
    points = join(*made.values())
    made[MODEL_ERROR] = made[MODEL_ERROR].assign(tolerance=verdicts.tolerance, whose=verdicts.whose)
    return made | {"points": points, "verdicts": verdicts}


def _errors(verdicts: pd.DataFrame) -> pd.DataFrame:
    low = verdicts.low.where(verdicts.high.notna())  # with one trial there is no interval
    return verdicts.assign(at=verdicts.claim, value=verdicts.error, low=low)
