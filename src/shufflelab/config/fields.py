"""The kinds of value that a config holds."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from shufflelab import units


class Section(BaseModel):
    """A mapping in the config. An unknown key is an error, never ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


def _typed(parse: Callable[[str], Any]) -> BeforeValidator:
    return BeforeValidator(lambda value: parse(str(value)))


def _schema(*types: str) -> WithJsonSchema:
    return WithJsonSchema({"type": list(types)})


def _checked_rate(text: str) -> str:
    units.parse_rate(text)
    return text


# YAML 1.1, which editors follow, reads 1e6 as a string; so the schema allows one.
Count = Annotated[int, Field(ge=0), _typed(units.parse_count), _schema("integer", "string")]
Positive = Annotated[int, Field(ge=1), _typed(units.parse_count), _schema("integer", "string")]
Real = Annotated[float, Field(allow_inf_nan=False), _typed(str), _schema("number", "string")]
Bytes = Annotated[int, Field(ge=1), _typed(units.parse_bytes), _schema("integer", "string")]
Rate = Annotated[str, _typed(_checked_rate)]
"""A speed with its unit, kept as typed; `units.parse_rate` gives its bytes a second."""
