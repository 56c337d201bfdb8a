"""Keep a trace on disk, for the answers that need more than one pass."""

import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import repeat
from typing import Self

import numpy as np

from shufflelab.base.chunks import Chunk
from shufflelab.streams.generate.shuffles import CHUNK
from shufflelab.streams.tally import KeyCounts, Tally


class Recording:
    """A trace in nameless temporary files: 4 bytes a use, 8 more with sizes and 1 with fills."""

    def __init__(self, chunks: Iterable[Chunk], has_sizes: bool) -> None:
        self._ids, self._sizes, self._fills = _Tape(np.uint32), _Tape(np.int64), _Tape(np.bool_)
        self.has_sizes, self.has_fills = has_sizes, False
        counts, total_bytes = KeyCounts(), Tally()
        for chunk in chunks:
            counts.add(chunk)
            ids, sizes, fills = chunk
            self._ids.write(ids)
            if has_sizes and sizes is not None:
                total_bytes.add(ids, sizes)
                self._sizes.write(sizes)
            if fills is not None:
                self.has_fills = True
                self._fills.write(fills)
        self.counts, self.total_bytes = counts.uses, total_bytes.weights.copy()
        """Of each key, with its fills."""
        self.frequencies = counts.requested()

    @classmethod
    def of(cls, trace: Iterable[Chunk], has_sizes: bool) -> AbstractContextManager["Recording"]:
        """Record a trace, unless it is a recording already."""
        return nullcontext(trace) if isinstance(trace, Recording) else cls(trace, has_sizes)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        for tape in self._ids, self._sizes, self._fills:
            tape.file.close()

    def __iter__(self) -> Iterator[Chunk]:
        """Give the trace again. Several threads may do so at once."""
        sizes = self._sizes if self.has_sizes else repeat(None)
        return map(Chunk, self._ids, sizes, self._fills if self.has_fills else repeat(None))

    @property
    def object_bytes(self) -> np.ndarray:
        """Each key's mean size."""
        return np.rint(self.total_bytes / np.maximum(self.counts, 1)).astype(np.int64)

    def ids(self) -> Iterator[np.ndarray]:
        """Give the requests' keys alone."""
        if not self.has_fills:
            return iter(self._ids)
        return filter(len, (ids[~fills] for ids, fills in zip(self._ids, self._fills, strict=True)))

    def all_ids(self) -> np.ndarray:
        """Give every use's key in one array, which stays on disk."""
        return np.asarray(np.memmap(self._ids.file, np.uint32))


class _Tape:
    """Values on disk, which are written and then read any number of times."""

    def __init__(self, dtype: type) -> None:
        self.file, self._dtype = tempfile.TemporaryFile(), np.dtype(dtype)  # noqa: SIM115
        self._length, self._seeking = 0, threading.Lock()

    def write(self, values: np.ndarray) -> None:
        self.file.write(np.ascontiguousarray(values, self._dtype).data)
        self.file.flush()
        self._length += len(values)

    def __iter__(self) -> Iterator[np.ndarray]:
        for start in range(0, self._length, CHUNK):
            piece = np.empty(min(CHUNK, self._length - start), self._dtype)
            with self._seeking:
                self.file.seek(start * self._dtype.itemsize)
                self.file.readinto(piece.data)
            yield piece
