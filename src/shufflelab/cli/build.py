"""`shufflelab build`."""

import argparse
from pathlib import Path

from shufflelab.cli.common import add_cores_flag

DESCRIPTION = """\
Run the experiments of a config, and write their figures, tables and notebooks
to figures/ and notebooks/ beside it. Only what is out of date is made again.

A config lists workloads (streams of keys, graphs and MapReduce jobs), sweeps
(one workload with a setting varied) and comparisons (several on one figure).

arguments:
  CONFIG           the config file (default: config.yaml)
  TARGET           the name of a workload, sweep or comparison, such as zipf,
                   or one file, such as figures/zipf/lru_size.pdf
                   (default: build everything)
  SNAKEMAKE FLAGS  any other flag, such as --dry-run, is passed to Snakemake,
                   the workflow tool that runs the build"""
EXAMPLE = """\
# Build only the workload zipf, of the config that `shufflelab init` writes.
shufflelab build zipf"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """CONFIG is picked out by hand, since argparse would take a further flag's value for it."""
    parser.usage = "shufflelab build [CONFIG] [TARGET ...] [--cores N] [SNAKEMAKE FLAGS]"
    add_cores_flag(parser)
    parser.set_defaults(further=[], cores=None)


def run(options: argparse.Namespace) -> int:
    """Run the workflow."""
    from shufflelab.pipeline.launch import snakemake

    further, config = options.further, Path("config.yaml")
    for place, word in enumerate(further):
        follows_profile = place > 0 and further[place - 1].endswith("profile")
        named = word.lower().endswith((".yaml", ".yml")) and not follows_profile
        if not word.startswith("-") and (named or (place == 0 and not _is_target(word, further))):
            config = Path(further.pop(place))
            break
    return snakemake(config, config.parent, options.cores, further)


def _is_target(word: str, flags: list[str]) -> bool:
    """Tell a target from a config that is not named *.yaml."""
    own_rules = not {"-s", "--snakefile"}.isdisjoint(flag.split("=")[0] for flag in flags)
    is_an_output = Path(word).parts[:1] in [("figures",), ("notebooks",), ("results",), ("all",)]
    return own_rules or is_an_output or not Path(word).is_file()
