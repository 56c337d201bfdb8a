"""A stream's figures: for each, its plot, its models' rows and its measurements' rows."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from shufflelab.base.trials import section
from shufflelab.drawing.plot import Plot, Series, with_any_other
from shufflelab.results.figures import Curves, figure
from shufflelab.results.tables import MEASURED, mean_rows, rows, share_rows, spanning
from shufflelab.streams import locality, model, sized_model
from shufflelab.streams.data import StreamData
from shufflelab.streams.facts import StreamLikeFacts
from shufflelab.streams.merging import disk_pairs

if TYPE_CHECKING:
    import pandas as pd

ITEMS = "time t/T (share of the stream)"
_BUFFER = "buffer m (pairs)"
_OTHER_SPILLS = {
    "as_transcribed": Series("Theorem 4, ⌈T/m⌉ full runs"),
    "locality": Series("locality-aware model"),
    "linear_ratio": Series("linear ratio"),
}


def one_key(facts: StreamLikeFacts, _bins: int) -> float:
    """Return what one more key adds to a share of all the keys."""
    return 1 / facts.population


def _one_in_a_bin(facts: StreamLikeFacts, bins: int) -> float:
    return bins / facts.items


def _one_in_the_run(facts: StreamLikeFacts, _sizes: int) -> float:
    return 1 / (facts.items - facts.warmup)


def _miss_rate(data: StreamData, fills_at: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    x, t = data.moments()
    if data.x is None:
        return data.probes.middles, np.diff(model.misses(data.stream, fills_at, t)) / np.diff(t)
    return x, model.uniqueness(data.stream, np.minimum(t, fills_at))


@figure(
    Plot(
        "Theorem 1: the chance that an item is new",
        "Theorem 1: the chance p(t) that the item at t has a key not seen before.",
        ITEMS,
        "uniqueness probability p(t)",
        {"uniqueness": Series("p(t)", model="p(t), Theorem 1")},
    ),
    is_share=True,
    one_event=_one_in_a_bin,
)
def uniqueness(data: StreamData) -> Curves:
    """The share of each bin's items that are new: the miss rate of a cache that never fills."""
    yield rows("uniqueness", "model", *_miss_rate(data, data.stream.items))
    for source, trials in data.sources():
        new, items = np.diff(trials["seen"]), np.diff(trials["times"])
        shares = share_rows("uniqueness", source, data.probes.middles, new, items)
        yield spanning(shares, data.over_bins())


@figure(
    Plot(
        "Theorem 2: the seen set",
        "Theorem 2: the share of the n keys that the first t items hold.",
        ITEMS,
        "keys seen / n",
        {"seen": Series("seen set", model="seen set, Theorem 2")},
    ),
    is_share=True,
    one_event=one_key,
)
def seen(data: StreamData) -> Curves:
    """The share of the keys seen so far."""
    x, t = data.moments()
    yield rows("seen", "model", x, model.seen(data.stream, t) / data.stream.population)
    for source, trials in data.sources():
        counts, times, keys = trials["seen"], trials["times"], trials["keys"]
        fewest = np.maximum(counts[:, -1:] - (times[:, -1:] - times), times > 0) / keys
        most = np.minimum(counts[:, -1:], times) / keys
        possible = fewest.min(axis=0), most.max(axis=0)
        shares = mean_rows("seen", source, x, counts / keys, 1 / keys.mean(), possible)
        yield spanning(shares, data.at_edges())


def _cache_sizes(table: pd.DataFrame) -> dict[str, Series]:
    labels = {name: f"C = {int(name.removeprefix('C=')):,}" for name in table.series.unique()}
    return {name: Series(label, model=f"{label}, Theorem 3") for name, label in labels.items()}


@figure(
    Plot(
        "Theorem 3: LRU miss rate over time",
        "Theorem 3: a cache of C keys misses less and less until it fills, and then no less.",
        ITEMS,
        "miss rate m(t)",
        _cache_sizes,
    ),
    is_share=True,
    one_event=_one_in_a_bin,
)
def lru_time(data: StreamData) -> Curves:
    """The miss rate in each bin, for a few cache sizes."""
    for index, size in enumerate(data.probes.followed_sizes):
        series = f"C={size}"
        if not data.has_fills:
            yield rows(series, "model", *_miss_rate(data, model.time_to_see(data.stream, size)))
        for source, trials in data.cache_sources():
            misses, items = np.diff(trials["running_misses"][:, index]), np.diff(trials["times"])
            shares = share_rows(series, source, data.probes.middles, misses, items)
            yield spanning(shares, data.over_bins())


@figure(
    Plot(
        "Theorem 3: miss ratio by cache size",
        "Theorem 3 over the whole run, beside Che's approximation, which has no first requests.",
        "cache size C (keys)",
        "miss ratio",
        with_any_other(
            {
                "lru": Series("LRU", model="LRU, Theorem 3"),
                "che": Series("Che's approximation"),
                "locality": Series("locality-aware model"),
                "fifo": Series("FIFO"),
                "random": Series("random eviction"),
                "optimal": Series("optimal eviction"),
            }
        ),
        log_x=True,
    ),
    is_share=True,
    one_event=_one_in_the_run,
)
def lru_size(data: StreamData) -> Curves:
    """The miss ratio of the run, after any warm-up, under every policy that was run."""
    stream, sizes, warmup = data.stream, data.sizes(data.probes.cache_sizes), data.warmup
    if not data.has_fills:
        yield rows("lru", "model", sizes, model.miss_ratio(stream, sizes, warmup))
        yield rows("che", "model", sizes, model.che_miss_ratio(stream, sizes))
        if gaps := data.gaps:
            yield rows("locality", "model", sizes, locality.miss_ratio(stream, gaps, sizes, warmup))
    for source, trials in data.cache_sources():
        for policy, misses in section("misses", trials).items():
            yield share_rows(policy, source, sizes, misses, trials["times"][:, -1:] - warmup)


@figure(
    Plot(
        "Theorem 4: disk spill of a merge sort",
        "Theorem 4: the pairs written in sorted runs, when the buffer combines equal keys.",
        _BUFFER,
        "spill L (pairs)",
        {"spill": Series("spill", model="spill, last run partial (ours)"), **_OTHER_SPILLS},
        log_x=True,
    ),
    one_event=lambda _facts, _buffers: 1,
)
def spill(data: StreamData) -> Curves:
    """The pairs that a sort writes in its sorted runs."""
    stream, m = data.stream, data.sizes(data.probes.buffers)
    yield rows("spill", "model", m, model.spill(partial(model.seen, stream), stream.items, m))
    yield rows("as_transcribed", "model", m, model.spill_as_transcribed(stream, m))
    yield rows("linear_ratio", "model", m, model.linear_ratio_spill(stream, m))
    for source, trials in data.sources():
        possible = trials["seen"][:, -1].min(), trials["times"][:, -1].max()
        yield mean_rows("spill", source, m, trials["pairs"], 1, possible)
    if gaps := data.gaps:
        footprint = partial(locality.footprint, stream, gaps)
        yield rows("locality", "model", m, model.spill(footprint, stream.items, m))


@figure(
    Plot(
        "Theorem 4: disk I/O of a merge sort",
        "Theorem 4: the bytes read and written, for the input, the runs twice, and the output.",
        _BUFFER,
        "disk I/O W (bytes)",
        {"spill": Series("disk I/O", model="disk I/O, last run partial (ours)"), **_OTHER_SPILLS},
        log_x=True,
    ),
    one_event=lambda facts, _buffers: 2 * facts.pair_bytes,
)
def disk_io(data: StreamData) -> Curves:
    """Each curve of `spill`, as the bytes read and written in all."""
    numbers = ["value", "low", "high"]
    for curve in spill.curves(data):
        pairs = disk_pairs(data.stream.items, data.stream.distinct, curve[numbers].T)
        yield curve.assign(**dict(zip(numbers, data.pair_bytes * pairs, strict=True)))


@figure(
    Plot(
        "LRU miss ratios by cache size in bytes",
        "The share of requests, and of bytes, that miss in a cache of so many bytes.",
        "cache size (bytes)",
        "miss ratio",
        {"requests": Series("requests"), "bytes": Series("bytes")},
        log_x=True,
    ),
    applies=lambda stream: stream.has_sizes,
    one_event=_one_in_the_run,
)
def lru_bytes(data: StreamData) -> Curves:
    """The share of the requests, and of the bytes, that a cache of so many bytes misses."""
    sized = section("bytes", data.measurements)
    counts, capacities, names = sized["counts"], sized["capacities"], ("requests", "bytes")
    if data.has_fills:
        for series, ratios in zip(names, sized["recorded"][0], strict=True):
            yield rows(series, "recorded", capacities, ratios)
        return
    predicted = sized_model.miss_ratios(counts, sized["sizes"], capacities, data.warmup)
    step = 1 / (counts.sum() - data.warmup)
    for index, series in enumerate(names):
        yield rows(series, "model", capacities, predicted[index])
        for source in MEASURED:
            yield mean_rows(series, source, capacities, sized[source][:, index], step, (0, 1))


OF_ANY_STREAM = (uniqueness, seen, lru_time, lru_size, spill, disk_io)
"""A crawl's destinations have these too."""

FIGURES = (*OF_ANY_STREAM, lru_bytes)
