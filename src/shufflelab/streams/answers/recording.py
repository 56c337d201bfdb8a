"""Keep a trace on disk, for the answers that need more than one pass."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import repeat
from typing import Self

import numpy as np

from shufflelab.base.chunks import Chunk
from shufflelab.base.spool import Spool
from shufflelab.streams.generate.shuffles import CHUNK
from shufflelab.streams.simulators.tally import KeyCounts, Tally


class Recording:
    """A trace in nameless temporary files: 4 bytes a use, 8 more with sizes and 1 with fills."""

    def __init__(self, chunks: Iterable[Chunk], has_sizes: bool) -> None:
        self._ids, self._sizes, self._fills = Spool(np.uint32), Spool(np.int64), Spool(np.bool_)
        self.has_sizes, self.has_fills = has_sizes, False
        counts, total_bytes = KeyCounts(), Tally()
        for chunk in chunks:
            counts.add(chunk)
            ids, sizes, fills = chunk
            self._ids.append(ids)
            if has_sizes and sizes is not None:
                total_bytes.add(ids, sizes)
                self._sizes.append(sizes)
            if fills is not None:
                self.has_fills = True
                self._fills.append(fills)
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
        for spool in self._ids, self._sizes, self._fills:
            spool.file.close()

    def __iter__(self) -> Iterator[Chunk]:
        """Replay the trace. Several threads may do so at once."""
        sizes = self._sizes.pieces(CHUNK) if self.has_sizes else repeat(None)
        fills = self._fills.pieces(CHUNK) if self.has_fills else repeat(None)
        return map(Chunk, self._ids.pieces(CHUNK), sizes, fills)

    @property
    def object_bytes(self) -> np.ndarray:
        """Each key's mean size."""
        return np.rint(self.total_bytes / np.maximum(self.counts, 1)).astype(np.int64)

    def ids(self) -> Iterator[np.ndarray]:
        """Return the requests' keys alone."""
        if not self.has_fills:
            return self._ids.pieces(CHUNK)
        pieces = zip(self._ids.pieces(CHUNK), self._fills.pieces(CHUNK), strict=True)
        return filter(len, (ids[~fills] for ids, fills in pieces))

    def all_ids(self) -> np.ndarray:
        """Return every use's key in one array, which stays on disk."""
        return np.asarray(np.memmap(self._ids.file, np.uint32))
