"""Rows that wait in a temporary file, so that memory does not follow their number."""

import tempfile
from collections.abc import Iterator
from typing import Self

import numpy as np

from shufflelab.readers.tables.table import BATCH_ROWS
from shufflelab.readers.traces.rows import Rows


class Spool:
    """Rows that are all written, and then read. The file has no name, so a kill leaves nothing."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self.dtype, self._length = np.dtype([]), 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return self._length

    def append(self, records: np.ndarray) -> None:
        """Write rows, as `Rows.records` gives them."""
        self._file.write(records.data)
        self.dtype, self._length = records.dtype, self._length + len(records)

    def read(self, start: int, count: int) -> np.ndarray:
        """Give so many records from this one on, or as many as are left."""
        records = np.empty(min(count, self._length - start), self.dtype)
        self._file.seek(start * self.dtype.itemsize)
        self._file.readinto(records.data)
        return records

    def __iter__(self) -> Iterator[Rows]:
        for start in range(0, self._length, BATCH_ROWS):
            yield Rows.of(self.read(start, BATCH_ROWS))
