"""Read a column of sizes, counts or offsets."""

import re
from decimal import Decimal

import numpy as np

from shufflelab.base.units import THOUSAND_OR_ONE
from shufflelab.readers.values.columns import Column
from shufflelab.readers.values.interning import NUMBER, fingerprints, spellings

LARGEST = 2**48
BAD = -1
AS_WRITTEN = "write a whole number from 0 to 2^48, with no unit or thousands separator"
_DECIMAL = re.compile(r"\+?[0-9]+(\.[0-9]*)?([eE][+-]?[0-9]{1,2})?")


def amounts(column: Column, absent: int = BAD) -> np.ndarray:
    """Return whole numbers as int64, `absent` for "-" or nothing, and BAD for anything else.

    512.0 and 5.12e2 are 512; 1,024 and 1.024 are ambiguous.
    """
    words, kinds = fingerprints(column)
    values = words.astype(np.int64)
    odd = np.flatnonzero((kinds != NUMBER) | (words > LARGEST))
    if len(odd):
        # Each spelling is parsed once, since a whole column may have been saved as floats.
        texts, spelling_of_row = spellings([column[odd]])
        parsed = [_parse(text.strip(), absent) for text in texts]
        values[odd] = np.array(parsed)[spelling_of_row]
    return values


def _parse(text: str, absent: int) -> int:
    if not _DECIMAL.fullmatch(text) or THOUSAND_OR_ONE.fullmatch(text):
        return absent if text in ("", "-") else BAD
    number = Decimal(text)
    return int(number) if number <= LARGEST and number == int(number) else BAD
