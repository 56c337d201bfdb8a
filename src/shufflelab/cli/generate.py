"""`shufflelab generate`."""

import argparse
from pathlib import Path

from shufflelab.base.errors import InputError
from shufflelab.base.units import format_bytes, parse_count
from shufflelab.cli.common import argument, report

DESCRIPTION = """\
Write one of a config's random streams (a sequence of keys) or graphs to a file,
for use in other tools. A build repeats each simulation on fresh random data,
and each repetition is a trial. The file contains exactly one trial's data."""
EXAMPLE = """\
# Write the stream zipf, of the config that `shufflelab init` writes.
shufflelab generate zipf --output zipf.txt"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument("name", metavar="NAME", help="the name of a stream or graph in the config")
    formats = (
        "the file to write; its extension sets the format, "
        "as in zipf.txt, zipf.oracleGeneral.zst or hubs.gml"
    )
    parser.add_argument("--output", "-o", type=Path, required=True, metavar="FILE", help=formats)
    parser.add_argument(
        "--config",
        type=Path,
        default=Path("config.yaml"),
        help="the config file (default: config.yaml)",
    )
    parser.add_argument(
        "--trial",
        type=argument(parse_count),
        default=0,
        metavar="N",
        help="which trial to write, counted from 0 (default: 0)",
    )


def run(options: argparse.Namespace) -> None:
    """Write the file."""
    from shufflelab.workloads.load import load

    settings, name, output = load(options.config, must_exist=False), options.name, options.output
    if name not in settings.workloads:
        names = ", ".join(w.name for w in settings.workloads.values() if w.is_generated)
        cure = f"choose from {names}" if names else "add a generated stream or graph to it"
        raise InputError(f"{options.config} has no workload {name!r}; {cure}")
    settings.workloads[name].save(options.trial, output, settings.inputs)
    report(
        f"Wrote trial {options.trial} of {name} to {output}, {format_bytes(output.stat().st_size)}"
    )
