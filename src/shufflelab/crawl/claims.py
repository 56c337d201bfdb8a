"""Theorems 5 to 9, after Theorems 1 to 4 on the crawl's destinations."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import sqrt
from typing import Any

from shufflelab.crawl import figures
from shufflelab.crawl.facts import GraphFacts
from shufflelab.crawl.series import READ_LITERALLY, simple_series
from shufflelab.results.figures import FigureSpec
from shufflelab.results.model_error import Error, Gap, curve_gap
from shufflelab.results.tables import Source, Tables, curve
from shufflelab.results.verdicts import Tolerance
from shufflelab.streams import claims as stream
from shufflelab.streams.claims import RATE, Theorem, theorem
from shufflelab.streams.figures import seen, uniqueness

DEGREE = Tolerance(0.05, "mean degrees", is_relative=True)
DISTRIBUTION = Tolerance(0.02, "cumulative distributions")
_EPSILON = "ε is the fraction of the links followed so far"
_HUB = 0.5
"""The degree, as a share of √T, from which links between two nodes begin to repeat."""
_MUCH_OF_THE_GRAPH = 0.1
"""A node that links to this share of all nodes is more than a fluid can stand for."""


def _if_degrees_differ(
    tables: Tables, figure: FigureSpec[Any], source: Source, series: Sequence[str], of: str = ""
) -> Gap | None:
    """Where all nodes have one degree, any mean of it is right. Judge only the other series.

    A series is about the direction `of`, or else the one that its name starts with.
    """
    constant = (GraphFacts.read(tables).constant_degrees or "").split()
    series = [name for name in series if (of or name.partition("_")[0]) not in constant]
    return curve_gap(tables, figure, source, series) if series else None


def _linked_degrees(tables: Tables, _error: Error) -> str:
    facts = GraphFacts.read(tables)
    mean = facts.items / facts.nodes
    of_a_destination = curve(tables[figures.destination_mean.name], "out", "model").value.iloc[0]
    if abs(of_a_destination / mean - 1) <= RATE.value:
        return ""
    return (
        "Read literally, the transcript's formula for a crawler that picks pages at random (FRN) "
        "needs in-degrees and out-degrees to be unrelated, but in this graph they are related."
    )


def _forbidden_repeats(tables: Tables, _error: Error) -> str:
    facts = GraphFacts.read(tables)
    most_out_links = (facts.hub_repeats or 0) * facts.items / facts.top_frequency
    least_for_a_hub = max(_HUB * sqrt(facts.items), 2 * facts.items / facts.nodes)
    if min(facts.top_frequency, most_out_links) >= least_for_a_hub:
        where = "whose hubs have many links both in and out"
    elif facts.is_crowded or (facts.hub_repeats or 0) >= _HUB**2:
        where = "whose degrees would often give duplicate links if links were placed at random"
    else:
        return ""
    return f"The formulas allow duplicate links, so they fail on a simple graph {where}."


def _fractions_of_a_hub(tables: Tables, _error: Error) -> str:
    facts = GraphFacts.read(tables)
    share = (facts.top_out_degree or 0) / facts.nodes
    if share < _MUCH_OF_THE_GRAPH:
        return ""
    return (
        "Our model crawls fractions of nodes, which is too rough when a single node links to "
        f"{share:.0%} of the graph."
    )


def _first_picks(tables: Tables, error: Error) -> str:
    if error.at != tables[figures.crawled_degree.name].x.min():
        return ""
    return (
        "The formula crawls fractions of nodes, but a crawler's first picks are whole nodes, from "
        "a tiny frontier that is rich in hubs."
    )


def _own_wiring(_tables: Tables, _error: Error) -> str:
    return "The formulas assume that links are placed at random, but this graph's links are not."


def _on_a_graph(both: Theorem) -> Theorem:
    """Add a graph's causes of failure to a theorem's own."""
    *specific, last_resort = both.shuffled.causes
    return Theorem(
        replace(both.shuffled, causes=(*specific, _forbidden_repeats, last_resort)),
        replace(both.recorded, causes=[_own_wiring]),
    )


_of_mean_degrees = partial(theorem, tolerance=DEGREE, gap=_if_degrees_differ)
_of_in_degrees = partial(theorem, tolerance=DISTRIBUTION, gap=_if_degrees_differ, of="in")
_of_the_frontier = partial(theorem, figure=figures.frontier, tolerance=RATE)

SEEN_DEGREES = _of_mean_degrees(
    "Theorem 5: degrees of the seen set",
    "The nodes seen so far have the mean in-degree E[I(1 − (1 − ε)^I)] / E[1 − (1 − ε)^I], where I "
    f"is a node's in-degree and {_EPSILON}. Their mean out-degree has the same form.",
    figures.seen_degree,
    series=["in", "out"],
)
DESTINATION_DEGREE = _of_in_degrees(
    "Theorem 6: in-degree of a destination",
    "A link leads to a node of in-degree k with probability k P(I = k) / E[I], where I is the "
    "in-degree of a random node.",
    figures.destination_degree,
    series=["destination"],
)
ESTIMATOR = _of_in_degrees(
    "Theorem 6: estimator",
    "Weighting each link's destination by 1 over its in-degree recovers the distribution of "
    "in-degrees.",
    figures.destination_degree,
    series=["estimate"],
)
ALL_DESTINATIONS = _of_mean_degrees(
    "Theorem 7: all destinations",
    "Throughout a crawl, a link's destination has the mean in-degree E[I²]/E[I] and the mean "
    "out-degree E[IO]/E[I], where I and O are a node's in-degree and out-degree.",
    figures.destination_mean,
    series=["in", "out"],
)
UNSEEN_DESTINATIONS = _of_mean_degrees(
    "Theorem 7: unseen destinations",
    "A destination that is seen for the first time has the mean degrees of all destinations, with "
    f"each weighted by (1 − ε)^(I−1), where I is its in-degree and {_EPSILON}.",
    figures.destination_mean,
    series=["in_unseen", "out_unseen"],
)
BFS_FRONTIER = _of_the_frontier(
    "Theorem 8: BFS frontier",
    "In a breadth-first crawl (BFS), each link followed changes the number of waiting nodes by "
    "p(t) − 1/E[O(X)] on average. Here p(t) is the probability that the link leads to a new node, "
    "and E[O(X)] is the mean out-degree of the node being crawled, from Theorem 9.",
    series=["bfs"],
)
FRN_FRONTIER = _of_the_frontier(
    "Theorem 8: FRN frontier",
    "Theorem 8 also predicts the number of waiting nodes when the next node is picked from them at "
    "random (FRN), if that node has the waiting nodes' mean out-degree.",
    series=["frn"],
)
BFS_DEGREE = _of_mean_degrees(
    "Theorem 9: BFS",
    "A breadth-first crawl (BFS) takes nodes in the order in which it found them, so their mean "
    "out-degree is that of the nodes found earlier. The delay between finding and crawling a node "
    "is tested by the claim on the BFS frontier.",
    figures.crawled_degree,
    series=["bfs"],
    of="out",
)
FRN_DEGREE = _of_mean_degrees(
    "Degree of a random frontier node",
    "A node picked at random from those waiting (FRN) has, on average, the waiting nodes' mean "
    "out-degree.",
    figures.crawled_degree,
    whose="ours",
    causes=[_first_picks],
    series=["frn"],
    of="out",
)
FRN_READ_LITERALLY = _of_the_frontier(
    "Theorem 9: FRN as transcribed",
    "Read literally, the transcript says that when nodes are picked at random (FRN), the number "
    "waiting is their total out-degree divided by the graph's mean out-degree: O(F)/E[O].",
    causes=[_linked_degrees],
    series=["frn"],
    model=READ_LITERALLY,
)


def _on_a_simple_graph(name: str, what: str, figure: FigureSpec[Any], series: str) -> Theorem:
    """Claim that our model for simple graphs predicts a series."""
    both = theorem(
        f"Simple-graph model: {name}",
        "On a simple graph, a model in which a node links to another at most once predicts "
        f"{what}, from the degrees alone.",
        figure,
        RATE,
        stream.if_a_key_repeats(curve_gap),
        whose="ours",
        causes=[_fractions_of_a_hub],
        series=[series],
        model=simple_series(series),
    )
    return both._replace(recorded=replace(both.recorded, causes=[_own_wiring]))


SIMPLE_MODEL = (
    _on_a_simple_graph(
        "uniqueness", "the chance that a link leads to a new node", uniqueness, "uniqueness"
    ),
    _on_a_simple_graph("seen set", "the number of nodes seen", seen, "seen"),
    _on_a_simple_graph("BFS frontier", "the size of the BFS frontier", figures.frontier, "bfs"),
    _on_a_simple_graph("FRN frontier", "the size of the FRN frontier", figures.frontier, "frn"),
)

THEOREMS = (
    *stream.THEOREMS,
    SEEN_DEGREES,
    DESTINATION_DEGREE,
    ESTIMATOR,
    ALL_DESTINATIONS,
    UNSEEN_DESTINATIONS,
    BFS_FRONTIER,
    FRN_FRONTIER,
    BFS_DEGREE,
    FRN_DEGREE,
    FRN_READ_LITERALLY,
)
CLAIMS = [claim for both in (*map(_on_a_graph, THEOREMS), *SIMPLE_MODEL) for claim in both]
