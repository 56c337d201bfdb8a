"""A stream: generated from a law, or read from the user's trace."""

from typing import Self

from pydantic import model_validator

from shufflelab.config.fields import Positive
from shufflelab.config.laws import Law, population
from shufflelab.config.reading import TraceReading
from shufflelab.config.sizes import CacheSizes, Unit
from shufflelab.readers.options import carries_sizes
from shufflelab.streams.questions import StreamLikeConfig


class StreamConfig(TraceReading, StreamLikeConfig):
    """Give `keys` and `frequency`, or a `path`, or a `url`."""

    keys: Positive | None = None
    """n, the number of keys. A histogram gives its own."""
    frequency: Law | None = None
    """How often each key occurs."""
    cache_unit: Unit | None = None
    """What cache sizes count. By default bytes, if `size_column` is set or a size has a unit."""

    @property
    def size(self) -> tuple[int, int]:
        """The keys and items of a generated stream; (0, 0) for a file."""
        if self.frequency is None:
            return 0, 0
        keys = population("keys", self.keys, self.frequency)
        return keys, self.frequency.total(keys)

    @property
    def has_sizes(self) -> bool:
        """Whether it is a trace that gives each request's bytes."""
        return self.is_file and carries_sizes(self.file_names, self.options)

    @property
    def cached_unit(self) -> str:
        """What a cache of so many keys is said to hold."""
        return "blocks" if self.block_size else "objects"

    @property
    def caches(self) -> CacheSizes:
        """`cache_sizes`, with their unit."""
        return CacheSizes.parse(self.cache_sizes, self.cache_unit, self.options.names_sizes)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.is_file == (self.frequency is not None) or (self.is_file and self.keys):
            raise ValueError("give either keys and frequency, or a path, or a url")
        if self.frequency:
            self._check_size(*self.size)
        if self.is_file:
            self.options.check(self.file_names)
        if self.fill and self.policies:
            raise ValueError(
                "the other policies take every row for a request; remove them, or fill"
            )
        self.caches.check(self.has_sizes)
        return self
