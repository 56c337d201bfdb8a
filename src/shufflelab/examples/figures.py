"""The diagrams of the worked examples."""

from dataclasses import dataclass
from textwrap import wrap

import networkx as nx
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from shufflelab.drawing.style import BLUE, GREEN, GREY, VERMILION, Drawing
from shufflelab.examples.cuts import counted_bound, heard_per_shuffle

_LINE = 0.165  # inches
_WIDTH = 7.6


@dataclass(frozen=True)
class Cluster:
    """Servers on one link, with what each maps, sends and reduces. One panel for each scheme."""

    title: str
    caption: str

    def draw(self, table: pd.DataFrame, _workload: str) -> Figure:
        """Draw the table."""
        panels = {
            name: (steps, _boxes(steps)) for name, steps in table.groupby("scheme", sort=False)
        }
        heights = [sum(b.map(len).max()) + 5.5 for _, b in panels.values()]
        figure = Figure(figsize=(_WIDTH, _LINE * sum(heights) + 0.35 * len(panels) + 0.35))
        figure.suptitle(self.title, x=0.01, ha="left")
        grid = figure.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
        for axes, height, (name, (steps, boxes)) in zip(grid, heights, panels.items(), strict=True):
            repeats = (steps.step == "map").sum() // steps.value[steps.step == "map"].max()
            sent = steps.value[steps.step == "send"].sum()
            axes.set_title(f"{name.capitalize()}, r = {repeats}: {sent} values cross the link")
            axes.set(xlim=(0.5, len(boxes) + 0.5), ylim=(height, 0))
            axes.set_axis_off()
            _draw_servers(axes, boxes, height)
        return figure


def _boxes(steps: pd.DataFrame) -> pd.DataFrame:
    """Give each server's lines of text, for each step."""

    def lines(items: pd.Series) -> list[str]:
        unbroken = "  ".join(item.replace(" ", "\N{NO-BREAK SPACE}") for item in items)
        return wrap(unbroken, 25, break_long_words=False)

    texts = steps.groupby(["server", "step"]).item.agg(list).unstack()[["map", "send", "reduce"]]
    texts["send"] = [
        lines(items) if isinstance(items, list) else ["nothing"] for items in texts.send
    ]
    return texts


def _draw_servers(axes: Axes, boxes: pd.DataFrame, height: float) -> None:
    bottom, link = height - 2.2, height - 1.1
    for server, box in boxes.iterrows():
        left, row = server - 0.44, 0.9
        axes.add_patch(Rectangle((server - 0.48, 0.1), 0.96, bottom, fc="#F4F4F4", ec=GREY, lw=0.8))
        axes.text(
            left,
            row,
            f"Server {server} counts {box['reduce'][0]}",
            weight="bold",
            size=8.5,
            va="center",
        )
        for step, heading, colour in (("map", "maps", "black"), ("send", "sends", BLUE)):
            axes.text(left, row + 1.1, heading, style="italic", color=GREY, size=8, va="center")
            for offset, line in enumerate(box[step], start=2):
                axes.text(left, row + offset, line, color=colour, size=7.8, va="center")
            row += boxes[step].map(len).max() + 1
    wires = nx.Graph((server, -server) for server in boxes.index)
    nx.add_path(wires, -boxes.index)
    places = {node: (abs(node), bottom + 0.1 if node > 0 else link) for node in wires}
    limits = {"xlim": axes.get_xlim(), "ylim": axes.get_ylim()}
    nx.draw_networkx_edges(wires, places, ax=axes, edge_color=BLUE, width=1.6)
    axes.set(**limits)
    middle = (len(boxes) + 1) / 2
    axes.text(
        middle, link + 0.7, "shared multicast link", color=BLUE, size=8, ha="center", va="center"
    )


@dataclass(frozen=True)
class Cuts:
    """Every intermediate value, marked by how it reaches the servers inside a cut."""

    caption: str

    def draw(self, table: pd.DataFrame, _workload: str) -> Figure:
        """Draw the table."""
        figure = Figure(figsize=(_WIDTH, 5.6))
        figure.suptitle(
            "Two cuts: what must cross the link, whatever the scheme", x=0.01, ha="left"
        )
        for axes, (name, cut) in zip(figure.subplots(2), table.groupby("cut"), strict=True):
            words = sorted(cut.word.unique())
            for value in cut.itertuples():
                colour = (GREY, BLUE, VERMILION, GREEN)[value.shuffle]
                x, y = value.chapter, words.index(value.word)
                axes.add_patch(Rectangle((x - 0.47, y - 0.45), 0.94, 0.9, fc=colour, alpha=0.25))
                text = f"shuffle {value.shuffle}" if value.shuffle else "mapped"
                axes.text(x, y, text, ha="center", va="center", size=7.5)
            axes.set(xlim=(0.5, cut.chapter.max() + 0.5), ylim=(len(words) - 0.5, -0.5))
            axes.set(xticks=cut.chapter.unique(), xlabel="chapter", ylabel="word")
            axes.set_yticks(range(len(words)), words)
            axes.set_title(_argument(str(name), cut), size=8.5)
            axes.grid(visible=False)
        return figure


def _argument(name: str, cut: pd.DataFrame) -> str:
    servers, inside = cut.word.nunique(), cut.inside.iloc[0]
    who = "server 1 learns" if inside == 1 else f"the first {inside} servers learn"
    each = f"The same holds for all {servers} servers, and a packet reaches {servers - 1} of them. "
    return (
        f"{name.capitalize()} cut, K = Q = {servers}. By counting other words in each of "
        f"{cut.shuffle.max()} shuffles, {who} every value:\n"
        f"{heard_per_shuffle(cut):g} heard in each shuffle. {each if name == 'first' else ''}"
        f"So the load is at least {counted_bound(cut):g}."
    )


FIGURES: dict[str, Drawing] = {
    "three_servers": Cluster(
        "Three servers count three words in six chapters",
        "Mapping twice halves the load, and XORing two values into one packet halves it again. "
        "Here b3 is the count of word B in chapter 3.",
    ),
    "naive_assignment": Cluster(
        "Four servers, twelve chapters: the naive assignment (Fig 2)",
        "Fig 2: pairs of servers map the same chapters, which saves traffic but leaves nothing "
        "to code. (A, 11)[7] says that A occurs 11 times in chapter 7.",
    ),
    "coded_assignment": Cluster(
        "Four servers, twelve chapters: the coded assignment (Fig 3)",
        "Fig 3: every two servers share two chapters, so each sum serves two servers at once. "
        "(BC, 40)[3,1] is B in chapter 3 plus C in chapter 1.",
    ),
    "cut_sets": Cuts("The two cut-set arguments, on the two word counts, at r = 2 and r = 1."),
}
