"""Number the keys of a trace that is already in memory."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import islice
from typing import Any

import numpy as np

from shufflelab.base.chunks import Chunk
from shufflelab.base.errors import InputError
from shufflelab.base.units import counted
from shufflelab.readers.tables.table import BATCH_ROWS, quoted
from shufflelab.readers.traces.rows import Rows
from shufflelab.readers.traces.sizes import with_whole_sizes
from shufflelab.readers.values.amounts import AS_WRITTEN, BAD, amounts
from shufflelab.readers.values.columns import Column, Texts, from_numpy, refuse_rounded, text_at
from shufflelab.readers.values.interning import KeyInterner
from shufflelab.readers.values.numbering import Numbering, missing_key


def requests(keys: Any, sizes: Any) -> Iterator[Chunk]:
    """Yield batches of ids, each with its sizes if there are any."""
    if sizes is None:
        yield from (Chunk(ids, None) for ids in _ids(keys))
        return
    if not isinstance(sizes, Iterable) or isinstance(sizes, str | bytes | Mapping | Set):
        raise InputError(f"the sizes are {sizes!r:.60}; pass one size for each request")
    if _is_reordered(keys, sizes):
        raise InputError(
            "the keys and the sizes have the same index in different orders; to pair them by "
            "index, pass sizes.loc[keys.index], and to pair them by position, sizes.to_numpy()"
        )
    sizes = np.asarray(sizes) if hasattr(sizes, "__array__") else np.fromiter(sizes, object)
    for rows in with_whole_sizes(_sized_rows(keys, sizes), ["sizes"], Counter()):
        assert rows.sizes is not None
        yield Chunk(rows.ids, rows.sizes[:, 0])


def _is_reordered(keys: Any, sizes: Any) -> bool:
    if not (hasattr(keys, "iloc") and hasattr(sizes, "iloc") and len(keys) == len(sizes)):
        return False
    return not keys.index.equals(sizes.index) and keys.index.isin(sizes.index).all()


def _sized_rows(keys: Any, sizes: np.ndarray) -> Iterator[Rows]:
    done, has_a_size = 0, False
    for ids in _ids(keys):
        if sizes.ndim == 1 and len(some := sizes[done : done + len(ids)]) == len(ids):
            parsed = amounts(column := _size_column(some), absent=0)
            if parsed[row := int(parsed.argmin())] == BAD:
                typed = quoted(text_at(column, row))
                raise InputError(f"size {done + row + 1:,}: {typed} is not a size; {AS_WRITTEN}")
            has_a_size = has_a_size or bool(parsed.any())
            yield Rows(ids, parsed.reshape(-1, 1), is_partial=np.zeros(len(ids), bool))
        done += len(ids)
    if sizes.shape != (done,):
        raise InputError(
            f"the sizes have the shape {sizes.shape}, but the trace has "
            f"{counted(done, 'request')}; pass one for each"
        )
    if done and not has_a_size:
        raise InputError(f"no request has a size (the first is {sizes[0]}); pass sizes in bytes")


def _ids(keys: Any) -> Iterator[np.ndarray]:
    if isinstance(keys, str | bytes | os.PathLike) or not isinstance(keys, Iterable):
        raise InputError(f"{keys!r:.60} is not a sequence of keys; pass a list or an array")
    if isinstance(keys, Mapping | Set):
        raise InputError(
            f"a {type(keys).__name__} has no order of requests; pass a list of keys, or "
            "pandas.DataFrame(columns). For a histogram, call "
            "shufflelab.stream(frequency={'law': 'histogram', 'counts': {...}}).model('lru_size')"
        )
    if hasattr(keys, "columns") and hasattr(keys, "iloc"):
        columns = [_array(keys.iloc[:, index]) for index in range(len(keys.columns))]
    elif hasattr(keys, "__array__"):
        array = _array(keys)
        if array.ndim not in (1, 2):
            raise InputError(f"the keys have the shape {array.shape}; pass one row per request")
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
        raise missing_key("NA")
    return np.asarray(values)


def _key_column(values: np.ndarray, numbering: Numbering) -> np.ndarray:
    if values.dtype.kind in "iu":
        # A negative number wraps round, and stays distinct among those of its type.
        return np.ascontiguousarray(values, f"{values.dtype.kind}8").view(np.uint64)
    if values.dtype.kind == "f":
        refuse_rounded(values)
        if np.isnan(values).any():
            raise missing_key("nan")
        return (values.astype(np.float64) + 0.0).view(np.uint64)  # -0.0 + 0.0 is 0.0
    return numbering.ids(values.tolist()).astype(np.uint64)


def _size_column(values: np.ndarray) -> Column:
    return from_numpy(values) if values.dtype.kind in "iuf" else Texts.of(list(map(str, values)))
