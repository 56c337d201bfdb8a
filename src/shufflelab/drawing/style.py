"""The one style of every figure, and how a figure becomes the same bytes each time."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any

import matplotlib.style
import pandas as pd
from matplotlib import rcParams
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from PIL import Image

from shufflelab.base import outputs
from shufflelab.base.errors import InputError
from shufflelab.config.figures import DPI, FORMATS, HEIGHT, WIDTH, Figures, Format

if TYPE_CHECKING:
    from shufflelab.results.figures import Drawing

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY, BLACK, GREY = "#E69F00", "#56B4E9", "#000000", "#666666"
WINE, OLIVE = "#882255", "#999933"  # two of Paul Tol's, for the plots of ten series
COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, BLACK, GREY, WINE, OLIVE)
# Colour is never the only cue, so that a grey print reads too.
DASHES = ("-", (0, (5, 2)), (0, (5, 1.5, 1, 1.5)), (0, (1, 1.5)))
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "p", "h")

FONT_SIZE = 9.5
USUAL = Figures.model_validate({})
LOOK = ContextVar("look", default=USUAL)
"""The settings in force, for the two that matplotlib has no place for: height and titles."""

_HOUSE: dict[Any, Any] = {
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": "medium",
    "axes.formatter.useoffset": False,
    "figure.dpi": DPI,
    "figure.figsize": (WIDTH, HEIGHT),
    "font.size": FONT_SIZE,
    "grid.color": "#E6E6E6",
    "grid.linewidth": 0.6,
    "legend.columnspacing": 1.2,
    "legend.frameon": False,
    "legend.handlelength": 2.4,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.35,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
}
_WHATEVER_THE_STYLE: dict[Any, Any] = {
    "axes.formatter.use_mathtext": False,
    "figure.autolayout": False,
    "figure.constrained_layout.use": True,
    "svg.hashsalt": "shufflelab",
    "text.parse_math": False,  # a workload's name may hold a $
}
_METADATA: dict[str, dict[str, Any]] = {
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}


@contextmanager
def house_style(figures: Figures = USUAL) -> Iterator[None]:
    """Apply our style, then the config's, whatever the user's matplotlibrc says."""
    with matplotlib.style.context(["default", _HOUSE, figures.style, _WHATEVER_THE_STYLE]):
        width, height = rcParams["figure.figsize"]
        if "figure.figsize" in figures.style and not (figures.width or figures.height):
            figures = figures.model_copy(update={"height": height})
        width, points = figures.width or width, figures.font_size or rcParams["font.size"]
        scale = min(points / FONT_SIZE, (width / WIDTH) ** 0.6)
        scaled: dict[Any, float] = {
            "figure.titlesize": 1.1 * points,
            "legend.fontsize": 0.9 * points,
            "lines.linewidth": 1.5 * scale,
            "lines.markeredgewidth": 0.9 * scale,
            "lines.markersize": 4.5 * scale,
        }
        rcParams.update({k: v for k, v in scaled.items() if k not in figures.style})
        rcParams["figure.figsize"] = width, figures.height or height * width / WIDTH
        rcParams["font.size"] = points
        if rcParams["font.family"] != ["sans-serif"] or "font.sans-serif" in figures.style:
            rcParams["font.family"] = [*rcParams["font.family"], "DejaVu Sans"]  # it has ⌈ and ⊕
        token = LOOK.set(figures)
        try:
            yield
        finally:
            LOOK.reset(token)


def colour(index: int) -> str:
    """Return the colour of a series, from the style in force."""
    return to_hex(f"C{index}")


def render(
    drawing: "Drawing", table: pd.DataFrame, workload: str, figures: Figures = USUAL
) -> dict[str, bytes]:
    """Draw a figure in each format, by extension."""
    made: dict[str, bytes] = {}
    with house_style(figures):
        figure = drawing.draw(table, workload)
        fix_layout(figure)
        for extension in figures.formats:
            made[extension] = _png(figure) if extension == "png" else _saved(figure, extension)
    return made


def _saved(figure: Figure, extension: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=extension, metadata=_METADATA.get(extension))
    return buffer.getvalue()


def _png(figure: Figure) -> bytes:
    """Keep 256 colours, which halves the file. Of Pillow's methods, this one keeps white white."""
    picture: Image.Image = Image.open(io.BytesIO(_saved(figure, "tiff")))  # the quickest to pass on
    dpi, buffer = picture.info["dpi"], io.BytesIO()
    if picture.getchannel("A").getextrema() == (255, 255):  # it cannot keep transparency
        picture = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    picture.save(buffer, "png", dpi=dpi)
    return buffer.getvalue()


def format_of(path: Path) -> Format:
    """Tell a figure's format by its file's extension."""
    for extension in FORMATS:
        if path.suffix.lower() == f".{extension}":
            return extension
    raise InputError(f"{path}: a figure's name must end in .svg, .png or .pdf")


def save(
    drawing: "Drawing", table: pd.DataFrame, workload: str, path: Path, inputs: Sequence[Path] = ()
) -> None:
    """Draw a figure into a file, in the format of its extension, and never onto an input."""
    extension = format_of(path)
    made = render(drawing, table, workload, USUAL.model_copy(update={"formats": (extension,)}))
    with outputs.writing(path, inputs) as scratch:
        scratch.write_bytes(made[extension])


def fix_layout(figure: Figure) -> None:
    """Lay out once for all formats. The solver's last bits vary, and an SVG's ids hash them."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    # With no engine at all, not even "none", savefig draws once and not twice.
    with matplotlib.rc_context({"figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)
    for axes in figure.axes:
        left, bottom, width, height = (round(float(x), 6) for x in axes.get_position().bounds)
        axes.set_position((left, bottom, width, height))
