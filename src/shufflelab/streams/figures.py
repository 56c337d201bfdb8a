"""A stream's figures: for each, its plot, its models' rows and its measurements' rows."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from shufflelab.base.histograms import Frequencies
from shufflelab.base.limits import MOST_KEYS
from shufflelab.base.trials import section
from shufflelab.base.units import counted
from shufflelab.drawing.descriptions import with_any_other
from shufflelab.drawing.plot import Plot, Series
from shufflelab.results.figures import Curves, figure
from shufflelab.results.tables import MEASURED, mean_rows, rows, share_rows, spanning
from shufflelab.streams import model
from shufflelab.streams.answers.questions import StreamLikeConfig
from shufflelab.streams.data import StreamData
from shufflelab.streams.facts import StreamLikeFacts
from shufflelab.streams.other_models import eviction_model, locality, sized_model
from shufflelab.streams.simulators import merging
from shufflelab.streams.simulators.probes import sizes_to_follow

ITEMS = "time t/T (share of the stream)"
_BUFFER = "buffer m (pairs)"
SPILL_AXIS = "spill L (pairs, before any merge)"
_SLOW_MODELS = 5
"""FIFO's and random eviction's models are slow, so a generator's trials are pooled in so many."""


def _own_order_models(series: str) -> dict[str, Series]:
    return {
        "locality": Series("locality-aware model", 2, predicts=series),
        "bursts": Series("model of bursts", 5, predicts=series),
    }


CACHE_SERIES = {
    "lru": Series("LRU", 0, model="LRU, Theorem 3"),
    "che": Series("Che's approximation", 1),
    **_own_order_models("lru"),
    "fifo": Series("FIFO", 4),
    "random": Series("random eviction", 3),
    "optimal": Series("optimal eviction", 7),
    "sieve": Series("SIEVE", 8),
    "s3fifo": Series("S3-FIFO", 9),
}
SPILL_SERIES = {
    "spill": Series("spill", model="spill, last run partial (ours)"),
    "as_transcribed": Series("Theorem 4, ⌈T/m⌉ full runs"),
    **_own_order_models("spill"),
    "linear_ratio": Series("linear ratio (the usual guess)", 4),
}


class _CachePlot(Plot):
    def title_of(self, table: pd.DataFrame) -> str:
        """Theorem 3 is about LRU alone."""
        has_others = ((table.source != "model") & (table.series != "lru")).any()
        return "Miss ratio of each policy, by cache size" if has_others else self.title


def one_key(facts: StreamLikeFacts, _bins: int) -> float:
    """Return what one more key adds to a share of all the keys."""
    return 1 / facts.population


def _one_in_a_bin(facts: StreamLikeFacts, bins: int) -> float:
    return bins / facts.items


def _one_in_the_run(facts: StreamLikeFacts, _sizes: int) -> float:
    return 1 / (facts.items - facts.warmup)


def rates(data: StreamData, so_far: model.Curve, slope: model.Curve) -> np.ndarray:
    """Return the mean slope of a running count in each bin, or its slope at each requested x."""
    t = data.times()[1]
    return np.diff(so_far(t)) / np.diff(t) if data.x is None else slope(t)


def _rate_rows(series: str, data: StreamData, values: np.ndarray) -> pd.DataFrame:
    return rows(series, "model", data.probes.middles if data.x is None else data.x, values)


def _miss_rates(series: str, data: StreamData, size: float) -> pd.DataFrame:
    """Lay out Theorem 3's miss rate over time, for a cache of this size."""

    def predict(one: StreamData) -> np.ndarray:
        fills_at = model.time_to_see(one.stream, size)
        misses = partial(model.misses, one.stream, fills_at)
        return rates(one, misses, lambda t: model.uniqueness(one.stream, np.minimum(t, fills_at)))

    return _rate_rows(series, data, data.mean(predict))


def _at_sizes(
    series: str,
    data: StreamData,
    predict: Callable[[Frequencies, np.ndarray], np.ndarray],
    sizes: np.ndarray,
    *most: int,
) -> pd.DataFrame:
    """Lay out a model of a stream's frequencies, at these sizes of a cache or a buffer."""
    return rows(series, "model", sizes, data.mean(lambda one: predict(one.stream, sizes), *most))


@figure(
    Plot(
        "Theorem 1: the chance that an item is new",
        "The probability that the next item has a key not seen before, as the stream goes on "
        "(Theorem 1).",
        ITEMS,
        "uniqueness probability p(t)",
        {"uniqueness": Series("p(t)", model="p(t), Theorem 1"), **_own_order_models("uniqueness")},
    ),
    measures=["uniqueness"],
    is_share=True,
    one_event=_one_in_a_bin,
)
def uniqueness(data: StreamData) -> Curves:
    """The share of each bin's items that are new: the miss rate of a cache that never fills."""
    yield _miss_rates("uniqueness", data, np.inf)
    if data.bursts:
        yield _rate_rows("bursts", data, rates(data, data.bursts.seen, data.bursts.uniqueness))
    for source, trials in data.sources():
        new, items = np.diff(trials["seen"]), np.diff(trials["times"])
        shares = share_rows("uniqueness", source, data.probes.middles, new, items)
        yield spanning(shares, data.over_bins())


@figure(
    Plot(
        "Theorem 2: the seen set",
        "The fraction of all keys that have been seen so far, as the stream goes on (Theorem 2).",
        ITEMS,
        "keys seen / n",
        {"seen": Series("seen set", model="seen set, Theorem 2"), **_own_order_models("seen")},
    ),
    measures=["seen"],
    is_share=True,
    one_event=one_key,
)
def seen(data: StreamData) -> Curves:
    """The share of the keys seen so far."""
    x, t = data.times()
    share = data.mean(lambda one: model.seen(one.stream, one.times()[1]) / one.stream.population)
    yield rows("seen", "model", x, share)
    if data.bursts:
        yield rows("bursts", "model", x, data.bursts.seen(t) / data.stream.population)
    for source, trials in data.sources():
        counts, times, keys = trials["seen"], trials["times"], trials["keys"]
        fewest = np.maximum(counts[:, -1:] - (times[:, -1:] - times), times > 0) / keys
        most = np.minimum(counts[:, -1:], times) / keys
        possible = fewest.min(axis=0), most.max(axis=0)
        shares = mean_rows("seen", source, x, counts / keys, 1 / keys.mean(), possible)
        yield spanning(shares, data.at_edges())


def _followed_caches(config: StreamLikeConfig) -> list[str] | None:
    """Sizes that follow from the number of keys are unknown until the data has been made."""
    asked = config.asked_objects(1)
    has_shares = asked != config.asked_objects(MOST_KEYS)
    if has_shares or (not asked and (config.is_file or config.generator)):
        return None
    return [f"C={size}" for size in sizes_to_follow(asked, config.size[0])]


def _cache_sizes(table: pd.DataFrame) -> dict[str, Series]:
    labels = {name: f"C = {int(name.removeprefix('C=')):,}" for name in table.series.unique()}
    return {name: Series(label, model=f"{label}, Theorem 3") for name, label in labels.items()}


@figure(
    Plot(
        "Theorem 3: LRU miss rate over time",
        "The miss rate of an LRU cache of C keys, as the stream goes on. Theorem 3 says that it "
        "falls until the cache is full, and then stays level.",
        ITEMS,
        "miss rate m(t)",
        _cache_sizes,
    ),
    measures=_followed_caches,
    is_share=True,
    one_event=_one_in_a_bin,
)
def lru_time(data: StreamData) -> Curves:
    """The miss rate in each bin, for a few cache sizes."""
    for index, size in enumerate(data.probes.followed_sizes):
        series = f"C={size}"
        if not data.has_fills:
            yield _miss_rates(series, data, size)
        for source, trials in data.cache_sources():
            misses, items = np.diff(trials["running_misses"][:, index]), np.diff(trials["times"])
            shares = share_rows(series, source, data.probes.middles, misses, items)
            yield spanning(shares, data.over_bins())


def with_warmup(facts: StreamLikeFacts) -> list[str]:
    """List the settings of a miss ratio, which leaves out the warm-up."""
    warmup = [f"warm-up {facts.warmup:,}"] if facts.warmup else []
    return [*facts.settings(), *warmup]


@figure(
    _CachePlot(
        "Theorem 3: LRU miss ratio by cache size",
        "The fraction of requests that miss, for each cache size. Theorem 3 predicts it for an LRU "
        "cache. Che's approximation, shown for comparison, ignores the misses of a cache that "
        "starts empty.",
        "cache size C (keys)",
        "miss ratio",
        with_any_other(CACHE_SERIES),
        log_x=True,
    ),
    measures=lambda config: ["lru", *(policy.name for policy in config.policies)],
    is_share=True,
    settings=with_warmup,
    one_event=_one_in_the_run,
)
def lru_size(data: StreamData) -> Curves:
    """The miss ratio of the run, after any warm-up, under every policy that was run."""
    stream, sizes, warmup = data.stream, data.sizes(data.probes.cache_sizes), data.warmup
    if not data.has_fills:
        yield _at_sizes("lru", data, partial(model.miss_ratio, warmup=warmup), sizes)
        yield _at_sizes("che", data, model.che_miss_ratio, sizes)
        for policy in data.config.policies:
            if predict := eviction_model.MISS_RATIOS.get(policy.name):
                after_warmup = partial(predict, warmup=warmup)
                yield _at_sizes(policy.name, data, after_warmup, sizes, _SLOW_MODELS)
        if data.bursts:
            yield rows("bursts", "model", sizes, data.bursts.miss_ratio(sizes, warmup))
        if gaps := data.gaps:
            yield rows("locality", "model", sizes, locality.miss_ratio(stream, gaps, sizes, warmup))
    for source, trials in data.cache_sources():
        for series, misses in section("misses", trials).items():
            at = sizes if series == "lru" else data.probes.policy_sizes
            yield share_rows(series, source, at, misses, trials["times"][:, -1:] - warmup)


@figure(
    Plot(
        "Theorem 4: disk spill of a merge sort",
        "The key-value pairs that a merge sort writes to disk in sorted runs, for each buffer "
        "size, when it combines equal keys in the buffer (Theorem 4).",
        _BUFFER,
        SPILL_AXIS,
        SPILL_SERIES,
        log_x=True,
    ),
    measures=["spill"],
    one_event=lambda _facts, _buffers: 1,
)
def spill(data: StreamData) -> Curves:
    """The pairs that a sort writes in its sorted runs."""
    return _pairs_written(data, data.sizes(data.probes.buffers), in_all_passes=False)


def _pairs_written(data: StreamData, m: np.ndarray, in_all_passes: bool) -> Curves:
    """Lay out the pairs written as runs. The talk's formulas know only one merge."""

    def ours(series: str, predict: Callable[[Frequencies, np.ndarray], np.ndarray]) -> pd.DataFrame:
        def of_all_passes(one: Frequencies, m: np.ndarray) -> np.ndarray:
            factor = data.config.merge_factor
            return merging.pairs_written(partial(predict, one), one.items, m, factor)

        return _at_sizes(series, data, of_all_passes if in_all_passes else predict, m)

    yield ours("spill", model.shuffled_spill)
    yield _at_sizes("as_transcribed", data, model.spill_as_transcribed, m)
    yield _at_sizes("linear_ratio", data, model.linear_ratio_spill, m)
    for source, trials in data.sources():
        pairs = trials["pairs_of_all_passes" if in_all_passes else "pairs"]
        most = np.inf if in_all_passes else trials["times"][:, -1].max()
        yield mean_rows("spill", source, m, pairs, 1, (trials["seen"][:, -1].min(), most))
    if gaps := data.gaps:
        footprint = partial(locality.footprint, data.stream, gaps)
        yield ours("locality", lambda one, m: model.spill(footprint, one.items, m))
    if bursts := data.bursts:
        yield ours("bursts", lambda one, m: model.spill(bursts.seen, one.items, m))


def disk_bytes(data: StreamData, m: np.ndarray, in_all_passes: bool) -> Curves:
    """Lay out the bytes that a sort reads and writes with these buffers."""
    for curve in _pairs_written(data, m, in_all_passes):
        yield as_disk_bytes(curve, data.stream.items, data.stream.distinct, data.pair_bytes)


def as_disk_bytes(written: pd.DataFrame, items: int, keys: int, pair_bytes: int) -> pd.DataFrame:
    """Turn rows of the pairs written as runs into rows of the disk I/O."""
    numbers = ["value", "low", "high"]
    pairs = merging.disk_pairs(items, keys, written[numbers].T)
    return written.assign(**dict(zip(numbers, pair_bytes * pairs, strict=True)))


def _passes_counted(facts: StreamLikeFacts) -> str:
    if not facts.merge_factor:
        return ""
    return (
        "Where merge_factor is set, the markers and our formulas count every merge pass. Theorem 4 "
        "counts a single merge, and is judged on that alone."
    )


def _with_the_sort(facts: StreamLikeFacts) -> list[str]:
    merges = f"merge factor {facts.merge_factor:,}" if facts.merge_factor else "a single merge"
    return [*facts.settings(), f"{counted(facts.pair_bytes, 'byte')} a pair", merges]


@figure(
    Plot(
        "Theorem 4: disk I/O of a merge sort",
        "The bytes that a merge sort reads and writes, for each buffer size: it reads the input, "
        "writes and reads back the sorted runs, and writes the output (Theorem 4).",
        _BUFFER,
        "disk I/O W (bytes)",
        SPILL_SERIES | {"spill": Series("disk I/O", model="disk I/O, last run partial (ours)")},
        log_x=True,
    ),
    measures=["spill"],
    remark=_passes_counted,
    settings=_with_the_sort,
    one_event=lambda facts, _buffers: 2 * facts.pair_bytes,
)
def disk_io(data: StreamData) -> Curves:
    """The bytes read and written in all. With no merge factor, it is the talk's single merge."""
    m = data.sizes(data.probes.buffers)
    return disk_bytes(data, m, in_all_passes=bool(data.config.merge_factor))


@figure(
    Plot(
        "LRU miss ratios by cache size in bytes",
        "The fraction of requests, and of requested bytes, that miss in an LRU cache, for each "
        "cache size in bytes.",
        "cache size (bytes)",
        "miss ratio",
        {"requests": Series("requests"), "bytes": Series("bytes")},
        log_x=True,
    ),
    applies=lambda stream: stream.has_sizes,
    measures=["requests", "bytes"],
    settings=with_warmup,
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


FIGURES = (uniqueness, seen, lru_time, lru_size, spill, disk_io, lru_bytes)
