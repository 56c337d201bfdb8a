"""Fit a title, panels and a legend to the width in force, so that nothing is clipped."""

import re
from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.transforms import offset_copy

from shufflelab.drawing.math_labels import FENCE, as_mathtext, set_math
from shufflelab.drawing.style import LOOK

MOST_PANELS = 6
# In font sizes: the room for ticks left of a panel and below it, and the least for a panel.
_LEFT, _BELOW = 3.8, 2.6
_NARROWEST, _LOWEST = 14.5, 7.0
_EDGE = 0.06  # inches
_MOST_ACROSS = 3
_ASPECT = 0.62


class Key(NamedTuple):
    """A legend: labelled artists, under a line that says how to read them."""

    entries: Sequence[Artist] = ()
    heading: str = ""
    notes: Sequence[str] = ()
    """What else a reader should know. Without titles, they are left to a paper's caption."""
    of_entries: str = ""
    """What the entries are values of, if they are a sweep's."""

    @property
    def text(self) -> str:
        """All that stands above the entries."""
        notes = " ".join(filter(None, self.notes)) if LOOK.get().titles else ""
        of_entries = f"{self.of_entries}:" if self.of_entries else ""
        return "\n".join(filter(None, [self.heading, notes, of_entries]))


class Title(NamedTuple):
    """A figure's title, and the line of settings under it."""

    text: str
    settings: str = ""


def titled(title: str, workload: str, settings: Sequence[str]) -> Title:
    """Name the workload in a title."""
    return Title(f"{title} ({workload})" if workload else title, ", ".join(settings))


def inches(size: float | str) -> float:
    """Return a font's size in inches."""
    return FontProperties(size=size).get_size_in_points() / 72


def text_width(text: str, size: float | str, **font: Any) -> float:
    """Measure a text's longest line, in inches."""
    dpi = rcParams["figure.dpi"]
    measure = RendererAgg(1, 1, dpi).get_text_width_height_descent
    properties = FontProperties(size=size, **font)
    lines = ((as_mathtext(one), True) if FENCE in one else (one, False) for one in text.split("\n"))
    return max(measure(line, properties, ismath=has_math)[0] for line, has_math in lines) / dpi


def wrapped(text: str, width: float, size: float | str, between: str = " ", **font: Any) -> str:
    """Break a text into lines of at most so many inches, at the spaces that `between` matches.

    matplotlib's own wrapping reads $…$ in a name as a formula, and leaves no room for its lines.
    """

    def fits(line: str) -> bool:
        return text_width(line, size, **font) <= width

    if fits(text):
        return text
    if fits(before_bracket := text.replace(" (", "\n(", 1)):
        return before_bracket
    if "\n" in text:
        return "\n".join(wrapped(line, width, size, **font) for line in text.split("\n"))
    lines: list[str] = []
    for word in re.split(between, text):
        if lines and fits(f"{lines[-1]} {word}"):
            lines[-1] += f" {word}"
        elif fits(word) or FENCE in word:
            lines.append(word)
        else:
            lines.append("")
            for part in re.split(r"(?<=[=_])", word):
                for piece in [part] if fits(part) else part:
                    if not fits(lines[-1] + piece):
                        lines.append("")
                    lines[-1] += piece
    return "\n".join(lines)


class Frame:
    """The title above a figure's panels and the legend below them, which set its height."""

    def __init__(self, figure: Figure, title: Title | str, key: Key) -> None:
        self._figure, width = figure, figure.get_figwidth()
        self.left, self.above, self.below = 0.0, 0.0, _add_key(figure, key)
        """The inches taken on each side."""
        if not (LOOK.get().titles and title):
            return
        text, settings = Title(title) if isinstance(title, str) else title
        size, weight = rcParams["figure.titlesize"], rcParams["figure.titleweight"]
        text = wrapped(text, width - 2 * _EDGE, size, weight=weight)
        corner = offset_copy(figure.transFigure, figure, _EDGE, -_EDGE)
        figure.suptitle(text, x=0, y=1, ha="left", transform=corner)
        self.above = _height(text, size) + _EDGE
        if settings:
            size = rcParams["legend.fontsize"]
            settings = wrapped(settings, width - 2 * _EDGE, size, between=r"(?<=,) ")
            corner = offset_copy(figure.transFigure, figure, _EDGE, -self.above - _EDGE / 2)
            figure.text(0, 1, settings, size=size, va="top", alpha=0.7, transform=corner)
            self.above += _height(settings, size) + _EDGE

    def enclose(self, inside: float) -> None:
        """Make the figure so tall that the panels and their labels have so many inches."""
        width, height = self._figure.get_figwidth(), round(self.above + inside + self.below, 4)
        self._figure.set_figheight(height)
        room = self.left / width, self.below / height, 1 - self.left / width, inside / height
        self._figure.set_layout_engine("constrained", rect=room)


def _add_key(figure: Figure, key: Key) -> float:
    """Put a legend at the foot. Return its height in inches."""
    if not key.entries:
        return 0
    legend = add_legend(figure, key, figure.get_figwidth(), loc="lower center")
    set_math(figure)
    box = legend.get_window_extent(RendererAgg(1, 1, figure.dpi))
    return box.height / figure.dpi + 0.6 * inches(rcParams["legend.fontsize"])


def add_legend(parent: Figure | Axes, key: Key, width: float, **place: Any) -> Legend:
    """Add a legend at most so many inches wide, in as few rows as fit."""
    size = rcParams["legend.fontsize"]
    em = inches(size)
    room = width - 2 * _EDGE - 2 * em * rcParams["legend.borderpad"]
    handle = em * (rcParams["legend.handlelength"] + rcParams["legend.handletextpad"])
    labels = [wrapped(str(entry.get_label()), room - handle, size) for entry in key.entries]
    widths = [handle + text_width(label, size) for label in labels]

    def needed(columns: int) -> float:
        # matplotlib fills column by column, and the first ones take any remainder.
        rows, longer = divmod(len(widths), columns)
        starts = [column * rows + min(column, longer) for column in range(columns + 1)]
        widest = (max(widths[starts[c] : starts[c + 1]]) for c in range(columns))
        return sum(widest) + (columns - 1) * em * rcParams["legend.columnspacing"]

    fitting = [1, *(c for c in range(2, len(widths) + 1) if needed(c) <= room)]
    legend = parent.legend(
        key.entries,
        [" "] * len(labels),
        ncols=min(fitting, key=lambda columns: ceil(len(widths) / columns)),
        title=wrapped(key.text, room, size),
        title_fontsize=size,
        borderaxespad=0.2,
        **place,
    )
    for text, label in zip(legend.texts, labels, strict=True):
        text.set_text(label)  # only now, since matplotlib may drop a label that starts with _
    legend.get_title().set(alpha=0.7, multialignment="center")
    return legend


class Sheet:
    """A figure of one panel or several, which share their labels and a legend."""

    def __init__(self, headings: Sequence[str] = ("",)) -> None:
        self.figure = Figure()
        self.figure.set_size_inches(rcParams["figure.figsize"])
        self._em, self._headings = inches(rcParams["font.size"]), headings
        across = int(self.figure.get_figwidth() / (_NARROWEST * self._em))
        self._rows = ceil(len(headings) / min(max(across, 1), _MOST_ACROSS))
        self._columns = ceil(len(headings) / self._rows)
        self.panels: list[Axes] = [
            self.figure.add_subplot(self._rows, self._columns, place + 1)
            for place in range(len(headings))
        ]
        self._width = (self.figure.get_figwidth() - 2 * self._em) / self._columns - _LEFT * self._em
        self._more_below = 0.0

    def name_places(self, names: Sequence[str]) -> None:
        """Label x = 0, 1, 2… with names: side by side if there is room, and else upright."""
        size, slot = rcParams["legend.fontsize"], self._width / len(names) - self._em / 2
        upright = max(text_width(name.replace(" ", "\n"), size) for name in names) > slot
        labels = [wrapped(name, 12 * self._em if upright else slot, size) for name in names]
        tallest = max((text_width if upright else _height)(label, size) for label in labels)
        self._more_below = tallest - self._em
        for axes in self.panels:
            axes.set_xticks(range(len(names)), labels, size=size, rotation=90 if upright else 0)
            axes.set_xlim(-0.5, len(names) - 0.5)

    def finish(self, title: Title | str, x_label: str, y_label: str, key: Key) -> Figure:
        """Add the words, and make the figure as tall as they need."""
        size, em, figure = rcParams["axes.labelsize"], self._em, self.figure
        frame = Frame(figure, title, key)
        width = self._width - max(self._widest_tick() - (_LEFT - 1.6) * em, 0)
        further_lines = wrapped(y_label, _ASPECT * self._width, size).count("\n")
        x_label = wrapped(x_label, self._columns * width - further_lines * em, size)
        headings = [wrapped(h, width, rcParams["axes.titlesize"]) for h in self._headings]
        for axes, heading in zip(self.panels, headings, strict=True):
            axes.set_title(heading)
        margin = _BELOW * em + self._more_below
        if any(headings):
            margin += max(_height(h, rcParams["axes.titlesize"]) for h in headings) + em / 2
        under = _height(x_label, size)
        height = (_ASPECT if self._columns == 1 else 0.85) * self._width
        height = max(height, 0.35 * figure.get_figwidth() / self._rows)
        if (asked := LOOK.get().height) and len(self.panels) == 1:
            height = asked - frame.above - frame.below - margin - under
        height = max(height, _LOWEST * em)
        inside = self._rows * (height + margin)
        y_label = wrapped(y_label, inside - margin, size)
        if len(self.panels) == 1:
            self.panels[0].set(xlabel=x_label, ylabel=y_label)
            frame.enclose(inside + under)
            set_math(figure)
            return figure
        self._share_scale()
        frame.left = _height(y_label, size) + _EDGE
        font: dict[str, Any] = {"size": size, "transform": figure.dpi_scale_trans}
        middle = (figure.get_figwidth() + frame.left + 2 * em) / 2
        figure.text(middle, frame.below, x_label, ha="center", va="bottom", **font)
        frame.below += under + em / 4
        middle = frame.below + inside / 2
        figure.text(_EDGE, middle, y_label, rotation=90, va="center", ma="center", **font)
        frame.enclose(inside)
        set_math(figure)
        return figure

    def _widest_tick(self) -> float:
        labels = [
            label
            for axes in self.panels
            for label in axes.yaxis.get_major_formatter().format_ticks(list(axes.get_yticks()))
        ]
        return text_width("\n".join(labels), rcParams["ytick.labelsize"])

    def _share_scale(self) -> None:
        """Share one linear scale, to make panels comparable, unless that would flatten one."""
        tallest = max(self.panels, key=lambda axes: axes.get_ylim()[1])
        top = tallest.get_ylim()[1]
        if all(a.get_yscale() == "linear" and 4 * a.get_ylim()[1] >= top for a in self.panels):
            for axes in self.panels:
                if axes is not tallest:
                    axes.sharey(tallest)


def _height(text: str, size: float | str) -> float:
    figure = Figure()
    shown = figure.text(0, 0, text, size=size)
    set_math(figure)
    box = shown.get_window_extent(RendererAgg(1, 1, figure.dpi))
    return box.height / figure.dpi
