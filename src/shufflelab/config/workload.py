"""The settings that streams and graphs share: a user's file, and the questions to ask."""

from pathlib import Path
from typing import Annotated, Self
from urllib.parse import unquote, urlsplit

from pydantic import Field, ValidationInfo, field_validator, model_validator

from shufflelab.config.fields import (
    Amount,
    BufferSize,
    Bytes,
    CacheSize,
    MergeFactor,
    Section,
    Share,
    Size,
    Texts,
    TrialCount,
    located,
    one_or_many,
)
from shufflelab.config.reading import READING_KEYS
from shufflelab.config.sizes import CacheSizes, buffer_pairs, warmup_requests
from shufflelab.limits import LARGEST_STORED, MOST_ITEMS, MOST_KEYS, MOST_SEARCHED, is_unstored
from shufflelab.readers.options import files_in


def no_such_file(path: str) -> str:
    """Say that a workload's `path` leads nowhere."""
    return (
        f"path {path!r} is not a file, nor a folder of Parquet parts; "
        "paths start at the config's folder"
    )


class StreamLikeConfig(Section):
    """A stream or a graph."""

    path: Texts = ()
    """Your file, relative to this config. A trace may be a list, or a folder of Parquet parts."""
    url: str | None = None
    """Where to download the file, in place of `path`."""
    sha256: str | None = Field(None, pattern="^[0-9a-fA-F]{64}$")
    """The checksum of the file at `url`."""

    cache_sizes: Annotated[tuple[CacheSize, ...], *one_or_many("integer", "string")] = ()
    """Cache sizes to answer for, beside the whole curve: 10k, 1GiB, or 10% of all the keys."""
    policies: Texts = ()
    """Eviction policies to simulate beside LRU: fifo, random, optimal."""
    warmup: Amount = 0
    """Leave so many first requests, or a share such as 20%, out of the miss ratio."""
    target_miss_ratio: Annotated[tuple[Share, ...], *one_or_many("number", "string")] = ()
    """Find the smallest cache with at most this miss ratio."""
    buffer_sizes: Annotated[tuple[BufferSize, ...], *one_or_many("integer", "string")] = ()
    """Sort buffers to answer for: pairs, or bytes with a unit."""
    pair_bytes: Bytes | None = None
    """The bytes of one key and its value, which turn pairs into disk I/O."""
    target_disk_io: Annotated[tuple[Size, ...], *one_or_many("integer", "string")] = ()
    """Find the sort buffer with at most so many bytes of disk I/O."""
    merge_factor: MergeFactor | None = None
    """The most runs that one merge can take. It never takes more than the buffer has pairs."""
    trials: TrialCount | None = None
    """Trials for this workload, in place of the config's."""

    @property
    def is_file(self) -> bool:
        """Whether the workload is the user's own data, with a recorded order."""
        return bool(self.path or self.url)

    @property
    def caches(self) -> CacheSizes:
        """`cache_sizes`, with their unit."""
        return CacheSizes.parse(self.cache_sizes, None, sizes_named=False)

    @property
    def buffers(self) -> list[int]:
        """`buffer_sizes`, in pairs."""
        return buffer_pairs(self.buffer_sizes, self.pair_bytes)

    @property
    def file_names(self) -> list[Path]:
        """The names that give the files' format."""
        return (
            [Path(unquote(urlsplit(self.url).path))] if self.url else [Path(p) for p in self.path]
        )

    @property
    def file_label(self) -> str:
        """The files' names for a reader, without folders, which may be private."""
        return ", ".join(path.name for path in self.file_names)

    def local_paths(self, folder: Path) -> dict[str, Path]:
        """Find each `path` from the config's folder, by how it was typed."""
        return {path: folder / Path(path).expanduser() for path in self.path}

    def local_files(self, folder: Path) -> list[Path]:
        """List the files that those paths stand for, in order."""
        paths = self.local_paths(folder)
        return [file for typed in self.path for file in files_in(paths[typed])]

    @field_validator("policies")
    @classmethod
    def _known_policies(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if not names:
            return names
        from shufflelab.streams.policies import chosen  # loads the compiler

        return chosen(names)

    @model_validator(mode="after")
    def _consistent(self, info: ValidationInfo) -> Self:
        if self.path and self.url:
            raise ValueError("give either path or url, not both")
        if bool(self.url) != bool(self.sha256):
            raise ValueError("url and sha256 go together; `sha256sum FILE` prints the checksum")
        if self.url and urlsplit(self.url).scheme not in ("http", "https"):
            raise ValueError("url must start with https:// or http://; give a local file as a path")
        for path in self.path:
            is_there = any(file.is_file() for file in files_in(located(path, info)))
            if not is_there and (info.context or {}).get("must_exist"):
                raise ValueError(no_such_file(path))
        if not self.is_file and (unused := sorted(READING_KEYS & self.model_fields_set)):
            raise ValueError(f"{unused[0]} describes a file, but there is no path or url")
        if self.target_disk_io and not self.pair_bytes:
            raise ValueError("target_disk_io needs pair_bytes, the size of a key and its value")
        if self.merge_factor and not (
            self.target_disk_io or (self.buffer_sizes and self.pair_bytes)
        ):
            raise ValueError(
                "merge_factor bears on disk I/O; add pair_bytes, and target_disk_io or buffer_sizes"
            )
        buffer_pairs(self.buffer_sizes, self.pair_bytes)
        return self

    def _check_size(self, keys: int, items: int) -> None:
        if items < 1:
            raise ValueError("the counts add up to 0, so there is nothing to simulate; raise them")
        if keys > MOST_KEYS or items > MOST_ITEMS:
            raise ValueError(
                f"{keys:,} keys and {items:,} items are past the limits of "
                f"{MOST_KEYS:,} and {MOST_ITEMS:,}"
            )
        if (self.target_miss_ratio or self.target_disk_io) and items > MOST_SEARCHED:
            raise ValueError(f"targets are searched for in at most {MOST_SEARCHED:,} items")
        if self.policies and is_unstored(keys, items):
            raise ValueError(f"policies are limited to {LARGEST_STORED:,} keys and items")
        warmup_requests(self.warmup, items)
