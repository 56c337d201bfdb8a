"""Find the drawings of any folder of a build, from its facts alone."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from shufflelab.drawing.plot import Chart, Trend
from shufflelab.results.facts import Facts, StudyFacts
from shufflelab.results.figures import Drawing, FigureSpec
from shufflelab.results.labels import MODEL_ERROR
from shufflelab.subject import Subject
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


def drawings_of(facts: Facts) -> dict[str, Drawing]:
    """Return the drawing of each figure that the build drew for a workload or a study."""
    if isinstance(facts, StudyFacts):
        drawings = dict(_of_study(facts))
    else:
        specs = BY_KIND[facts.kind].tabulation().figures
        drawings = {spec.name: with_remark(spec, facts) for spec in specs}
    return {name: drawings[name] for name in facts.figures.split()}


def with_remark(spec: FigureSpec[Any], facts: Facts) -> Drawing:
    """Return a figure's drawing, with anything that it must say of this workload."""
    drawing, remark = spec.drawing, spec.remark(facts).replace("`", "")  # it has one typeface
    return replace(drawing, remark=remark) if isinstance(drawing, Chart) else drawing


def _of_study(facts: StudyFacts) -> Iterator[tuple[str, Drawing]]:
    from shufflelab.drawing.overlay import Overlay  # it loads matplotlib, which planning does not

    subject = BY_KIND[facts.of_kind]
    study = subject.studies()
    for spec in (*study.metrics, *subject.tabulation().figures):
        drawing, remark = spec.drawing, (facts.note or "") if spec in study.noted_on else ""
        if isinstance(drawing, Chart):
            drawing = Overlay(drawing, facts.varied, remark, facts.labels)
        elif isinstance(drawing, Trend):
            has_unit = drawing.is_at_cache_sizes and facts.cache_unit
            drawing = replace(
                drawing,
                remark=remark,
                unit=f" {facts.cache_unit}" if has_unit else "",
                labels=facts.labels,
            )
        yield spec.name, drawing
    yield from ((spec.name, spec.drawing) for spec in study.surveyed)
    yield MODEL_ERROR, replace(_ERRORS, labels=facts.labels)
