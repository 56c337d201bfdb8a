"""The config's JSON Schema, for editors. `python -m shufflelab.config.schema` prints it."""

import json

from shufflelab.workloads.settings import Settings


def schema() -> str:
    """Give the schema as it is stored."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | Settings.model_json_schema(), indent=2, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    print(schema(), end="")
