"""The overview's findings: each with its status, a small picture and the place of its passage."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from shufflelab.base.html import template
from shufflelab.report.links import link
from shufflelab.report.own_data import miss_ratio_gaps
from shufflelab.report.pictures import show_small
from shufflelab.report.results import Folder, Results, View
from shufflelab.report.text import badge, html_in_words, in_words, say, show_html
from shufflelab.results.statements import Passage, Statement
from shufflelab.results.topics import Topic
from shufflelab.streams import statements as streams
from shufflelab.streams.figures import lru_size
from shufflelab.streams.topic import TOPIC
from shufflelab.subject import Subject
from shufflelab.workloads.subjects import SUBJECTS

STATUSES = ["replicated", "conditional", "not replicated", "undecided"]

_TALLY = template(
    """\
<p><strong>Our simulations test {{ tested }} of the talks' {{ total }} statements</strong>
{%- if counts %}: {{ counts }}{% endif %}.
{%- if uncheckable %} For lack of the talks' data, {{ uncheckable }} more are \
{{ badge("not checkable") }}.{% endif %}
{%- if untested %} This config leaves the other {{ untested }} untested.{% endif %}</p>""",
    badge=badge,
)
# Every second part of a condition stood between backticks, and is a workload's name.
_FINDING = template(
    """\
<p>{{ badge(row.status) }} <strong>{{ row.statement }}</strong></p><p>
{%- for part in condition %}{% if loop.index is even %}<code>{{ part }}</code>
{%- else %}{{ part }}{% endif %}{% endfor %}</p>""",
    badge=badge,
)
_REAL_TRACES = template("""\
<p><strong>On a real trace, the order matters to Theorem 3.</strong></p>\
<p>On {{ recorded | length }} public traces, the predicted miss ratio is off by up to \
{{ "%.2f" % recorded | max }}. Once the traces are shuffled, it is off by at most \
{{ "%.4f" % shuffled }}. Our variant of the formula measures how soon each trace returns to its \
keys, and is off by at most {{ "%.3f" % ours }} in the recorded order.</p>""")
# The section is named, since not every viewer follows a link as far as a heading.
_READ_ON = template('<p><a href="{{ address }}">{{ title }}</a>: “{{ heading }}”</p>')


def every_statement() -> list[Statement]:
    """List the statements of all the subjects."""
    return [statement for subject in SUBJECTS for statement in subject.statements()]


def show_statuses(results: Results) -> None:
    """Count the talks' statements. Our own findings are not among them."""
    of_talks = [statement for statement in every_statement() if statement.whose == "talk"]
    checkable = sum(statement.is_checkable for statement in of_talks)
    counts = results.findings.query("whose == 'talk'").status.value_counts()
    tested = {status: counts[status] for status in STATUSES if status in counts}
    parts = [f"{count} " + badge(status) for status, count in tested.items()]
    words = _TALLY.render(
        tested=sum(tested.values()),
        total=len(of_talks),
        counts=parts and html_in_words(parts),
        uncheckable=len(of_talks) - checkable,
        untested=checkable - sum(tested.values()),
    )
    show_html(words, "tally")


def show_what_was_tested(results: Results, subject: Subject[Any]) -> None:
    """Name a subject's workloads; and any of its talk's statements that they leave untested."""
    if not (workloads := results.of_kind(subject.kind)):
        return
    kind = f"{subject.kind}s" if workloads[1:] else subject.kind
    say(f"We ran the {kind} named {in_words(map(str, workloads))}.")
    untested = [
        f"- {statement.text}"
        for statement in subject.statements()
        if statement.whose == "talk"
        and statement.is_checkable
        and statement.id not in set(results.findings.id)
    ]
    if untested:
        say("**These statements are not tested:**", "\n".join(untested))
    say(*(f"{one}: {one.facts.untested}" for one in workloads if one.facts.untested))


def show_findings(results: Results, rows: pd.DataFrame) -> None:
    """Show some rows of findings.csv."""
    statements = {each.id: each for each in every_statement()}
    row: Any
    for row in rows.itertuples():
        statement, (folder, _, figure) = statements[row.id], row.figure.partition("/")
        view = results.folders.get(folder)
        words = _FINDING.render(row=row, condition=re.split("`([^`]+)`", row.condition))
        _show_card(words, view, figure, statement.topic, statement.passage or Passage(""))


def show_real_traces(traces: Sequence[Folder]) -> None:
    """Show how far the cache theorem is from public traces."""
    gaps = [miss_ratio_gaps(trace) for trace in traces]
    recorded = [gap["Theorem 3"].max() for gap in gaps]
    words = _REAL_TRACES.render(
        recorded=recorded,
        shuffled=max(miss_ratio_gaps(trace, "simulated")["Theorem 3"].max() for trace in traces),
        ours=max(gap["locality-aware"].max() for gap in gaps),
    )
    worst = traces[recorded.index(max(recorded))]
    _show_card(words, worst, lru_size.name, TOPIC, streams.REAL_TRACES)


def _show_card(words: str, view: View | None, figure: str, topic: Topic, passage: Passage) -> None:
    if heading := passage.heading:
        address, title = link(topic.notebook, heading), topic.title or topic.notebook
        words += _READ_ON.render(address=address, title=title, heading=heading)
    show_html(words, "finding")
    if view and view.has(figure):
        show_small(view, figure, passage.series)
