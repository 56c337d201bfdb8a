"""Turn files or arrays of requests into chunks of dense key ids."""

from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from shufflelab.base.ahead import read_ahead
from shufflelab.base.chunks import Chunk
from shufflelab.base.errors import InputError
from shufflelab.base.units import counted, first_few
from shufflelab.readers.account import Account
from shufflelab.readers.files.opening import each_opened, files_of, name_of
from shufflelab.readers.options import TraceOptions, carries_sizes, setting
from shufflelab.readers.tables import TABLES
from shufflelab.readers.traces import memory
from shufflelab.readers.traces.files import Requests

_MOST_BYTES = 2**62


class Trace:
    """Requests that can be read once. The counts are final when they have been."""

    def __init__(
        self,
        name: str,
        chunks: Iterator[Chunk],
        lines: Account,
        has_sizes: bool,
        has_fills: bool = False,
    ) -> None:
        self.name, self.lines, self.has_sizes, self.has_fills = name, lines, has_sizes, has_fills
        self.requests = self.fills = self.keys = 0
        self._unread = [chunks]

    def account(self) -> str:
        """Say how the trace was read."""
        counts = []
        if self.fills or self.requests != self.lines.kept:
            counts.append(counted(self.requests, "request"))
        if self.fills:
            counts.append(counted(self.fills, "write"))
        return self.lines.told(", ".join([*counts, counted(self.keys, "distinct key")]))

    def facts(self) -> dict[str, int | str]:
        """Return the same facts for summary.csv."""
        filled = {"fills": self.fills, "keys_with_fills": self.keys} if self.has_fills else {}
        return self.lines.facts() | filled

    def __iter__(self) -> Iterator[Chunk]:
        if not self._unread:
            raise RuntimeError("a trace can be read only once")
        return read_ahead(self._counted(self._unread.pop()))

    def _counted(self, chunks: Iterator[Chunk]) -> Generator[Chunk, None, None]:
        total_bytes = 0.0
        for chunk in chunks:
            fills = 0 if chunk.fills is None else int(np.count_nonzero(chunk.fills))
            self.requests, self.fills = self.requests + len(chunk.ids) - fills, self.fills + fills
            self.keys = max(self.keys, int(chunk.ids.max()) + 1)
            total_bytes += 0 if chunk.sizes is None else chunk.sizes.sum(dtype=float)
            if total_bytes > _MOST_BYTES:
                raise InputError(
                    f"{self.name}: its sizes add up to more than 2^62 bytes, the limit; "
                    "check that the column contains sizes, or use only part of the trace"
                )
            yield chunk
        if self.fills and not self.requests:
            raise InputError(
                f"{self.name}: has no requests, since {setting('fill')} marks every kept row as "
                f"a write; make it match only the writes, and let {setting('where')} keep the reads"
            )
        if not self.requests:
            raise InputError(
                f"{self.name}: has no requests; check that it is the right input, and complete"
            )


def read_trace(paths: Sequence[Path], options: TraceOptions, progress: bool = False) -> Trace:
    """Read files as one trace. Path("-") is standard input."""
    files, name = files_of(paths, options), first_few((name_of(Path(p)) for p in paths), most=3)
    has_sizes, lines = carries_sizes(files, options), Account()

    def read() -> Iterator[Chunk]:
        requests = Requests(options, has_sizes, lines)
        opened = each_opened(files, options, lines, progress)
        yield from requests.of(TABLES[chosen](source) for chosen, source in opened)
        requests.reader.check(name, lines)

    return Trace(name, read(), lines, has_sizes, has_fills=bool(options.fill))


def trace_of(keys: Any, sizes: Any = None) -> Trace:
    """Take keys from an array, a Series, a DataFrame (a key a row) or any iterable.

    >>> [chunk.ids.tolist() for chunk in trace_of(["b", "a", "b"])]
    [[0, 1, 0]]
    """
    return Trace("the trace", memory.requests(keys, sizes), Account(), has_sizes=sizes is not None)
