"""Run a stream's trials."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from shufflelab.chunks import Chunk
from shufflelab.config.stream import StreamConfig
from shufflelab.config.workload import StreamLikeConfig
from shufflelab.histograms import Frequencies
from shufflelab.limits import is_unstored
from shufflelab.streams import smallest
from shufflelab.streams.probes import Probes
from shufflelab.streams.sampling import frequencies
from shufflelab.streams.shuffles import shuffled
from shufflelab.streams.simulate import observe, observe_policies
from shufflelab.trials import Measurement, Trials, prefixed, spawned_seed
from shufflelab.units import parse_size


def measure(workload: StreamConfig, trials: Trials) -> Measurement:
    """Measure a generated stream. Its targets are met on the first trial's order."""
    stream = frequencies(workload, trials)
    aimed = meet_targets(workload, stream, lambda: shuffled(stream, trials.generator("order")))
    return measure_shuffles(workload, stream, Probes.of(workload, stream), trials) | aimed


def generate(workload: StreamConfig, trials: Trials, trial: int) -> Iterator[np.ndarray]:
    """Give the very keys that a trial measures, as uint32, in pieces."""
    return shuffled(frequencies(workload, trials), trials.generator("order", trial))


def meet_targets(
    workload: StreamLikeConfig,
    stream: Frequencies,
    replay: Callable[[], Iterable[np.ndarray]],
    recording: Iterable[Chunk] | None = None,
) -> Measurement:
    """Find the caches and buffers for a workload's targets, on one order of its requests.

    A cache takes the `recording`, if there is one, which has any fills too.
    """
    found: Measurement = {}
    if workload.target_miss_ratio and not workload.caches.in_bytes:
        warmup = Probes.of(workload, stream).warmup
        uses = recording or (Chunk(ids, None) for ids in replay())
        caches = smallest.caches(uses, workload.target_miss_ratio, warmup)
        found |= prefixed("cache_targets", as_columns(caches))
    if workload.target_disk_io and workload.pair_bytes:
        disk = [parse_size(text) for text in workload.target_disk_io]
        buffers = smallest.buffers(
            replay(), stream, disk, workload.pair_bytes, workload.merge_factor
        )
        found |= prefixed("buffer_targets", as_columns(buffers))
    return found


def as_columns(
    found: list[smallest.CacheForTarget] | list[smallest.BufferForTarget],
) -> Measurement:
    """Store answers by their fields' names. NaN stands for unreachable."""
    return dict(zip(found[0]._fields, np.array(found, float).T, strict=True))


def measure_shuffles(
    workload: StreamConfig, stream: Frequencies, probes: Probes, trials: Trials
) -> Measurement:
    """Observe random orders of the stream."""
    keys = stream.population
    if is_unstored(keys, stream.items):
        trials = replace(trials, threads=1)  # so that memory is that of one trial

    def trial(rng: np.random.Generator) -> Measurement:
        if not workload.policies:
            return observe(shuffled(stream, rng), probes, keys)
        chunks = list(shuffled(stream, rng))
        return observe(chunks, probes, keys) | observe_policies(
            workload.policies, np.concatenate(chunks), probes, keys, spawned_seed(rng)
        )

    return {
        **prefixed("frequencies", stream._asdict()),
        **prefixed("probes", probes._asdict()),
        **prefixed("simulated", trials.run("order", trial)),
    }
