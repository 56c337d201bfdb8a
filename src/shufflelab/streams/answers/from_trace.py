"""Answer from a trace in its recorded order, with the models beside the answer.

The commands and the Python API both call these.
"""

import os
import tempfile
from collections.abc import Generator, Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import partial
from typing import IO, Any

import numpy as np

from shufflelab.base.ahead import read_ahead
from shufflelab.base.arrays import round_sizes
from shufflelab.base.chunks import Chunk
from shufflelab.base.errors import InputError
from shufflelab.base.functions import Function
from shufflelab.base.histograms import Frequencies
from shufflelab.base.trials import DEFAULT_SEED
from shufflelab.config.sizes import Amount, CacheSizes, warmup_requests
from shufflelab.readers.traces import Trace
from shufflelab.streams import model
from shufflelab.streams.answers import from_histogram, smallest
from shufflelab.streams.answers.from_histogram import Columns, at_sizes
from shufflelab.streams.answers.recording import Recording
from shufflelab.streams.other_models import locality, sized_model
from shufflelab.streams.simulators import merging, policies, sized_lru
from shufflelab.streams.simulators.distances import LruStack
from shufflelab.streams.simulators.gaps import GapCounter
from shufflelab.streams.simulators.lru import MissCurve
from shufflelab.streams.simulators.spill import Spill
from shufflelab.streams.simulators.tally import KeyCounts


def lru(
    trace: Trace | Recording,
    caches: CacheSizes,
    warmup: Amount = 0,
    *,
    more_models: bool = False,
    every_size: bool = False,
    other_policies: Sequence[Function] = (),
    seed: int = DEFAULT_SEED,
    block_size: int | None = None,
) -> Columns:
    """Count an LRU cache's misses. With no sizes given, cover the whole curve.

    In a trace of blocks, a size in bytes is a number of whole blocks, so every policy applies.
    """
    caches.check(trace.has_sizes)
    if trace.has_fills and (more_models or other_policies):
        raise InputError(
            f"the other {'models' if more_models else 'policies'} cannot handle the writes that "
            "--fill selects; leave out one or the other"
        )
    if caches.in_bytes and not (more_models or other_policies):
        with Recording.of(trace, has_sizes=True) as recording:
            return _lru_in_bytes(recording, caches, warmup)
    if not (unit := block_size if caches.in_bytes else 1):
        raise InputError(
            f"the other {'models' if more_models else 'policies'} need cache sizes in objects, but "
            "these sizes are in bytes; leave them out, or give sizes with no unit and add "
            "--cache-unit objects (in Python, omit request_bytes)"
        )
    with ExitStack() as files:
        requests = files.enter_context(_recorded_if(isinstance(warmup, str), trace))
        # The other policies' keys are kept during LRU's pass, which is sooner than a recording.
        kept = files.enter_context(tempfile.TemporaryFile()) if other_policies else None
        warmup = _warmup(warmup, requests)
        curve, gaps = MissCurve(warmup), GapCounter(warmup) if more_models else None
        stream, keys = _play(requests, curve=curve, gaps=gaps, kept=kept)
        counted = stream.items - warmup_requests(warmup, stream.items)
        if caches.sizes:
            asked = np.array(caches.of(keys * unit))
        elif every_size and not kept:  # any other policy takes a pass for each size
            asked = unit * np.arange(1, keys + 1)
        else:
            asked = unit * round_sizes(keys)
        if not (sizes := asked // unit).all():
            raise InputError(
                f"a cache of {asked.min():,} bytes is smaller than one block; ask for a larger one"
            )
        misses = curve.misses(sizes)
        columns = {"size": asked, "misses": misses, "miss_ratio": misses / counted}
        if not trace.has_fills:
            columns["model_miss_ratio"] = at_sizes(model.miss_ratio, stream, sizes, warmup)
        if trace.has_sizes:
            missed = curve.missed_bytes(sizes)
            columns["missed_bytes"] = missed
            columns["byte_miss_ratio"] = missed / (int(curve.missed_bytes(0)) or np.nan)
        if gaps:
            columns["locality_miss_ratio"] = locality.miss_ratio(stream, gaps.gaps(), sizes, warmup)
            columns["che_miss_ratio"] = at_sizes(model.che_miss_ratio, stream, sizes)
        if kept:
            kept.flush()
            ids = np.asarray(np.memmap(kept, np.uint32))
            by_policy = policies.misses(other_policies, ids, keys, sizes, warmup, seed)
            for name, misses in by_policy.items():
                columns |= {f"{name}_misses": misses, f"{name}_miss_ratio": misses / counted}
        if more_models:
            columns |= from_histogram.of_policies(stream, other_policies, sizes, warmup)
    return columns


def smallest_caches(
    trace: Trace | Recording, ratios: Sequence[float], caches: CacheSizes, warmup: Amount = 0
) -> list[smallest.CacheForTarget]:
    """Find the smallest cache for each target miss ratio."""
    caches.check(trace.has_sizes)
    with _recorded_if(caches.in_bytes or isinstance(warmup, str), trace) as requests:
        if caches.in_bytes:
            return smallest.byte_caches(requests, ratios, _warmup(warmup, requests))
        return smallest.caches(requests, ratios, _warmup(warmup, requests))


def spill(
    trace: Trace | Recording,
    buffers: Sequence[int],
    pair_bytes: int | None = None,
    merge_factor: int | None = None,
    more_models: bool = False,
) -> Columns:
    """Count the pairs that a merge sort spills."""
    # The trace's length is not known yet, so prepare for the passes of the longest.
    merged = merging.all_run_lengths(2**62, buffers if pair_bytes else [], merge_factor)
    m, runs, gaps = np.array(buffers), Spill(buffers, merged), GapCounter() if more_models else None
    stream, _ = _play(trace, runs=runs, gaps=gaps)
    predicted = from_histogram.spill(stream, buffers)
    columns = {"buffer": m, "runs": predicted["runs"], "pairs": runs.pairs(m)} | predicted
    if pair_bytes:
        disk = from_histogram.disk_pairs(runs.pairs, stream, m, merge_factor)
        columns["disk_bytes"] = [None if np.isnan(n) else pair_bytes * int(n) for n in disk]
    if gaps:
        footprint = partial(locality.footprint, stream, gaps.gaps())
        columns["locality_pairs"] = model.spill(footprint, stream.items, m)
    return columns | from_histogram.merge_passes(stream, buffers, pair_bytes, merge_factor)


def smallest_buffers(
    trace: Trace | Recording,
    disk_bytes: Sequence[int],
    pair_bytes: int,
    merge_factor: int | None = None,
) -> list[smallest.BufferForTarget]:
    """Find the sort buffer for each target disk I/O."""
    with Recording.of(trace, has_sizes=False) as recording:
        stream = recording.frequencies
        return smallest.buffers(recording.ids(), stream, disk_bytes, pair_bytes, merge_factor)


def _recorded_if(needed: bool, trace: Trace | Recording) -> AbstractContextManager[Any]:
    return Recording.of(trace, trace.has_sizes) if needed else nullcontext(trace)


def _warmup(warmup: Amount, trace: Trace | Recording) -> int:
    """Count the warm-up's requests. A share needs the length, which only a recording knows."""
    if isinstance(trace, Recording):
        return warmup_requests(warmup, trace.frequencies.items)
    return int(warmup)


def _play(
    trace: Iterable[Chunk],
    curve: MissCurve | None = None,
    runs: Spill | None = None,
    gaps: GapCounter | None = None,
    kept: IO[bytes] | None = None,
) -> tuple[Frequencies, int]:
    """Return the requests' frequencies, and the number of keys with those that are only filled."""
    stack, counts = LruStack(), KeyCounts()

    def counted() -> Generator[Chunk, None, None]:
        for chunk in trace:
            counts.add(chunk)
            if kept:
                kept.write(chunk.ids.tobytes())
            yield chunk

    # Reading, counting and the stack each have a thread.
    for chunk in read_ahead(counted()):
        distances = chunk.of_requests(stack.distances(chunk.ids))
        if curve:
            curve.add(distances, None if chunk.sizes is None else chunk.of_requests(chunk.sizes))
        if runs:
            runs.add(distances)
        if gaps:
            gaps.add(chunk.ids)
    return counts.requested(), len(counts.uses)


def _lru_in_bytes(trace: Recording, caches: CacheSizes, warmup: Amount) -> Columns:
    object_bytes, warmup = trace.object_bytes, _warmup(warmup, trace)
    whole = max(int(object_bytes.sum()), 1)
    sizes = caches.of(whole) or round_sizes(whole).tolist()
    threads = min(os.cpu_count() or 1, 4)
    missed = sized_lru.misses(lambda: trace, len(object_bytes), sizes, warmup, threads)
    columns = {"size": np.array(sizes), "misses": missed.misses, "miss_ratio": missed.miss_ratio}
    if not trace.has_fills:
        predicted, _ = sized_model.miss_ratios(trace.counts, object_bytes, np.array(sizes), warmup)
        columns["model_miss_ratio"] = predicted
    return columns | missed._asdict()
