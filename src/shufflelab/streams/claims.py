"""Theorems 1 to 4, as claims about a stream. A crawl restates them for its destinations."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from shufflelab.results.figures import FigureSpec
from shufflelab.results.model_error import Error, Gap, beside_model, curve_gap
from shufflelab.results.tables import Source, Tables, curve, join
from shufflelab.results.verdicts import AS_RECORDED, Cause, Claim, Tolerance
from shufflelab.streams import figures
from shufflelab.streams.facts import StreamFacts, StreamLikeFacts
from shufflelab.streams.other_models.burst_model import outside_its_range
from shufflelab.streams.other_models.eviction_model import SMALLEST_CACHE

RATE = Tolerance(0.01, "probabilities, and fractions of all keys or nodes")
DISK = Tolerance(0.03, "spill and disk I/O", is_relative=True)

_FEW_KEYS = 1000
_LAST_RUN = "the last, partial run"
_SYMBOLS = "ε = t/T is the fraction of the stream so far, and I is how often a key occurs"
_CLAIMED = f"a cache of {SMALLEST_CACHE} keys or more"


class Theorem(NamedTuple):
    """A theorem, stated twice."""

    shuffled: Claim
    """The talk's claim: it holds on this data, shuffled."""
    recorded: Claim
    """That a user's file, or a generator's own order or wiring, is shuffled enough for it."""


def theorem(
    name: str,
    statement: str,
    figure: FigureSpec[Any],
    tolerance: Tolerance,
    gap: Callable[..., Gap | None] = curve_gap,
    whose: Literal["talk", "ours"] = "talk",
    causes: Sequence[Cause] = (),
    leaves_out: str = "",
    **arguments: object,
) -> Theorem:
    """State a theorem. `gap` takes the tables, the figure, a source and these arguments."""
    check = partial(gap, figure=figure, **arguments)
    shuffled = Claim(
        name,
        statement,
        figure,
        tolerance,
        partial(check, source="simulated"),
        whose,
        (*causes, few_keys),
        leaves_out=leaves_out,
    )
    recorded = replace(
        shuffled,
        name=name + AS_RECORDED,
        check=partial(check, source="recorded"),
        source="recorded",
        causes=[_own_order],
        is_assumed=lambda facts: facts.is_file,  # a generator is free to break the assumption
    )
    return Theorem(shuffled, recorded)


def few_keys(tables: Tables, _error: Error) -> str:
    """Blame a failure on the number of keys, if that is small."""
    keys = StreamLikeFacts.read(tables).distinct_keys
    cause = (
        "The theorems are approximations for many keys or nodes, and this workload has only "
        f"{keys:,}."
    )
    return cause if keys < _FEW_KEYS else ""


def _own_order(tables: Tables, _error: Error) -> str:
    whose = "the trace's" if StreamLikeFacts.read(tables).is_file else "this stream's"
    return f"The theorems assume a random order, but {whose} own order is not random."


def if_a_key_repeats(check: Callable[..., Gap | None]) -> Callable[..., Gap | None]:
    """Skip a stream with no repeats: its items are new in any order, so nothing could fail."""

    def checked(tables: Tables, **arguments: object) -> Gap | None:
        facts = StreamLikeFacts.read(tables)
        return None if facts.items == facts.distinct_keys else check(tables, **arguments)

    return checked


def _up_to_the_last_run(tables: Tables, figure: FigureSpec[Any], source: Source) -> Gap:
    """The talk counts a partial last run as full. Allow that run any size from empty to full."""
    facts = StreamLikeFacts.read(tables)
    if facts.merge_factor and figure is figures.disk_io:
        tables = _with_one_merge(tables, facts)
    points = beside_model(tables, figure, ["spill"], model="as_transcribed", source=source)
    runs = facts.items / points.x.to_numpy()
    all_runs = (
        curve(tables[figures.spill.name], "as_transcribed", "model").value[points.x].to_numpy()
    )
    last_run = np.where((runs > 1) & (runs % 1 > 0), all_runs / np.ceil(runs), 0)
    # Where trials differ in length, some have a partial run that their mean length has not.
    if isinstance(facts, StreamFacts) and facts.own_order == "generator":
        exact = curve(tables[figures.spill.name], "spill", "model").value[points.x].to_numpy()
        last_run = np.maximum(last_run, all_runs - exact)
    if figure is figures.disk_io:
        last_run *= 2 * facts.pair_bytes
    return Gap(points.assign(lowest=points.model - last_run))


def _with_one_merge(tables: Tables, facts: StreamLikeFacts) -> Tables:
    """Replace the measured disk I/O by that of one merge, which is all that the talk counts."""
    spills = tables[figures.spill.name].query("source != 'model'")
    measured = figures.as_disk_bytes(spills, facts.items, facts.distinct_keys, facts.pair_bytes)
    return {
        **tables,
        figures.disk_io.name: join(
            tables[figures.disk_io.name].query("source == 'model'"), measured
        ),
    }


def _if_passes_are_counted(tables: Tables, **which: Any) -> Gap | None:
    return curve_gap(tables, **which) if StreamLikeFacts.read(tables).merge_factor else None


def _eviction(tables: Tables, figure: FigureSpec[Any], source: Source, policy: str) -> Gap:
    points = beside_model(tables, figure, [policy], source=source)
    return Gap(points[points.x >= SMALLEST_CACHE], most=1)


_gap = if_a_key_repeats(curve_gap)
_of_full_runs = partial(theorem, tolerance=DISK, gap=if_a_key_repeats(_up_to_the_last_run))
_of_a_rate = partial(theorem, tolerance=RATE, gap=_gap)
_of_a_policy = partial(
    _of_a_rate, figure=figures.lru_size, gap=if_a_key_repeats(_eviction), whose="ours"
)

UNIQUENESS = _of_a_rate(
    "Theorem 1: uniqueness",
    "Item t of T has a new key with probability p(t) = E[I(1 − ε)^(I−1)] / E[I], where "
    f"{_SYMBOLS}.",
    figures.uniqueness,
)
SEEN_SET = _of_a_rate(
    "Theorem 2: seen set",
    f"The first t of T items contain f(t) = n E[1 − (1 − ε)^I] of the n keys, where {_SYMBOLS}.",
    figures.seen,
)
MISS_RATE = _of_a_rate(
    "Theorem 3: miss rate",
    "An LRU cache misses at the rate p(t), the probability that request t has a new key, until it "
    "is full at time τ. After that it misses at the rate p(τ).",
    figures.lru_time,
)
MISS_RATIO = _of_a_rate(
    "Theorem 3: miss ratio",
    "Over T requests, an LRU cache of C keys has the miss ratio (C + (T − τ) p(τ)) / T, where τ is "
    "the time at which it is full and p(τ) is its miss rate then.",
    figures.lru_size,
    series=["lru"],
)
SPILL = _of_full_runs(
    "Theorem 4: spill",
    "If its last run is full, a merge sort of T key-value pairs with a buffer of m spills L = "
    "⌈T/m⌉ f(m) pairs to disk, where f(m) is the number of distinct keys in m pairs.",
    figures.spill,
    leaves_out=_LAST_RUN,
)
DISK_IO = _of_full_runs(
    "Theorem 4: disk I/O",
    "If its last run is full, a sort with one merge reads and writes T + n + 2L pairs: T of input, "
    "n of output, and twice the L pairs that it spills.",
    figures.disk_io,
    leaves_out=f"{_LAST_RUN} and any further merge passes",
)
PARTIAL_LAST_RUN = theorem(
    "Spill with a partial last run",
    "Counting the last run at its true size, a merge sort of T pairs with a buffer of m spills "
    "⌊T/m⌋ f(m) + f(T mod m) pairs, where f(m) is the number of distinct keys in m pairs.",
    figures.spill,
    DISK,
    _gap,
    whose="ours",
    series=["spill"],
)
SEVERAL_PASSES = theorem(
    "Disk I/O of a merge in several passes",
    "If a merge takes at most F runs, the passes of a sort with a buffer of m write L(m) + L(mF) + "
    "L(mF²) + … pairs, where L is the spill.",
    figures.disk_io,
    DISK,
    if_a_key_repeats(_if_passes_are_counted),
    whose="ours",
    series=["spill"],
)

FIFO = _of_a_policy(
    "FIFO: miss ratio",
    "Assuming that every key stays equally long in a FIFO cache predicts the miss ratio of "
    f"{_CLAIMED}.",
    policy="fifo",
)
RANDOM_EVICTION = _of_a_policy(
    "Random eviction: miss ratio",
    "Assuming that random eviction removes all keys at the same rate predicts the miss ratio of "
    f"{_CLAIMED}.",
    policy="random",
)


def _of_own_order(
    name: str, statement: str, figure: FigureSpec[Any], model: str, cause: Cause
) -> Claim:
    """Claim that a model of ours predicts the curve of a stream's own order."""

    def check(tables: Tables) -> Gap:
        series = "lru" if figure is figures.lru_size else figure.name
        gap = curve_gap(tables, figure, "recorded", [series], model)
        # The model is of this very order, so what a shuffle may do is no excuse for it.
        return gap._replace(points=gap.points.drop(columns="strays", errors="ignore"))

    checked = if_a_key_repeats(check)
    tolerance = DISK if figure is figures.spill else RATE
    return Claim(name, statement, figure, tolerance, checked, "ours", [cause], source="recorded")


def _few_bursts(tables: Tables, _error: Error) -> str:
    facts = StreamFacts.read(tables)
    return outside_its_range(facts.distinct_keys, facts.window or 1)


def _uneven_windows(_tables: Tables, _error: Error) -> str:
    return (
        "The model assumes that equally long stretches of the stream contain equally many distinct "
        "keys, but in this stream the number varies too much."
    )


_locality_aware = partial(_of_own_order, model="locality", cause=_uneven_windows)
_of_bursts = partial(_of_own_order, model="bursts", cause=_few_bursts)

LOCALITY_AWARE_MISSES = _locality_aware(
    "Locality-aware model: miss ratio",
    "Theorem 3 predicts the miss ratio of a stream in its own order, if the mean number of "
    "distinct keys in t consecutive requests is measured in that order.",
    figures.lru_size,
)
LOCALITY_AWARE_SPILL = _locality_aware(
    "Locality-aware model: spill",
    "Theorem 4 predicts the spill of a stream in its own order, if the mean number of distinct "
    "keys in t consecutive items is measured in that order.",
    figures.spill,
)
BURSTS_SEEN = _of_bursts(
    "Model of bursts: seen set",
    "In a stream of bursts, a key is unseen if none of its bursts has had a request yet. That "
    "predicts the number of distinct keys seen so far.",
    figures.seen,
)
BURSTS_MISSES = _of_bursts(
    "Model of bursts: miss ratio",
    "Given the number of distinct keys that our model of bursts predicts, Theorem 3 predicts the "
    "miss ratio of a stream of bursts.",
    figures.lru_size,
)
BURSTS_SPILL = _of_bursts(
    "Model of bursts: spill",
    "Given the number of distinct keys that our model of bursts predicts, Theorem 4 predicts the "
    "spill of a stream of bursts.",
    figures.spill,
)

OF_OWN_ORDER = (
    LOCALITY_AWARE_MISSES,
    LOCALITY_AWARE_SPILL,
    BURSTS_SEEN,
    BURSTS_MISSES,
    BURSTS_SPILL,
)
THEOREMS = (
    UNIQUENESS,
    SEEN_SET,
    MISS_RATE,
    MISS_RATIO,
    SPILL,
    DISK_IO,
    PARTIAL_LAST_RUN,
    SEVERAL_PASSES,
    FIFO,
    RANDOM_EVICTION,
)
CLAIMS = [*(claim for both in THEOREMS for claim in both), *OF_OWN_ORDER]
