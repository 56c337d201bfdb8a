"""Sizes as they are typed: 10k, 1GiB, 10%. The config, the commands and the API share the rules."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Literal, NamedTuple

from shufflelab.base import units
from shufflelab.base.errors import InputError

Unit = Literal["objects", "bytes"]
Amount = int | str
"""A whole number, or a percentage such as "10%" of a total that is not yet known."""

_SHORTHAND = re.compile(r".*[\d.] ?[kKMGT]")


class CacheSizes(NamedTuple):
    """Cache sizes, all in one unit."""

    sizes: list[Amount]
    in_bytes: bool

    @classmethod
    def parse(cls, typed: Iterable[object], unit: Unit | None, sizes_named: bool) -> "CacheSizes":
        """Parse cache sizes, and decide whether they count objects or bytes.

        `unit` decides, if given. Otherwise they are bytes if any size has a unit of bytes, or if
        `sizes_named`: the user said where to find the requests' sizes.
        """
        texts = [str(size) for size in typed]
        with_unit = [text for text in texts if is_bytes(text)]
        if with_unit and unit == "objects":
            raise InputError(
                f"{with_unit[0]!r} is a size in bytes, but the cache unit is set to objects; "
                "change one of them"
            )
        in_bytes = unit == "bytes" if unit else bool(with_unit) or sizes_named
        return cls([parse_cache_size(text) for text in texts], in_bytes)

    def of(self, whole: int) -> list[int]:
        """Resolve percentages against `whole`: the number of distinct keys, or their bytes.

        >>> CacheSizes.parse(["10k", "10%", "0.1%"], None, False).of(385)
        [10000, 38, 1]
        """
        return [max(_part(size, whole), 1) for size in self.sizes]

    def check(self, has_sizes: bool) -> None:
        """Raise InputError if the cache sizes are bytes and the trace has no request sizes."""
        if self.in_bytes and not has_sizes:
            raise InputError(
                "cache sizes in bytes need a trace with each request's size; "
                "name its column with --size-column (size_column: in a config; request_bytes in "
                "Python), or give sizes in objects"
            )


def parse_amount(text: str) -> Amount:
    """Read a count, in which k, M, G and T are powers of 1000, or a share.

    >>> [parse_amount(text) for text in ("1e3", "1.5M", "20 %")]
    [1000, 1500000, '20%']
    """
    text = text.strip()
    if text.endswith("%"):
        units.parse_share(text)
        return text.replace(" ", "")
    return units.parse_bytes(f"{text}B") if _SHORTHAND.fullmatch(text) else units.parse_count(text)


def is_bytes(text: str) -> bool:
    """Return whether a size is in bytes ("1kB"), not a count ("1k") or a share ("1%")."""
    text = text.strip()
    return units.has_unit(text) and not text.endswith("%") and not _SHORTHAND.fullmatch(text)


def parse_cache_size(text: str) -> Amount:
    """Read a count, bytes with their unit, or a share."""
    size = units.parse_bytes(text) if is_bytes(text) else parse_amount(text)
    if not (units.parse_share(size) if isinstance(size, str) else size):
        raise InputError(f"{text!r} is too small; a size must be at least 1")
    return size


def parse_buffer_size(text: str) -> int:
    """Read a count, or bytes with their unit."""
    size = parse_cache_size(text)
    if isinstance(size, str):
        raise InputError(
            f"a buffer size cannot be a percentage such as {text}; give a number of key-value "
            "pairs, or bytes with a unit"
        )
    return size


def parse_merge_factor(text: str) -> int:
    """Read the most runs that one merge can take."""
    if (factor := units.parse_count(text)) < 2:
        raise InputError(f"a merge factor of {factor} merges nothing; it must be at least 2")
    return factor


def buffer_pairs(typed: Iterable[object], pair_bytes: int | None) -> list[int]:
    """Parse buffer sizes as numbers of pairs. A size in bytes is rounded down to whole pairs."""
    buffers = []
    for text in map(str, typed):
        pairs = parse_buffer_size(text)
        if is_bytes(text):
            if not pair_bytes:
                raise InputError(
                    f"a buffer of {text} needs the size of one key-value pair; give --pair-bytes "
                    "(pair_bytes: in a config)"
                )
            pairs //= pair_bytes
            if not pairs:
                raise InputError(
                    f"a buffer of {text} is smaller than one pair of {pair_bytes} bytes; give a "
                    "larger buffer"
                )
        buffers.append(pairs)
    return buffers


def warmup_requests(warmup: Amount, requests: int) -> int:
    """Count the requests of the warm-up. Refuse one that leaves nothing to count."""
    skipped = _part(warmup, requests)
    if skipped >= requests:
        raise InputError(
            f"a warm-up of {skipped:,} leaves none of the {requests:,} requests to count; "
            "lower --warmup (warmup: in a config)"
        )
    return skipped


def whole_part(share: float, whole: int) -> int:
    """Return share × whole, rounded down, in exact arithmetic: 0.29 of 100 is 29, not 28."""
    return int(Fraction(str(share)) * whole)


def _part(amount: Amount, whole: int) -> int:
    return whole_part(units.parse_share(amount), whole) if isinstance(amount, str) else amount
