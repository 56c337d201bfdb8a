"""The diagrams of the worked examples."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import networkx as nx
import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from shufflelab.coded.examples.cards import MARGIN, Card, Line, Look, draw_cards, small, unbroken
from shufflelab.coded.examples.cuts import counted_bound, repeats
from shufflelab.drawing.sheet import Frame, Key, Title, inches, wrapped
from shufflelab.drawing.style import BLUE, COLOURS, GREEN, GREY, VERMILION

_SHUFFLES = (GREY, BLUE, VERMILION, GREEN)
_NETWORKS = {
    "server": "Coded caching (Maddah-Ali and Niesen, 2014)",
    "devices": "Device to device (Ji, Caire and Molisch, 2014)",
}
# The layout of the phases' diagram.
_NAMES = 0.8  # the room for the phases' names, in servers' places
_INPUT, _MAP, _REDUCE, _OUTPUT = 0, 2.7, 7.6, 10.3  # the middle of each row, in lines
_TALL = {_INPUT: 1.2, _MAP: 2.0, _REDUCE: 2.0, _OUTPUT: 1.2}


@dataclass(frozen=True)
class Diagram:
    """A figure with no axes to read."""

    title: str
    caption: str
    painter: Callable[[pd.DataFrame, str], Figure]

    def draw(self, table: pd.DataFrame, _workload: str) -> Figure:
        """Draw the table."""
        return self.painter(table, self.title)


def draw_cluster(table: pd.DataFrame, title: str) -> Figure:
    """Draw what each server on the link maps, sends and reduces, in a panel for each scheme."""
    panels, servers = {}, table.server.nunique()
    chapters, words = table.value[table.step == "map"].max(), len(set(_items(table, "reduce")))
    for name, steps in table.groupby("scheme", sort=False):
        r = (steps.step == "map").sum() // chapters
        sent = steps.value[steps.step == "send"].sum()
        heading = f"{str(name).capitalize()}, r = {r}: {sent} values cross the link"
        panels[heading] = [_server(rows) for _, rows in steps.groupby("server")]
    return draw_cards(Title(title, f"K = {servers}, Q = {words}, N = {chapters}"), panels)


def _items(steps: pd.DataFrame, step: str) -> list[str]:
    return steps.item[steps.step == step].tolist()


def _sends(items: list[str]) -> list[Line]:
    lines = items if any("⊕" in item for item in items) else [unbroken(items) or "nothing"]
    return [Line("sends", "label"), *(Line(line, "sent") for line in lines)]


def _server(steps: pd.DataFrame) -> Card:
    return [
        [Line(f"Server {steps.server.iloc[0]} counts {unbroken(_items(steps, 'reduce'))}", "name")],
        [Line("maps", "label"), *map(Line, _items(steps, "map"))],
        _sends(_items(steps, "send")),
    ]


def draw_decoding(table: pd.DataFrame, title: str) -> Figure:
    """Draw each packet in bits: its sender's XOR, and the XOR by which each receiver undoes it."""
    bits = int(table.value.max()).bit_length()
    panels = {
        f"The packet {name}": [_sum(operands, bits) for _, operands in rows.groupby("server")]
        for name, rows in table.groupby("packet", sort=False)
    }
    return draw_cards(title, panels, linked=False)


def _sum(operands: pd.DataFrame, bits: int) -> Card:
    looks: dict[str, Look] = {"sent": "sent", "heard": "sent", "decoded": "decoded"}
    signs = ["", *["⊕ "] * (len(operands) - 2), "= "]
    lines = [
        Line(
            f"{sign}{item}" + (f" ({value})" if item != "packet" else ""),
            looks.get(step, "plain"),
            f"{value:0{bits}b}",
        )
        for sign, step, item, value in zip(
            signs, operands.step, operands.item, operands.value, strict=True
        )
    ]
    does = "sends" if _items(operands, "sent") else "decodes"
    return [[Line(f"Server {operands.server.iloc[0]}", "name"), Line(does, "label")], lines]


def draw_caches(table: pd.DataFrame, title: str) -> Figure:
    """Draw users on one link, with what each has cached, sends and decodes."""
    panels = {}
    for name, steps in table.groupby("scheme", sort=False):
        coded, plain = (
            Fraction(steps.files[steps.step == step].sum()).limit_denominator(100)
            for step in ("sends", "decodes")
        )
        heading = f"{_NETWORKS[str(name)]}. Files sent: {coded}, against {plain} uncoded"
        panels[heading] = [_user(rows) for _, rows in steps.groupby("user")]
    return draw_cards(title, panels)


def _user(steps: pd.DataFrame) -> Card:
    user, sends = steps.user.iloc[0], _sends(_items(steps, "sends"))
    if not user:
        return [[Line("Server", "name")], [Line("has", "label"), Line("every file")], sends, []]
    decoded = sorted(_items(steps, "decodes"))
    return [
        [Line(f"User {user} {unbroken([f'wants {decoded[0][0]}'])}", "name")],
        [Line("caches", "label"), *map(Line, _items(steps, "caches"))],
        sends,
        [Line("decodes", "label"), Line(unbroken(decoded), "decoded")],
    ]


def draw_batches(table: pd.DataFrame, title: str) -> Figure:
    """Draw batches of chapters, each joined to the servers that map it."""
    figure, jobs = Figure(), table.groupby("servers")
    for axes, (servers, rows) in zip(figure.subplots(len(jobs)), jobs, strict=True):
        heading = (
            f"K = {servers}, N = {rows.chapter.max()}, r = {len(rows) // rows.chapter.max()}: "
            f"{rows.batch.max()} batches of chapters"
        )
        axes.set_title(wrapped(heading, figure.get_figwidth() - MARGIN, "medium"), pad=3)
        places = _boxes(axes, rows, "batch", 0) | _boxes(axes, rows, "server", 1)
        pairs = rows[["batch", "server"]].drop_duplicates().to_numpy().tolist()
        edges = [(("batch", batch), ("server", server)) for batch, server in pairs]
        nx.draw_networkx_edges(
            nx.Graph(edges),
            places,
            edges,
            ax=axes,
            edge_color=[COLOURS[batch - 1] for batch, _ in pairs],
            width=rcParams["lines.linewidth"],
        )
        axes.set(xlim=(0, 1), ylim=(1.02, -0.02))
        axes.set_axis_off()
    Frame(figure, title, Key()).enclose(len(jobs) * 15 * inches(small()))
    return figure


def _boxes(axes: Axes, rows: pd.DataFrame, what: str, level: int) -> dict[tuple, tuple]:
    """Draw the batches at the top, or the servers at the foot. Return where lines meet them."""
    tall, wide, places = 0.26, 1 / rows[what].max(), {}
    top = level * (1 - tall)
    for number, chapters in enumerate(rows.groupby(what).chapter.unique(), start=1):
        middle, ink = (number - 0.5) * wide, GREY if level else COLOURS[number - 1]
        box = (middle - 0.47 * wide, top), 0.94 * wide, tall
        axes.add_patch(Rectangle(*box, fc=(ink, 0.12), ec=ink, lw=0.8))
        text = f"{what.capitalize()} {number}\n{' '.join(map(str, chapters))}"
        axes.text(middle, top + tall / 2, text, size=small(), ha="center", va="center")
        places[what, number] = middle, top if level else tall
    return places


def draw_cuts(table: pd.DataFrame, title: str) -> Figure:
    """Draw every intermediate value, marked by how it reaches the servers inside a cut."""
    figure, em = Figure(), inches(rcParams["font.size"])
    size, height = rcParams["legend.fontsize"], 0.0
    for axes, (name, cut) in zip(figure.subplots(2), table.groupby("cut"), strict=True):
        words = sorted(cut.word.unique())
        for value in cut.itertuples():
            x, y = value.chapter, words.index(value.word)
            colour = _SHUFFLES[value.shuffle]
            axes.add_patch(Rectangle((x - 0.47, y - 0.45), 0.94, 0.9, fc=colour, alpha=0.25))
            axes.text(x, y, str(value.shuffle or "m"), ha="center", va="center", size=size)
        axes.set(xlim=(0.5, cut.chapter.max() + 0.5), ylim=(len(words) - 0.5, -0.5))
        axes.set(xticks=cut.chapter.unique(), xlabel="chapter", ylabel="word")
        axes.set_yticks(range(len(words)), words)
        heading = wrapped(_cut_heading(str(name), cut), figure.get_figwidth() - 5 * em, size)
        axes.set_title(heading, size=size)
        axes.grid(visible=False)
        height += em * (2.2 * len(words) + 5 + 1.2 * heading.count("\n"))
    labels = ["m: mapped inside the cut", *(f"{n}: received in round {n}" for n in (1, 2, 3))]
    entries = [
        Rectangle((0, 0), 1, 1, fc=colour, alpha=0.25, label=label)
        for colour, label in zip(_SHUFFLES, labels, strict=True)
    ]
    Frame(figure, title, Key(entries)).enclose(height)
    return figure


def _cut_heading(name: str, cut: pd.DataFrame) -> str:
    return (
        f"{name.capitalize()} cut ({cut.inside.iloc[0]} of {cut.word.nunique()} servers, "
        f"r = {repeats(cut)}): load ≥ {counted_bound(cut):g}"
    )


def draw_phases(table: pd.DataFrame, title: str) -> Figure:
    """Draw the input at the top, a column for each server, and the output at the foot."""
    figure = Figure()
    axes, servers = figure.subplots(), table.server.nunique()
    _box(axes, _INPUT, 0, servers, f"Input: a book of {table.subfiles.sum()} chapters")
    for place, row in enumerate(table.itertuples()):
        _box(axes, _MAP, place, 1, f"Server {row.server}\nmaps {row.maps}")
        _box(axes, _REDUCE, place, 1, f"Server {row.server}\ncounts {row.reduces}")
        _arrow(axes, place, _INPUT, place, _MAP, GREY)
        _arrow(axes, place, _REDUCE, place, _OUTPUT, GREY)
    for sender, receiver in product(range(servers), repeat=2):
        _arrow(axes, sender, _MAP, receiver, _REDUCE, GREY if sender == receiver else VERMILION)
    _box(axes, _OUTPUT, 0, servers, "Output: each word's count")
    names = {"Split": 1.15, "Map": _MAP, "Shuffle": (_MAP + _REDUCE) / 2, "Reduce": _REDUCE}
    for name, middle in names.items():
        ink = VERMILION if name == "Shuffle" else rcParams["text.color"]
        axes.text(-_NAMES, middle, name, weight="bold", color=ink, va="center")
    axes.set(xlim=(-_NAMES, servers), ylim=(_OUTPUT + 0.8, -0.8))
    axes.set_axis_off()
    Frame(figure, title, Key()).enclose((_OUTPUT + 2) * 1.7 * inches(small()))
    return figure


def _box(axes: Axes, row: float, first: int, places: int, text: str) -> None:
    ink = BLUE if places == 1 else GREY
    corner = first + 0.04, row - _TALL[row] / 2
    axes.add_patch(Rectangle(corner, places - 0.08, _TALL[row], fc=(ink, 0.1), ec=ink, lw=0.8))
    axes.text(first + places / 2, row, text, size=small(), ha="center", va="center")


def _arrow(axes: Axes, sender: int, above: float, receiver: int, below: float, ink: str) -> None:
    start = sender + 0.5, above + _TALL[above] / 2
    end = receiver + 0.5 + 0.15 * (sender - receiver), below - _TALL[below] / 2
    style = {"arrowstyle": "->", "color": ink, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", end, start, arrowprops=style)
