"""The table `answers`: what a workload's config asks, answered in words and numbers.

Where a stream has an order of its own, the answer is measured in it; the model stands beside it.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from shufflelab.base.trials import Measurement, section
from shufflelab.results.tables import Source, Tables, curve, format_number, join
from shufflelab.streams.answers.questions import StreamLikeConfig
from shufflelab.streams.data import StreamData
from shufflelab.streams.figures import disk_bytes
from shufflelab.streams.simulators import merging

Answer = tuple[str, float | str, float, str]
COLUMNS = ["question", "answer", "model", "note"]


def answers(data: StreamData, tables: Tables, *more: Answer) -> pd.DataFrame:
    """Answer each question of the config."""
    rows = [*_at_sizes(data, tables), *_targets(data.config, data.measurements), *more]
    texts = [(q, a if isinstance(a, str) else format_number(a), *rest) for q, a, *rest in rows]
    return pd.DataFrame(texts, columns=COLUMNS).astype({"model": float})


def _at_sizes(data: StreamData, tables: Tables) -> Iterator[Answer]:
    workload = data.config
    measured: Source = "recorded" if section("recorded", data.measurements) else "simulated"

    def both(table: pd.DataFrame, series: str, x: int) -> list[float]:
        sources: tuple[Source, ...] = (measured, "model")
        return [curve(table, series, s).value.get(x, np.nan) for s in sources]

    if workload.caches.in_bytes:
        for size in data.measurements["bytes.asked"].tolist():
            for series, name in (("requests", "miss ratio"), ("bytes", "byte miss ratio")):
                value, model = both(tables["lru_bytes"], series, size)
                yield f"{name} of a cache of {size:,} bytes", value, model, ""
    for size in data.probes.asked_sizes.tolist():
        for policy in ("lru", *(other.name for other in workload.policies)):
            value, model = both(tables["lru_size"], policy, size)
            under = "" if policy == "lru" else f", under the policy {policy}"
            question = f"miss ratio of a cache of {size:,} {workload.cached_unit}{under}"
            yield question, value, model, ""
    if not workload.buffers:
        return
    disk = join(*disk_bytes(data, data.probes.merged_buffers, in_all_passes=True))
    for buffer in workload.buffers:
        value, model = both(tables["spill"], "spill", buffer)
        yield f"pairs spilled with a buffer of {buffer:,}", value, model, ""
        if workload.pair_bytes:
            question = f"bytes of disk I/O with a buffer of {buffer:,}"
            value, model = both(disk, "spill", buffer)
            passes = len(merging.run_lengths(data.stream.items, buffer, workload.merge_factor))
            if passes:
                yield question, value, model, f"in {passes} merge passes" if passes > 1 else ""
            else:
                yield question, "", model, "a buffer of one pair cannot merge runs"


def _targets(workload: StreamLikeConfig, measurements: Measurement) -> Iterator[Answer]:
    unit = "bytes" if workload.caches.in_bytes else workload.cached_unit
    for cache in pd.DataFrame(section("cache_targets", measurements)).to_dict("records"):
        question = f"smallest cache, in {unit}, for a miss ratio of {cache['target_miss_ratio']:g}"
        note = f"the lowest possible miss ratio is {cache['floor']:.6g}"
        if workload.caches.in_bytes and not np.isnan(cache["size"]):
            note = f"every cache from {cache['safe_size']:,.0f} bytes up meets the target; {note}"
        yield question, _or_unreachable(cache["size"]), np.nan, note
    for sort in pd.DataFrame(section("buffer_targets", measurements)).to_dict("records"):
        question = f"smallest buffer, in bytes, for {sort['target_bytes']:,.0f} bytes of disk I/O"
        note = f"the least possible disk I/O is {sort['floor_bytes']:,.0f} bytes"
        if not np.isnan(sort["buffer"]):
            safe = f"every buffer tried from {sort['safe_buffer']:,.0f} pairs up meets the target"
            note = f"{sort['buffer']:,.0f} pairs; {safe}; {note}"
        yield question, _or_unreachable(sort["buffer_bytes"]), np.nan, note


def _or_unreachable(value: float) -> float | str:
    return "unreachable" if np.isnan(value) else value
