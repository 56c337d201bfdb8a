"""Draw a figure on the user's own axes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.transforms import Bbox, TransformedBbox, offset_copy

from shufflelab.base.errors import InputError
from shufflelab.drawing.plot import Chart
from shufflelab.drawing.sheet import Key, add_legend, inches, titled, wrapped
from shufflelab.drawing.style import COLOURS, house_style
from shufflelab.results.figures import Drawing

_ENTRY = "shufflelab entry"


def draw_on(
    drawing: Drawing,
    table: pd.DataFrame,
    workload: str,
    ax: Axes | None = None,
    series: str | Sequence[str] | None = None,
) -> Axes:
    """Draw some series of a figure on the user's axes, in the user's style.

    Each call takes the next colours and adds to the legend, so workloads can be overlaid.
    With no axes, it makes a pyplot figure in our style.
    """
    if not isinstance(drawing, Chart):
        raise InputError("this figure has several panels, so it cannot go on one pair of axes")
    chosen = [series] if isinstance(series, str) else list(series or ())
    choices = drawing.names(table)
    if unknown := [name for name in chosen if name not in choices]:
        raise InputError(f"there is no series {unknown[0]!r}; the choices are {', '.join(choices)}")
    if ax is None:
        return _on_new_axes(drawing, table, workload, chosen)
    first = _next_pen(ax)
    with _adjustable(ax):
        key = drawing.paint(ax, table, chosen, first)
    for _ in key.entries[1:]:
        _next_colour(ax)
    name = workload.replace("$", r"\$") if rcParams["text.parse_math"] else workload
    if name.startswith("_"):  # matplotlib would hide such a label
        name = f" {name}"
    _join(ax, key, f"{name}: " if name else "")
    ax.set(xlabel=drawing.x_label, ylabel=drawing.y_label)
    if key.entries:
        ax.legend(title=key.heading, title_fontsize=rcParams["legend.fontsize"])
    return ax


def _on_new_axes(chart: Chart, table: pd.DataFrame, workload: str, series: Sequence[str]) -> Axes:
    """The legend is the axes' own, so that the user's call of legend() takes its place."""
    from matplotlib import pyplot

    figure = pyplot.figure()  # outside our style, whose end would undo a backend's set-up
    with house_style():
        width, height = rcParams["figure.figsize"]
        figure.set(size_inches=(width, height), layout_engine="constrained")
        ax = figure.add_subplot(xlabel=chart.x_label, ylabel=chart.y_label)
        with _adjustable(ax):
            key = chart.paint(ax, table, series, None)._replace(notes=[chart.remark])
        used = {to_hex(line.get_color()) for line in ax.lines}
        ax.set_prop_cycle(color=sorted(COLOURS, key=lambda colour: to_hex(colour) in used))
        _join(ax, key, "")
        title = titled(chart.title_of(table), workload, chart.settings)
        figure.suptitle(wrapped(title.text, width, rcParams["figure.titlesize"]))
        size = rcParams["legend.fontsize"]
        ax.set_title(
            wrapped(title.settings, 0.85 * width, size), loc="center", size=size, alpha=0.7
        )
        if key.entries:
            below = offset_copy(ax.transAxes, figure, y=-3.4 * inches(rcParams["font.size"]))
            place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": below}
            add_legend(ax, key, 0.9 * width, **place)
        figure.draw_without_rendering()
    return ax


@contextmanager
def _adjustable(ax: Axes) -> Iterator[None]:
    """Leave the axes free to grow with what is added later; or at the limits that the user set."""
    x_is_free, y_is_free = ax.get_autoscalex_on(), ax.get_autoscaley_on()
    x_limits, y_limits = ax.get_xlim(), ax.get_ylim()
    earlier = len(ax.lines)
    yield
    # A marker on the edge is drawn whole, but none may spill far beyond limits that come later.
    with_margin = TransformedBbox(Bbox.unit().padded(0.02), ax.transAxes)
    for line in ax.lines[earlier:]:
        if not line.get_clip_on():
            line.set(clip_on=True, clip_path=None, clip_box=with_margin)
    ax.set_xlim(ax.get_xlim() if x_is_free else x_limits, auto=x_is_free)
    ax.set_ylim(ax.get_ylim() if y_is_free else y_limits, auto=y_is_free)


def _next_pen(ax: Axes) -> int:
    """Number the pen that has the axes' next colour. Past a round of colours, count our entries."""
    colours, colour = rcParams["axes.prop_cycle"].by_key().get("color", []), _next_colour(ax)
    place = next((n for n, each in enumerate(colours) if to_hex(each) == colour), 0)
    return max(place, sum(artist.get_gid() == _ENTRY for artist in ax.get_children()))


def _next_colour(ax: Axes) -> str:
    """Take a colour from the axes' cycle, as a line of the user's would."""
    (line,) = ax.plot([], [], scalex=False, scaley=False)
    line.remove()
    return to_hex(line.get_color())


def _join(ax: Axes, key: Key, prefix: str) -> None:
    """Add the entries to the axes, so that the user's own call of legend() finds them too."""
    for entry in key.entries:
        entry.set(label=f"{prefix}{entry.get_label()}", gid=_ENTRY, in_layout=False)
        ax.add_artist(entry)
