"""JSON Lines. A nested field is named with dots, as in request.url."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from shufflelab.readers.columns import Column, Texts, from_arrow
from shufflelab.readers.options import TraceOptions, setting
from shufflelab.readers.source import Source
from shufflelab.readers.table import Batch, Table
from shufflelab.readers.text import Block, Text

Field = tuple[str | int, ...]
"""The steps from a record to a value: none, if the record is itself the value."""


class _Number(str):
    """A JSON number as it was written, so that none is rounded."""


_DECODER = json.JSONDecoder(parse_int=_Number, parse_float=_Number, parse_constant=_Number)
_SAMPLE_RECORDS = 2000


def table(source: Source, _options: TraceOptions) -> Table:
    """Read records. The first of them tell which fields there are."""
    text = Text(source)
    filled = [line.strip() for line in text.sample if line.strip()]
    if filled and filled[0][0] == "[" and (len(filled) == 1 or filled[0][-1] != "]"):
        raise source.error("is one JSON array; write one record a line, as `jq -c '.[]'` does")
    examples: dict[Field, Any] = {}
    head = (record for block in text.head for _, record in _records(source, block))
    for record in islice(head, _SAMPLE_RECORDS):
        for field, value in _leaves(record):
            if examples.get(field) is None:
                examples[field] = value
    fields = list(examples)

    def read(chosen: Sequence[int]) -> Iterator[Batch]:
        wanted = [fields[index] for index in chosen]
        for block in text.blocks():
            columns = _by_arrow(block, wanted, examples) or _by_json(source, block, wanted)
            yield Batch(columns, partial(_place, source, block))

    names = [".".join(step for step in field if isinstance(step, str)) for field in fields]
    return Table(source, names, read)


def _by_arrow(block: Block, fields: list[Field], examples: dict[Field, Any]) -> list[Column] | None:
    """Parse fast, if each field holds only strings or only 64-bit integers."""
    import pyarrow as pa
    import pyarrow.json

    def members(paths: set[Field], depth: int, integer: Any) -> list[tuple[Any, Any]]:
        found = []
        for step in {path[depth] for path in paths}:
            below = {path for path in paths if path[depth] == step}
            if len(shortest := min(below, key=len)) > depth + 1:
                found.append((step, pa.struct(members(below, depth + 1, integer))))
            else:
                is_number = isinstance(examples[shortest], _Number)
                found.append((step, integer if is_number else pa.string()))
        return found

    in_objects = all(field and isinstance(field[0], str) for field in fields)
    if not (in_objects and block.data.lstrip().startswith(b"{")):
        return None
    for integer in pa.int64(), pa.uint64():
        with suppress(pa.ArrowInvalid, KeyError):
            records = pyarrow.json.read_json(
                pa.BufferReader(block.data),
                pyarrow.json.ReadOptions(use_threads=False, block_size=len(block.data) + 1),
                pyarrow.json.ParseOptions(
                    pa.schema(members(set(fields), 0, integer)), unexpected_field_behavior="ignore"
                ),
            )
            for _ in range(max(map(len, fields)) - 1):
                records = records.flatten()
            return [from_arrow(records[".".join(map(str, field))]) for field in fields]
    return None


def _by_json(source: Source, block: Block, fields: list[Field]) -> list[Column]:
    """Parse exactly, whatever the types, and name the line of any fault."""
    columns: list[list[str]] = [[] for _ in fields]
    for line, record in _records(source, block):
        for column, field in zip(columns, fields, strict=True):
            value = record
            for step in field:
                try:
                    value = None if isinstance(value, str) else value[step]
                except (LookupError, TypeError):
                    value = None
            if isinstance(value, dict | list):
                raise source.error(
                    f"has a list or an object where a single value belongs; "
                    f"name a plain field with {setting('column')}",
                    line,
                )
            column.append(json.dumps(value) if isinstance(value, bool) else value or "")
    return [Texts.of(column) for column in columns]


def _records(source: Source, block: Block) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(block.data.decode().split("\n"), start=block.first_line):
        if line.strip():
            try:
                yield number, _DECODER.decode(line)
            except (json.JSONDecodeError, RecursionError) as error:
                raise source.error(
                    f"is not one JSON value ({getattr(error, 'msg', 'nested too deeply')}); "
                    "write one whole record a line, as `jq -c` does",
                    number,
                ) from None


def _leaves(value: Any, field: Field = ()) -> Iterator[tuple[Field, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(inner, (*field, name))
    elif isinstance(value, list) and not field:
        yield from (((index,), inner) for index, inner in enumerate(value))
    elif field or value is not None:
        yield field, value


def _place(source: Source, block: Block, row: int) -> str:
    return f"line {next(islice(_records(source, block), row, None))[0]:,}"
