"""Draw a figure on the user's own axes."""

from collections.abc import Sequence

import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes

from shufflelab.base.errors import InputError
from shufflelab.drawing.plot import Chart
from shufflelab.drawing.style import house_style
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
    known = drawing.names(table)
    if unknown := [name for name in chosen if name not in known]:
        raise InputError(f"there is no series {unknown[0]!r}; the choices are {', '.join(known)}")
    if ax is None:
        from matplotlib import pyplot

        figure = pyplot.figure()  # outside our style, whose end would undo a backend's set-up
        with house_style():
            drawing.draw(table, workload, chosen, figure).draw_without_rendering()
        return figure.axes[0]
    earlier = sum(artist.get_gid() == _ENTRY for artist in ax.get_children())
    key = drawing.paint(ax, table, chosen, earlier)
    # The entries join the axes, so that the user's own call of legend() finds them too.
    name = workload.replace("$", r"\$") if rcParams["text.parse_math"] else workload
    prefix = f"{' ' * name.startswith('_')}{name}: " if name else ""
    for entry in key.entries:
        entry.set(label=f"{prefix}{entry.get_label()}", gid=_ENTRY, in_layout=False)
        ax.add_artist(entry)
    ax.set(xlabel=drawing.x_label, ylabel=drawing.y_label)
    if key.entries:
        ax.legend(title=key.heading, title_fontsize=rcParams["legend.fontsize"])
    return ax
