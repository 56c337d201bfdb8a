"""Find the drawings of any folder of a build, from its facts alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any

from shufflelab.drawing.plot import Chart, Trend
from shufflelab.results.facts import Facts, StudyFacts
from shufflelab.results.figures import Drawing, FigureSpec
from shufflelab.results.labels import MODEL_ERROR
from shufflelab.subject import Subject
from shufflelab.workloads.subjects import BY_KIND

_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]\d+)?")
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


def drawings_of(facts: Facts, members: Sequence[Facts] = ()) -> dict[str, Drawing]:
    """Return the drawing of each figure that the build drew for a workload, or for a study."""
    if isinstance(facts, StudyFacts):
        drawings = dict(_of_study(facts, members))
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


def shared_settings(of_members: Iterable[Sequence[str]]) -> tuple[str, ...]:
    """Keep the settings that every member has. Where only a number differs, give its range.

    >>> shared_settings([["n = 1,000", "Zipf 1", "simple graph"], ["n = 900", "Zipf 1"]])
    ('n = 900 to 1,000', 'Zipf 1')
    """
    members = [
        {tuple(_NUMBER.split(setting)): _NUMBER.findall(setting) for setting in settings}
        for settings in of_members
    ]
    shared = []
    for words in members[0] if members else ():
        if all(words in member for member in members):
            ranges = map(_range, zip(*(member[words] for member in members), strict=True))
            shared.append("".join(chain.from_iterable(zip_longest(words, ranges, fillvalue=""))))
    return tuple(shared)


def _range(numbers: Sequence[str]) -> str:
    ordered = sorted(set(numbers), key=lambda number: float(number.replace(",", "")))
    return f"{ordered[0]} to {ordered[-1]}" if len(ordered) > 1 else ordered[0]


def _of_study(facts: StudyFacts, members: Sequence[Facts]) -> Iterator[tuple[str, Drawing]]:
    from shufflelab.drawing.overlay import Overlay  # it loads matplotlib, which planning does not

    subject = BY_KIND[facts.of_kind]
    study = subject.studies()
    for spec in (*study.metrics, *study.surveyed, *subject.tabulation().figures):
        drawing, remark = spec.drawing, max(map(spec.remark, members), default="")
        if spec in study.noted_on:  # the note speaks for all the members
            remark = facts.note or ""
        if isinstance(drawing, Chart | Trend):
            drawing = replace(drawing, settings=shared_settings(map(spec.settings, members)))
        if isinstance(drawing, Trend):
            has_unit = drawing.is_at_cache_sizes and facts.cache_unit
            unit = f" {facts.cache_unit}" if has_unit else ""
            drawing = replace(drawing, remark=remark, unit=unit, labels=facts.labels)
        elif isinstance(drawing, Chart) and spec not in study.surveyed:
            drawing = Overlay(drawing, facts.varied, remark, facts.labels)
        yield spec.name, drawing
    settings = shared_settings(member.settings() for member in members)
    yield MODEL_ERROR, replace(_ERRORS, labels=facts.labels, settings=settings)
