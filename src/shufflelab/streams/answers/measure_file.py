"""Measure a user's trace, in its recorded order and shuffled."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from shufflelab.base.arrays import grid
from shufflelab.base.chunks import Chunk
from shufflelab.base.limits import is_unstored
from shufflelab.base.trials import Measurement, Trials, prefixed, stacked
from shufflelab.readers.traces import read_trace
from shufflelab.streams.answers import smallest
from shufflelab.streams.answers.recording import Recording
from shufflelab.streams.config import StreamConfig
from shufflelab.streams.generate.shuffles import shuffled
from shufflelab.streams.measure import as_columns, measure_shuffles, meet_targets
from shufflelab.streams.simulate import observe, observe_policies, observe_with_fills
from shufflelab.streams.simulators import sized_lru
from shufflelab.streams.simulators.gaps import GapCounter
from shufflelab.streams.simulators.probes import Probes


def measure(workload: StreamConfig, trials: Trials, files: Sequence[Path]) -> Measurement:
    """Read the files as one trace, and measure it."""
    trace = read_trace(files, workload.options)
    with Recording(trace, trace.has_sizes) as recording:
        stream = recording.frequencies
        probes = Probes.of(workload, stream, only_filled=trace.keys - stream.distinct)
        measurements = measure_shuffles(workload, stream, probes, trials)
        measurements |= _as_recorded(workload, recording, probes, trials.seed)
        if trace.has_sizes:
            measurements |= prefixed("bytes", _in_bytes(workload, recording, probes.warmup, trials))
    return measurements | prefixed("reading", trace.facts())


def _as_recorded(
    workload: StreamConfig, trace: Recording, probes: Probes, seed: int
) -> Measurement:
    """Measure the trace in its own order. A random policy is seeded as by `lru --seed`."""
    keys, gaps = trace.frequencies.distinct, GapCounter(probes.warmup)
    for ids in trace.ids():
        gaps.add(ids)
    once = observe(trace.ids(), probes, keys)
    if trace.has_fills:
        once |= observe_with_fills(trace, probes, keys)
    once |= observe_policies(workload.policies, trace.all_ids(), probes, keys, seed)
    measurements = meet_targets(workload, trace.frequencies, trace.ids, trace)
    if workload.target_miss_ratio and workload.caches.in_bytes:
        caches = smallest.byte_caches(trace, workload.target_miss_ratio, probes.warmup)
        measurements |= prefixed("cache_targets", as_columns(caches))
    return (
        measurements
        | prefixed("recorded", stacked([once]))
        | prefixed("gaps", gaps.gaps()._asdict())
    )


def _in_bytes(workload: StreamConfig, trace: Recording, warmup: int, trials: Trials) -> Measurement:
    """Measure caches sized in bytes. In a shuffle, each key has its mean size."""
    by_count = np.argsort(trace.counts, kind="stable")  # as a shuffle numbers the keys
    counts, sizes = trace.counts[by_count], trace.object_bytes[by_count]
    caches = workload.caches
    asked = np.array(caches.of(int(sizes.sum())) if caches.in_bytes else [], np.int64)
    capacities = np.union1d(grid(np.median(sizes), sizes.sum()), asked)

    def ratios(replay: Callable[[], Iterable[Chunk]], threads: int) -> np.ndarray:
        missed = sized_lru.misses(replay, len(counts), capacities.tolist(), warmup, threads)
        return np.array([missed.miss_ratio, missed.byte_miss_ratio])

    def one_shuffle(rng: np.random.Generator) -> Measurement:
        stream, seed = trace.frequencies, rng.integers(2**63)

        def order() -> Iterator[np.ndarray]:
            return shuffled(stream, np.random.default_rng(seed))

        # A stream that is too large to store is drawn again for each capacity.
        stored = [] if is_unstored(stream.population, stream.items) else list(order())
        simulated = ratios(lambda: (Chunk(ids, sizes[ids]) for ids in stored or order()), 1)
        return {"simulated": simulated}

    recorded = {"recorded": ratios(lambda: trace, trials.threads)[np.newaxis]}
    fixed = {"counts": counts, "sizes": sizes, "capacities": capacities, "asked": asked}
    return fixed | recorded | ({} if trace.has_fills else trials.run("bytes", one_shuffle))
