"""Read a column of HTTP statuses."""

import re

import numpy as np

from shufflelab.readers.values.amounts import BAD
from shufflelab.readers.values.columns import Column, text_at
from shufflelab.readers.values.interning import spellings

NO_RESPONSE = 0
_STATUS = re.compile(r"(?:\w+/)?(\d{3})(?:\.0+| [A-Za-z].*)?")
_NO_RESPONSE = ("", "-", "-1")


def statuses(column: Column) -> np.ndarray:
    """Give each status; NO_RESPONSE where a log marks that there was none; and otherwise BAD.

    >>> from shufflelab.readers.values.columns import Texts
    >>> statuses(Texts.of(["200", "TCP_IMS_HIT/304", "404 Not Found", "000", "-", "5000"])).tolist()
    [200, 304, 404, 0, 0, -1]
    """
    firsts, spelling_of_row = spellings([column])
    parsed = [_parse(text_at(column, row).strip()) for row in firsts.tolist()]
    return np.array(parsed, np.int64)[spelling_of_row]


def _parse(text: str) -> int:
    if not (found := _STATUS.fullmatch(text)):
        return NO_RESPONSE if text in _NO_RESPONSE else BAD
    code = int(found[1])
    return code if code == NO_RESPONSE or 100 <= code < 600 else BAD
