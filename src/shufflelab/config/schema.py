"""The config's JSON Schema, for editors. `python -m shufflelab.config.schema` prints it."""

import ast
import inspect
import json
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from shufflelab.config.fields import Section
from shufflelab.workloads.settings import Settings


def schema() -> str:
    """Return the schema as it is stored."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    described = Settings.model_json_schema(schema_generator=_WithDocstrings)
    return json.dumps(dialect | described, indent=2, ensure_ascii=False) + "\n"


class _WithDocstrings(GenerateJsonSchema):
    """Describes each key by the docstring below it. pydantic would read those in every process."""

    def model_schema(self, schema: Any) -> dict[str, Any]:
        described = super().model_schema(schema)
        for cls in reversed(schema["cls"].__mro__):
            for key, docstring in _docstrings(cls):
                described["properties"][key]["description"] = docstring
        return described


def _docstrings(cls: type) -> Iterator[tuple[str, str]]:
    if not issubclass(cls, Section):
        return
    module = ast.parse(inspect.getsource(inspect.getmodule(cls) or cls))
    classes = (node for node in module.body if isinstance(node, ast.ClassDef))
    body = next((node.body for node in classes if node.name == cls.__name__), [])
    for pair in pairwise(body):
        match pair:
            case ast.AnnAssign(ast.Name(key)), ast.Expr(ast.Constant(str(text))):
                yield key, inspect.cleandoc(text)


if __name__ == "__main__":
    print(schema(), end="")
