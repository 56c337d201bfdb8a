"""`shufflelab generate`."""

import argparse
from pathlib import Path

from shufflelab.base.errors import InputError
from shufflelab.base.units import format_bytes, parse_count
from shufflelab.cli.common import argument, report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument("name", metavar="NAME", help="a stream or a graph of the config")
    formats = "its extension gives the format, as in zipf.txt, zipf.oracleGeneral.zst or hubs.gml"
    parser.add_argument("--output", "-o", type=Path, required=True, metavar="FILE", help=formats)
    parser.add_argument(
        "--config", type=Path, default=Path("config.yaml"), help="default: config.yaml"
    )
    parser.add_argument(
        "--trial", type=argument(parse_count), default=0, help="which, from 0 (default: 0)"
    )


def run(options: argparse.Namespace) -> None:
    """Write the file."""
    from shufflelab.workloads.load import load

    settings, name, output = load(options.config, must_exist=False), options.name, options.output
    if name not in settings.workloads:
        names = ", ".join(each.name for each in settings.workloads.values() if each.is_generated)
        raise InputError(
            f"{options.config} has no workload {name!r}; it generates {names or 'none'}"
        )
    settings.workloads[name].save(options.trial, output, settings.inputs)
    report(
        f"Wrote trial {options.trial} of {name} to {output}, {format_bytes(output.stat().st_size)}"
    )
