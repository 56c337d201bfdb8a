"""figures/README.md: from a figure of a talk to its file, and from a folder to its settings."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any
from urllib.parse import quote

from shufflelab.report.results import Folder, Results, StudyFolder
from shufflelab.report.text import in_words, literal
from shufflelab.results.topics import Slide
from shufflelab.subject import Subject
from shufflelab.workloads.expand import yaml_text
from shufflelab.workloads.subjects import SUBJECTS

_LONGEST_SETTINGS = 240
_LEFT_OVER = "**The config no longer makes this folder.** You may delete it."
_INTRODUCTION = """\
# Index of figures

This page shows the figures of the talks in the talks' own order, as this build redrew them. It then
lists [every folder](#folders). In a plot, lines are formulas and markers are simulations.
For what the figures mean, read the [overview](../notebooks/overview.ipynb).

The CSV file beside each picture has its numbers. There, `series` names the curve, `x` and `value`
are the horizontal and vertical axes, and `source` is `model` for a formula. A table may have more
curves than its picture shows.

A build of everything rewrites this page; a build of a single workload does not."""
_FOLDERS = """\
## Folders

A *workload* is a stream, graph or job in the config, and has a folder of the same name. A *sweep*
runs one workload for several values of a setting. A *comparison* draws several on the same axes.
A *survey* is a comparison that the build adds by itself.

| folder | kind | what it is | settings |
|---|---|---|---|"""
_FILES = """\
## Other files

| file | contents |
|---|---|
| [findings.csv](findings.csv) | each statement of the talks, and whether it was replicated |
| [claims.csv](claims.csv) | whether each formula holds on each workload, and its error |
| [workloads.csv](workloads.csv), [studies.csv](studies.csv) | the names of this build's folders |
| [manifest.json](manifest.json) | each file's checksum, and the settings and versions behind it |
"""


def index(
    results: Results, settings: Mapping[str, Any], formats: Sequence[str], left_over: Sequence[str]
) -> str:
    """Write the page. `settings` are each workload's; `left_over` names earlier builds' folders."""
    sections = [_INTRODUCTION]
    subjects = (subject for subject in SUBJECTS if subject.topic)
    for talk, of_talk in groupby(subjects, lambda subject: subject.topic and subject.topic.talk):
        if slides := [slide for each in of_talk for slide in _slides(results, each, formats)]:
            sections += [f"## {talk}", *slides]
    rows = [
        *(_workload_row(workload, settings.get(workload.name)) for workload in results.workloads),
        *map(_study_row, results.studies),
        *(_row(name, "left over", _LEFT_OVER, "") for name in left_over),
    ]
    return "\n\n".join([*sections, "\n".join([_FOLDERS, *rows]), _FILES])


def _slides(results: Results, subject: Subject[Any], formats: Sequence[str]) -> Iterator[str]:
    topic: Any = subject.topic
    kinds = [each.kind for each in (subject, subject.examples) if each]
    workloads = [workload for kind in kinds for workload in results.of_kind(kind)]
    of_the_talk = results.findings.query("whose == 'talk'")
    in_overview = list(of_the_talk.figure[of_the_talk.topic == topic.notebook])
    for slide in topic.slides:
        if drawn := [workload for workload in workloads if workload.has(slide.figure)]:
            yield _slide(slide, _most_telling(slide, drawn, in_overview), drawn, formats)


def _most_telling(slide: Slide, drawn: list[Folder], in_overview: list[str]) -> Folder:
    """Pick the workload by which the overview illustrates this figure, or else most others."""
    uses = Counter(path.partition("/")[0] for path in in_overview)
    return max(drawn, key=lambda one: (f"{one.name}/{slide.figure}" in in_overview, uses[one.name]))


def _slide(slide: Slide, shown: Folder, drawn: list[Folder], formats: Sequence[str]) -> str:
    first, *others = sorted(formats, key=["png", "svg", "pdf"].index)
    stem = f"{shown.name}/{slide.figure}"
    caption = slide.caption or shown.drawing(slide.figure).caption
    paragraphs = [f"### {slide.heading}", _escaped(caption)]
    if first != "pdf":  # which Markdown cannot show
        paragraphs.append(f'<img src="{quote(stem)}.{first}" width="480" alt="{slide.heading}">')
    files = [_link(f"{stem}.{first}")]
    files += (f"[{form.upper()}]({quote(stem)}.{form})" for form in (*others, "csv"))
    paragraphs.append(" · ".join(files))
    if rest := [one.name for one in drawn if one is not shown]:
        links = (_link(f"{name}/{slide.figure}.{first}", name) for name in rest)
        paragraphs.append(f"Also drawn for {in_words(links)}.")
    return "\n\n".join(paragraphs)


def _workload_row(workload: Folder, settings: Mapping[str, Any] | None) -> str:
    typed = _shortened(yaml_text(settings)) if settings else ""
    return _row(workload.name, workload.facts.kind, _escaped(workload.facts.describe()), typed)


def _study_row(study: StudyFolder) -> str:
    facts = study.facts
    if not facts.of:
        members = in_words(map(_name, study.members))
        return _row(study.name, facts.kind, f"{members} on the same axes", "")
    what = f"{_name(facts.of)}, with different values of {in_words(map(_name, facts.varied))}"
    return _row(study.name, facts.kind, what, _shortened("; ".join(study.members)))


def _shortened(settings: str) -> str:
    return _name(textwrap.shorten(settings, _LONGEST_SETTINGS, placeholder=" …"))


def _row(folder: str, kind: str, what: str, settings: str) -> str:
    cells = (cell.replace("|", r"\|") for cell in (_link(folder), kind, what, settings))
    return f"| {' | '.join(cells)} |"


def _link(path: str, words: str = "") -> str:
    return f"[{_name(words or path)}]({quote(path)})"


def _name(text: str) -> str:
    """Viewers disagree on a bar between backticks in a table, so such a name gets none."""
    return _escaped(text) if "|" in text else literal(text)


def _escaped(text: str) -> str:
    """Keep text that may be a user's from being read as Markdown, HTML or TeX."""
    return re.sub(r"[\\`*_\[\]<>$&~]", r"\\\g<0>", " ".join(text.split()))
