"""Figures in a notebook's output, each with a link to its table and the verdicts it gave."""

from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib.style
from IPython.display import Image, display

from shufflelab.base.html import template
from shufflelab.coded.examples.diagrams import Diagram
from shufflelab.config.figures import Figures
from shufflelab.drawing.selection import only
from shufflelab.drawing.style import render
from shufflelab.report.checks import show_verdicts
from shufflelab.report.results import View
from shufflelab.report.text import show_html


def _look(dpi: int, **settings: Any) -> Figures:
    return Figures.model_validate(settings | {"formats": "png", "style": {"figure.dpi": dpi}})


# Narrower than a stored figure, so that the type can be read on a phone. A diagram's is smaller.
_PLOT, _PLOT_PIXELS = _look(170, width=5.0), 640
_DIAGRAM, _DIAGRAM_PIXELS = _look(220, width=3.4, font_size=8.5), 500
_SMALL, _SMALL_PIXELS = _look(180, width=3.0, font_size=8, titles=False), 290

_TABLE_LINK = template("""\
{% if folders | length > 1 %}Workloads, with links to their numbers: \
{% for folder in folders %}<a href="{{ (folder.path / file).as_posix() | urlencode }}">\
<code>{{ folder.name }}</code></a>{{ "" if loop.last else ", " }}{% endfor %}
{%- else %}{% set folder = folders[0] %}{{ folder.what }} <code>{{ folder.name }}</code>. Numbers: \
{% if folder.in_the_package %}<code>{{ folder.in_the_package / file }}</code>, in the package
{%- else %}<a href="{{ (folder.path / file).as_posix() | urlencode }}">{{ file }}</a>{% endif %}
{%- endif %}""")

matplotlib.style.use("default")  # a cell's own plot is the same, whatever the user's matplotlibrc


def show_small(view: View, figure: str, series: Sequence[str]) -> None:
    """Show a figure that a page sets beside the output before it."""
    _display(view, figure, series, _SMALL, _SMALL_PIXELS, beside=True)


def _display(
    view: View, figure: str, series: Sequence[str], look: Figures, width: int, **place: bool
) -> None:
    """Draw afresh, since the stored figure may be a paper's: small, untitled, a PDF.

    `series` picks a chart's curves, a diagram's schemes or a sweep's lines.
    """
    drawing = view.drawing(figure)
    drawn = render(*only(drawing, view.to_draw(figure), series), view.name, look)
    display(Image(drawn["png"], alt=drawing.caption, width=width), metadata=place)
    folders = view.folders_with(figure)
    words = _TABLE_LINK.render(folders=folders, file=f"{figure}.csv")
    show_html(words, "table-link", **place)


def show(
    figure: str,
    views: Iterable[View],
    series: Sequence[str] = (),
    claims: str = "",
    verdicts: bool = True,
) -> None:
    """Show a figure of each view that has it, and under it the `verdicts` that it gave.

    `claims` is a regular expression, to pick some of those by name.
    """
    causes: set[object] = set()
    for view in views:
        if view.has(figure):
            is_diagram = isinstance(view.drawing(figure), Diagram)
            look, width = (_DIAGRAM, _DIAGRAM_PIXELS) if is_diagram else (_PLOT, _PLOT_PIXELS)
            _display(view, figure, series, look, width)
            if verdicts and len(rows := view.claims[view.claims.figure == figure]):
                show_verdicts(rows[rows.claim.str.contains(claims)], causes)
