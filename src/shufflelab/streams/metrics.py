"""The numbers that a sweep of a stream follows, read off each point's tables."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial

import numpy as np
import pandas as pd

from shufflelab.base.arrays import thinned
from shufflelab.config.sizes import Amount
from shufflelab.drawing.plot import Trend
from shufflelab.results.facts import Facts
from shufflelab.results.figures import Curves, figure
from shufflelab.results.formulas import rows_of
from shufflelab.results.metrics import Members, StudySpec
from shufflelab.streams import figures
from shufflelab.streams.answers.questions import StreamLikeConfig
from shufflelab.streams.config import StreamConfig
from shufflelab.streams.facts import StreamFacts, StreamLikeFacts


@figure(
    Trend(
        "LRU miss ratio",
        "The fraction of requests that miss in an LRU cache of size C, for each value of the "
        "sweep, compared with Theorem 3.",
        "miss ratio",
        at="C = {}",
        is_at_cache_sizes=True,
        series=figures.CACHE_SERIES,
    ),
    settings=figures.with_warmup,
)
def miss_ratio(members: Members[StreamLikeConfig]) -> Curves:
    """LRU's miss ratio at some cache sizes. A share keeps its name, whatever it comes to."""
    curves, asked = {}, {}
    for label, (config, tables) in members.items():
        caches = config.caches
        if caches.in_bytes:
            curves[label] = rows_of(tables, figures.lru_bytes.name, ["requests"])
        else:
            curves[label] = rows_of(tables, figures.lru_size.name, ["lru", "locality", "bursts"])
        whole = _whole_cache(StreamLikeFacts.read(tables), caches.in_bytes)
        asked[label] = dict(zip(caches.sizes, caches.of(whole), strict=True))
    return _at_sizes(curves, asked)


@figure(
    Trend(
        "Miss ratio of each policy",
        "The fraction of requests that miss in a cache of C keys, under LRU and each other "
        "eviction policy, for each value of the sweep.",
        "miss ratio",
        at="C = {}",
        series=figures.CACHE_SERIES,
    ),
    applies=lambda config: bool(config.policies),
    settings=figures.with_warmup,
)
def policy_miss_ratio(members: Members[StreamLikeConfig]) -> Curves:
    """Every policy's miss ratio, at some sizes in keys."""
    curves = {}
    asked: dict[str, dict[Amount, int]] = {}
    for label, (config, tables) in members.items():
        names = [policy.name for policy in config.policies]
        curves[label] = rows_of(tables, figures.lru_size.name, ["lru", *names])
        sizes = config.asked_objects(StreamLikeFacts.read(tables).distinct_keys)
        typed = sizes if config.caches.in_bytes else config.caches.sizes
        asked[label] = dict(zip(typed, sizes, strict=True))
        asked[label] |= {size: size for size in config.policy_sizes if size not in sizes}
    return _at_sizes(curves, asked)


@figure(
    Trend(
        "Disk spill of a merge sort",
        "The key-value pairs that a merge sort with a buffer of m pairs writes to disk in sorted "
        "runs, for each value of the sweep, compared with Theorem 4.",
        figures.SPILL_AXIS,
        at="m = {}",
        series=figures.SPILL_SERIES,
    )
)
def spill_pairs(members: Members[StreamLikeConfig]) -> Curves:
    """The pairs that a sort spills, at some buffer sizes."""
    curves = {}
    asked: dict[str, dict[Amount, int]] = {}
    for label, (config, tables) in members.items():
        curves[label] = rows_of(tables, figures.spill.name, ["spill", "locality", "bursts"])
        asked[label] = {buffer: buffer for buffer in config.buffers}
    return _at_sizes(curves, asked)


def shared_sizes(grids: Iterable[Iterable[float]], most: int = 3) -> list[int]:
    """Choose a few round sizes, of those that the most grids have.

    The ends of a grid are dull, since nothing fits or everything does.

    >>> shared_sizes([[1, 10, 20, 100, 1000, 10_000], [1, 10, 20, 100, 1000, 10_000, 20_000]])
    [10, 100, 1000]
    """
    having = Counter(int(size) for grid in grids for size in set(grid))
    sizes = sorted(size for size, count in having.items() if count == max(having.values()))
    inner = sizes[1:-1] or sizes
    powers = [size for size in inner if str(size).rstrip("0") == "1"]
    return thinned(np.array(powers if len(powers) > 1 else inner), most).tolist()


def never_seen(workloads: Mapping[str, Facts]) -> dict[str, tuple[int, int]]:
    """Find the workloads with keys that never occur: how many, and of how many."""
    return {
        label: (facts.population - facts.distinct_keys, facts.population)
        for label, facts in workloads.items()
        if isinstance(facts, StreamLikeFacts) and facts.distinct_keys < facts.population
    }


def note_never_seen(opening: str, members: Members[StreamLikeConfig]) -> str:
    """Count each member's keys that never occur, in a sentence with this opening."""
    absent = never_seen({label: Facts.read(member.tables) for label, member in members.items()})
    counts = [f"{some:,} of {keys:,} in {label}" for label, (some, keys) in absent.items()]
    return f"{opening}: {'; '.join(counts)}." if counts else ""


def _whole_cache(facts: StreamLikeFacts, in_bytes: bool) -> int:
    """Return the size of a cache that stores every key."""
    if isinstance(facts, StreamFacts):
        return (facts.distinct_bytes if in_bytes else facts.keys_with_fills) or facts.distinct_keys
    return facts.distinct_keys


def _at_sizes(
    curves: Mapping[str, pd.DataFrame], asked: Mapping[str, Mapping[Amount, int]]
) -> Curves:
    """Read each curve at the sizes asked of it, given as {typed: size}, or else at shared ones."""
    usual = {size: size for size in shared_sizes(rows.x for rows in curves.values())}
    for label, rows in curves.items():
        for typed, size in (asked[label] or usual).items():
            yield rows[rows.x == size].assign(workload=label, at=str(typed))


STUDIES = StudySpec[StreamConfig](
    metrics=(miss_ratio, policy_miss_ratio, spill_pairs),
    note=partial(note_never_seen, "Some keys never occur"),
    is_in_bytes=lambda members: any(member.config.caches.in_bytes for member in members.values()),
)
