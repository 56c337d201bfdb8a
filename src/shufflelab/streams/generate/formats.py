"""A stream's file formats."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.base.trials import Trials
from shufflelab.readers.options import TraceOptions
from shufflelab.readers.tables.binary import ORACLE
from shufflelab.streams.config import StreamConfig
from shufflelab.streams.generate import rows
from shufflelab.streams.generate.output import format_of, opened
from shufflelab.streams.generate.source import keys_of_trial

_AT_ONCE = 1 << 20


class Keys(NamedTuple):
    """A stream that can be read once."""

    keys: int
    items: int
    chunks: Iterator[np.ndarray]
    folder: Path
    """Where there is room for a copy."""

    @property
    def pieces(self) -> rows.Pieces:
        """The stream, as a table of one column."""
        return ([ids] for ids in self.chunks)


def _text(head: str, row: str) -> Callable[[Keys, BinaryIO], None]:
    def write(stream: Keys, out: BinaryIO) -> None:
        out.write(head.encode())
        rows.text(out, row, stream.pieces)

    return write


def _oracle(stream: Keys, out: BinaryIO) -> None:
    """Each record tells when its key comes next, so a copy on disk is passed backwards first."""
    with (
        tempfile.TemporaryFile(dir=stream.folder) as keys,
        tempfile.TemporaryFile(dir=stream.folder) as nexts,
    ):
        keys.writelines(ids.data for ids in stream.chunks)
        coming, starts = np.full(stream.keys, -1, np.int64), range(0, stream.items, _AT_ONCE)
        for start in reversed(starts):
            keys.seek(4 * start)
            nexts.seek(8 * start)
            nexts.write(
                _next_uses(np.frombuffer(keys.read(4 * _AT_ONCE), np.uint32), start, coming).data
            )
        keys.seek(0)
        nexts.seek(0)
        for _ in starts:
            ids = np.frombuffer(keys.read(4 * _AT_ONCE), np.uint32)
            records = np.zeros(len(ids), ORACLE)
            records["id"], records["size"] = ids, 1
            records["next"] = np.frombuffer(nexts.read(8 * _AT_ONCE), np.int64)
            out.write(records.tobytes())


@compiled
def _next_uses(ids: np.ndarray, start: int, coming: np.ndarray) -> np.ndarray:
    """Count requests from 1, as libCacheSim's own traces do; -1 is never."""
    next_use = np.empty(len(ids), np.int64)
    for row in range(len(ids) - 1, -1, -1):
        next_use[row], coming[ids[row]] = coming[ids[row]], start + row + 1
    return next_use


WRITERS: dict[str, Callable] = {
    "lines": _text("", "%s\n"),
    "csv": _text("key\n", "%s\n"),
    "tsv": _text("key\n", "%s\n"),
    "jsonl": _text("", '{"key": %s}\n'),
    "parquet": lambda stream, out: rows.parquet(out, ["key"], stream.pieces),
    "npy": lambda stream, out: rows.npy(out, (stream.items,), stream.pieces),
    "oracle": _oracle,
}


def save(
    config: StreamConfig, trials: Trials, trial: int, path: Path, inputs: Sequence[Path]
) -> None:
    """Write the keys that a trial measures."""
    write = WRITERS[format_of(path, TraceOptions.FORMATS, WRITERS)]
    stream = keys_of_trial(config, trials, trial)
    with opened(path, inputs) as out:
        write(Keys(*stream, path.parent), out)
