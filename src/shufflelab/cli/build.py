"""`shufflelab build`."""

import argparse
from pathlib import Path

from shufflelab.cli.common import add_cores_flag


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """CONFIG is picked out by hand, since argparse would take a further flag's value for it."""
    parser.usage = "shufflelab build [CONFIG] [--cores N] [SNAKEMAKE FLAGS]"
    parser.epilog = (
        "CONFIG is config.yaml by default. figures/ and notebooks/ are made beside it. "
        "Further flags, such as --dry-run, go to Snakemake."
    )
    add_cores_flag(parser)
    parser.set_defaults(further=[])


def run(options: argparse.Namespace) -> int:
    """Run the workflow."""
    from shufflelab.pipeline.launch import snakemake

    further, config = options.further, Path("config.yaml")
    for place, word in enumerate(further):
        follows_profile = place > 0 and further[place - 1].endswith("profile")
        named = word.lower().endswith((".yaml", ".yml")) and not follows_profile
        if not word.startswith("-") and (place == 0 or named):
            config = Path(further.pop(place))
            break
    return snakemake(config, config.parent, options.cores, further)
