"""JSON Lines. A nested field is named with dots, as in request.url."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from shufflelab.readers.files.text import Block, Text
from shufflelab.readers.options import setting
from shufflelab.readers.tables.table import Batch, Table, counting
from shufflelab.readers.values.columns import Column, Lists, Texts, from_arrow, missing, text_at

Field = tuple[str | int, ...]
"""The steps from a record to a value: none, if the record is itself the value."""


class _Number(str):
    """A JSON number as it was written, so that none is rounded."""


_DECODER = json.JSONDecoder(
    parse_int=lambda text: _Number("0" if text == "-0" else text),  # as Arrow reads it
    parse_float=_Number,
    parse_constant=_Number,
)
_SAMPLE_RECORDS = 2000
_ONE_A_LINE = "write one complete record per line, as `jq -c` does"
_NOT_PLAIN = (
    "has an object, or a list of objects or lists, where a value belongs; "
    f"name a plain field with {setting('column')}"
)
_RECORD = re.compile(rb'\s*\{\s*"')
_HAR = re.compile(rb'\s*\{\s*"log"\s*:\s*\{\s*"(version|creator|pages|entries)"')


def recognised(text: Text) -> Table | None:
    """Recognise JSON whatever the file is named, unless the user has named another format."""
    options = text.source.options
    if options.format or not _RECORD.match(text.sample.data):
        return None
    replace(options, format="jsonl").check([Path(text.source.name)])
    return table(text)


def table(text: Text) -> Table:
    """Read records. The first of them tell which fields there are."""
    source, filled = text.source, [line.strip() for line in text.lines if line.strip()]
    if _HAR.match(text.sample.data):
        raise source.error(
            "is a HAR file, which is not supported; convert it with `jq -c '.log.entries[]'`, "
            "and use the column request.url as the key"
        )
    if filled and filled[0][0] == "[" and (len(filled) == 1 or filled[0][-1] != "]"):
        raise source.error("is one JSON array; write one record per line, as `jq -c '.[]'` does")
    if filled[:1] == ["{"]:
        raise source.error("is JSON over several lines; write each request or link on one line")
    examples: dict[Field, Any] = {}
    for line in islice(filter(str.strip, text.head.data.decode().split("\n")), _SAMPLE_RECORDS):
        with suppress(json.JSONDecodeError, RecursionError):
            for field, value in _leaves(_DECODER.decode(line.strip())):
                if examples.get(field) in (None, []):
                    examples[field] = value
    if filled and not examples:
        raise source.error(f"has no record with a value; {_ONE_A_LINE}")
    fields = list(examples)

    def read(chosen: Sequence[int]) -> Iterator[Batch]:
        wanted = [fields[index] for index in chosen]
        for block in text.blocks():
            lines = block.lines()
            batch = Batch(source, [lines], counting(block.first_line - 1))
            batch = batch.skip(missing(lines), "blank")
            columns = _by_arrow(block, lines[~missing(lines)], wanted, examples)
            yield replace(batch, columns=columns) if columns else _by_json(batch, wanted)

    names = [".".join(step for step in field if isinstance(step, str)) for field in fields]
    return Table(source, "jsonl", names, read)


def _by_arrow(
    block: Block, lines: Texts, fields: list[Field], examples: dict[Field, Any]
) -> list[Column | Lists] | None:
    """Parse fast, if each line is one object, and each field holds only strings or integers."""
    import pyarrow as pa
    import pyarrow.json

    def type_of(example: Any, integer: Any) -> Any:
        if isinstance(example, list):
            return pa.list_(integer if example and isinstance(example[0], _Number) else pa.string())
        return integer if isinstance(example, _Number) else pa.string()

    def members(paths: set[Field], depth: int, integer: Any) -> list[tuple[Any, Any]]:
        schema = []
        for step in {path[depth] for path in paths}:
            below = {path for path in paths if path[depth] == step}
            if len(shortest := min(below, key=len)) > depth + 1:
                schema.append((step, pa.struct(members(below, depth + 1, integer))))
            else:
                schema.append((step, type_of(examples[shortest], integer)))
        return schema

    in_objects = all(field and isinstance(field[0], str) for field in fields)
    # Arrow also takes an object over several lines, and several on one.
    is_braced = lines.starts_with(b"{") & (lines.data[lines.ends - 1] == ord("}"))
    if not (in_objects and len(lines) and is_braced.all()):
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
            if len(records) != len(lines):
                return None
            for _ in range(max(map(len, fields)) - 1):
                records = records.flatten()
            return [from_arrow(records[".".join(map(str, field))]) for field in fields]
    return None


def _by_json(batch: Batch, fields: list[Field]) -> Batch:
    """Parse exactly, whatever the types."""
    columns: list[list[Any]] = [[] for _ in fields]
    faults = [""] * len(batch)
    for row in range(len(batch)):
        try:
            record = _DECODER.decode(text_at(batch.columns[0], row))
        except (json.JSONDecodeError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply")
            record, faults[row] = None, f"is not one JSON value ({cause}); {_ONE_A_LINE}"
        for column, field in zip(columns, fields, strict=True):
            value = record
            for step in field:
                try:
                    value = None if isinstance(value, str) else value[step]
                except (LookupError, TypeError):
                    value = None
            if any(isinstance(element, dict | list) for element in _elements(value)):
                value, faults[row] = None, _NOT_PLAIN
            column.append(value)
    batch = replace(batch, columns=list(map(_column, columns)))
    return batch.reject(np.array(list(map(bool, faults)), bool), faults.__getitem__)


def _column(values: list[Any]) -> Column | Lists:
    if not any(isinstance(value, list) for value in values):
        return Texts.of([json.dumps(v) if isinstance(v, bool) else v or "" for v in values])
    rows = list(map(_elements, values))
    elements = _column([element for row in rows for element in row])
    assert isinstance(elements, Texts)
    return Lists.of(elements, np.array(list(map(len, rows))))


def _elements(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if value in (None, "") else [value]


def _leaves(value: Any, field: Field = ()) -> Iterator[tuple[Field, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(inner, (*field, name))
    elif isinstance(value, list) and not field:
        yield from (((index,), inner) for index, inner in enumerate(value))
    elif field or value is not None:
        yield field, value
