"""Words and tables in a notebook's output. A user's text stays text in both."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
from IPython.display import Markdown, display
from markupsafe import Markup

from shufflelab.base.html import template
from shufflelab.base.units import in_words as in_words  # notebooks import it here

_GOOD, _BAD, _MIXED, _UNKNOWN = "#00684A", "#B3261E", "#8A5A00", "#555555"
# Colour is never the only cue.
_BADGES = {
    "holds": ("✓", _GOOD),
    "fails": ("✗", _BAD),
    "inconclusive": ("?", _MIXED),
    "replicated": ("✓", _GOOD),
    "conditional": ("◐", _MIXED),
    "not replicated": ("✗", _BAD),
    "confirmed": ("✓", _GOOD),
    "not confirmed": ("✗", _BAD),
    "undecided": ("?", _MIXED),
    "not checkable": ("–", _UNKNOWN),
}


_BLOCK = template('<div class="{{ kind }} tex2jax_ignore mathjax_ignore">{{ markup }}</div>')
_CODE = template("<code>{{ name }}</code>")
_BADGE = template("""\
<span class="badge" style="color: white; background-color: {{ ink }}; padding: 1px 6px; \
white-space: nowrap">{{ sign }} {{ verdict }}</span>""")
_TABLE = template("""\
<table{% if headings | length > 3 %} class="wide"{% endif %}><thead><tr>
{%- for heading in headings %}<th style="text-align: left">{{ heading }}</th>{% endfor %}</tr>
</thead><tbody>{% for cells in rows %}<tr>
{%- for cell in cells %}<td style="text-align: left" data-heading="{{ headings[loop.index0] }}">\
{{ cell }}</td>{% endfor %}</tr>
{% endfor %}</tbody></table>""")


def say(*paragraphs: str) -> None:
    """Show some Markdown. Names from the config must go through `literal`."""
    if text := "\n\n".join(filter(None, paragraphs)):
        display(Markdown(text))


def literal(text: str) -> str:
    """Put a user's text in a code span, where Markdown, HTML and TeX all leave it alone."""
    text = " ".join(text.split())
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def show_html(markup: str, kind: str, **metadata: bool) -> None:
    """Show a rendered template, in which a $ is no formula."""
    if markup:
        block = _BLOCK.render(kind=kind, markup=Markup(markup))
        display({"text/html": block}, raw=True, metadata=metadata)


def code(name: str) -> Markup:
    """Mark a user's name as one, in HTML."""
    return Markup(_CODE.render(name=name))


def badge(verdict: str) -> Markup:
    """Mark a verdict or a statement's status, in HTML."""
    sign, ink = _BADGES[verdict]
    return Markup(_BADGE.render(sign=sign, ink=ink, verdict=verdict))


def html_table(headings: Iterable[object], rows: Iterable[Iterable[object]]) -> Markup:
    """Lay out a table. A cell is text, unless it is `Markup`."""
    return Markup(_TABLE.render(headings=list(headings), rows=rows))


def table(columns: Mapping[Any, Any], number: str = "{:,.4g}", corner: str = "") -> None:
    """Show a table given as {column: {row: value}}, unless it is empty."""

    def cell(value: Any) -> str:
        if isinstance(value, str):
            return value
        return "" if pd.isna(value) else number.format(value)

    frame = pd.DataFrame({name: cells for name, cells in columns.items() if len(cells)})
    if not frame.empty:
        rows = ([name, *map(cell, cells)] for name, *cells in frame.itertuples())
        show_html(html_table([corner, *frame.columns], rows), "numbers")


def html_in_words(items: Iterable[str]) -> Markup:
    """List some things, as `in_words` does, in HTML."""
    return Markup(in_words(map(Markup.escape, items)))
