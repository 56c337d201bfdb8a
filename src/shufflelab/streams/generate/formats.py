"""A stream's file formats."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.base.trials import Trials
from shufflelab.readers.options import TraceOptions
from shufflelab.readers.tables.binary import ORACLE
from shufflelab.streams.config import StreamConfig
from shufflelab.streams.generate import output
from shufflelab.streams.generate.source import TrialKeys, keys_of_trial

_AT_ONCE = 1 << 20


def _rows(stream: TrialKeys) -> output.Pieces:
    """Return the stream as a table of one column."""
    return ([ids] for ids in stream.chunks)


def _text(head: str, row: str, stream: TrialKeys, out: BinaryIO, _folder: Path) -> None:
    out.write(head.encode())
    output.text(out, row, _rows(stream))


def _oracle(stream: TrialKeys, out: BinaryIO, folder: Path) -> None:
    """Each record tells when its key comes next, so a copy on disk is passed backwards first."""
    with TemporaryFile(dir=folder) as keys, TemporaryFile(dir=folder) as nexts:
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
    "lines": partial(_text, "", "%s\n"),
    "csv": partial(_text, "key\n", "%s\n"),
    "tsv": partial(_text, "key\n", "%s\n"),
    "jsonl": partial(_text, "", '{"key": %s}\n'),
    "parquet": lambda stream, out, _: output.parquet(out, ["key"], _rows(stream)),
    "npy": lambda stream, out, _: output.npy(out, (stream.items,), _rows(stream)),
    "oracle": _oracle,
}
"""Each takes the stream, the open file, and a folder where there is room for a copy."""


def save(
    config: StreamConfig, trials: Trials, trial: int, path: Path, inputs: Sequence[Path]
) -> None:
    """Write the keys that a trial measures."""
    write = WRITERS[output.format_of(path, TraceOptions.FORMATS, WRITERS)]
    stream = keys_of_trial(config, trials, trial)
    with output.opened(path, inputs) as out:
        write(stream, out, path.parent)
