"""Run a stream's trials."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from shufflelab.base.chunks import Chunk
from shufflelab.base.histograms import Frequencies
from shufflelab.base.limits import is_unstored
from shufflelab.base.trials import Measurement, Trials, prefixed, spawned_seed, stacked
from shufflelab.base.units import parse_size
from shufflelab.streams.answers import smallest
from shufflelab.streams.answers.questions import StreamLikeConfig
from shufflelab.streams.config import StreamConfig
from shufflelab.streams.generate.recorded_order import own_order
from shufflelab.streams.generate.sampling import frequencies
from shufflelab.streams.generate.shuffles import in_chunks, shuffled
from shufflelab.streams.generate.source import ORDER, keys_of_trial
from shufflelab.streams.simulate import observe, observe_policies
from shufflelab.streams.simulators.gaps import MeanGaps
from shufflelab.streams.simulators.probes import Probes


def measure(workload: StreamConfig, trials: Trials) -> Measurement:
    """Measure a generated stream. Its targets are met on the first trial's order."""
    if workload.trial_generator:
        return _in_their_own_order(workload, trials)
    stream = frequencies(workload, trials)
    targets = meet_targets(workload, stream, lambda: keys_of_trial(workload, trials, 0).chunks)
    return measure_shuffles(workload, stream, Probes.of(workload, stream), trials) | targets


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


def measure_shuffles(
    workload: StreamConfig, stream: Frequencies, probes: Probes, trials: Trials
) -> Measurement:
    """Observe a fresh shuffle in each trial."""
    if is_unstored(stream.population, stream.items):
        trials = replace(trials, threads=1)  # so that memory is that of one trial

    def trial(rng: np.random.Generator) -> Measurement:
        return _observe(workload, shuffled(stream, rng), stream.population, probes, rng)

    return _setting(stream, probes) | prefixed("simulated", trials.run(ORDER, trial))


def _in_their_own_order(workload: StreamConfig, trials: Trials) -> Measurement:
    """Observe each trial's generated stream, and a shuffle with the same counts."""
    keys_of = own_order(workload, trials)
    first = keys_of(0)
    first_stream = Frequencies.of(np.bincount(first, minlength=workload.size[0]))
    probes = Probes.of(workload, first_stream)
    gaps = MeanGaps(probes.warmup)

    def trial(number: int) -> tuple[Frequencies, Measurement]:
        ids = keys_of(number) if number else first
        stream = Frequencies.of(np.bincount(ids, minlength=workload.size[0]))
        setting = stream.population, probes.fitted(len(ids))
        gaps.add(ids)
        recorded = _observe(workload, in_chunks(ids), *setting, trials.generator("own", number))
        rng = trials.generator(ORDER, number)
        simulated = _observe(workload, shuffled(stream, rng), *setting, rng)
        return stream, prefixed("recorded", recorded) | prefixed("simulated", simulated)

    streams, observed = zip(*trials.each(trial), strict=True)
    measurements = stacked(observed) | prefixed("gaps", gaps.gaps()._asdict())
    measurements |= meet_targets(workload, first_stream, lambda: in_chunks(first))
    if workload.locality:
        return measurements | _setting(first_stream, probes)
    mean = Frequencies.mean(streams)
    measurements |= prefixed("each", Frequencies.packed(streams))
    return measurements | _setting(mean, probes.stretched(mean.items))


def _observe(
    workload: StreamConfig,
    chunks: Iterable[np.ndarray],
    keys: int,
    probes: Probes,
    rng: np.random.Generator,
) -> Measurement:
    if not workload.policies:
        return observe(chunks, probes, keys)
    chunks = list(chunks)
    return observe(chunks, probes, keys) | observe_policies(
        workload.policies, np.concatenate(chunks), probes, keys, spawned_seed(rng)
    )


def _setting(stream: Frequencies, probes: Probes) -> Measurement:
    return prefixed("frequencies", stream._asdict()) | prefixed("probes", probes._asdict())
