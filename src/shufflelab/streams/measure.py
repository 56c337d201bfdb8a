"""Run a stream's trials."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from shufflelab.base.chunks import Chunk
from shufflelab.base.histograms import Frequencies
from shufflelab.base.trials import Measurement, Trials, prefixed, spawned_seed
from shufflelab.base.units import parse_size
from shufflelab.streams import smallest
from shufflelab.streams.config import StreamConfig
from shufflelab.streams.generate.source import ORDER, StreamSource, source_of
from shufflelab.streams.probes import Probes
from shufflelab.streams.questions import StreamLikeConfig
from shufflelab.streams.simulate import observe, observe_policies


def measure(workload: StreamConfig, trials: Trials) -> Measurement:
    """Measure a generated stream. Its targets are met on the first trial's order."""
    source = source_of(workload, trials)
    stream = source.frequencies
    targets = meet_targets(workload, stream, lambda: source.of_trial(trials, 0))
    return measure_trials(workload, source, Probes.of(workload, stream), trials) | targets


def meet_targets(
    workload: StreamLikeConfig,
    stream: Frequencies,
    replay: Callable[[], Iterable[np.ndarray]],
    recording: Iterable[Chunk] | None = None,
) -> Measurement:
    """Find the caches and buffers for a workload's targets, on one order of its requests.

    A cache takes the `recording`, if there is one, which has any fills too.
    """
    targets: Measurement = {}
    if workload.target_miss_ratio and not workload.caches.in_bytes:
        warmup = Probes.of(workload, stream).warmup
        uses = recording or (Chunk(ids, None) for ids in replay())
        caches = smallest.caches(uses, workload.target_miss_ratio, warmup)
        targets |= prefixed("cache_targets", as_columns(caches))
    if workload.target_disk_io and workload.pair_bytes:
        disk = [parse_size(text) for text in workload.target_disk_io]
        buffers = smallest.buffers(
            replay(), stream, disk, workload.pair_bytes, workload.merge_factor
        )
        targets |= prefixed("buffer_targets", as_columns(buffers))
    return targets


def as_columns(
    answers: list[smallest.CacheForTarget] | list[smallest.BufferForTarget],
) -> Measurement:
    """Store answers by their fields' names. NaN stands for unreachable."""
    return dict(zip(answers[0]._fields, np.array(answers, float).T, strict=True))


def measure_trials(
    workload: StreamConfig, source: StreamSource, probes: Probes, trials: Trials
) -> Measurement:
    """Observe a fresh stream from the source in each trial."""
    keys = source.frequencies.population
    if source.is_unstored:
        trials = replace(trials, threads=1)  # so that memory is that of one trial

    def trial(rng: np.random.Generator) -> Measurement:
        if not workload.policies:
            return observe(source.draw(rng), probes, keys)
        chunks = list(source.draw(rng))
        return observe(chunks, probes, keys) | observe_policies(
            workload.policies, np.concatenate(chunks), probes, keys, spawned_seed(rng)
        )

    return {
        **prefixed("frequencies", source.frequencies._asdict()),
        **prefixed("probes", probes._asdict()),
        **prefixed("simulated", trials.run(ORDER, trial)),
    }
