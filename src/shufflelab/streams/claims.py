"""Theorems 1 to 4, as claims about a stream. A crawl restates them for its destinations."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from shufflelab.results.figures import FigureSpec
from shufflelab.results.model_error import Error, beside_model, curve_gap, worst_point
from shufflelab.results.tables import Source, Tables, curve
from shufflelab.results.verdicts import AS_RECORDED, Cause, Claim, Tolerance
from shufflelab.streams.facts import StreamLikeFacts
from shufflelab.streams.figures import disk_io, lru_size, lru_time, seen, spill, uniqueness

RATE = Tolerance(0.01, "chances, and shares of all keys or nodes")
DISK = Tolerance(0.03, "spill and disk I/O", is_relative=True)

_FEW_KEYS = 1000


class Theorem(NamedTuple):
    """A theorem, stated twice."""

    shuffled: Claim
    """The talk's claim: it holds on this data, shuffled."""
    recorded: Claim
    """That a user's file, or a generator's graph, is in an order shuffled enough for it."""


def theorem(
    name: str,
    statement: str,
    figure: FigureSpec[Any],
    tolerance: Tolerance,
    error: Callable[..., Error | None] = curve_gap,
    whose: Literal["talk", "ours"] = "talk",
    causes: Sequence[Cause] = (),
    **arguments: object,
) -> Theorem:
    """State a theorem. `error` takes the tables, the figure, a source and these arguments."""
    check = partial(error, figure=figure, **arguments)
    shuffled = Claim(
        name,
        statement,
        figure,
        tolerance,
        partial(check, source="simulated"),
        whose,
        (*causes, few_keys),
    )
    recorded = replace(
        shuffled,
        name=name + AS_RECORDED,
        error=partial(check, source="recorded"),
        causes=[_own_order],
    )
    return Theorem(shuffled, recorded)


def few_keys(tables: Tables, _error: Error) -> str:
    """Blame a failure on the number of keys, if that is small."""
    keys = StreamLikeFacts.read(tables).distinct_keys
    cause = f"The theorems are approximations for many keys or nodes, and this has {keys:,}."
    return cause if keys < _FEW_KEYS else ""


def _own_order(_tables: Tables, _error: Error) -> str:
    return "The theorems assume a random order, and the trace's own order is not one."


def _if_a_key_repeats(check: Callable[..., Error | None]) -> Callable[..., Error | None]:
    """Skip a stream with no repeats: its items are new in any order, so nothing could fail."""

    def checked(tables: Tables, **arguments: object) -> Error | None:
        facts = StreamLikeFacts.read(tables)
        return None if facts.items == facts.distinct_keys else check(tables, **arguments)

    return checked


def _up_to_the_last_run(tables: Tables, figure: FigureSpec[Any], source: Source) -> Error | None:
    """The talk counts a partial last run as full. Allow that run any size from empty to full."""
    facts = StreamLikeFacts.read(tables)
    points = beside_model(tables, figure, ["spill"], model="as_transcribed", source=source)
    runs = facts.items / points.x.to_numpy()
    all_runs = curve(tables[spill.name], "as_transcribed", "model").value[points.x].to_numpy()
    last_run = np.where((runs > 1) & (runs % 1 > 0), all_runs / np.ceil(runs), 0)
    if figure is disk_io:
        last_run *= 2 * facts.pair_bytes
    return worst_point(points, points.model - last_run, points.model, points.model)


_gap, _rounded = _if_a_key_repeats(curve_gap), _if_a_key_repeats(_up_to_the_last_run)

UNIQUENESS = theorem(
    "Theorem 1: uniqueness",
    "The item at t is new with chance E[I(1 − ε)^(I−1)] / E[I].",
    uniqueness,
    RATE,
    _gap,
)
SEEN_SET = theorem("Theorem 2: seen set", "t items hold n E[1 − (1 − ε)^I] keys.", seen, RATE, _gap)
MISS_RATE = theorem(
    "Theorem 3: miss rate",
    "An LRU cache misses at the rate p(t) until it fills at τ, and at p(τ) after.",
    lru_time,
    RATE,
    _gap,
)
MISS_RATIO = theorem(
    "Theorem 3: miss ratio",
    "Over a run, it misses (C + (T − τ) p(τ)) / T of the requests.",
    lru_size,
    RATE,
    _gap,
    series=["lru"],
)
SPILL = theorem(
    "Theorem 4: spill",
    "A merge sort spills L = ⌈T/m⌉ f(m) pairs, but for what its last run lacks.",
    spill,
    DISK,
    _rounded,
)
DISK_IO = theorem(
    "Theorem 4: disk I/O",
    "Its disk I/O is T + n + 2L pairs, again but for what its last run lacks.",
    disk_io,
    DISK,
    _rounded,
)
PARTIAL_LAST_RUN = theorem(
    "Spill with a partial last run",
    "With that run at its own size, L = ⌊T/m⌋ f(m) + f(T mod m).",
    spill,
    DISK,
    _gap,
    whose="ours",
    series=["spill"],
)

THEOREMS = (UNIQUENESS, SEEN_SET, MISS_RATE, MISS_RATIO, SPILL, DISK_IO, PARTIAL_LAST_RUN)
CLAIMS = [claim for both in THEOREMS for claim in both]
