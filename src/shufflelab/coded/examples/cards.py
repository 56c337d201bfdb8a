"""Diagrams made of cards: boxes of text, in rows, which may hang on one shared link."""

from collections.abc import Sequence
from math import ceil
from typing import Any, Literal, NamedTuple

import networkx as nx
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from shufflelab.drawing.sheet import Frame, Key, Title, inches, text_width, wrapped
from shufflelab.drawing.style import BLACK, BLUE, GREY, VERMILION

Look = Literal["name", "label", "plain", "sent", "decoded"]
_LOOKS: dict[Look, tuple[str, dict[str, Any]]] = {
    "name": (BLACK, {"weight": "bold"}),
    "label": (GREY, {"style": "italic"}),
    "plain": (BLACK, {}),
    "sent": (BLUE, {}),
    "decoded": (VERMILION, {}),
}
MARGIN = 0.1  # inches, both sides together
_INSIDE = 0.88  # the share of a card's place that its text may fill
_LINK = 2.2  # lines of text between two rows of cards on a link, or under one


class Line(NamedTuple):
    """A card's text, with a number at the card's right edge."""

    text: str
    look: Look = "plain"
    right: str = ""


Card = Sequence[Sequence[Line]]
"""Its sections. Those of one panel's cards start level."""


def small() -> float:
    """Return the size of a card's type."""
    return 0.82 * rcParams["font.size"]


def unbroken(items: Sequence[str]) -> str:
    """Join items, so that a line breaks only between them."""
    return "  ".join(item.replace(" ", "\N{NO-BREAK SPACE}") for item in items)


def draw_cards(title: Title | str, panels: dict[str, list[Card]], linked: bool = True) -> Figure:
    """Draw a row of cards under each heading."""
    figure = Figure()
    width = figure.get_figwidth() - MARGIN
    laid = [_laid_out(cards, width) for cards in panels.values()]
    gap = _LINK if linked else 0.2
    heights = [ceil(len(cards) / across) * _tall(cards) + gap for cards, across in laid]
    grid = figure.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
    lines = 0.0
    for axes, height, (cards, across), heading in zip(grid, heights, laid, panels, strict=True):
        heading = wrapped(heading, width, rcParams["axes.titlesize"])
        axes.set_title(heading, pad=3)
        for place, card in enumerate(cards):
            below, column = divmod(place, across)
            _draw_card(axes, card, column, below * (_tall(cards) + gap), _tall(cards))
        if linked:
            _draw_link(axes, len(cards), across, _tall(cards))
        axes.set(xlim=(0, across), ylim=(height, 0))
        axes.set_axis_off()
        lines += height + 2.5 + 1.1 * heading.count("\n")
    Frame(figure, title, Key()).enclose(lines * 1.35 * inches(small()))
    return figure


def _laid_out(cards: list[Card], width: float) -> tuple[list[list[Line]], int]:
    """Break each card into lines, and tell how many cards fit across."""
    lines = [line for card in cards for section in card for line in section]
    # Only a name, and a list of items, may break.
    whole = [part for line in lines if line.look != "name" for part in line.text.split("  ")]
    widest = text_width("\n".join(whole), small())
    across = len(cards) if widest <= _INSIDE * width / len(cards) else ceil(len(cards) / 2)

    def broken(line: Line) -> list[Line]:
        text = wrapped(line.text, _INSIDE * width / across, small(), **_LOOKS[line.look][1])
        return [line._replace(text=part.strip()) for part in text.split("\n")]

    laid: list[list[Line]] = [[] for _ in cards]
    for sections in zip(*cards, strict=True):
        parts = [[part for line in section for part in broken(line)] for section in sections]
        for card, part in zip(laid, parts, strict=True):
            card += part + [Line("")] * (max(map(len, parts)) - len(part))
    return laid, across


def _tall(cards: list[list[Line]]) -> float:
    return len(cards[0]) + 0.8


def _draw_card(axes: Axes, card: list[Line], column: int, top: float, tall: float) -> None:
    frame = (column + 0.02, top + 0.05), 0.96, tall - 0.1
    axes.add_patch(Rectangle(*frame, fc="#F4F4F4", ec=GREY, lw=0.8))
    for row, line in enumerate(card):
        ink, font = _LOOKS[line.look]
        style: dict[str, Any] = {"size": small(), "color": ink, "va": "center", **font}
        for x, side, text in ((0.06, "left", line.text), (0.94, "right", line.right)):
            if text:
                axes.text(column + x, top + 0.9 + row, text, ha=side, in_layout=False, **style)


def _draw_link(axes: Axes, cards: int, across: int, tall: float) -> None:
    """Where one row is too narrow for the cards, they stand on both sides of the link."""
    link = tall + _LINK / 2
    wires = nx.path_graph((column + 0.5, link) for column in range(across))
    for place in range(cards):
        below, column = divmod(place, across)
        wires.add_edge((column + 0.5, link), (column + 0.5, tall + below * _LINK))
    places = {node: node for node in wires}
    nx.draw_networkx_edges(
        wires, places, ax=axes, edge_color=BLUE, width=rcParams["lines.linewidth"]
    )
    middle, name = 1 if cards > across else across / 2, "shared multicast link"
    axes.text(middle, link + 0.65, name, color=BLUE, size=small(), ha="center", va="center")
