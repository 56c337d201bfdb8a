"""`shufflelab init`."""

import argparse
from pathlib import Path

from shufflelab.cli.common import report
from shufflelab.errors import InputError


def add_arguments(_parser: argparse.ArgumentParser) -> None:
    """There are none."""


def run(_options: argparse.Namespace) -> None:
    """Write the shipped config here, with the schema that gives editors their completion."""
    from shufflelab.pipeline.layout import workflow_root

    config, schema = Path("config.yaml"), Path("config.schema.json")
    text = (
        (workflow_root() / config).read_bytes().replace(b"workflow/config.schema", b"config.schema")
    )
    try:
        with config.open("xb") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{config} is already here; edit it, or move it away first") from None
    if not schema.exists():
        schema.write_bytes((workflow_root() / "workflow" / schema).read_bytes())
    report(f"Wrote {config}. Edit it, then run: shufflelab build")
