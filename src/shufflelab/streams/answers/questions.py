"""The keys that streams and graphs share: the questions to ask of a stream of keys."""

from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from shufflelab.base.functions import Function
from shufflelab.base.limits import LARGEST_STORED, MOST_ITEMS, MOST_KEYS, MOST_SEARCHED, is_unstored
from shufflelab.config import fields
from shufflelab.config.functions import as_typed, some_functions
from shufflelab.config.sizes import CacheSizes, buffer_pairs, warmup_requests
from shufflelab.config.workload import FileConfig
from shufflelab.streams.simulators.policies import chosen

_SIZES = fields.one_or_many("integer", "string")


class StreamLikeConfig(FileConfig):
    """A stream, or a graph, whose crawl's destinations are a stream."""

    generator: Function | None = None
    args: Annotated[dict[str, Any], BeforeValidator(as_typed)] = {}  # noqa: RUF012 (pydantic copies a default)
    """The generator's arguments, by name: {n: 10000, m: 5}."""
    cache_sizes: Annotated[tuple[fields.CacheSize, ...], *_SIZES] = ()
    """Cache sizes whose miss ratios go in answers.csv: 10k, 1GiB, or 10% of all the keys."""
    policies: Annotated[tuple[Function, ...], *some_functions(chosen)] = ()
    """Eviction policies besides LRU: fifo, random, sieve, s3fifo, optimal, or FILE.py:function."""
    policy_sizes: Annotated[tuple[fields.Positive, ...], *_SIZES] = ()
    """Simulate `policies` only at these sizes and at `cache_sizes`, not along the whole curve."""
    warmup: fields.Amount = 0
    """How many requests at the start to leave out of the miss ratio: a number, or a share (20%)."""
    target_miss_ratio: Annotated[
        tuple[fields.Share, ...], *fields.one_or_many("number", "string")
    ] = ()
    """Find the smallest cache with at most this miss ratio."""
    buffer_sizes: Annotated[tuple[fields.BufferSize, ...], *_SIZES] = ()
    """A merge sort's buffer sizes, for answers.csv: in key-value pairs, or in bytes with a unit."""
    pair_bytes: fields.Bytes | None = None
    """The size in bytes of one key-value pair, which is needed to give disk I/O in bytes."""
    target_disk_io: Annotated[tuple[fields.Size, ...], *_SIZES] = ()
    """Find the smallest sort buffer that needs at most this many bytes of disk I/O."""
    merge_factor: fields.MergeFactor | None = None
    """The most sorted runs that one merge can take. The figure disk_io then counts every pass."""

    @property
    def size(self) -> tuple[int, int]:
        """The keys and items that it generates; (0, 0) if only the data can tell."""
        raise NotImplementedError

    @property
    def cached_unit(self) -> str:
        """The name of what the cache stores, when its size counts keys."""
        return "objects"

    @property
    def caches(self) -> CacheSizes:
        """`cache_sizes`, with their unit."""
        return CacheSizes.parse(self.cache_sizes, None, sizes_named=False)

    @property
    def buffers(self) -> list[int]:
        """`buffer_sizes`, in pairs."""
        return buffer_pairs(self.buffer_sizes, self.pair_bytes)

    @property
    def trial_generator(self) -> Function | None:
        """The function that makes each trial's data, with its args, if one does."""
        return self.generator and replace(self.generator, args=self.args)

    @property
    def has_own_order(self) -> bool:
        """Whether it is a file, or a function orders each trial's data."""
        return self.is_file or self.trial_generator is not None

    @property
    def functions(self) -> list[Function]:
        """The generator, if there is one, and the policies."""
        return [*filter(None, [self.trial_generator]), *self.policies]

    def asked_objects(self, keys: int) -> list[int]:
        """Count the objects that each of `cache_sizes` stores; empty for sizes in bytes."""
        return [] if self.caches.in_bytes else self.caches.of(keys)

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if self.args and not self.generator:
            raise ValueError(
                "args are passed to a generator, but there is no generator; add one, or remove args"
            )
        if self.policy_sizes and not self.policies:
            raise ValueError(
                "policy_sizes applies to the policies other than LRU, but there are none; add "
                "policies, or remove policy_sizes"
            )
        if self.target_disk_io and not self.pair_bytes:
            raise ValueError("target_disk_io needs pair_bytes, the size of a key and its value")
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
            raise ValueError(
                f"target_miss_ratio and target_disk_io are limited to {MOST_SEARCHED:,} items; "
                "remove them, or make the workload smaller"
            )
        if self.policies and is_unstored(keys, items):
            raise ValueError(f"policies are limited to {LARGEST_STORED:,} keys and items")
        warmup_requests(self.warmup, items)
