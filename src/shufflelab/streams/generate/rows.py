"""Write rows of whole numbers, a piece at a time: as text, Parquet or a NumPy array."""

from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

Pieces = Iterable[Sequence[np.ndarray]]
"""Each piece has one array for each column."""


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
