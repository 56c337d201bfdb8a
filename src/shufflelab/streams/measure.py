"""Run a stream's trials, and a user's trace in its recorded order."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from shufflelab.arrays import spread
from shufflelab.config.asking import check_warmup
from shufflelab.config.laws import population
from shufflelab.config.stream import Stream
from shufflelab.config.workload import Workload
from shufflelab.histograms import Frequencies
from shufflelab.readers.traces import read_trace
from shufflelab.streams import sized_lru, targets
from shufflelab.streams.distances import with_distances
from shufflelab.streams.gaps import GapCounter
from shufflelab.streams.lru import MissCurve
from shufflelab.streams.probes import Probes
from shufflelab.streams.recording import Chunk, Recording
from shufflelab.streams.shuffles import is_too_long, shuffled
from shufflelab.streams.simulate import observe
from shufflelab.trials import Measurement, Trials, prefixed
from shufflelab.units import parse_size


def measure(workload: Stream, trials: Trials, files: Sequence[Path]) -> Measurement:
    """Measure a stream."""
    if workload.frequency:
        keys = population("keys", workload.keys, workload.frequency)
        stream = workload.frequency.draw(keys, trials.generator("frequencies"))
        aimed = meet_targets(
            workload, stream, lambda: shuffled(stream, trials.generator("targets"))
        )
        return _shuffles(workload, stream, trials) | aimed
    trace = read_trace(files, workload.options)
    with Recording(trace, trace.has_sizes) as recording:
        found = _shuffles(workload, recording.frequencies, trials)
        found |= _as_recorded(workload, recording)
        if trace.has_sizes:
            found |= prefixed("bytes", _in_bytes(workload, recording, trials))
    return found | {"rows": np.array([trace.rows_read, trace.rows_dropped])}


def probes_of(workload: Workload, stream: Frequencies) -> Probes:
    """Place the probes of a workload."""
    check_warmup(workload.warmup, stream.items)
    return Probes.across(stream, workload.caches.in_objects, workload.buffers, workload.warmup)


def meet_targets(
    workload: Workload, stream: Frequencies, replay: Callable[[], Iterable[np.ndarray]]
) -> Measurement:
    """Answer the inverse questions on one order of the stream. NaN stands for unreachable."""

    def distances() -> Iterable[np.ndarray]:
        return (found for _, found in with_distances(replay(), stream.population))

    found = {}
    if workload.target_miss_ratio and not workload.caches.in_bytes:
        curve = MissCurve(workload.warmup)
        for chunk in distances():
            curve.add(chunk)
        caches = targets.smallest_caches(curve, workload.target_miss_ratio)
        found["cache_targets"] = np.array(caches, float)
    if workload.target_disk_io and workload.pair_bytes:
        disk = [parse_size(text) for text in workload.target_disk_io]
        buffers = targets.smallest_buffers(distances(), stream, disk, workload.pair_bytes)
        found["buffer_targets"] = np.array(buffers, float)
    return found


def _shuffles(workload: Stream, stream: Frequencies, trials: Trials) -> Measurement:
    probes = probes_of(workload, stream)
    if is_too_long(stream):
        trials = replace(trials, threads=1)  # so that memory is that of one trial
    found = trials.run(
        "order", lambda rng: observe(shuffled(stream, rng), probes, stream.population)
    )
    return {
        **prefixed("frequencies", stream._asdict()),
        **prefixed("probes", probes._asdict()),
        **prefixed("simulated", found),
    }


def _as_recorded(workload: Stream, trace: Recording) -> Measurement:
    stream, gaps = trace.frequencies, GapCounter(workload.warmup)
    for ids in trace.ids():
        gaps.add(ids)
    once = observe(trace.ids(), probes_of(workload, stream), stream.population)
    found = meet_targets(workload, stream, trace.ids)
    if workload.target_miss_ratio and workload.caches.in_bytes:
        caches = targets.smallest_byte_caches(trace, workload.target_miss_ratio, workload.warmup)
        found["cache_targets"] = np.array(caches, float)
    recorded = {name: values[np.newaxis] for name, values in once.items()}
    return found | prefixed("recorded", recorded) | prefixed("gaps", gaps.gaps()._asdict())


def _in_bytes(workload: Stream, trace: Recording, trials: Trials) -> Measurement:
    """Measure caches of so many bytes. In a shuffle, each key has its mean size."""
    by_count = np.argsort(trace.counts, kind="stable")  # as `shuffled` numbers the keys
    counts, sizes = trace.counts[by_count], trace.object_bytes[by_count]
    asked = np.array(workload.caches.sizes if workload.caches.in_bytes else [], np.int64)
    capacities = np.union1d(spread(np.median(sizes), sizes.sum(), 17), asked)

    def ratios(replay: Callable[[], Iterable[Chunk]]) -> np.ndarray:
        missed = np.array(
            [
                sized_lru.simulate(replay(), len(counts), c, workload.warmup)
                for c in [0, *capacities]
            ]
        )
        requested = [trace.frequencies.items - workload.warmup, missed[0, 1] or np.nan]
        return (missed[1:] / requested).T  # a cache of 0 misses every byte

    def one_shuffle(rng: np.random.Generator) -> Measurement:
        seed = rng.integers(2**63)

        def replay() -> Iterable[Chunk]:
            order = shuffled(trace.frequencies, np.random.default_rng(seed))
            return ((ids, sizes[ids]) for ids in order)

        return {"simulated": ratios(replay)}

    fixed = {"counts": counts, "sizes": sizes, "capacities": capacities}
    return fixed | {"recorded": ratios(trace.replay)[np.newaxis]} | trials.run("bytes", one_shuffle)
