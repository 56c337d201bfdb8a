"""The statements of the talk on crawls, in plain words, each with the claims that it rests on."""

import pandas as pd

from shufflelab.crawl import claims, figures
from shufflelab.crawl.facts import GraphFacts
from shufflelab.results.evidence import Evidence, name_list, worst
from shufflelab.results.facts import Facts
from shufflelab.results.statements import Passage, Statement, Topic
from shufflelab.streams import claims as stream

TOPIC = Topic("crawls", "Randomized streams")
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
_WIRED = "The links must be wired at random, and may repeat if there are large hubs."


def _graphs(facts: Facts) -> bool:
    """Leave out simple graphs with large hubs: they break every theorem in one way."""
    return isinstance(facts, GraphFacts) and facts.hub_ratio < 1


def _simple_graphs(facts: Facts) -> bool:
    return isinstance(facts, GraphFacts) and facts.simple


def _largest_share(rows: pd.DataFrame, _evidence: Evidence) -> str:
    """Give the worst error of a mean."""
    row = worst(rows)
    return f"The largest error is {row.error:.0%}, on `{row.workload}`." if row.low else ""


def _other_readings(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Tell where the FRN line fails if read literally, and where our reading does bin by bin."""
    same = evidence.rows[evidence.rows.workload.isin(rows.workload)].query("verdict == 'fails'")
    sentences = []
    if names := name_list(same.workload[same.claim == claims.FRN_READ_LITERALLY.shuffled.name]):
        sentences.append(
            "Read literally, the line needs a page's numbers of in- and out-links to be "
            f"unrelated, and fails on {names}."
        )
    if len(missed := same[same.claim == claims.FRN_DEGREE.shuffled.name]):
        sentences.append(
            f"Moment by moment, the mean out-links of the page taken are off by up to "
            f"{missed.error.max():.0%} on {name_list(missed.workload)}."
        )
    return " ".join(sentences)


def _hub_sizes(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Say between which sizes of hub the theorems stop."""
    graphs = {
        name: facts for name, facts in evidence.facts.items() if isinstance(facts, GraphFacts)
    }
    failing = rows.workload[rows.verdict == "fails"]
    holding = rows.workload[~rows.workload.isin(rows.workload[rows.verdict != "holds"])]
    clauses = []
    for names, pick, words in ((holding, max, "all hold"), (failing, min, "the first fails")):
        if len(names):
            graph = pick((graphs[name] for name in names), key=lambda facts: facts.hub_ratio)
            top, times = graph.top_frequency, graph.hub_ratio
            clauses.append(f"{words} with a hub of {top:,} in-links ({times:.1f} times that root)")
    return f"Here {', and '.join(clauses)}." if clauses else ""


STATEMENTS = [
    Statement(
        id="crawl_stream",
        topic=TOPIC,
        text=(
            "The pages that a crawler's links lead to form such a random stream, so Theorems 1 to "
            "4 apply to them."
        ),
        claims=_THEOREMS_1_TO_4,
        condition=_WIRED,
        scope=_graphs,
        passage=Passage("Theorems 1 to 4: a crawl is a stream"),
    ),
    Statement(
        id="seen_degree",
        topic=TOPIC,
        text=(
            "A crawl finds the pages with many in-links first, and the mean number of links of the "
            "pages found can be predicted (Theorem 5)."
        ),
        claims=[claims.SEEN_DEGREES.shuffled],
        condition=_WIRED,
        scope=_graphs,
        passage=Passage("Theorems 5 to 7: which nodes are found first?"),
    ),
    Statement(
        id="destination_degree",
        topic=TOPIC,
        text=(
            "Links lead to pages in proportion to their in-links, and reweighting a crawl's sample "
            "undoes that bias (Theorem 6)."
        ),
        claims=[claims.DESTINATION_DEGREE.shuffled, claims.ESTIMATOR.shuffled],
        condition=_WIRED,
        scope=_graphs,
        passage=Passage("Theorems 5 to 7: which nodes are found first?"),
    ),
    Statement(
        id="destination_mean",
        topic=TOPIC,
        text=(
            "The page at the end of a link has the same mean number of links throughout a crawl; a "
            "page not seen before has ever fewer in-links (Theorem 7)."
        ),
        claims=[claims.ALL_DESTINATIONS.shuffled, claims.UNSEEN_DESTINATIONS.shuffled],
        condition=_WIRED,
        scope=_graphs,
        passage=Passage("Theorems 5 to 7: which nodes are found first?"),
    ),
    Statement(
        id="frontier",
        topic=TOPIC,
        text=(
            "The number of pages waiting in a breadth-first crawler's queue can be predicted "
            "(Theorem 8)."
        ),
        claims=[claims.BFS_FRONTIER.shuffled],
        condition=_WIRED,
        scope=_graphs,
        passage=Passage("Theorem 8: how large does the frontier get?", ["bfs", "frn"]),
    ),
    Statement(
        id="bfs_degree",
        topic=TOPIC,
        text=(
            "The mean number of out-links of the page that a breadth-first crawler takes can be "
            "predicted at each moment (Theorem 9)."
        ),
        claims=[claims.BFS_DEGREE.shuffled],
        condition=_WIRED,
        scope=_graphs,
        measured=_largest_share,
        passage=Passage(_CRAWLED, ["bfs"]),
    ),
    Statement(
        id="frn",
        topic=TOPIC,
        text=(
            "The queue can also be predicted for a crawler that takes a waiting page at random "
            "(Theorems 8 and 9)."
        ),
        claims=[claims.FRN_FRONTIER.shuffled],
        condition=(
            "The transcript's line for this is ambiguous. We take its natural reading: the page "
            "taken has as many out-links as the average waiting page."
        ),
        scope=_graphs,
        measured=_other_readings,
        passage=Passage(_CRAWLED),
    ),
    Statement(
        id="simple_graphs",
        topic=TOPIC,
        text="The crawl theorems hold on a simple graph: one with no loops and no repeated links.",
        claims=_THEOREMS_1_TO_9,
        condition=(
            "Until its hubs' in- and out-links both near the square root of the number of links. "
            "Past that, the theorems would have two hubs link to each other many times."
        ),
        scope=_simple_graphs,
        measured=_hub_sizes,
        figure=figures.frontier,
        names_cause=True,
        passage=Passage("Simple graphs: where do the theorems stop?", TELLING_ERRORS),
        counts_sweeps=True,
    ),
]
