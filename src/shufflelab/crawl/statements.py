"""The statements of the talk on crawls, in plain words, each with the claims that it rests on."""

from functools import partial
from typing import Any

import pandas as pd

from shufflelab.crawl import claims, figures
from shufflelab.crawl.data import DIRECTIONS
from shufflelab.crawl.facts import GraphFacts
from shufflelab.crawl.topic import TOPIC
from shufflelab.results.evidence import Evidence, name_list, worst
from shufflelab.results.facts import Facts
from shufflelab.results.figures import FigureSpec
from shufflelab.results.statements import Passage, Statement
from shufflelab.results.tables import Tables, curve
from shufflelab.streams import claims as stream

TELLING_ERRORS = [
    both.shuffled.name
    for both in (stream.UNIQUENESS, stream.SEEN_SET, claims.ALL_DESTINATIONS, claims.BFS_FRONTIER)
]
"""The few claims whose errors show best where the theorems stop."""

_THEOREMS_1_TO_4 = [both.shuffled for both in stream.THEOREMS if both.shuffled.whose == "talk"]
_THEOREMS_1_TO_9 = [
    both.shuffled
    for both in claims.THEOREMS
    if both.shuffled.whose == "talk" and both is not claims.FRN_READ_LITERALLY
]
_CRAWLED = "Theorem 9: which node is crawled next?"
_FOUND_FIRST = Passage("Theorems 5 to 7: which nodes are found first?")


def _graphs(facts: Facts) -> bool:
    """Leave out crowded simple graphs: they break every theorem in one way."""
    return isinstance(facts, GraphFacts) and not facts.is_crowded


def _simple_graphs(facts: Facts) -> bool:
    return isinstance(facts, GraphFacts) and facts.simple


def _set_apart(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Name the crowded simple graphs on which the same claims fail."""
    simple = [name for name in evidence.tables if _simple_graphs(evidence.facts[name])]
    others = evidence.rows[evidence.rows.workload.isin(set(simple) - set(rows.workload))]
    failing = others[others.claim.isin(rows.claim) & (others.verdict == "fails")]
    if failing.empty:
        return ""
    return f"It fails on {name_list(failing.workload)}: see the finding on simple graphs."


def _largest_share(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Give the worst error of a mean, among those that fail."""
    if (failing := rows[rows.verdict == "fails"]).empty:
        return _set_apart(rows, evidence)
    row = worst(failing)
    return (
        f"The largest clear error is {row.error:.0%}, on `{row.workload}`, after {row['at']:.0%} "
        f"of the links. {_set_apart(rows, evidence)}"
    ).strip()


def _other_readings(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Tell where the FRN line fails if read literally, and where our reading does bin by bin."""
    same = evidence.rows[evidence.rows.workload.isin(rows.workload)].query("verdict == 'fails'")
    sentences = [_set_apart(rows, evidence)]
    if names := name_list(same.workload[same.claim == claims.FRN_READ_LITERALLY.shuffled.name]):
        sentences.append(
            "Read literally, the line needs a page's numbers of in- and out-links to be "
            f"unrelated, and fails on {names}."
        )
    if len(missed := same[same.claim == claims.FRN_DEGREE.shuffled.name]):
        sentences.append(
            "Our reading is rougher moment by moment: the mean out-links of the page taken are "
            f"off by up to {missed.error.max():.0%}, on {name_list(missed.workload)}."
        )
    return " ".join(filter(None, sentences))


def _where_they_stop(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Say between which graphs the theorems stop."""
    failing = rows.workload[rows.verdict == "fails"]
    holding = rows.workload[~rows.workload.isin(rows.workload[rows.verdict != "holds"])]
    clauses = []
    for names, pick, words in ((holding, max, "all hold"), (failing, min, "the first fails")):
        graphs = [f for f in map(evidence.facts.get, names) if isinstance(f, GraphFacts)]
        if graphs:
            graph = pick(graphs, key=lambda facts: facts.link_repeats or 0)
            clauses.append(
                f"{words} where a typical link would have {graph.link_repeats:.2g} repeats (the "
                f"largest hub has {graph.top_frequency:,} in-links)"
            )
    return f"Here {', and '.join(clauses)}." if clauses else ""


def _how_unlike(figure: FigureSpec[Any], tables: Tables) -> float:
    """Measure how far apart the curves of the in- and the out-degrees lie."""
    into, out = (curve(tables[figure.name], series, "model").value for series in DIRECTIONS)
    return float((into - out).abs().max())


def _peak(tables: Tables) -> float:
    return float(tables[figures.frontier.name].value.max())


_Statement = partial(Statement, topic=TOPIC, scope=_graphs, measured=_set_apart)

SIMPLE_GRAPHS = _Statement(
    id="simple_graphs",
    text="The crawl theorems hold on a simple graph: one with no loops and no repeated links.",
    claims=_THEOREMS_1_TO_9,
    condition=(
        "Random wiring must seldom repeat a link anyway. That rules out large hubs, and graphs in "
        "which every page has many links."
    ),
    scope=_simple_graphs,
    measured=_where_they_stop,
    figure=figures.frontier,
    view="simple graphs",
    names_cause=True,
    passage=Passage("Simple graphs: where do the theorems stop?"),
    counts_sweeps=True,
)

STATEMENTS = [
    _Statement(
        id="crawl_stream",
        text=(
            "The pages that a crawler's links lead to form such a random stream, so Theorems 1 to "
            "4 apply to them."
        ),
        claims=_THEOREMS_1_TO_4,
        condition="This and the findings on crawls that follow need links wired at random.",
        passage=Passage("Theorems 1 to 4: a crawl is a stream"),
    ),
    _Statement(
        id="seen_degree",
        text=(
            "A crawl finds the pages with many in-links first, and the mean number of links of the "
            "pages found can be predicted (Theorem 5)."
        ),
        claims=[claims.SEEN_DEGREES.shuffled],
        shows_it=partial(_how_unlike, figures.seen_degree),
        passage=_FOUND_FIRST,
    ),
    _Statement(
        id="destination_degree",
        text=(
            "Links lead to pages in proportion to their in-links, and reweighting a crawl's sample "
            "undoes that bias (Theorem 6)."
        ),
        claims=[claims.DESTINATION_DEGREE.shuffled, claims.ESTIMATOR.shuffled],
        passage=_FOUND_FIRST,
    ),
    _Statement(
        id="destination_mean",
        text=(
            "The page at the end of a link has the same mean number of links throughout a crawl; a "
            "page not seen before has ever fewer in-links (Theorem 7)."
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
        passage=Passage("Theorem 8: how large does the frontier get?", ["bfs", "frn"]),
    ),
    _Statement(
        id="bfs_degree",
        text=(
            "The mean number of out-links of the page that a breadth-first crawler takes can be "
            "predicted at each moment (Theorem 9)."
        ),
        claims=[claims.BFS_DEGREE.shuffled],
        measured=_largest_share,
        passage=Passage(_CRAWLED, ["bfs"]),
    ),
    _Statement(
        id="frn",
        text=(
            "The queue can also be predicted for a crawler that takes a waiting page at random "
            "(Theorems 8 and 9)."
        ),
        claims=[claims.FRN_FRONTIER.shuffled],
        shows_it=_peak,
        condition=(
            "The transcript's line for this is ambiguous. We take its natural reading: the page "
            "taken has as many out-links as the average waiting page."
        ),
        measured=_other_readings,
        passage=Passage(_CRAWLED),
    ),
    SIMPLE_GRAPHS,
]
