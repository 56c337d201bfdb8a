"""Write generated data in the format, and with the compression, that the file's name tells."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from shufflelab.base import outputs
from shufflelab.base.errors import InputError
from shufflelab.readers.files.compression import zstd
from shufflelab.readers.options import Format

Pieces = Iterable[Sequence[np.ndarray]]
"""Rows of whole numbers, written a piece at a time. Each piece has one array for each column."""
# Quick levels, since shuffled numbers gain little from more. gzip would store a name and a date.
_COMPRESSORS: dict[str, Callable[[Any], Any]] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", 1, file, mtime=0),
    ".xz": partial(lzma.LZMAFile, mode="wb", preset=0),
    ".bz2": partial(bz2.BZ2File, mode="wb"),
    ".zst": partial(zstd.ZstdFile, mode="wb"),
}


@contextmanager
def opened(path: Path, inputs: Sequence[Path]) -> Iterator[BinaryIO]:
    """Write the whole file or none, and never onto one of the config's `inputs`."""
    compressed = _COMPRESSORS.get(path.suffix.lower(), nullcontext)
    with (
        outputs.writing(path, inputs) as scratch,
        scratch.open("wb") as file,
        compressed(file) as out,
    ):
        yield out


def format_of(path: Path, formats: Mapping[str, Format], written: Iterable[str]) -> str:
    """Tell which of the formats that can be written a path's extension names."""
    plain = path.with_suffix("") if path.suffix.lower() in _COMPRESSORS else path
    for name in written:
        if plain.suffix.lower() in formats[name].extensions:
            return name
    choices = ", ".join(formats[name].extensions[0] for name in written)
    raise InputError(
        f"{path}: cannot write a file with this extension; end the name in one of {choices}, and "
        f"to compress it add one of {', '.join(_COMPRESSORS)}"
    )


def text(out: BinaryIO, template: str, pieces: Pieces) -> None:
    """Write the template for each row, with the columns in place of its %s."""
    first, *between = template.split("%s")
    for columns in pieces:
        parts: list[Any] = [first]
        for column, after in zip(columns, between, strict=True):
            parts += [pa.array(column).cast(pa.string()), after]
        rows = pc.binary_join_element_wise(*parts, "")
        if len(rows):
            out.write(rows.buffers()[2][: pc.sum(pc.binary_length(rows)).as_py()])


def parquet(out: BinaryIO, names: Sequence[str], pieces: Pieces) -> None:
    """Write a column of each name."""
    schema = pa.schema([(name, pa.uint32()) for name in names])
    with pq.ParquetWriter(out, schema) as writer:
        for columns in pieces:
            writer.write_table(pa.table(list(columns), schema=schema))


def npy(out: BinaryIO, shape: tuple[int, ...], pieces: Pieces) -> None:
    """Write an array of this shape."""
    header = {"descr": "<u4", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(out, header)
    for columns in pieces:
        out.write(np.column_stack(columns).astype("<u4").tobytes())
