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
from shufflelab.report.simple_graphs import ERRORS, SimpleGraphs
from shufflelab.report.text import badge, html_in_words, show_html
from shufflelab.results.statements import Passage
from shufflelab.results.topics import Topic
from shufflelab.streams import statements as streams
from shufflelab.streams.figures import lru_size
from shufflelab.streams.topic import TOPIC
from shufflelab.workloads.subjects import SUBJECTS

STATUSES = ["replicated", "conditional", "not replicated", "undecided", "not checkable"]

_VIEWS = {"simple graphs": (SimpleGraphs, ERRORS)}
"""What a statement may name as its `view`: what gathers it from the results, and its figure."""
_TALLY = template("<p>Of the talks' {{ total }} statements: {{ counts }}.</p>")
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
<p>With {{ recorded | length }} public traces shuffled, it gives the miss ratio to within \
{{ "%.4f" % shuffled }}. In their own order, its worst error is {{ "%.2f" % recorded | min }} to \
{{ "%.2f" % recorded | max }}, depending on the trace. One more measurement of the trace brings \
that within {{ "%.3f" % ours }}.</p>""")
# The section is named, since not every viewer follows a link as far as a heading.
_READ_ON = template('<p>Read on in <a href="{{ address }}">{{ title }}</a>: “{{ heading }}”</p>')


def show_statuses(results: Results) -> None:
    """Count the talks' statements. Our own findings are not among them."""
    counts = results.findings.query("whose == 'talk'").status.value_counts()
    parts = [f"{counts[status]} " + badge(status) for status in STATUSES if status in counts]
    if parts:
        show_html(_TALLY.render(total=counts.sum(), counts=html_in_words(parts)), "tally")


def show_findings(results: Results, rows: pd.DataFrame) -> None:
    """Show some rows of findings.csv."""
    statements = {each.id: each for subject in SUBJECTS for each in subject.statements()}
    row: Any
    for row in rows.itertuples():
        statement, (folder, _, figure) = statements[row.id], row.figure.partition("/")
        view: View | None = results.folders.get(folder)
        if statement.view:
            gather, figure = _VIEWS[statement.view]
            view = gather(results)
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
