"""The settings that say how to read a user's file. Each is a flag too."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ValidationInfo, WithJsonSchema

from shufflelab.config.fields import Bytes, Section, Text, Texts
from shufflelab.readers.options import GraphOptions, TraceOptions, conditions


def _as_mapping(given: Any, info: ValidationInfo) -> Any:
    texts = [given] if isinstance(given, str) else given
    return conditions(map(str, texts), str(info.field_name)) if isinstance(texts, list) else given


_Where = Annotated[
    dict[Text, Texts],
    BeforeValidator(_as_mapping),
    WithJsonSchema({"type": ["object", "string", "array"]}),
]


class _Reading(Section):
    column: Texts = ()
    """A trace's key, or a graph's source and target: by name, or by number from 1."""
    where: _Where = {}  # noqa: RUF012 (pydantic copies a default)
    """Keep the rows whose column has one of these values: {op: [GET, LEASE]}, or "op!=PUT"."""
    header: bool | None = None
    """Whether the file's first row names its columns. Needed only where the file cannot tell."""
    delimiter: str | None = None
    """What separates the columns. Needed only where the file cannot tell."""
    quote: Literal["double", "none"] | None = None
    """With `none`, quotes are ordinary characters."""
    comments: bool | None = None
    """Whether every line that starts with # or % is a comment, or none is."""
    encoding: str | None = None
    """For text that is not UTF-8, such as cp1252."""
    skip_bad_rows: bool = False
    """Drop and count the rows that cannot be read, and do not stop at one."""


class TraceReading(_Reading):
    """How to read a trace."""

    format: Literal[tuple(TraceOptions.FORMATS)] | None = None  # type: ignore[valid-type]
    """The file's format, if its extension does not give it. `words` reads a text."""
    size_column: Texts = ()
    """The column with each request's bytes, or several to add. With it, cache sizes are bytes."""
    size_unit: Bytes | None = None
    """The bytes that a size of 1 stands for, such as 512."""
    count_column: Text | None = None
    """The column that says how many requests in a row a row stands for."""
    offset_column: Text | None = None
    """The column with the start of a range of blocks, which is as long as `size_column` says."""
    offset_unit: Bytes | None = None
    """The bytes that an offset of 1 stands for, such as 512."""
    block_size: Bytes | None = None
    """The size of a range's blocks, such as 4KiB."""
    status_column: Text | None = None
    """The column with the HTTP status. Only a full 200 response lowers its object's size."""
    time_column: Texts = ()
    """The column of the rows' times, in whose order they are replayed: numbers or ISO times."""
    fill: _Where = {}  # noqa: RUF012
    """The rows that put their key in the cache, and are not requests: {op: [SET, PUT]}."""

    @property
    def options(self) -> TraceOptions:
        """How to read the file."""
        return TraceOptions.of(self)


class GraphReading(_Reading):
    """How to read a graph."""

    format: Literal[tuple(GraphOptions.FORMATS)] | None = None  # type: ignore[valid-type]
    """The file's format, if its extension does not give it."""
    undirected: bool = False
    """Follow each of the file's links both ways."""

    @property
    def options(self) -> GraphOptions:
        """How to read the file."""
        return GraphOptions.of(self)


READING_KEYS = TraceReading.model_fields.keys() | GraphReading.model_fields.keys()
