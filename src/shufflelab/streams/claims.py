"""Theorems 1 to 4, as claims about a stream or a crawl's destinations."""

from collections.abc import Callable, Iterable
from functools import partial

import pandas as pd

from shufflelab.streams.spill import disk_pairs
from shufflelab.tables import Source, Tables, facts
from shufflelab.verdicts import Claim, Error, curve_error

RATE, DISK = 0.01, 0.03
AS_RECORDED = " (recorded order)"


def theorem(
    name: str,
    statement: str,
    figure: str,
    tolerance: float,
    error: Callable[..., Error | None] = curve_error,
    **comparison: object,
) -> Iterable[Claim]:
    """State a theorem twice.

    The first claim is the talk's: it holds on this data, shuffled. The second is about a user's
    file: its own order is shuffled enough for the theorem.
    """
    for suffix, source in (("", "simulated"), (AS_RECORDED, "recorded")):
        check = partial(error, figure=figure, source=source, **comparison)
        yield Claim(name + suffix, statement, figure, tolerance, check)


def _disk_error(tables: Tables, figure: str, source: Source, model: str) -> Error | None:
    known, table = facts(tables), tables[figure]
    to_disk = partial(disk_pairs, int(known["items"]), int(known["distinct_keys"]))
    disk: pd.DataFrame = table.assign(**{c: to_disk(table[c]) for c in ("value", "low", "high")})
    return curve_error(
        {**tables, figure: disk}, figure, ["spill"], model=model, source=source, relative=True
    )


CLAIMS = [
    *theorem(
        "Theorem 1: uniqueness",
        "The item at t is new with chance E[I(1 − ε)^(I−1)] / E[I].",
        "uniqueness",
        RATE,
    ),
    *theorem("Theorem 2: seen set", "t items hold n E[1 − (1 − ε)^I] keys.", "seen", RATE),
    *theorem(
        "Theorem 3: miss rate",
        "An LRU cache misses at the rate p(t) until it fills at τ, and at p(τ) after.",
        "lru_time",
        RATE,
    ),
    *theorem(
        "Theorem 3: miss ratio",
        "Over a run, it misses (C + (T − τ) p(τ)) / T of the requests.",
        "lru_size",
        RATE,
        series=["lru"],
    ),
    *theorem(
        "Theorem 4: spill",
        "A merge sort spills L = ⌊T/m⌋ f(m) + f(T mod m) pairs.",
        "spill",
        DISK,
        series=["spill"],
        relative=True,
    ),
    *theorem(
        "Theorem 4: spill as transcribed",
        "It spills L = ⌈T/m⌉ f(m) pairs.",
        "spill",
        DISK,
        series=["spill"],
        model="as_transcribed",
        relative=True,
    ),
    *theorem(
        "Theorem 4: disk I/O",
        "Its disk I/O is T + n + 2L pairs.",
        "spill",
        DISK,
        _disk_error,
        model="spill",
    ),
    *theorem(
        "Theorem 4: disk I/O as transcribed",
        "The same, with L = ⌈T/m⌉ f(m).",
        "spill",
        DISK,
        _disk_error,
        model="as_transcribed",
    ),
]
