"""A graph's figures: a stream's, for its destinations, and those of Theorems 5 to 9."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from shufflelab.base.trials import section
from shufflelab.crawl import model
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.data import DIRECTIONS, GraphData
from shufflelab.crawl.series import READ_LITERALLY, simple_series
from shufflelab.crawl.simple_model import FluidCrawl
from shufflelab.crawl.simulators.probes import SAMPLED_SHARE, degrees_up_to
from shufflelab.drawing.descriptions import with_any_other
from shufflelab.drawing.plot import Plot, Series
from shufflelab.results.figures import Curves, FigureSpec, figure
from shufflelab.results.spans import Span
from shufflelab.results.tables import MEASURED, mean_rows, ratio_rows, rows, share_rows, spanning
from shufflelab.streams import figures as stream
from shufflelab.streams.model import seen

LINKS = "time t/T (share of the links followed)"
PEAKS = "peaks"
"""The table of each order's peak frontier, which has no picture."""

_GraphPlot = partial(Plot, randomised="rewired")


def _is_stored(graph: GraphConfig) -> bool:
    return not graph.is_unstored


_figure_of_means = partial(figure, applies=_is_stored, is_heavy_tailed=True)


def _orders(graph: GraphConfig) -> list[str]:
    return ["bfs"] if graph.is_unstored else [order.name for order in graph.crawl_orders]


def _ours(series: str, label: str, pen: int) -> dict[str, Series]:
    words = Series(f"{label}, simple-graph model (ours)", pen, predicts=series, against=MEASURED)
    return {simple_series(series): words}


def _of_destinations(spec: FigureSpec[GraphData]) -> FigureSpec[GraphData]:
    """Reword a stream's figure for a crawl."""
    plot = spec.drawing
    assert isinstance(plot, Plot)
    x_label = plot.x_label.replace(stream.ITEMS, LINKS)
    return replace(spec, drawn_as=replace(plot, x_label=x_label, randomised="rewired"))


def _with_simple_model(
    spec: FigureSpec[GraphData],
    predict: Callable[[GraphData, FluidCrawl], tuple[np.ndarray, np.ndarray]],
) -> FigureSpec[GraphData]:
    """Add our model to a stream's figure of one series. `predict` gives its x and its values."""

    def curves(data: GraphData) -> Curves:
        yield from spec.curves(data)
        if data.config.simple:
            yield rows(simple_series(spec.name), "model", *predict(data, data.simple_crawls["bfs"]))

    plot = spec.drawing
    assert isinstance(plot, Plot) and isinstance(plot.series, Mapping)
    series = {**plot.series, **_ours(spec.name, plot.series[spec.name].label, 1)}
    return replace(spec, curves=curves, drawn_as=replace(plot, series=series))


def _new_nodes(data: GraphData, crawl: FluidCrawl) -> tuple[np.ndarray, np.ndarray]:
    return data.bins()[0], stream.rates(data, crawl.seen, crawl.uniqueness).clip(0, 1)


def _seen_nodes(data: GraphData, crawl: FluidCrawl) -> tuple[np.ndarray, np.ndarray]:
    x, t = data.times()
    return x, crawl.seen(t) / data.stream.population


@figure(
    _GraphPlot(
        "Theorem 8: the frontier",
        "The fraction of all nodes that are waiting to be crawled (the frontier), as the crawl "
        "goes on. The crawler takes the oldest waiting node (BFS) or a random one (FRN). Theorems "
        "8 and 9 predict both.",
        LINKS,
        "frontier size / n",
        with_any_other(
            {
                "bfs": Series("BFS", model="BFS, Theorems 8, 9"),
                "frn": Series("FRN", model="FRN, Theorem 8"),
                READ_LITERALLY: Series("FRN formula, read literally", 7, is_usual=False),
                **_ours("bfs", "BFS", 5),
                **_ours("frn", "FRN", 4),
                "lifo": Series("LIFO", 3),
            }
        ),
    ),
    measures=_orders,
    is_share=True,
    one_event=stream.one_key,
)
def frontier(data: GraphData) -> Curves:
    """The share of the nodes that wait in the frontier, in every order that was crawled."""
    x, t = data.times()
    models = model.FRONTIERS | {READ_LITERALLY: model.frn_frontier_as_transcribed}
    predicted = {series: predict(data.graph, t) for series, predict in models.items()}
    for order, crawl in data.simple_crawls.items():
        predicted[simple_series(order)] = crawl.frontier(t)
    for series, nodes in predicted.items():
        yield rows(series, "model", x, data.if_giant(nodes / data.stream.population))
    for source, trials in data.sources():
        for order, waiting in section("frontier", trials).items():
            yield spanning(share_rows(order, source, x, waiting, trials["keys"]), data.at_edges())


@_figure_of_means(
    _GraphPlot(
        "Theorem 5: mean degrees of the seen set",
        "The mean in-degree and out-degree of the nodes seen so far, relative to the mean of all "
        "nodes. Theorem 5 says that a crawl tends to find the nodes with many in-links first.",
        LINKS,
        "mean degree: seen nodes ÷ all nodes",
        {
            "in": Series("in-degree", model="in-degree, Theorem 5"),
            "out": Series("out-degree", model="out-degree, Theorem 5"),
        },
    ),
    measures=DIRECTIONS,
)
def seen_degree(data: GraphData) -> Curves:
    """The seen set's mean degrees, over the graph's mean degree."""
    x, t = data.times()
    predicted = model.seen_degrees(data.graph, t[t > 0]) / data.mean_degree
    for index, series in enumerate(DIRECTIONS):
        yield rows(series, "model", x[t > 0], predicted[index])
        for source, trials in data.sources():
            totals, nodes = trials["degree_totals"][:, 1, index].cumsum(axis=1), trials["seen"]
            means = ratio_rows(series, source, x[1:], totals, nodes[:, 1:], unit=data.mean_degree)
            yield spanning(means, data.at_edges()[1:])


@figure(
    _GraphPlot(
        "Theorem 6: in-degree of a destination",
        "The cumulative distribution of the in-degree of the node that a link leads to, measured "
        "on the first tenth of a crawl's links. Theorem 6 says that links favour nodes in "
        "proportion to their in-degree, and that weighting by 1/in-degree (the estimator) removes "
        "this bias.",
        "in-degree k",
        "P(in-degree ≤ k)",
        {
            "destination": Series("destinations", model="destinations, Theorem 6"),
            "estimate": Series("estimator", model="estimator of P(I ≤ k | I ≥ 1)"),
        },
        log_x=True,
    ),
    measures=["destination", "estimate"],
    applies=_is_stored,
    is_share=True,
)
def destination_degree(data: GraphData) -> Curves:
    """The cumulative distribution of a destination's in-degree, and the estimate of a node's."""
    k = data.sizes(degrees_up_to(data.graph.in_degree[-1]))
    yield rows("destination", "model", k, model.destination_cdf(data.graph, k))
    yield rows("estimate", "model", k, model.in_degree_cdf(data.graph, k))
    sampled = {"destination": data.stream.items, "estimate": data.stream.distinct}
    for source, trials in data.sources():
        for series, shares in section("cdf", trials).items():
            step = 1 / (SAMPLED_SHARE * sampled[series])
            yield mean_rows(series, source, k, shares[:, : len(k)], step, (0, 1))


@_figure_of_means(
    _GraphPlot(
        "Theorem 7: mean degrees of a destination",
        "The mean degrees of the node that a link leads to, as the crawl goes on. Theorem 7 says "
        "that they are constant over all links, and predicts how they change for nodes not seen "
        "before.",
        LINKS,
        "mean degree of the destination Y",
        {
            "in": Series("in-degree"),
            "out": Series("out-degree"),
            "in_unseen": Series("in-degree if unseen"),
            "out_unseen": Series("out-degree if unseen"),
        },
        log_y=True,
    ),
    measures=["in", "in_unseen", "out", "out_unseen"],
)
def destination_mean(data: GraphData) -> Curves:
    """The mean degrees of each bin's destinations: of all, and of the new ones."""
    x, _ = data.bins()
    of_all, of_unseen = model.destination_degrees(data.graph), _predicted_for_unseen(data)
    for index, series in enumerate(DIRECTIONS):
        yield rows(series, "model", x, of_all[index])
        yield rows(f"{series}_unseen", "model", x, of_unseen[index])
        if data.measurements:
            yield from _measured_destinations(data, index)


def _predicted_for_unseen(data: GraphData) -> np.ndarray:
    if data.x is not None:
        return model.unseen_destination_degrees_at(data.graph, data.times()[1])
    predicted = model.unseen_destination_degrees(data.graph, data.probes.times)
    starts, middles = data.stretches()
    times = data.probes.times[[*starts, -1]]
    predicted[:, middles] = model.unseen_destination_degrees(data.graph, times)
    return predicted


def _measured_destinations(data: GraphData, direction: int) -> Curves:
    series, x, (starts, middles) = DIRECTIONS[direction], data.probes.middles, data.stretches()
    occurring = data.stream.frequency[data.stream.frequency > 0]
    within = (occurring[0], occurring[-1]) if series == "in" else (0, np.inf)
    for source, trials in data.sources():
        of_all, of_new = trials["degree_totals"][:, :, direction].swapaxes(0, 1)
        means = ratio_rows(series, source, x, of_all, np.diff(trials["times"]), 1, within)
        yield spanning(means, data.over_bins())
        totals, new = (np.add.reduceat(a, starts, 1) for a in (of_new, np.diff(trials["seen"])))
        unseen = f"{series}_unseen"
        means = ratio_rows(unseen, source, x[middles], totals, new, 1, within, fading=True)
        yield spanning(means, data.over_bins(starts, partial(seen, data.stream)))


@_figure_of_means(
    _GraphPlot(
        "Theorem 9: the node being crawled",
        "The mean out-degree of the node being crawled, as the crawl goes on, when the crawler "
        "takes the oldest waiting node (BFS, Theorem 9) or a random one (FRN).",
        "share of the nodes crawled",
        "mean out-degree of the node taken",
        with_any_other(
            {
                "bfs": Series("BFS", model="BFS, Theorem 9"),
                "frn": Series("FRN", model="FRN, O(F)/F"),
                "lifo": Series("LIFO", 3),
            }
        ),
        log_y=True,
    ),
    measures=_orders,
)
def crawled_degree(data: GraphData) -> Curves:
    """The mean out-degree of the nodes taken from the frontier, in bins of equally many."""
    x, ends = data.bins()
    for order in model.FRONTIERS:
        predicted = model.crawled_degree(data.graph, ends, order)
        yield rows(order, "model", x, data.if_giant(predicted))
    spans = [Span(start, stop) for start, stop in pairwise(data.probes.edges)]
    for source, trials in data.sources():
        for order, nodes in section("taken", trials).items():
            # BFS takes the nodes as it found them, so its hubs come early, as Theorem 7's do.
            links = trials[f"taken_links.{order}"]
            means = ratio_rows(order, source, x, links, nodes, fading=order == "bfs")
            yield spanning(means, spans)


@figure(
    _GraphPlot(
        "Coverage: how early well-linked nodes are crawled",
        "The share of all links that point to a node that has been crawled, as the crawl goes on. "
        "An order that fetches the nodes with many in-links early lies higher.",
        "share of the nodes crawled",
        "share of links to crawled nodes",
        with_any_other({"bfs": Series("BFS"), "frn": Series("FRN"), "lifo": Series("LIFO", 3)}),
    ),
    measures=_orders,
    applies=lambda graph: bool(graph.orders) and _is_stored(graph),
    is_share=True,
    one_event=lambda facts, _points: facts.top_frequency / facts.items,
)
def coverage(data: GraphData) -> Curves:
    """The share of the links whose destination has been crawled, in every order."""
    yield rows("bfs", "model", [], [])  # so that the table has its columns with no trials too
    for source, trials in data.sources():
        for order, links in section("coverage", trials).items():
            x = np.linspace(0, 1, links.shape[1] + 1)[1:]
            yield share_rows(order, source, x, links, trials["times"][:, -1:])


FIGURES = (
    _with_simple_model(_of_destinations(stream.uniqueness), _new_nodes),
    _with_simple_model(_of_destinations(stream.seen), _seen_nodes),
    *map(_of_destinations, (stream.lru_time, stream.lru_size, stream.spill, stream.disk_io)),
    frontier,
    seen_degree,
    destination_degree,
    destination_mean,
    crawled_degree,
    coverage,
)
