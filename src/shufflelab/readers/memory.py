"""Number keys that are already in memory. Objects are the same key if Python finds them equal."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import Any

import numpy as np

from shufflelab.errors import InputError
from shufflelab.readers.amounts import amounts
from shufflelab.readers.columns import Column, Texts, from_numpy, refuse_rounded
from shufflelab.readers.interning import KeyInterner
from shufflelab.readers.table import BATCH_ROWS, counting


def requests(keys: Any, sizes: Any) -> Iterator[tuple[np.ndarray, np.ndarray | None]]:
    """Yield batches of ids, each with its sizes if there are any."""
    if sizes is None:
        yield from ((ids, None) for ids in _ids(keys))
        return
    if not isinstance(sizes, Iterable) or isinstance(sizes, str):
        raise InputError(f"the sizes are {sizes!r}; pass one size for each request")
    sizes = np.asarray(sizes if hasattr(sizes, "__len__") else list(sizes))
    done = 0
    for ids in _ids(keys):
        if sizes.ndim == 1 and len(some := sizes[done : done + len(ids)]) == len(ids):
            yield ids, amounts(_size_column(some), "a size in bytes", counting("size", done))
        done += len(ids)
    if sizes.shape != (done,):
        raise InputError(f"{done:,} keys have sizes of shape {sizes.shape}; pass one for each")


class Numbering(defaultdict[Any, int]):
    """Gives Python objects ids in order of first appearance."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def ids(self, keys: Iterable[Any]) -> np.ndarray:
        """Give each key's id, as uint32."""
        known = len(self)
        try:
            ids = np.fromiter(map(self.__getitem__, keys), np.uint32)
        except TypeError as error:
            raise InputError(
                f"a key cannot be used ({error}); pass numbers, text or tuples"
            ) from None
        for key in islice(reversed(self), len(self) - known):
            if _is_missing(key):
                raise _missing(key)
        return ids


def _ids(keys: Any) -> Iterator[np.ndarray]:
    if isinstance(keys, str | bytes | os.PathLike) or not isinstance(keys, Iterable):
        raise InputError(f"{keys!r:.60} is not a sequence of keys; pass a list or an array")
    if hasattr(keys, "columns") and hasattr(keys, "iloc"):
        columns = [_array(keys.iloc[:, index]) for index in range(len(keys.columns))]
    elif hasattr(keys, "__array__"):
        array = _array(keys)
        if array.ndim not in (1, 2):
            raise InputError(f"the keys have the shape {array.shape}; pass one row a request")
        columns = list(array.T) if array.ndim == 2 else [array]
    else:
        numbering, rest = Numbering(), iter(keys)
        while len(ids := numbering.ids(islice(rest, BATCH_ROWS))):
            yield ids
        return
    interner, numberings = KeyInterner(len(columns)), [Numbering() for _ in columns]
    for start in range(0, len(columns[0]) if columns else 0, BATCH_ROWS):
        parts = [column[start : start + BATCH_ROWS] for column in columns]
        yield interner.ids(list(map(_key_column, parts, numberings)))


def _array(values: Any) -> np.ndarray:
    # As an array, a nullable integer column with a gap would become floats.
    if hasattr(values, "isna") and values.isna().any():
        raise _missing("NA")
    return np.asarray(values)


def _key_column(values: np.ndarray, numbering: Numbering) -> np.ndarray:
    if values.dtype.kind in "iu":
        # A negative number wraps round, and stays distinct among those of its type.
        return np.ascontiguousarray(values, f"{values.dtype.kind}8").view(np.uint64)
    if values.dtype.kind == "f":
        refuse_rounded(values)
        if np.isnan(values).any():
            raise _missing("nan")
        return (values.astype(np.float64) + 0.0).view(np.uint64)  # -0.0 + 0.0 is 0.0
    return numbering.ids(values.tolist()).astype(np.uint64)


def _size_column(values: np.ndarray) -> Column:
    return from_numpy(values) if values.dtype.kind in "iuf" else Texts.of(list(map(str, values)))


def _is_missing(key: Any) -> bool:
    # pandas' NA compares as itself, and NaN and NaT as unequal.
    return key is None or ((same := key == key) is not True and (str(same) == "<NA>" or not same))


def _missing(key: Any) -> InputError:
    return InputError(
        f"a key is missing ({key}); drop or fill such rows. If pandas read the text NA or null "
        "as missing, pass keep_default_na=False to it"
    )
