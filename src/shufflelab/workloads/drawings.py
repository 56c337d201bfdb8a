"""Find the drawings of any folder of a build, from its facts alone."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from shufflelab.drawing.plot import Chart, Trend
from shufflelab.results.facts import Facts, StudyFacts
from shufflelab.results.figures import Drawing, FigureSpec
from shufflelab.results.labels import MODEL_ERROR
from shufflelab.subject import Subject
from shufflelab.workloads.shared_settings import shared_settings
from shufflelab.workloads.subjects import BY_KIND

_ERRORS = Trend(
    "How far the formulas are off",
    "The error of each claim at the worst point of its curve, for each value of the sweep. A small "
    "error is mostly random noise.",
    "error",
    log_y=True,
    of_errors=True,
)


def usual_drawings(kind: str) -> dict[str, Drawing]:
    """Return the drawing of every figure that a workload of this kind can have."""
    return {spec.name: spec.drawing for spec in BY_KIND[kind].tabulation().figures}


def captions_of(subject: Subject[Any]) -> dict[str, str]:
    """Return the caption of every figure that a subject's workloads or studies can have."""
    studies = subject.studies()
    specs = (*subject.tabulation().figures, *studies.metrics, *studies.surveyed)
    return {spec.name: spec.drawing.caption for spec in specs} | {MODEL_ERROR: _ERRORS.caption}


def drawings_of(facts: Facts, members: Mapping[str, Facts] | None = None) -> dict[str, Drawing]:
    """Return the drawing of each figure that the build drew for a workload, or for a study."""
    if isinstance(facts, StudyFacts):
        drawings = dict(_of_study(facts, members or {}))
    else:
        specs = BY_KIND[facts.kind].tabulation().figures
        drawings = {spec.name: with_facts(spec, facts) for spec in specs}
    return {name: drawings[name] for name in facts.figures.split()}


def with_facts(spec: FigureSpec[Any], facts: Facts) -> Drawing:
    """Return a figure's drawing, with this workload's settings and anything else it must say."""
    if not isinstance(drawing := spec.drawing, Chart):
        return drawing
    remark = spec.remark(facts).replace("`", "")  # it has one typeface
    return replace(drawing, remark=remark, settings=tuple(spec.settings(facts)))


def _of_study(facts: StudyFacts, members: Mapping[str, Facts]) -> Iterator[tuple[str, Drawing]]:
    from shufflelab.drawing.overlay import Overlay  # it loads matplotlib, which planning does not

    def settings(of_member: Callable[[Facts], Sequence[str]]) -> tuple[str, ...]:
        listed = {label: of_member(member) for label, member in members.items()}
        return shared_settings(listed, name_the_others=facts.kind == "comparison")

    subject = BY_KIND[facts.of_kind]
    study = subject.studies()
    for spec in (*study.metrics, *study.surveyed, *subject.tabulation().figures):
        drawing, remark = spec.drawing, max(map(spec.remark, members.values()), default="")
        if spec in study.noted_on:  # the note speaks for all the members
            remark = facts.note or ""
        if isinstance(drawing, Chart | Trend):
            drawing = replace(drawing, settings=settings(spec.settings))
        if isinstance(drawing, Trend):
            has_unit = drawing.is_at_cache_sizes and facts.cache_unit
            unit = f" {facts.cache_unit}" if has_unit else ""
            drawing = replace(drawing, remark=remark, unit=unit, labels=facts.labels)
        elif isinstance(drawing, Chart) and spec not in study.surveyed:
            drawing = Overlay(drawing, facts.varied, remark, facts.labels)
        yield spec.name, drawing
    usual = settings(lambda member: member.settings())
    yield MODEL_ERROR, replace(_ERRORS, labels=facts.labels, settings=usual)
