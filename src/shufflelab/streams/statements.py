"""The statements of the talk on streams, in plain words, each with the claims that it rests on."""

import numpy as np
import pandas as pd

from shufflelab.results.evidence import Evidence, worst
from shufflelab.results.facts import Facts
from shufflelab.results.statements import Passage, Statement
from shufflelab.results.verdicts import AS_RECORDED
from shufflelab.streams import claims, metrics
from shufflelab.streams.facts import StreamFacts
from shufflelab.streams.topic import TOPIC

REAL_TRACES = Passage("Real traces: is a trace a shuffle?", ["lru", "locality"])

_SHUFFLED = "The requests must come in random order."


def _streams(facts: Facts) -> bool:
    return isinstance(facts, StreamFacts)


def _traces(facts: Facts) -> bool:
    return _streams(facts) and facts.is_file


def _bursts(facts: Facts) -> bool:
    return isinstance(facts, StreamFacts) and facts.own_order == "bursts"


def _how_little_breaks_it(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Give the widest window at which Theorem 3 fails, its worst error, and ours."""
    same = evidence.rows[evidence.rows.workload.isin(rows.workload)]
    broken = same[(same.claim == claims.MISS_RATIO.recorded.name) & (same.verdict == "fails")]
    ours = f"Our two formulas are off by {rows.error.max():.2g} at most."
    if broken.empty:
        return ours
    broken = broken.assign(
        window=[getattr(evidence.facts[w], "window", 1) for w in broken.workload]
    )
    mildest, strongest = (broken.iloc[pick(broken.window)] for pick in (np.argmax, np.argmin))
    clauses = (
        f"by {row.error:.2g} if a burst spans {100 * row.window:.3g}% of the stream"
        for row in (mildest, strongest)
    )
    return (
        f"Theorem 3 itself is off in the miss ratio {', and '.join(dict.fromkeys(clauses))}. {ours}"
    )


def _largest_error(rows: pd.DataFrame, _evidence: Evidence) -> str:
    return f"The miss ratio is off by {rows.error.max():.2g} at most."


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
            "The formula counts the last, partial run as a full one, and we allow for that. It "
            "adds less than 2% to the runs if 50 or more are full, but can nearly double them if "
            "only one is."
        ),
        scope=_streams,
        passage=Passage("Theorem 4: how much does a sort spill?"),
    ),
    Statement(
        id="real_order",
        topic=TOPIC,
        text="Theorem 3 predicts a cache's miss ratio on a real trace.",
        claims=[claims.MISS_RATIO.shuffled, claims.MISS_RATIO.recorded],
        condition=(
            "The talk assumes a random order, so we run each trace both shuffled and in its own "
            "order."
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
    Statement(
        id="locality",
        topic=TOPIC,
        whose="ours",
        text=(
            "If each key's requests come in bursts, Theorem 3 needs one repair: the true number of "
            "keys in a stretch of the stream, measured or computed."
        ),
        claims=[claims.LOCALITY_AWARE_MISSES, claims.BURSTS_MISSES],
        scope=_bursts,
        counts_sweeps=True,
        measured=_how_little_breaks_it,
        trend=metrics.miss_ratio.name,
        passage=Passage("Beyond the talk: how little locality breaks Theorem 3?", ["1000"]),
    ),
    Statement(
        id="evictions",
        topic=TOPIC,
        whose="ours",
        text=(
            "The keys' frequencies also predict the misses of a cache that evicts its oldest key "
            "(FIFO), or a random one."
        ),
        claims=[claims.FIFO.shuffled, claims.RANDOM_EVICTION.shuffled],
        condition="The requests must come in random order, and the cache hold ten keys or more.",
        scope=_streams,
        measured=_largest_error,
        passage=Passage("Beyond the talk: what if the cache is FIFO?", ["lru", "fifo", "random"]),
    ),
]
