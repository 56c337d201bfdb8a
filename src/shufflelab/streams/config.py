"""A stream: generated from a distribution or by the user's function, or read from a trace."""

from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from shufflelab.base.errors import InputError
from shufflelab.base.functions import Function
from shufflelab.base.limits import LARGEST_STORED, is_unstored
from shufflelab.config.fields import Positive, Section, Share
from shufflelab.config.functions import one_function
from shufflelab.config.laws import Law, population
from shufflelab.config.reading import TraceReading
from shufflelab.config.sizes import CacheSizes, Unit
from shufflelab.readers.options import carries_sizes
from shufflelab.streams.answers.questions import StreamLikeConfig
from shufflelab.streams.generate.bursts import bursts


def _no_generator(name: str) -> Callable[..., Any]:
    raise InputError(
        f"there is no built-in stream generator named {name!r}; use keys and frequency instead"
    )


class Locality(Section):
    """Each key's requests come in bursts, instead of in a uniformly random order."""

    window: Share = Field(ge=1e-9)
    """The fraction of the stream over which one burst is spread. With 1, the order is random."""
    burst: Positive = Field(16, le=LARGEST_STORED)
    """The most requests in one burst."""


class StreamConfig(TraceReading, StreamLikeConfig):
    """Give `keys` and `frequency`, or a `generator`, or a `path`, or a `url`."""

    generator: Annotated[Function, *one_function(_no_generator)] | None = None
    """Your FILE.py:function, which makes a fresh stream for each trial."""
    keys: Positive | None = None
    """The number of keys, n. Not needed if `frequency` is a histogram."""
    frequency: Law | None = None
    """The distribution of how often each key occurs: {law: zipf, exponent: 0.8, mean: 10}."""
    locality: Locality | None = None
    """Also measure the stream with each key's requests in bursts: {window: 0.1}."""
    cache_unit: Unit | None = None
    """What cache sizes count: bytes if `size_column` is set or a size has a unit, else objects."""

    @property
    def size(self) -> tuple[int, int]:
        """The keys and items of a distribution; (0, 0) for a file or a generator."""
        if self.frequency is None:
            return 0, 0
        keys = population("keys", self.keys, self.frequency)
        return keys, self.frequency.total(keys)

    @property
    def trial_generator(self) -> Function | None:
        """The function that gives each trial an order of its own, with its args, if one does."""
        if self.locality:
            return Function(
                "bursts", "bursts", bursts, is_ours=True, args=self.locality.model_dump()
            )
        return super().trial_generator

    @property
    def has_sizes(self) -> bool:
        """Whether it is a trace that gives each request's bytes."""
        return self.is_file and carries_sizes(self.file_names, self.options)

    @property
    def cached_unit(self) -> str:
        """The name of what the cache stores, when its size counts keys."""
        return "blocks" if self.block_size else "objects"

    @property
    def caches(self) -> CacheSizes:
        """`cache_sizes`, with their unit."""
        return CacheSizes.parse(self.cache_sizes, self.cache_unit, self.options.names_sizes)

    def asked_objects(self, keys: int) -> list[int]:
        """Count the objects that each of `cache_sizes` holds, where the policies can be told."""
        if self.caches.in_bytes and self.block_size and self.policies:
            blocks = (size // self.block_size for size in self.caches.of(keys * self.block_size))
            return list(filter(None, blocks))
        return super().asked_objects(keys)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        ways = self.is_file + bool(self.frequency) + bool(self.generator)
        if ways != 1 or (self.keys and not self.frequency):
            raise ValueError("give either keys and frequency, or a generator, or a path, or a url")
        if self.locality and not self.frequency:
            raise ValueError(
                "locality applies only to a stream made from keys and frequency; give those, or "
                "remove locality"
            )
        if self.locality and is_unstored(*self.size):
            raise ValueError(f"locality is limited to {LARGEST_STORED:,} keys and items")
        if self.frequency:
            self._check_size(*self.size)
        if self.is_file:
            self.options.check(self.file_names)
        if self.fill and self.policies:
            raise ValueError(
                "policies other than LRU cannot simulate the writes that fill selects; remove "
                "policies or fill"
            )
        self.caches.check(self.has_sizes)
        return self
