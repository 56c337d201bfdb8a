"""`shufflelab init`."""

import argparse
from pathlib import Path

from shufflelab.base.errors import InputError
from shufflelab.base.shipped import workflow_root
from shufflelab.cli.common import report
from shufflelab.pipeline.layout import GENERATED, KEPT, SCRATCH

_NOT_FOR_GIT = [f"{folder.as_posix()}/".encode() for folder in (*SCRATCH, KEPT, GENERATED)]
_AS_THEY_ARE = b"""\
# The manifest has checksums of inputs and results, so git must not change line ends.
* -text
"""

DESCRIPTION = """\
Write a commented config.yaml in this folder. It lists the experiments that
`shufflelab build` runs, and works as it is. An existing one is never replaced.

This also writes config.schema.json, with which an editor can check the config,
and adds the build's scratch folders to .gitignore. Unless there is one, it
writes a .gitattributes that stops git from changing line ends."""
EXAMPLE = """\
# Start a project in the current folder.
shufflelab init"""


def add_arguments(_parser: argparse.ArgumentParser) -> None:
    """Declare nothing, since this command has no options."""


def run(_options: argparse.Namespace) -> None:
    """Write the shipped config here, with a schema for editors and settings for git."""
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
    _ignore_in_git(Path(".gitignore"))
    if not (attributes := Path(".gitattributes")).exists():
        attributes.write_bytes(_AS_THEY_ARE)
    elif b"* -text" not in attributes.read_bytes():
        report(f"Add the line `* -text` to {attributes}, so that git does not change line ends.")
    report(f"Wrote {config}. Edit it, then run: shufflelab build")


def _ignore_in_git(path: Path) -> None:
    text = path.read_bytes() if path.exists() else b""
    if new := [line for line in _NOT_FOR_GIT if line not in text.splitlines()]:
        with path.open("ab") as file:
            file.write(b"\n".join([b"", *new, b""] if text else [*new, b""]))
