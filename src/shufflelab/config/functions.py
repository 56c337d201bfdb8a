"""The keys that name functions, and the arguments that those are given."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

from pydantic import PlainSerializer, PlainValidator, ValidationInfo, WithJsonSchema

from shufflelab.base.functions import Function, Ours
from shufflelab.base.units import LARGEST, PREFIXES
from shufflelab.config.fields import as_list, folder_of
from shufflelab.config.parsing import SHORT_COUNT, Bare, with_texts_changed

_PADDED = re.compile(r"[+-]?0[0-9]\w*")
"""Digits with a leading zero are a name or a code."""
_WORDS = {
    **dict.fromkeys(["true", "yes", "on"], True),
    **dict.fromkeys(["false", "no", "off"], False),
    **dict.fromkeys(["null", "none"], None),
    **{".inf": math.inf, "-.inf": -math.inf, ".nan": math.nan},
}
_ENTRY: dict[str, Any] = {
    "anyOf": [
        {"type": "string"},
        {
            "type": "object",
            "properties": {
                "function": {"type": "string"},
                "args": {"type": "object"},
                "name": {"type": ["string", "number"]},
            },
            "required": ["function"],
            "additionalProperties": False,
        },
    ]
}


def one_function(ours: Ours) -> tuple[Any, ...]:
    """Annotate a key whose value is a `Function`."""
    return (
        PlainValidator(lambda value, info: Function.of(value, folder_of(info), ours)),
        PlainSerializer(lambda function: function.typed),
        WithJsonSchema({"type": "string"}),
    )


class _Listed(tuple[Function, ...]):
    """A list's functions. They may be fewer or more than its `entries`, which a sweep counts."""

    entries: list[Any]


def some_functions(find: Callable[[Sequence[Any], Path], tuple[Function, ...]]) -> tuple[Any, ...]:
    """Annotate a key that lists functions. A single one may stand without brackets."""

    def validated(value: Any, info: ValidationInfo) -> _Listed:
        entries = [_with_typed_args(entry) for entry in as_list(value)]
        functions = _Listed(find(entries, folder_of(info)))
        functions.entries = entries
        return functions

    return (
        PlainValidator(validated),
        PlainSerializer(lambda functions: functions.entries if functions else []),
        WithJsonSchema({"anyOf": [*_ENTRY["anyOf"], {"type": "array", "items": _ENTRY}]}),
    )


def _with_typed_args(entry: Any) -> Any:
    """Read the numbers in an entry's args, if it has any."""
    if isinstance(entry, dict) and "args" in entry:
        return entry | {"args": as_typed(entry["args"])}
    return entry


def as_typed(args: Any) -> Any:
    """Read the numbers and truth values that a config has in args. Nothing else is changed.

    >>> as_typed({"n": Bare("10k"), "p": [Bare("1.0"), "1.0"], "directed": Bare("no")})
    {'n': 10000, 'p': [1.0, '1.0'], 'directed': False}
    """
    return with_texts_changed(args, lambda text: value_of(text) if isinstance(text, Bare) else text)


def value_of(text: str) -> Any:
    """Read a number, a truth value or null; return any other text unchanged.

    >>> [value_of(text) for text in ("1e6", "1.0", "1e-3", "1.5M", "007", "12345678901234567891")]
    [1000000, 1.0, 0.001, 1500000, '007', 12345678901234567891]
    """
    if _PADDED.fullmatch(text):
        return str(text)
    with suppress(ValueError):
        return int(text)
    with suppress(ValueError):
        number = float(text)
        is_whole = "." not in text and number.is_integer() and abs(number) <= LARGEST
        return int(Decimal(text)) if is_whole else number
    if short := SHORT_COUNT.fullmatch(text):
        count = Decimal(short[1].replace("_", "")) * PREFIXES[short[2].lower()]
        return int(count) if count == int(count) else float(count)
    return _WORDS.get(text.lower(), str(text))
