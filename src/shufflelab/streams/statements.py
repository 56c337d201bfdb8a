"""The statements of the talk on streams, in plain words, each with the claims that it rests on."""

from functools import partial

import numpy as np
import pandas as pd

from shufflelab.results.evidence import Evidence, worst
from shufflelab.results.facts import Facts
from shufflelab.results.statements import Passage, Statement
from shufflelab.results.tables import MEASURED, curve
from shufflelab.streams import claims, figures
from shufflelab.streams.facts import StreamFacts
from shufflelab.streams.topic import TOPIC

REAL_TRACES = Passage("Real traces: is a trace in random order?", ["lru", "locality"])
LOCALITY = Passage(
    "Beyond the talk: how little locality breaks Theorem 3?",
    [claims.MISS_RATIO.recorded.name, claims.BURSTS_MISSES.name],
)


def _streams(facts: Facts) -> bool:
    return isinstance(facts, StreamFacts)


def _traces(facts: Facts) -> bool:
    return _streams(facts) and facts.is_file


def _bursts(facts: Facts) -> bool:
    return isinstance(facts, StreamFacts) and facts.own_order == "bursts"


def _how_little_breaks_it(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Return the widest window at which Theorem 3 fails."""
    same = evidence.rows[evidence.rows.workload.isin(rows.workload)]
    broken = same[(same.claim == claims.MISS_RATIO.recorded.name) & (same.verdict == "fails")]
    if broken.empty:
        return ""
    windows = [getattr(evidence.facts[name], "window", 1) for name in broken.workload]
    return (
        "Without this correction, the predicted miss ratio is off by "
        f"{broken.error.iloc[np.argmax(windows)]:.2g} even when each burst is spread over "
        f"{100 * max(windows):.3g}% of the stream."
    )


def _how_alike(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Return the formulas' worst error, and how far apart the two policies were measured."""
    gaps = []
    for name in rows.workload.unique():
        table = evidence.tables[name][figures.lru_size.name]
        fifo, random = (curve(table, policy, "simulated").value for policy in ("fifo", "random"))
        gaps += (fifo - random).abs().dropna().tolist()
    alike = f", and the two policies differ by at most {max(gaps):.2g}" if gaps else ""
    return (
        f"On {evidence.named(rows)}, the predicted miss ratios are off by at most "
        f"{rows.error.max():.2g}{alike}."
    )


def _largest_miss(rows: pd.DataFrame, _evidence: Evidence) -> str:
    """Return the worst errors of the miss ratio, shuffled and as recorded."""
    shuffled, recorded = (rows[rows.source == source] for source in MEASURED)
    return (
        f"The predicted miss ratio is off by at most {shuffled.error.max():.2g} when the traces "
        f"are shuffled, and by up to {recorded.error.max():.2g} as recorded (on "
        f"`{worst(recorded).workload}`)."
    )


_Statement = partial(Statement, topic=TOPIC, scope=_streams)

STATEMENTS = [
    _Statement(
        id="uniqueness",
        text=(
            "In a stream of requests in random order, how often each key occurs is enough to "
            "predict the chance that the next request is for a new key (Theorem 1)."
        ),
        claims=[claims.UNIQUENESS.shuffled],
        passage=Passage("Theorems 1 and 2: how many keys have we seen?"),
    ),
    _Statement(
        id="seen",
        text=(
            "How often each key occurs also predicts how many distinct keys have been seen at any "
            "point of the stream (Theorem 2)."
        ),
        claims=[claims.SEEN_SET.shuffled],
        passage=Passage("Theorems 1 and 2: how many keys have we seen?"),
    ),
    _Statement(
        id="lru",
        text=(
            "A cache that evicts the least recently used key misses less and less often until it "
            "is full, and then at a steady, predictable rate (Theorem 3)."
        ),
        claims=[claims.MISS_RATE.shuffled, claims.MISS_RATIO.shuffled],
        passage=Passage("Theorem 3: how often does a cache miss?"),
    ),
    _Statement(
        id="disk",
        text=(
            "How often each key occurs predicts how much a merge sort that combines equal keys "
            "reads and writes on disk (Theorem 4)."
        ),
        claims=[claims.SPILL.shuffled, claims.DISK_IO.shuffled],
        condition=(
            "The sort's last run is usually shorter than the others, but the formula counts it as "
            "full, so we do not count that difference as an error."
        ),
        passage=Passage("Theorem 4: how much does a sort spill?"),
    ),
    _Statement(
        id="real_order",
        whose="ours",  # the talk assumes a random order, and claims nothing of any other
        text="Theorem 3 predicts a cache's miss ratio on the traces of this config.",
        claims=[claims.MISS_RATIO.shuffled, claims.MISS_RATIO.recorded],
        scope=_traces,
        measured=_largest_miss,
        passage=REAL_TRACES,
    ),
    _Statement(
        id="web_graphs",
        text=(
            "The formulas for the cache and the merge sort match measurements on two web graphs "
            "with billions of links."
        ),
        claims=[],
        is_checkable=False,
        condition="The talk's IRLbot and WebBase graphs were not available to us.",
        passage=REAL_TRACES,
    ),
    _Statement(
        id="locality",
        whose="ours",
        text=(
            "If each key's requests come in bursts, Theorem 3 predicts the miss ratio after one "
            "correction: it must use the true number of distinct keys in a stretch of the stream, "
            "measured or computed."
        ),
        claims=[claims.LOCALITY_AWARE_MISSES, claims.BURSTS_MISSES],
        scope=_bursts,
        counts_sweeps=True,
        measured=_how_little_breaks_it,
        passage=LOCALITY,
    ),
    _Statement(
        id="evictions",
        whose="ours",
        text=(
            "How often each key occurs also predicts the miss ratio of a cache that evicts its "
            "oldest key (FIFO) or a random key."
        ),
        claims=[claims.FIFO.shuffled, claims.RANDOM_EVICTION.shuffled],
        condition="Our formulas assume requests in random order, and a cache of ten keys or more.",
        measured=_how_alike,
        passage=Passage("Beyond the talk: what if the cache is FIFO?", ["lru", "fifo", "random"]),
    ),
]
