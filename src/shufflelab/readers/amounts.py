"""Read a column of sizes or counts."""

import re
from collections.abc import Callable
from decimal import Decimal

import numpy as np

from shufflelab.errors import InputError
from shufflelab.readers.columns import Column, text_at
from shufflelab.readers.interning import NUMBER, Interner, fingerprints
from shufflelab.readers.table import quoted

LARGEST = 2**48
_DECIMAL = re.compile(r"\+?[0-9]+(\.[0-9]*)?([eE][+-]?[0-9]{1,2})?")
_THOUSAND_OR_ONE = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")


def amounts(column: Column, what: str, place: Callable[[int], str]) -> np.ndarray:
    """Give whole numbers as int64. 512.0 and 5.12e2 are 512; 1,024 and 1.024 are ambiguous."""
    words, kinds = fingerprints(column)
    values = words.astype(np.int64)
    odd = np.flatnonzero((kinds != NUMBER) | (words > LARGEST))
    if len(odd):
        # Each spelling is parsed once, since a whole column may have been saved as floats.
        spellings = Interner().ids(column[odd])
        firsts = odd[np.unique(spellings, return_index=True)[1]].tolist()
        parsed = [_parse(text_at(column, row).strip()) for row in firsts]
        if None in parsed:
            row = firsts[parsed.index(None)]
            raise InputError(
                f"{place(row)}: {quoted(text_at(column, row))} is not {what}; "
                "write a whole number from 0 to 2^48, with no unit or thousands separator"
            )
        values[odd] = np.array(parsed)[spellings]
    return values


def _parse(text: str) -> int | None:
    if not _DECIMAL.fullmatch(text) or _THOUSAND_OR_ONE.fullmatch(text):
        return None
    number = Decimal(text)
    return int(number) if number <= LARGEST and number == int(number) else None
