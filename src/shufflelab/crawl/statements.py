"""The statements of the talk on crawls, in plain words, each with the claims that it rests on."""

from functools import partial
from typing import Any

from shufflelab.crawl import claims, figures
from shufflelab.crawl.data import DIRECTIONS
from shufflelab.crawl.facts import GraphFacts
from shufflelab.crawl.metrics import by_repeats
from shufflelab.crawl.topic import SIMPLE_GRAPH_ERRORS, TOPIC
from shufflelab.results.facts import Facts
from shufflelab.results.figures import FigureSpec
from shufflelab.results.statements import Passage, Statement
from shufflelab.results.tables import Tables, curve
from shufflelab.streams import claims as stream
from shufflelab.streams.figures import lru_size

_THEOREMS_1_TO_4 = [both.shuffled for both in stream.THEOREMS if both.shuffled.whose == "talk"]
_THEOREMS_1_TO_9 = [
    both.shuffled
    for both in claims.THEOREMS
    if both.shuffled.whose == "talk" and both is not claims.FRN_READ_LITERALLY
]
_SEEN_SETS = stream.SEEN_SET.shuffled, claims.SIMPLE_MODEL[1].shuffled
_CRAWLED = "Theorem 9: which node is crawled next?"
_FOUND_FIRST = Passage("Theorems 5 to 7: which nodes are found first?")


def _graphs(facts: Facts) -> bool:
    """Leave out crowded simple graphs: they break every theorem in one way."""
    return isinstance(facts, GraphFacts) and not facts.is_crowded


def _simple_graphs(facts: Facts) -> bool:
    return isinstance(facts, GraphFacts) and facts.simple


def _how_unlike(figure: FigureSpec[Any], tables: Tables) -> float:
    """Measure how far apart the curves of the in- and the out-degrees lie."""
    into, out = (curve(tables[figure.name], series, "model").value for series in DIRECTIONS)
    return float((into - out).abs().max())


def _peak(tables: Tables) -> float:
    return float(curve(tables[figures.frontier.name], "bfs", "simulated").value.max())


def _steepest(tables: Tables) -> float:
    return float(curve(tables[figures.crawled_degree.name], "bfs", "model").value.std())


_Statement = partial(Statement, topic=TOPIC, scope=_graphs)

SIMPLE_GRAPHS = _Statement(
    id="simple_graphs",
    text=(
        "The crawl theorems hold on a simple graph: one with no self-loops and no duplicate links."
    ),
    claims=_THEOREMS_1_TO_9,
    scope=_simple_graphs,
    surveyed_in=f"{SIMPLE_GRAPH_ERRORS}/{by_repeats.name}",
    passage=Passage("Simple graphs: where do the theorems stop?"),
    counts_sweeps=True,
)

STATEMENTS = [
    _Statement(
        id="crawl_stream",
        text=(
            "In a crawl of a random graph, the pages that the links lead to form a stream in "
            "random order, so Theorems 1 to 4 apply to that stream."
        ),
        claims=_THEOREMS_1_TO_4,
        figure=lru_size,
        passage=Passage("Theorems 1 to 4: a crawl is a stream", ["lru"]),
    ),
    _Statement(
        id="seen_degree",
        text=(
            "A crawl tends to find the pages with many in-links first, and the mean numbers of "
            "in-links and out-links of the pages found so far can be predicted (Theorem 5)."
        ),
        claims=[claims.SEEN_DEGREES.shuffled],
        shows_it=partial(_how_unlike, figures.seen_degree),
        passage=_FOUND_FIRST,
    ),
    _Statement(
        id="destination_degree",
        text=(
            "A link leads to a page with probability proportional to the page's number of "
            "in-links, and reweighting the pages that a crawl samples removes that bias (Theorem "
            "6)."
        ),
        claims=[claims.DESTINATION_DEGREE.shuffled, claims.ESTIMATOR.shuffled],
        passage=_FOUND_FIRST,
    ),
    _Statement(
        id="destination_mean",
        text=(
            "The pages that links lead to have the same mean number of links throughout a crawl, "
            "but those seen for the first time have fewer and fewer in-links (Theorem 7)."
        ),
        claims=[claims.ALL_DESTINATIONS.shuffled, claims.UNSEEN_DESTINATIONS.shuffled],
        shows_it=partial(_how_unlike, figures.destination_mean),
        passage=_FOUND_FIRST,
    ),
    _Statement(
        id="frontier",
        text=(
            "The number of pages waiting in a breadth-first crawler's queue can be predicted "
            "(Theorem 8)."
        ),
        claims=[claims.BFS_FRONTIER.shuffled],
        shows_it=_peak,
        passage=Passage("Theorem 8: how large does the frontier get?", ["bfs"]),
    ),
    _Statement(
        id="bfs_degree",
        text=(
            "At any point of a breadth-first crawl, the mean number of out-links of the next page "
            "to be crawled can be predicted (Theorem 9)."
        ),
        claims=[claims.BFS_DEGREE.shuffled],
        shows_it=_steepest,
        passage=Passage(_CRAWLED, ["bfs"]),
    ),
    _Statement(
        id="frn",
        text=(
            "The number of waiting pages can also be predicted for a crawler that picks its next "
            "page at random from those waiting (Theorems 8 and 9)."
        ),
        claims=[claims.FRN_FRONTIER.shuffled],
        shows_it=_peak,
        condition=(
            "This formula is ambiguous in the talk's transcript, and we read it as saying that the "
            "page picked has as many out-links as the average waiting page."
        ),
        passage=Passage(_CRAWLED, ["frn"]),
    ),
    SIMPLE_GRAPHS,
    _Statement(
        id="simple_model",
        whose="ours",
        text=(
            "A model in which a page links to another at most once predicts the pages found and "
            "the pages waiting on a simple graph, where the talk's formulas may fail."
        ),
        claims=[both.shuffled for both in claims.SIMPLE_MODEL],
        scope=_simple_graphs,
        counts_sweeps=True,
        passage=Passage(
            "Beyond the talk: a model for simple graphs", [claim.name for claim in _SEEN_SETS]
        ),
    ),
]
