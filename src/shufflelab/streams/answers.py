"""The table `answers`: what a workload's config asks, answered in words and numbers.

For a user's file the answer is the one measured in recorded order; the model stands beside it.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from shufflelab.config.workload import Workload
from shufflelab.streams.spill import disk_pairs
from shufflelab.streams.targets import BufferForTarget, CacheForTarget
from shufflelab.tables import Source, Tables, curve, facts, format_number
from shufflelab.trials import Measurement

Answer = tuple[str, float | str, float, str]
COLUMNS = ["question", "answer", "model", "note"]


def answers(workload: Workload, tables: Tables, found: Measurement, *more: Answer) -> pd.DataFrame:
    """Answer each question of the config."""
    given = [*_forward(workload, tables), *_inverse(workload, found), *more]
    texts = [(q, a if isinstance(a, str) else format_number(a), *rest) for q, a, *rest in given]
    return pd.DataFrame(texts, columns=COLUMNS).astype({"model": float})


def _forward(workload: Workload, tables: Tables) -> Iterator[Answer]:
    measured: Source = "recorded" if workload.is_file else "simulated"

    def both(figure: str, series: str, x: int) -> list[float]:
        sources: tuple[Source, ...] = (measured, "model")
        return [curve(tables[figure], series, s).value.get(x, np.nan) for s in sources]

    for size in workload.caches.sizes:
        if workload.caches.in_bytes:
            for series, name in (("requests", "miss ratio"), ("bytes", "byte miss ratio")):
                value, model = both("lru_bytes", series, size)
                yield f"{name} of a cache of {size:,} bytes", value, model, ""
        else:
            value, model = both("lru_size", "lru", size)
            yield f"miss ratio of a cache of {size:,} objects", value, model, ""
    known = facts(tables)
    for buffer in workload.buffers:
        pairs = both("spill", "spill", buffer)
        yield f"pairs spilled with a buffer of {buffer:,}", pairs[0], pairs[1], ""
        if workload.pair_bytes:
            disk = workload.pair_bytes * disk_pairs(
                int(known["items"]), int(known["distinct_keys"]), pairs
            )
            yield f"bytes of disk I/O with a buffer of {buffer:,}", disk[0], disk[1], ""


def _inverse(workload: Workload, found: Measurement) -> Iterator[Answer]:
    unit = "bytes" if workload.caches.in_bytes else "objects"
    for cache in map(CacheForTarget._make, found.get("cache_targets", [])):
        question = f"smallest cache, in {unit}, for a miss ratio of {cache.target_miss_ratio:g}"
        yield question, _or_unreachable(cache.size), np.nan, f"the floor is {cache.floor:.6g}"
    for sort in map(BufferForTarget._make, found.get("buffer_targets", [])):
        question = f"smallest buffer, in bytes, for {sort.target_bytes:,.0f} bytes of disk I/O"
        note = f"the floor is {sort.floor_bytes:,.0f} bytes"
        if _or_unreachable(sort.buffer) != "unreachable":
            note = f"{sort.buffer:,.0f} pairs; safe from {sort.safe_buffer:,.0f} pairs; {note}"
        yield question, _or_unreachable(sort.buffer_bytes), np.nan, note


def _or_unreachable(value: float | None) -> float | str:
    return "unreachable" if value is None or np.isnan(value) else value
