"""A notebook as one HTML page that needs no network and runs no script."""

import re
from html import unescape
from typing import Any

import ziamath
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from shufflelab.base.html import template
from shufflelab.report.links import anchor

VISIBLE = "try"
"""The tag of a cell whose code the page shows."""

_STYLE = """\
body { margin: 0; color: #1b1b1b; background: white; font: 17px/1.55 system-ui, sans-serif }
main { max-width: 47rem; margin: auto; padding: 1rem 1rem 4rem; overflow-wrap: break-word }
h1, h2, h3 { line-height: 1.2 }
h2 { margin-top: 2.4em; padding-top: 0.6em; border-top: 1px solid #ddd }
h3 { margin-top: 1.6em }
a { color: #005f96 }
img { display: block; max-width: 100%; height: auto; margin: 1em auto }
code, pre { font: 0.85em/1.45 ui-monospace, monospace }
:not(pre) > code { padding: 0.1em; background: #f2f2f2; border-radius: 3px }
pre { margin: 0.6em 0; padding: 0.7em; overflow-x: auto; background: #f7f7f7 }
pre code { font-size: 1em }
.source pre { border-left: 3px solid #0072b2 }
.output, .formula { overflow-x: auto }
.formula { margin: 1em 0; text-align: center }
.formula svg { max-width: 100%; height: auto }
.math { font: 1.1em/1 "STIX Two Text", "Times New Roman", serif; white-space: nowrap }
table { margin: 0.8em 0; border: 0; border-collapse: collapse; font-size: 0.88em }
th, td { padding: 0.3em 0.9em 0.3em 0; border: 0; border-bottom: 1px solid #e3e3e3 }
th, td { text-align: left; vertical-align: top }
.badge { border-radius: 4px; font-size: 0.88em }
.table-link { margin-bottom: 0.6em; font-size: 0.82em; text-align: center; color: #555 }
.output:has(+ .output > .table-link) img { margin-bottom: 0.2em }
.verdicts { margin-bottom: 1.4em; padding-left: 0.8em; border-left: 3px solid #ddd }
.verdicts, .checks { font-size: 0.9em }
.verdicts p, .finding p, .checks p { margin: 0.4em 0 }
.finding { padding: 0.5em 0; font-size: 0.94em }
.pair { display: grid; grid-template-columns: minmax(0, 1fr) 290px; column-gap: 1.2em }
.pair, main > .output > .finding { border-top: 1px solid #e3e3e3 }
.pair img { margin: 0.6em auto }
hr { margin-top: 3em; border: 0; border-top: 1px solid #ddd }
details { padding: 0.3em 0; border-bottom: 1px solid #e3e3e3 }
details details { margin-left: 1em }
summary { cursor: pointer }
@media (max-width: 40rem) {
  body { font-size: 16px }
  th, td { padding-right: 0.5em }
  td + td { overflow-wrap: anywhere }
  pre { white-space: pre-wrap; font-size: 0.8em }
  .pair { display: block }
  /* A row of many cells becomes a short list. */
  .wide, .wide :is(tbody, tr, td) { display: block }
  .wide thead { display: none }
  .wide tr { padding: 0.4em 0; border-bottom: 1px solid #e3e3e3 }
  .wide td { padding: 0; border: 0 }
  .wide td:first-child { font-weight: bold }
  .wide td:empty { display: none }
  .wide td:not([data-heading=""])::before { content: attr(data-heading) ": "; color: #555 }
}
"""


_PAGE = template("""\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="{{ generator }}">
<title>{{ title }}</title>
<style>
{{ style | safe }}</style>
</head>
<body>
<main>
{{ body | safe }}
</main>
</body>
</html>
""")
_HEADING = template('<h{{ level }} id="{{ anchor }}">{{ text | safe }}</h{{ level }}>\n')
_OUTPUT = template('<div class="output">{{ markup | safe }}</div>')
_PAIR = template('<div class="pair">{{ left | safe }}<div>{{ right | join | safe }}</div></div>')
_IMAGE = template('<img{{ attributes | xmlattr }} src="data:{{ kind }};base64,{{ content }}">')
_PLAIN = template("<pre>{{ text }}</pre>")
_SPOKEN = 'role="img" aria-label="{{ formula.split() | join(" ") }}">{{ svg | safe }}'
_DISPLAYED = template('<div class="formula" ' + _SPOKEN + "</div>")
_INLINE = template('<span style="vertical-align: {{ "%.2f" % offset }}px" ' + _SPOKEN + "</span>")
# Every second part is letters, which are set in italics.
_AS_TEXT = template("""\
<span class="math">{% for part in parts %}{% if loop.index is even %}<i>{{ part }}</i>
{%- else %}{{ part }}{% endif %}{% endfor %}</span>""")


class _Renderer(IPythonRenderer):
    """Sets formulas without MathJax: as text where they fit on a line, and else as SVG."""

    def inline_math(self, body: str) -> str:
        if re.search(r"[\\^_{}]", body):
            formula = ziamath.Latex(body, size=18, inline=True)
            return _INLINE.render(offset=formula.getyofst(), formula=body, svg=formula.svg())
        parts = re.split(r"([^\W\d]+)", " ".join(body.replace("-", "−").split()))
        return _AS_TEXT.render(parts=parts)

    def block_math(self, body: str) -> str:
        return _DISPLAYED.render(formula=body, svg=ziamath.Latex(body, size=19).svg())

    def heading(self, text: str, level: int, **_attributes: Any) -> str:
        name = anchor(unescape(re.sub("<[^>]*>", "", text)))
        return _HEADING.render(level=level, anchor=name, text=text)


def offline_page(notebook: NotebookNode, title: str) -> str:
    """Export a notebook that has been run, as an article: most code stays in the notebook."""
    ziamath.config.svg2 = False  # glyphs as plain paths, with no ids to clash
    ziamath.config.precision = 2
    body = "\n".join(filter(None, map(_cell, notebook.cells)))
    # Lead from one page to the next, not to its notebook.
    body = re.sub(r'(<a href="\w+)\.ipynb(?=["#])', r"\1.html", body)
    generator = notebook.metadata.generator
    return _PAGE.render(generator=generator, title=title, style=_STYLE, body=body)


def _cell(cell: NotebookNode) -> str:
    if cell.cell_type == "markdown":
        return _markdown(cell.source)
    rows: list[list[str]] = []
    for output in cell.get("outputs", ()):
        if not (rows and output.get("metadata", {}).get("beside")):
            rows.append([])
        rows[-1].append(_OUTPUT.render(markup=_output(output)))
    parts = [_PAIR.render(left=left, right=right) if right else left for left, *right in rows]
    if VISIBLE in cell.metadata.get("tags", ()):
        coloured = HtmlFormatter(cssclass="source", noclasses=True, nobackground=True)
        parts.insert(0, highlight(cell.source, PythonLexer(), coloured))
    return "\n".join(parts)


def _output(output: NotebookNode) -> str:
    """Return an output in the richest form that needs no script."""
    data = output.get("data", {})
    for kind in ("text/html", "image/svg+xml"):
        if kind in data:
            return data[kind]
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            metadata = output.metadata.get(kind, {})
            attributes = {"alt": metadata.get("alt", "A plot"), "width": metadata.get("width")}
            return _IMAGE.render(attributes=attributes, kind=kind, content=data[kind].strip())
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return _markdown(data[kind])
    text = data.get("text/plain") or output.get("text") or "\n".join(output.get("traceback", ()))
    return _PLAIN.render(text=strip_ansi(text))


def _markdown(source: str) -> str:
    return MarkdownWithMath(renderer=_Renderer(escape=False)).render(source)
