"""Read a column of HTTP statuses."""

import re

import numpy as np

from shufflelab.readers.values.amounts import BAD, amounts
from shufflelab.readers.values.columns import Column, Texts
from shufflelab.readers.values.interning import spellings

NO_RESPONSE = 0
_NO_RESPONSE = ("", "-", "-1", "000")
_WORDS = re.compile(r"^[A-Z_]+/| [A-Za-z].*")
"""Squid's result before a status, or the reason after it."""


def statuses(column: Column) -> np.ndarray:
    """Give each status; NO_RESPONSE where a log marks that there was none; and otherwise BAD.

    >>> statuses(Texts.of(["200", "TCP_IMS_HIT/304", "404 Not Found", "000", "-", "5000"])).tolist()
    [200, 304, 404, 0, 0, -1]
    """
    typed, spelling_of_row = spellings([column])
    texts = [_WORDS.sub("", text.strip()) for text in typed]
    codes = amounts(Texts.of(texts))
    codes[(codes < 100) | (codes >= 600)] = BAD
    codes[np.isin(texts, _NO_RESPONSE)] = NO_RESPONSE
    return codes[spelling_of_row]
