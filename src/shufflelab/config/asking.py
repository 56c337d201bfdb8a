"""Read the sizes in a question. The config, the command line and the API share these rules."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from shufflelab import units
from shufflelab.errors import InputError

Unit = Literal["objects", "bytes"]


class CacheSizes(NamedTuple):
    """Cache sizes, all in one unit."""

    sizes: list[int]
    in_bytes: bool

    @classmethod
    def parse(cls, typed: Iterable[object], unit: Unit | None, sizes_named: bool) -> "CacheSizes":
        """Take sizes as bytes if one has a unit or the user named the requests' sizes."""
        texts = [str(size) for size in typed]
        with_unit = [text for text in texts if units.has_unit(text)]
        if with_unit and unit == "objects":
            raise InputError(f"{with_unit[0]!r} is bytes, but the unit is set to objects")
        in_bytes = unit == "bytes" if unit else bool(with_unit) or sizes_named
        return cls([units.parse_size(text) for text in texts], in_bytes)

    @property
    def in_objects(self) -> list[int]:
        """The sizes, unless they are bytes."""
        return [] if self.in_bytes else self.sizes

    def check(self, has_sizes: bool) -> None:
        """Refuse bytes for a trace that has none."""
        if self.in_bytes and not has_sizes:
            raise InputError(
                "cache sizes in bytes need a trace with each request's size; "
                "name its column with --size-column (size_column: in a config)"
            )


def buffer_pairs(typed: Iterable[object], pair_bytes: int | None) -> list[int]:
    """Give buffers in pairs. One with a unit is bytes, and holds the whole pairs that fit."""
    buffers = []
    for text in map(str, typed):
        pairs = units.parse_size(text)
        if units.has_unit(text):
            if not pair_bytes:
                raise InputError(
                    f"a buffer of {text} needs the size of a pair: --pair-bytes "
                    "(pair_bytes: in a config)"
                )
            pairs //= pair_bytes
            if not pairs:
                raise InputError(f"a buffer of {text} cannot hold one pair of {pair_bytes} bytes")
        buffers.append(pairs)
    return buffers


def check_warmup(warmup: int, requests: int) -> None:
    """Refuse a warm-up that leaves nothing to count."""
    if warmup >= requests:
        raise InputError(
            f"a warm-up of {warmup:,} leaves none of the {requests:,} requests to count; "
            "lower --warmup (warmup: in a config)"
        )
