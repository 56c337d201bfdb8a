"""Numbers as people type them: 1e6, 1_000_000, 64MiB, 100Mbit/s."""

import csv
import math
import re
from collections.abc import Iterable
from decimal import Decimal

from shufflelab.base.errors import InputError

_QUANTITY = re.compile(r"\s*([+-]?(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?)\s*(\S*)\s*")
PREFIXES = {"": 1} | {
    letter + binary: base**power
    for power, letter in enumerate("kmgtp", start=1)
    for binary, base in (("", 1000), ("i", 1024))
}
LARGEST = 2**62
THOUSAND_OR_ONE = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
"""In many countries, the point in 1.024 separates the thousands."""


def split_commas(text: str) -> list[str]:
    """Split a,b,c. An item with a comma of its own goes in double quotes."""
    items = (
        item.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for item in row
    )
    return list(filter(None, items))


def parse_count(text: str) -> int:
    """Read a whole number that is not negative.

    >>> parse_count("1e6"), parse_count("1_000")
    (1000000, 1000)
    """
    number, unit = _split(text, "a whole number, such as 1000 or 1e6")
    if unit or number != number.to_integral_value():
        raise InputError(f"{text!r} is not a whole number; write one such as 1000 or 1e6")
    if THOUSAND_OR_ONE.fullmatch(text.strip()):
        raise InputError(f"{text!r} could be {int(number)} or {int(number)}000; write one of those")
    return _bounded(number, text)


def parse_bytes(text: str) -> int:
    """Read a size. kB, MB and GB are powers of 1000; KiB, MiB and GiB of 1024.

    >>> parse_bytes("1.5KiB"), parse_bytes("2 MB"), parse_bytes("100")
    (1536, 2000000, 100)
    """
    number, unit = _split(text, "a size, such as 512MB or 1GiB")
    prefix = unit.lower().removesuffix("b")
    if prefix not in PREFIXES or (unit and prefix == unit.lower()):
        raise InputError(f"{text!r} has an unknown unit; use B, kB, MB, GB, TB, KiB, MiB, GiB, TiB")
    return _bounded(number * PREFIXES[prefix], text)


def parse_rate(text: str) -> float:
    """Read a speed, in bytes a second. The unit is required, since bits and bytes both occur.

    >>> parse_rate("100Mbit/s"), parse_rate("1Gbps"), parse_rate("50MB/s")
    (12500000.0, 125000000.0, 50000000.0)
    """
    number, unit = _split(text, "a speed, such as 100Mbit/s or 50MB/s")
    match = re.fullmatch(r"([kmgtKMGT]i?)?(bit|b|B)(/s|ps)?", unit)
    if not match or number <= 0:
        raise InputError(f"{text!r} is not a speed; write one such as 100Mbit/s or 50MB/s")
    if re.fullmatch(r"[mgt]b(/s)?", unit):  # typed without regard to case, which tells them apart
        prefix = f"{number}{unit[0].upper()}"
        raise InputError(f"{text!r} could be bits or bytes; write {prefix}bit/s or {prefix}B/s")
    return float(number * PREFIXES[(match[1] or "").lower()]) / (1 if match[2] == "B" else 8)


def parse_size(text: str) -> int:
    """Read the size of a cache or a buffer: a count, or bytes with their unit."""
    size = parse_bytes(text) if has_unit(text) else parse_count(text)
    if size < 1:
        raise InputError(f"{text!r} is too small; a size must be at least 1")
    return size


def parse_block_size(text: str) -> int:
    """Read the size of a disk block. People write 4kB for 4,096 bytes, and a disk has no 4,000."""
    if decimal := re.fullmatch(r"\s*(\d+) ?([km])b?\s*", text, re.IGNORECASE):
        size = int(decimal[1]) * PREFIXES[decimal[2].lower()]
        raise InputError(
            f"{text!r} is {size:,} bytes, which is rare for a block; write "
            f"{decimal[1]}{decimal[2].upper()}iB, or {size} if you mean that"
        )
    return parse_size(text)


def parse_share(text: str) -> float:
    """Read a ratio between 0 and 1.

    >>> parse_share("0.05"), parse_share("5%")
    (0.05, 0.05)
    """
    number, unit = _split(text, "a ratio, such as 0.05 or 5%")
    share = number / 100 if unit == "%" else number
    if unit not in ("", "%") or not 0 <= share <= 1:
        raise InputError(f"{text!r} is not a ratio between 0 and 1; write one such as 0.05 or 5%")
    return float(share)


def has_unit(text: str) -> bool:
    """Return whether the text is a number with a suffix, such as "100B", "10k" or "5%"."""
    match = _QUANTITY.fullmatch(text)
    return bool(match and match[2])


def format_bytes(size: float) -> str:
    """Format a number of bytes in binary units, to four significant digits.

    >>> format_bytes(1536), format_bytes(12)
    ('1.5 KiB', '12 B')
    """
    units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"]
    power = min(max(int(size).bit_length() - 1, 0) // 10, len(units) - 1)
    return f"{size / 1024**power:.4g} {units[power]}"


def counted(count: int, noun: str) -> str:
    """Put a count before a noun, in the singular or the plural.

    >>> counted(1, "row"), counted(2000, "row")
    ('1 row', '2,000 rows')
    """
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def first_few(items: Iterable[object], most: int = 30) -> str:
    """List some things, and count the rest.

    >>> first_few("abcd", most=2)
    'a, b and 2 more'
    """
    texts = list(map(str, items))
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if texts[most:] else "")


def two_digits(number: float | None) -> str:
    """Round a number to two significant digits, with no exponent. A missing one gives "".

    >>> two_digits(0.000012345), two_digits(0.5), two_digits(1234.0)
    ('0.000012', '0.5', '1,200')
    """
    if number is None or math.isnan(number):
        return ""
    return f"{float(f'{number:.2g}'):,.7f}".rstrip("0").rstrip(".")


def _split(text: str, expected: str) -> tuple[Decimal, str]:
    match = _QUANTITY.fullmatch(text)
    if not match:
        raise InputError(f"{text!r} is not {expected}")
    return Decimal(match[1].replace("_", "")), match[2]


def _bounded(number: Decimal, text: str) -> int:
    if not 0 <= number <= LARGEST:
        raise InputError(f"{text!r} is out of range; it must lie between 0 and 2^62")
    return int(number)


def in_words(items: Iterable[str]) -> str:
    """List some things.

    >>> in_words("abc"), in_words("a")
    ('a, b and c', 'a')
    """
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last
