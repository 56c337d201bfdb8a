"""What looks across graphs: the numbers that a sweep follows, and the survey of simple graphs."""

from functools import partial

import numpy as np

from shufflelab.crawl import claims
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.facts import GraphFacts
from shufflelab.crawl.figures import PEAKS, frontier
from shufflelab.crawl.series import simple_series
from shufflelab.drawing.plot import Plot, Series, Trend
from shufflelab.results.figures import Curves, figure
from shufflelab.results.formulas import rows_of
from shufflelab.results.metrics import Members, StudySpec
from shufflelab.results.tables import MEASURED, rows
from shufflelab.streams.claims import SEEN_SET, UNIQUENESS
from shufflelab.streams.metrics import miss_ratio, note_never_seen, policy_miss_ratio, spill_pairs

_TELLING = {
    "Theorem 1": UNIQUENESS.shuffled,
    "Theorem 2": SEEN_SET.shuffled,
    "Theorem 7": claims.ALL_DESTINATIONS.shuffled,
    "Theorem 8, BFS": claims.BFS_FRONTIER.shuffled,
}
"""The few claims whose errors show best where the theorems stop."""
_SIMPLE_MODEL = Series("simple-graph model (ours)", predicts="frontier", against=MEASURED)


@figure(
    Trend(
        "The frontier at its peak",
        "The most nodes that wait to be crawled at once (the frontier), as a fraction of all n "
        "nodes, for each crawl order and each value of the sweep. A marker is the mean of the "
        "trials' peaks.",
        "peak frontier / n",
        series={
            "frontier": Series("peak", model="Theorem 8"),
            simple_series("frontier"): _SIMPLE_MODEL,
        },
    )
)
def peak_frontier(members: Members[GraphConfig]) -> Curves:
    """Each crawl order's rows of the table `peaks`, and the highest point of a user's formula."""
    for label, (config, tables) in members.items():
        for order in (order.name for order in config.crawl_orders):
            names = {order: "frontier", simple_series(order): simple_series("frontier")}
            peaks = tables[PEAKS][tables[PEAKS].series.isin(names)].replace({"series": names})
            formulas = rows_of(tables, frontier.name, [order]).query("series != @order")
            highest = formulas.loc[formulas.groupby("series", sort=False).value.idxmax()]
            yield from (part.assign(workload=label, at=order) for part in (peaks, highest))


@figure(
    Plot(
        "Errors, by how likely duplicate links are",
        "The errors of four theorems on simple graphs, which have no self-loops or duplicate "
        "links, as multiples of each tolerance. The x axis is how often a typical link would be "
        "duplicated if links were placed at random. A claim fails above the line.",
        "duplicates of a typical link, if placed at random",
        "error ÷ tolerance",
        {name: Series(name) for name in _TELLING} | {"tolerance": Series("tolerance", 6)},
        log_x=True,
        log_y=True,
        how_to_read="Markers: one simulated graph each. Faint lines only join them.",
    )
)
def by_repeats(members: Members[GraphConfig]) -> Curves:
    """Some claims' errors on each graph. Their intervals would tangle on a log scale."""
    graphs = [(GraphFacts.read(tables).link_repeats, tables) for _, tables in members.values()]
    # A log scale has no place for a graph whose links could never repeat.
    placed = sorted(((x, tables) for x, tables in graphs if x), key=lambda graph: graph[0])
    x = np.array([repeats for repeats, _ in placed])
    for series, claim in _TELLING.items():
        errors = (claim.error(tables) for _, tables in placed)
        values = np.array([error.value if error else np.nan for error in errors])
        yield rows(series, "simulated", x, values / claim.tolerance.value)
    if placed:
        yield rows("tolerance", "model", [x[0] / 1.5, x[-1] * 1.5], 1)


STUDIES = StudySpec[GraphConfig](
    metrics=(miss_ratio, policy_miss_ratio, spill_pairs, peak_frontier),
    surveyed=[by_repeats],
    note=partial(note_never_seen, "Some nodes have no link to them"),
)
