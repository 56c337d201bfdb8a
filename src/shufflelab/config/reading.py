"""The settings that say how to read a user's file. Each is a flag too."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ValidationInfo, WithJsonSchema

from shufflelab.config.fields import BlockSize, Bytes, Section, Text, Texts
from shufflelab.readers.options import GraphOptions, TraceOptions, conditions


def _as_mapping(value: Any, info: ValidationInfo) -> Any:
    texts = [value] if isinstance(value, str) else value
    return conditions(map(str, texts), str(info.field_name)) if isinstance(texts, list) else value


_Where = Annotated[
    dict[Text, Texts],
    BeforeValidator(_as_mapping),
    WithJsonSchema({"type": ["object", "string", "array"]}),
]


class _Reading(Section):
    column: Texts = ()
    """The column of a trace's key, or a graph's source and target: by name, or number from 1."""
    where: _Where = {}  # noqa: RUF012 (pydantic copies a default)
    """Keep the rows whose column has one of these values: {op: [GET, LEASE]}, or "op!=PUT"."""
    header: bool | None = None
    """Whether the file's first row names its columns. Needed only if that cannot be detected."""
    delimiter: str | None = None
    """The character that separates the columns. Needed only if it cannot be detected."""
    quote: Literal["double", "none"] | None = None
    """With `none`, quotes are ordinary characters."""
    comments: bool | None = None
    """Whether lines that start with # or % are comments (true) or data (false)."""
    encoding: str | None = None
    """The file's text encoding, such as cp1252, if it is not UTF-8."""
    skip_bad_rows: bool = False
    """Skip and count the rows that cannot be read, instead of stopping at the first one."""


class TraceReading(_Reading):
    """How to read a trace."""

    format: Literal[tuple(TraceOptions.FORMATS)] | None = None  # type: ignore[valid-type]
    """The file's format, if its extension does not give it. With `words`, each word is a key."""
    size_column: Texts = ()
    """The column with each request's size, or several to add up. Cache sizes are then in bytes."""
    size_unit: Bytes | None = None
    """The bytes that a size of 1 stands for, such as 512."""
    count_column: Text | None = None
    """The column that says how many consecutive requests each row stands for."""
    offset_column: Text | None = None
    """The column with the offset of a request for blocks. `size_column` gives its length."""
    offset_unit: Bytes | None = None
    """The bytes that an offset of 1 stands for, such as 512."""
    block_size: BlockSize | None = None
    """The size of one block, such as 4KiB, for a trace with `offset_column`."""
    status_column: Text | None = None
    """The column with the HTTP status. Only a 200 response can lower an object's recorded size."""
    time_column: Texts = ()
    """The column with each row's time (a number or ISO time). Rows are replayed in time order."""
    fill: _Where = {}  # noqa: RUF012
    """Selects the writes: rows that store their key but are not requests, e.g. {op: [SET, PUT]}."""

    @property
    def options(self) -> TraceOptions:
        """How to read the file."""
        return TraceOptions.of(self)


class GraphReading(_Reading):
    """How to read a graph."""

    format: Literal[tuple(GraphOptions.FORMATS)] | None = None  # type: ignore[valid-type]
    """The file's format, if its extension does not give it."""
    undirected: bool | None = None
    """With true, follow each link both ways. With false, confirm that they go as the file says."""

    @property
    def options(self) -> GraphOptions:
        """How to read the file."""
        return GraphOptions.of(self)


READING_KEYS = TraceReading.model_fields.keys() | GraphReading.model_fields.keys()
