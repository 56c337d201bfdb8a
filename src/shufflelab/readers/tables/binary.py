"""Tables in binary formats: Parquet, NumPy and libCacheSim's oracleGeneral."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tokenize import TokenError
from typing import Any
from urllib.parse import unquote

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.base.units import counted
from shufflelab.readers.files.opening import Input
from shufflelab.readers.options import setting
from shufflelab.readers.tables.table import BATCH_ROWS, Batch, Table, counting
from shufflelab.readers.values.columns import Texts, from_arrow, from_numpy

_ORACLE_FIELDS = {"time": "<u4", "id": "<u8", "size": "<u4", "next": "<i8"}
ORACLE = np.dtype(list(_ORACLE_FIELDS.items()))


def oracle(source: Input) -> Table:
    """Read oracleGeneral's packed records."""
    names = list(_ORACLE_FIELDS)

    def read(chosen: Sequence[int]) -> Iterator[Batch]:
        done = 0
        for block in source.blocks(multiple_of=ORACLE.itemsize):
            count, spare = divmod(len(block), ORACLE.itemsize)
            records = np.frombuffer(block, ORACLE, count)
            # The next access is an index into the trace, or a mark for "never".
            if not done and np.any((np.abs(records["next"]) >> 48) % 0x7FFF > 1):
                raise source.error(
                    f"does not contain oracleGeneral records; check {setting('format')}"
                )
            if spare:
                raise source.error(
                    f"ends {counted(spare, 'byte')} into record {done + count + 1:,}, which needs "
                    f"24; copy it again, or check {setting('format')}"
                )
            columns = [from_numpy(records[names[index]]) for index in chosen]
            # libCacheSim passes over these too.
            yield Batch(source, columns, counting(done), "record").drop(
                records["size"] == 0, "of size 0"
            )
            done += count

    return Table(
        source, "oracleGeneral records", names, read, key="id", size="size", is_in_order=True
    )


def parquet(source: Input) -> Table:
    """Read Parquet. A field of a struct is named with dots, and a folder such as day=3 is one."""
    import pyarrow as pa
    import pyarrow.parquet

    def unreadable(error: Exception) -> InputError:
        return source.error(f"is not a complete Parquet file ({error}); copy it again")

    def flat(table: Any) -> Any:
        while any(pa.types.is_struct(field.type) for field in table.schema):
            table = table.flatten()
        return table

    try:
        file = pyarrow.parquet.ParquetFile(source.on_disk(), pre_buffer=False, buffer_size=1 << 20)
    except (pa.ArrowException, OSError) as error:
        raise unreadable(error) from None
    source.cleanup.enter_context(file)
    names = flat(pa.Table.from_batches([], file.schema_arrow)).column_names
    # pandas stores a filtered frame's row labels as one more column.
    names = [name for name in names if not name.startswith("__index_level_")]
    only_key = names[0] if len(names) == 1 else None
    partition = {k: v for k, v in _partition_of(Path(source.name)).items() if k not in names}
    names += partition

    def read(chosen: Sequence[int]) -> Iterator[Batch]:
        wanted = [names[index] for index in chosen]
        done = 0
        try:
            stored = set(wanted) - partition.keys() or names[:1]
            for batch in file.iter_batches(BATCH_ROWS, columns=stored, use_threads=False):
                rows = flat(pa.Table.from_batches([batch]))
                columns = [
                    Texts.of([partition[name]])[np.zeros(len(rows), int)]
                    if name in partition
                    else _converted(source, from_arrow, rows[name])
                    for name in wanted
                ]
                yield Batch(source, columns, counting(done), "row")
                done += len(rows)
                source.advance_share(len(rows) / file.metadata.num_rows)
        except (pa.ArrowException, OSError) as error:
            raise unreadable(error) from None

    return Table(source, "parquet", names, read, key=only_key)


def _partition_of(path: Path) -> dict[str, str]:
    """Read the columns that a part's folders encode, as Hive, Spark and pandas write them."""
    partition: dict[str, str] = {}
    for folder in path.parents:
        name, is_column, value = map(unquote, folder.name.partition("="))
        if not (name and is_column):
            break
        partition = {name: "" if value == "__HIVE_DEFAULT_PARTITION__" else value} | partition
    return partition


def npy(source: Input) -> Table:
    """Read a flat array, a matrix, or an array of records."""
    path = source.on_disk()
    try:
        whole = np.lib.format.open_memmap(path, "r")
    except (ValueError, EOFError, SyntaxError, TokenError) as error:
        raise source.error(
            f"is not a complete .npy array of numbers or text ({error}); "
            "save it again with numpy.save, after .astype(str) if it contains objects"
        ) from None
    if whole.offset + whole.nbytes < path.stat().st_size:
        raise source.error("contains more than one array; save each in a file of its own")
    if not 1 <= whole.ndim <= (1 if whole.dtype.names else 2):
        raise source.error(f"has the shape {whole.shape}; save one row for each request or link")
    names = whole.dtype.names or [""] * (whole.shape[1] if whole.ndim == 2 else 1)

    def read(chosen: Sequence[int]) -> Iterator[Batch]:
        for done in range(0, len(whole), BATCH_ROWS):
            # Mapped afresh, so that the pages read so far are given back.
            rows = np.lib.format.open_memmap(path, "r")[done : done + BATCH_ROWS]
            fields = [rows[n] for n in names] if rows.dtype.names else rows.reshape(len(rows), -1).T
            if any(fields[index].ndim > 1 for index in chosen):
                raise source.error(f"has arrays in that field; choose another {setting('column')}")
            columns = [_converted(source, from_numpy, np.array(fields[i])) for i in chosen]
            yield Batch(source, columns, counting(done), "row")
            source.advance_share(len(rows) / len(whole))

    return Table(source, "npy", names, read)


def _converted(source: Input, convert: Callable[[Any], Any], values: Any) -> Any:
    try:
        return convert(values)
    except InputError as error:
        raise source.error(str(error)) from None
