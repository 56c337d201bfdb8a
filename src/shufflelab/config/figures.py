"""How the figures look."""

import logging
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, WithJsonSchema, field_validator, model_validator

from shufflelab.config.fields import Real, Section, Texts, located, one_or_many

Format = Literal["svg", "png", "pdf"]
FORMATS: tuple[Format, ...] = ("svg", "png", "pdf")
WIDTH, HEIGHT, DPI = 6.0, 4.2, 170
MOST_PIXELS = 200_000_000
_FEWEST_EMS = 15
"""The least width, in font sizes."""


class Figures(Section):
    """The size, font and file formats of every figure. A change here only redraws the figures."""

    width: Real | None = Field(None, ge=2, le=20)
    """In inches; 6 by default. One column of a two-column paper has about 3.3."""
    height: Real | None = Field(None, ge=1, le=20)
    """In inches, for a figure of one panel. By default it follows the width and the legend."""
    font_size: Real | None = Field(None, ge=4, le=24)
    """In points; 9.5 by default."""
    titles: bool = True
    """Whether to draw a figure's title and the notes under it. Papers put those in the caption."""
    formats: Annotated[tuple[Format, ...], *one_or_many("string")] = FORMATS
    """Any of svg, png and pdf."""
    style: Annotated[dict[str, Any], WithJsonSchema({"type": ["string", "object"]})] = {}  # noqa: RUF012
    """A matplotlib style: a file relative to this config, a built-in name, or its settings."""
    series: dict[str, Texts] = {}  # noqa: RUF012
    """The series to draw, by `figure` or by `folder/figure`: {tradeoff: [uncoded, coded]}."""

    @property
    def parses_math(self) -> bool:
        """Whether the style asks for $…$ to be set as math. Only a sweep's label obeys."""
        if "text.parse_math" not in self.style:
            return False
        from matplotlib import RcParams

        return bool(RcParams(self.style)["text.parse_math"])

    def series_of(self, folder: str, figure: str) -> tuple[str, ...]:
        """Return the series that are chosen for one figure; none, for the usual ones."""
        return self.series.get(f"{folder}/{figure}", self.series.get(figure, ()))

    @model_validator(mode="after")
    def _type_fits(self) -> Self:
        if self.width and self.font_size and self.font_size * _FEWEST_EMS > 72 * self.width:
            raise ValueError(
                f"a font of {self.font_size:g} points leaves no room for a plot {self.width:g} "
                "inches wide; lower font_size, or raise width"
            )
        return self

    @model_validator(mode="after")
    def _pixels_fit(self) -> Self:
        if self.style.keys().isdisjoint(["figure.dpi", "savefig.dpi", "figure.figsize"]):
            return self
        from matplotlib import RcParams

        style = RcParams(self.style)
        dpi, saved = style.get("figure.dpi", DPI), style.get("savefig.dpi", "figure")
        dpi = max(dpi, saved) if "png" in self.formats and saved != "figure" else dpi
        width, height = style.get("figure.figsize", (WIDTH, HEIGHT))
        width, height = self.width or width, self.height or height * (self.width or WIDTH) / WIDTH
        if not 1 <= width * height * dpi**2 <= MOST_PIXELS:
            raise ValueError(
                f"{width:g} by {height:g} inches at {dpi:g} dpi is outside the limits of 1 to "
                f"{MOST_PIXELS:,} pixels; change the dpi or the size in style"
            )
        return self

    @field_validator("formats")
    @classmethod
    def _each_once(cls, formats: tuple[Format, ...]) -> tuple[Format, ...]:
        if not formats:
            raise ValueError(f"name at least one of {', '.join(FORMATS)}")
        return tuple(name for name in FORMATS if name in formats)

    @field_validator("style", mode="before")
    @classmethod
    def _read(cls, style: Any, info: ValidationInfo) -> Any:
        """Keep a style's settings and not its name, so that an edit of its file is noticed."""
        if isinstance(style, str):
            style = _style_named(style, located(style, info))
        return _checked(style) if style and isinstance(style, dict) else style


def _refuse_warnings(record: logging.LogRecord) -> bool:
    """matplotlib logs a bad line of a style, and goes on without it."""
    if record.levelno >= logging.WARNING:
        raise ValueError(record.getMessage().strip().splitlines()[0])
    return True


def _style_named(name: str, path: Path) -> dict[str, Any]:
    import matplotlib.style

    if path.is_file():
        logger = logging.getLogger("matplotlib")
        logger.addFilter(_refuse_warnings)
        try:
            settings = matplotlib.rc_params_from_file(path, use_default_template=False)
        finally:
            logger.removeFilter(_refuse_warnings)
    elif name in matplotlib.style.library:
        settings = matplotlib.style.library[name]
    else:
        raise ValueError(
            f"{name!r} is not a file (paths start at the config's folder), nor one of "
            f"matplotlib's styles: {', '.join(matplotlib.style.available)}"
        )
    # As text, in the syntax of a style file, whatever is not plain data.
    plain = str | float | int | list | tuple | None
    return {k: v if isinstance(v, plain) else repr(v) for k, v in dict.items(settings)}


def _checked(style: dict[str, Any]) -> dict[str, Any]:
    from matplotlib import RcParams

    if unknown := [key for key in style if key not in RcParams.validate]:
        raise ValueError(f"matplotlib has no setting {unknown[0]!r}")
    if RcParams(style).get("text.usetex"):
        raise ValueError(
            "text.usetex would read labels and workloads' names as TeX; remove it, and choose "
            "the typeface with font.family (STIXGeneral is like Times)"
        )
    return style
