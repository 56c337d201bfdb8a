"""The threads and memory that a stream's trials take, from its size or from its files'."""

from collections.abc import Sequence
from pathlib import Path

from shufflelab.base.limits import LARGEST_STORED, is_unstored
from shufflelab.base.needs import IMPORTS_MB, Needs
from shufflelab.readers.options import files_in
from shufflelab.streams.answers.questions import StreamLikeConfig
from shufflelab.streams.config import StreamConfig

_COMPRESSED = {".gz", ".xz", ".bz2", ".zst", ".parquet"}
_UNKNOWN_DOWNLOAD = 1 << 28
_POLICY_BYTES_AN_ITEM = 12
_ORDERING_BYTES_AN_ITEM = 32
_UNKNOWN_GENERATOR = 10**5, 10**6


def needs(config: StreamConfig, trials: int, files: Sequence[Path]) -> Needs:
    """Estimate a stream's needs."""
    keys, items = expected_size(config, files)
    if not config.is_file and is_unstored(keys, items):
        return of_unstored(keys, items * trials, bytes_a_key=6)
    shared_bytes = 80 * keys if config.is_file else 0
    thread_bytes = 4 * min(items, LARGEST_STORED) + 32 * keys + policy_bytes(config, items)
    if config.trial_generator:
        thread_bytes += _ORDERING_BYTES_AN_ITEM * items
    estimate = Needs.of_trials(items, trials, shared_bytes, thread_bytes)
    # The model of a cache in bytes goes key by key.
    return estimate._replace(tabulating_mb=estimate.mem_mb) if config.has_sizes else estimate


def of_unstored(keys: int, work: int, bytes_a_key: int) -> Needs:
    """Estimate a workload too large to store: one trial at a time, its stages side by side."""
    return Needs(2, IMPORTS_MB + bytes_a_key * keys // 2**20, work=work)


def policy_bytes(config: StreamLikeConfig, items: int) -> int:
    """Estimate what policies other than LRU add to a trial."""
    return _POLICY_BYTES_AN_ITEM * items if config.policies else 0


def expected_size(config: StreamLikeConfig, files: Sequence[Path]) -> tuple[int, int]:
    """Return the keys and items that are generated, or guess those of files from their bytes."""
    if not config.is_file:
        return config.size if any(config.size) else _UNKNOWN_GENERATOR
    parts = [part for path in files if path.exists() for part in files_in(path)]
    text = sum(p.stat().st_size * (20 if p.suffix.lower() in _COMPRESSED else 1) for p in parts)
    items = (text if parts else _UNKNOWN_DOWNLOAD) // 6
    return items // 3, items
