"""The statements of the talk on streams, in plain words, each with the claims that it rests on."""

import pandas as pd

from shufflelab.results.evidence import Evidence, worst
from shufflelab.results.facts import Facts
from shufflelab.results.statements import Passage, Statement, Topic
from shufflelab.results.tables import curve
from shufflelab.results.verdicts import AS_RECORDED
from shufflelab.streams import claims, figures
from shufflelab.streams.facts import StreamFacts

TOPIC = Topic("streams", "Randomized streams")
REAL_TRACES = Passage("Real traces: is a trace a shuffle?", ["lru", "locality"])

_SHUFFLED = "The requests must come in random order."


def _streams(facts: Facts) -> bool:
    return isinstance(facts, StreamFacts)


def _traces(facts: Facts) -> bool:
    return _streams(facts) and facts.is_file


def _rounding(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Say by how much a full last run overstates the spill."""
    over = []
    for name in rows.workload.unique():
        table = evidence.tables[name][figures.spill.name]
        talks, exact = (curve(table, s, "model").value for s in ("as_transcribed", "spill"))
        over.append((talks / exact - 1).max())
    return (
        f"At the buffers drawn, that rounding adds as much as {max(over):.0%} to the sorted runs."
    )


def _largest_miss(rows: pd.DataFrame, _evidence: Evidence) -> str:
    """Give the worst errors of the miss ratio, shuffled and as recorded."""
    shuffled, recorded = (of for _, of in rows.groupby(rows.claim.str.endswith(AS_RECORDED)))
    return (
        f"The miss ratio is off by at most {shuffled.error.max():.2g} once shuffled, and by "
        f"{recorded.error.max():.2g} as recorded, on `{worst(recorded).workload}`."
    )


STATEMENTS = [
    Statement(
        id="uniqueness",
        topic=TOPIC,
        text=(
            "How often each key occurs is enough to predict the chance that the next request is "
            "for a new key (Theorem 1)."
        ),
        claims=[claims.UNIQUENESS.shuffled],
        condition=_SHUFFLED,
        scope=_streams,
        passage=Passage("Theorems 1 and 2: how many keys have we seen?"),
    ),
    Statement(
        id="seen",
        topic=TOPIC,
        text="It also predicts how many different keys have been seen at any point (Theorem 2).",
        claims=[claims.SEEN_SET.shuffled],
        condition=_SHUFFLED,
        scope=_streams,
        passage=Passage("Theorems 1 and 2: how many keys have we seen?"),
    ),
    Statement(
        id="lru",
        topic=TOPIC,
        text=(
            "A cache that evicts the least recently used key misses less and less until it fills, "
            "and then at a steady, predictable rate (Theorem 3)."
        ),
        claims=[claims.MISS_RATIO.shuffled, claims.MISS_RATE.shuffled],
        condition=_SHUFFLED,
        scope=_streams,
        passage=Passage("Theorem 3: how often does a cache miss?"),
    ),
    Statement(
        id="disk",
        topic=TOPIC,
        text=(
            "The keys' frequencies predict how much a merge sort reads and writes on disk (Theorem "
            "4)."
        ),
        claims=[claims.SPILL.shuffled, claims.DISK_IO.shuffled],
        condition=(
            "Up to the last sorted run, which is partial, and which the formula counts as full."
        ),
        scope=_streams,
        measured=_rounding,
        passage=Passage("Theorem 4: how much does a sort spill?"),
    ),
    Statement(
        id="real_order",
        topic=TOPIC,
        text="Theorem 3 predicts a cache's miss ratio on a real trace.",
        claims=[claims.MISS_RATIO.shuffled, claims.MISS_RATIO.recorded],
        condition=(
            "The talk assumes a random order, so each trace is checked both shuffled and as "
            "recorded."
        ),
        scope=_traces,
        measured=_largest_miss,
        passage=REAL_TRACES,
    ),
    Statement(
        id="web_graphs",
        topic=TOPIC,
        text="The models of the cache and the sort match two web graphs with billions of links.",
        claims=[],
        condition="The talk's IRLbot and WebBase graphs were not available to us.",
        scope=_streams,
        passage=REAL_TRACES,
    ),
]
