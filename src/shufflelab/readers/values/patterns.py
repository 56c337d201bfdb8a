"""Match a column's values against a pattern, in which * stands for any text."""

import re

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.readers.values.columns import Column, Texts, equal, from_numpy

_ANY_TEXT = -1


def matches(column: Column, pattern: str) -> np.ndarray:
    r"""Mark the rows whose whole value fits. \* is a star itself.

    >>> matches(Texts.of(["/api/a", "/a/api/", "*"]), "/api/*").tolist()
    [True, False, False]
    """
    pieces = [piece.replace("\\*", "*") for piece in re.split(r"(?<!\\)\*", pattern)]
    if len(pieces) == 1:
        return equal(column, pieces[0])
    texts = column if isinstance(column, Texts) else from_numpy(column.astype("S20"))
    assert isinstance(texts, Texts)
    codes = [c for piece in pieces for c in (_ANY_TEXT, *piece.encode(errors="surrogateescape"))]
    return _fit(texts.data, texts.starts, texts.ends, np.array(codes[1:]))


@compiled
def _fit(data: np.ndarray, starts: np.ndarray, ends: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """On a mismatch, let the latest * take one more byte. No earlier * need be tried again."""
    fits = np.empty(len(starts), np.bool_)
    for row in range(len(starts)):
        at, code, after_star, star_ends = starts[row], 0, -1, 0
        while at < ends[row]:
            if code < len(codes) and codes[code] == _ANY_TEXT:
                code += 1
                after_star, star_ends = code, at
            elif code < len(codes) and codes[code] == data[at]:
                at, code = at + 1, code + 1
            elif after_star >= 0:
                star_ends += 1
                at, code = star_ends, after_star
            else:
                break
        while code < len(codes) and codes[code] == _ANY_TEXT:
            code += 1
        fits[row] = at == ends[row] and code == len(codes)
    return fits
