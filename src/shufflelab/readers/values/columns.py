"""A batch of one column's values, in the forms that every format is brought to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.base.errors import InputError


@dataclass(frozen=True)
class Texts:
    """Value i is data[starts[i]:ends[i]]. An empty value is a missing one."""

    data: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    @staticmethod
    def within(buffer: Any, starts: np.ndarray, ends: np.ndarray) -> "Texts":
        """Mark values in a buffer."""
        # Spare bytes, so that compiled code may load eight at a time from within any value.
        return Texts(np.frombuffer(b"".join((buffer, bytes(8))), np.uint8), starts, ends)

    @staticmethod
    def of(values: Sequence[str]) -> "Texts":
        """Gather Python strings."""
        encoded = [value.encode(errors="surrogatepass") for value in values]
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        ends = lengths.cumsum()
        return Texts.within(b"".join(encoded), ends - lengths, ends)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: np.ndarray) -> "Texts":
        return replace(self, starts=self.starts[rows], ends=self.ends[rows])

    def starts_with(self, characters: bytes) -> np.ndarray:
        """Mark the values whose first byte is one of these."""
        return np.isin(self.data[self.starts], list(characters)) & (self.starts < self.ends)

    def trim(self) -> "Texts":
        """Drop the blanks around each value, in place."""
        _trim(self.data, self.starts, self.ends)
        return self


Column: TypeAlias = Texts | np.ndarray
"""An array is of uint64. The number 7 and the text "7" are the same value."""


@dataclass(frozen=True)
class Lists:
    """Row i contains elements[starts[i]:ends[i]]. There is at least one element in all."""

    elements: Column
    starts: np.ndarray
    ends: np.ndarray

    @staticmethod
    def of(elements: Column, lengths: np.ndarray) -> "Lists | Texts":
        """Cut the elements into rows. With no element, every row is a missing value."""
        ends = lengths.cumsum()
        if not len(elements):
            return Texts.within(b"", ends, ends)
        return Lists(elements, ends - lengths, ends)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: np.ndarray) -> "Lists":
        return replace(self, starts=self.starts[rows], ends=self.ends[rows])

    def has_gaps(self) -> np.ndarray:
        """Mark the rows in which an element is missing."""
        before = np.append(0, missing(self.elements).cumsum())
        return before[self.ends] > before[self.starts]

    def spread(self) -> tuple[np.ndarray, Column]:
        """Return each element with its row. An empty list gets one stand-in, for the row's sake."""
        lengths = np.maximum(self.ends - self.starts, 1)
        rows = np.repeat(np.arange(len(self)), lengths)
        places = np.arange(len(rows)) + (self.starts + lengths - lengths.cumsum())[rows]
        return rows, self.elements[np.minimum(places, len(self.elements) - 1)]


def spread(columns: Sequence[Any]) -> list[Any]:
    """Return a row for each element of the one column of lists, if there is such a column."""
    for lists in columns:
        if isinstance(lists, Lists):
            rows, elements = lists.spread()
            return [elements if column is lists else column[rows] for column in columns]
    return list(columns)


def text_at(column: Column | Lists, row: int) -> str:
    """Return one value as text; of a list, the first."""
    if isinstance(column, Lists):
        return text_at(column.elements, column.starts[row])
    if isinstance(column, Texts):
        return column.data[column.starts[row] : column.ends[row]].tobytes().decode(errors="replace")
    return str(column[row])


def joined_text_at(columns: Sequence[Column], row: int) -> str:
    """Return a value that spans columns, such as a date and a time, joined by spaces."""
    return " ".join(text_at(column, row) for column in columns)


def missing(column: Column | Lists) -> np.ndarray:
    """Mark the rows with no value."""
    if isinstance(column, Texts | Lists):
        return column.starts == column.ends
    return np.zeros(len(column), bool)


def equal(column: Column, value: str) -> np.ndarray:
    """Mark the rows that equal a value."""
    wanted = np.frombuffer(value.encode(errors="surrogateescape"), np.uint8)
    is_equal = np.zeros(len(column), bool)
    if isinstance(column, Texts):
        _mark_equal(column.data, column.starts, column.ends, wanted, is_equal)
    elif value.isdecimal() and str(int(value)) == value:
        is_equal = column == int(value)
    return is_equal


def from_numpy(values: np.ndarray) -> Column:
    """Convert a flat array. NaN is a missing value, and 7.0 is 7."""
    kind = values.dtype.kind
    if kind == "u" or (kind == "i" and values.min(initial=0) >= 0):
        return np.ascontiguousarray(values, f"{kind}8").view(np.uint64)
    if kind == "f":
        return _from_floats(values)
    if kind == "S":
        starts = np.arange(len(values)) * values.itemsize
        return Texts.within(values.tobytes(), starts, starts + np.strings.str_len(values))
    if kind == "i":
        import pyarrow as pa

        buffer = pa.py_buffer(np.ascontiguousarray(values, np.int64))
        return _as_texts(pa.Array.from_buffers(pa.int64(), len(values), [None, buffer]))
    if kind == "b":
        return from_numpy(np.where(values, b"true", b"false"))
    if kind in "UMm":
        return Texts.of(values.astype(str).tolist())
    raise InputError(f"values of type {values.dtype} cannot be keys; store integers or text")


def from_arrow(values: Any) -> Column | Lists:
    """Convert an Arrow array. Works on its buffers, since to_numpy would import pandas."""
    import pyarrow as pa

    if isinstance(values, pa.ChunkedArray):
        values = values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()
    if isinstance(values, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray):
        elements = from_arrow(values.flatten())
        if isinstance(elements, Lists):
            raise InputError("lists of lists cannot be keys; choose another column")
        lengths = values.value_lengths().fill_null(0).cast(pa.int64())
        return Lists.of(elements, np.frombuffer(lengths.buffers()[1], np.int64, len(values)))
    if not len(values):
        return Texts.of([])
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    if pa.types.is_decimal(values.type):
        # 7.000 is 7, as it is in a float.
        texts = ("" if v is None else f"{v:f}" for v in values.to_pylist())
        return Texts.of([t.rstrip("0").rstrip(".") if "." in t else t for t in texts])
    if isinstance(values, pa.ExtensionArray):
        if values.type.extension_name == "arrow.uuid":
            return Texts.of([str(v or "") for v in values.to_pylist()])
        values = values.storage
    if pa.types.is_timestamp(values.type) and values.type.tz:
        import pyarrow.compute

        # They are stored in UTC. To print them in their zone would take a database of zones.
        in_utc = values.cast(pa.timestamp(values.type.unit)).cast(pa.string())
        values = pyarrow.compute.binary_join_element_wise(in_utc, "Z", "")
    if pa.types.is_floating(values.type):
        return _from_floats(values.to_numpy(zero_copy_only=False))
    if pa.types.is_integer(values.type) and not values.null_count:
        dtype = np.dtype(str(values.type))
        return from_numpy(np.frombuffer(values.buffers()[1], dtype)[values.offset :][: len(values)])
    try:
        return _as_texts(values)
    except pa.ArrowNotImplementedError:
        raise InputError(
            f"values of type {values.type} cannot be keys; choose another column"
        ) from None


def _as_texts(values: Any) -> Texts:
    import pyarrow as pa

    if values.type not in (pa.binary(), pa.string()):
        values = values.cast(pa.binary() if "binary" in str(values.type) else pa.string())
    validity, offsets, data = values.buffers()
    rows = slice(values.offset, values.offset + len(values))
    bounds = np.frombuffer(offsets, np.int32, rows.stop + 1)
    starts, ends = bounds[rows].astype(np.int64), bounds[1:][rows].astype(np.int64)
    if values.null_count:
        valid = np.unpackbits(np.frombuffer(validity, np.uint8), bitorder="little")[rows]
        ends = np.where(valid, ends, starts)
    return Texts.within(data or b"", starts, ends)


def refuse_rounded(values: np.ndarray) -> None:
    """Stop at floats so large that distinct ids may have been rounded to one."""
    exact_below = 2 ** (np.finfo(values.dtype).nmant + 1)
    if (rounded := values[np.abs(values) >= exact_below]).size:
        raise InputError(
            f"{rounded[0]} is too large for {values.dtype}, which rounds different ids to one "
            "value; store them as integers or text"
        )


def _from_floats(values: np.ndarray) -> Column:
    refuse_rounded(values)
    if np.all(values == np.floor(values)):
        return from_numpy(values.astype(np.int64))
    return Texts.of([_float_as_text(value) for value in values])


def _float_as_text(value: float) -> str:
    if np.isnan(value):
        return ""
    return str(int(value)) if value % 1 == 0 else str(value)


@compiled
def _trim(data: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> None:
    for row in range(len(starts)):
        start, end = starts[row], ends[row]
        while start < end and (data[start] == 32 or 9 <= data[start] <= 13):
            start += 1
        while start < end and (data[end - 1] == 32 or 9 <= data[end - 1] <= 13):
            end -= 1
        starts[row], ends[row] = start, end


@compiled
def _mark_equal(
    data: np.ndarray, starts: np.ndarray, ends: np.ndarray, value: np.ndarray, is_equal: np.ndarray
) -> None:
    for row in range(len(starts)):
        if ends[row] - starts[row] == len(value):
            same = 0
            while same < len(value) and data[starts[row] + same] == value[same]:
                same += 1
            is_equal[row] = same == len(value)
