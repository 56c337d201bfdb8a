"""The overview's findings: each with its status, a small picture and a link to its passage."""

import re
from base64 import b64encode
from collections.abc import Sequence
from typing import Any

from shufflelab.base.html import template
from shufflelab.report.links import link
from shufflelab.report.own_data import miss_ratio_gaps
from shufflelab.report.pictures import SMALL, picture
from shufflelab.report.results import Folder, Results
from shufflelab.report.text import badge, html_in_words, say, show_html
from shufflelab.results.statements import Passage, Statement
from shufflelab.streams import statements as streams
from shufflelab.streams.figures import lru_size
from shufflelab.workloads.subjects import SUBJECTS

STATUSES = ["replicated", "conditional", "not replicated", "undecided", "not checkable"]

_TALLY = template("<p>Of the {{ total }} statements below: {{ counts }}.</p>")
# Every second part of a condition stood between backticks, and is a workload's name.
_FINDING = template(
    """\
<p>{{ badge(row.status) }}
{%- if row.whose == "ours" %} Checked with formulas of our own.{% endif %}</p>\
<p><strong>{{ row.statement }}</strong></p><p>
{%- for part in condition %}{% if loop.index is even %}<code>{{ part }}</code>
{%- else %}{{ part }}{% endif %}{% endfor %}</p>""",
    badge=badge,
)
_REAL_TRACES = template("""\
<p>Beyond the talk, which assumes a random order:</p>\
<p><strong>On a real trace, the order matters to Theorem 3.</strong></p>\
<p>With {{ recorded | length }} public traces shuffled, it gives the miss ratio to within \
{{ "%.4f" % shuffled }}. In their own order, its worst error is {{ "%.2f" % recorded | min }} to \
{{ "%.2f" % recorded | max }}, depending on the trace. Our remedy, one more measurement of the \
trace, brings that within {{ "%.3f" % ours }}.</p>""")
# A table, since GitHub and JupyterLab keep no style sheet of ours.
_CARDS = template("""\
<table><tbody>{% for card in cards %}<tr><td style="text-align: left">{{ card.words | safe }}
{%- if card.heading %}<p>Read on: <a href="{{ card.address }}">{{ card.heading }}</a></p>
{%- endif -%}
</td><td width="300">{% if card.picture %}<a href="{{ card.address }}">\
<img width="290" alt="{{ card.caption }}" src="data:image/png;base64,{{ card.picture }}"></a>
{%- endif %}</td></tr>
{% endfor %}</tbody></table>""")


def show_statuses(results: Results) -> None:
    """Count the findings."""
    counts = results.findings.status.value_counts()
    parts = [f"{counts[status]} " + badge(status) for status in STATUSES if status in counts]
    if parts:
        show_html(_TALLY.render(total=counts.sum(), counts=html_in_words(parts)), "tally")


def show_findings(results: Results, topic: str) -> None:
    """Show the findings that one notebook explains."""
    statements = {each.id: each for subject in SUBJECTS for each in subject.statements()}
    rows = results.findings[results.findings.topic == topic]
    if cards := [_finding(results, statements[str(row.id)], row) for row in rows.itertuples()]:
        show_html(_CARDS.render(cards=cards), "findings")
    else:
        say("This config has no workload to test these on.")


def show_further_findings(results: Results, shown: Sequence[str]) -> None:
    """Give a section to each topic that the page does not introduce itself."""
    further = results.findings[~results.findings.topic.isin(shown)]
    for topic, talk in dict(zip(further.topic, further.talk, strict=True)).items():
        say(f"## {talk}")
        show_findings(results, topic)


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
    card = _card(words, worst, lru_size.name, streams.TOPIC.notebook, streams.REAL_TRACES)
    show_html(_CARDS.render(cards=[card]), "findings")


def _finding(results: Results, statement: Statement, row: Any) -> dict[str, str]:
    folder, _, figure = row.figure.partition("/")
    words = _FINDING.render(row=row, condition=re.split("`([^`]+)`", row.condition))
    passage = statement.passage or Passage("")
    return _card(words, results.folders.get(folder), figure, statement.topic.notebook, passage)


def _card(
    words: str, folder: Folder | None, figure: str, notebook: str, passage: Passage
) -> dict[str, str]:
    address = link(notebook, passage.heading) if passage.heading else "#"
    card = {"words": words, "heading": passage.heading, "address": address, "picture": ""}
    if folder and folder.has(figure):
        card["picture"] = b64encode(picture(folder, figure, passage.series, SMALL)).decode()
        card["caption"] = folder.drawing(figure).caption
    return card
