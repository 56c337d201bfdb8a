"""The kinds of value that a config contains."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import pydantic

from shufflelab.base import units
from shufflelab.base.limits import MOST_TRIALS
from shufflelab.config import sizes


class Section(pydantic.BaseModel):
    """A mapping in the config. An unknown key is an error, never ignored."""

    model_config = pydantic.ConfigDict(
        extra="forbid", frozen=True, defer_build=True, ser_json_inf_nan="strings"
    )

    @pydantic.model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, section: Any) -> Any:
        if not isinstance(section, dict):
            return section
        return {k: v for k, v in section.items() if v is not None or k not in cls.model_fields}


def folder_of(info: pydantic.ValidationInfo) -> Path:
    """Return the folder of the config that is being checked, at which its paths start."""
    return Path((info.context or {}).get("folder", "."))


def located(path: str, info: pydantic.ValidationInfo) -> Path:
    """Find a file that the config names, relative to the config's folder, and note it."""
    file = folder_of(info) / Path(path).expanduser()
    (info.context or {}).get("inputs", []).append(file)
    return file


def histogram_in(path: str, info: pydantic.ValidationInfo, of: str) -> list[list[int]]:
    """Read a histogram's columns. The loader passes the reader, so no simulation depends on it."""
    return [column.tolist() for column in (info.context or {})[of](located(path, info))]


def _typed(parse: Callable[[str], Any]) -> pydantic.BeforeValidator:
    return pydantic.BeforeValidator(lambda value: parse(str(value)))


def _schema(*types: str) -> pydantic.WithJsonSchema:
    return pydantic.WithJsonSchema({"type": list(types)})


def _checked(parse: Callable[[str], Any]) -> pydantic.BeforeValidator:
    def keep_as_typed(text: str) -> str:
        parse(text)
        return text

    return _typed(keep_as_typed)


def as_list(value: Any) -> Any:
    """Let a single value stand for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


def one_or_many(*types: str) -> tuple[pydantic.BeforeValidator, pydantic.WithJsonSchema]:
    """Annotate a list, so that a single value may stand without brackets."""
    one = {"type": list(types)}
    return (
        pydantic.BeforeValidator(as_list),
        pydantic.WithJsonSchema({"anyOf": [one, {"type": "array", "items": one}]}),
    )


# YAML 1.1, which editors follow, reads 1e6 as a string; so the schema allows one.
_WHOLE = _schema("integer", "string")
Count = Annotated[int, pydantic.Field(ge=0), _typed(units.parse_count), _WHOLE]
Positive = Annotated[int, pydantic.Field(ge=1), _typed(units.parse_count), _WHOLE]
TrialCount = Annotated[Positive, pydantic.Field(le=MOST_TRIALS)]
Real = Annotated[
    float, pydantic.Field(allow_inf_nan=False), _typed(str), _schema("number", "string")
]
Bytes = Annotated[int, pydantic.Field(ge=1), _typed(units.parse_bytes), _WHOLE]
BlockSize = Annotated[int, _typed(units.parse_block_size), _WHOLE]
Rate = Annotated[str, _checked(units.parse_rate)]
"""A speed with its unit, kept as typed; `units.parse_rate` gives its bytes a second."""
Size = Annotated[str, _checked(units.parse_size)]
"""A count, or bytes with their unit, kept as typed."""
Share = Annotated[float, _typed(units.parse_share)]
Text = Annotated[str, _schema("string", "integer")]
Texts = Annotated[tuple[str, ...], *one_or_many("string", "integer")]
Amount = Annotated[sizes.Amount, _typed(sizes.parse_amount), _WHOLE]
"""A count, or a share such as "20%"."""
CacheSize = Annotated[str, _checked(sizes.parse_cache_size)]
BufferSize = Annotated[str, _checked(sizes.parse_buffer_size)]
MergeFactor = Annotated[int, _typed(sizes.parse_merge_factor), _WHOLE]
