"""The one style of every figure, and how a figure becomes the same bytes each time."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

import matplotlib.style
import pandas as pd
from matplotlib.figure import Figure

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY, BLACK, GREY = "#E69F00", "#56B4E9", "#000000", "#666666"
COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, BLACK, GREY)
# Colour is never the only cue, so that a grey print reads too.
DASHES = ("-", (0, (5, 2)), (0, (5, 1.5, 1, 1.5)), (0, (1, 1.5)))
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<")

WIDTH, HEIGHT = 6.0, 4.2

_SETTINGS: dict[Any, Any] = {
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.formatter.useoffset": False,
    "figure.constrained_layout.use": True,
    "figure.figsize": (WIDTH, HEIGHT),
    "font.size": 9.5,
    "grid.color": "#E6E6E6",
    "grid.linewidth": 0.6,
    "legend.fontsize": 8.5,
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "figure.dpi": 170,
    "svg.hashsalt": "shufflelab",
    "text.parse_math": False,  # a workload's name may hold a $
}
_METADATA: dict[str, dict[str, Any]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}


class Drawing(Protocol):
    """A figure: drawn from its table alone, under the name of its workload."""

    @property
    def caption(self) -> str: ...

    @property
    def draw(self) -> Callable[[pd.DataFrame, str], Figure]: ...


@contextmanager
def house_style() -> Iterator[None]:
    """Apply the style, whatever the user's matplotlibrc says."""
    with matplotlib.style.context(["default", _SETTINGS]):
        yield


def render(drawing: Drawing, table: pd.DataFrame, workload: str) -> dict[str, bytes]:
    """Draw a figure in every format."""
    files = {}
    with house_style():
        figure = drawing.draw(table, workload)
        _fix_layout(figure)
        for extension, metadata in _METADATA.items():
            buffer = io.BytesIO()
            figure.savefig(buffer, format=extension, metadata=metadata)
            files[extension] = buffer.getvalue()
    return files


def _fix_layout(figure: Figure) -> None:
    """Lay out once for all formats. The solver's last bits vary, and an SVG's ids hash them."""
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    for axes in figure.axes:
        left, bottom, width, height = (round(float(x), 6) for x in axes.get_position().bounds)
        axes.set_position((left, bottom, width, height))
