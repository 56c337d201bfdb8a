"""An array that waits in a temporary file, so that memory does not follow its length."""

import tempfile
import threading
from collections.abc import Iterator
from typing import Self

import numpy as np


class Spool:
    """Values that are all written, and then read any number of times, by several threads at once.

    The file has no name, so a kill leaves nothing. With no `dtype`, the first values give it.

    >>> with Spool(np.uint32) as spool:
    ...     spool.append(np.arange(2))
    ...     spool.append(np.arange(3))
    ...     [piece.tolist() for piece in spool.pieces(4)]
    [[0, 1, 0, 1], [2]]
    """

    def __init__(self, dtype: type | None = None) -> None:
        self.file = tempfile.TemporaryFile()  # noqa: SIM115
        self.dtype = None if dtype is None else np.dtype(dtype)
        self._length, self._seeking = 0, threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.file.close()

    def __len__(self) -> int:
        return self._length

    def append(self, values: np.ndarray) -> None:
        """Write values behind the earlier ones."""
        values = np.ascontiguousarray(values, self.dtype)
        self.file.write(values.data)
        self.file.flush()
        self.dtype, self._length = values.dtype, self._length + len(values)

    def read(self, start: int, count: int) -> np.ndarray:
        """Return `count` values from index `start` on, or as many as are left."""
        values = np.empty(min(count, self._length - start), self.dtype)
        with self._seeking:
            self.file.seek(start * values.itemsize)
            self.file.readinto(values.data)
        return values

    def pieces(self, size: int) -> Iterator[np.ndarray]:
        """Yield all the values, `size` at a time."""
        for start in range(0, self._length, size):
            yield self.read(start, size)
