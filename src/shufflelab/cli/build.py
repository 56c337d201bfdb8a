"""`shufflelab build`."""

import argparse
from pathlib import Path

from shufflelab.base.errors import InputError
from shufflelab.cli.common import add_cores_flag

_USUAL = Path("config.yaml")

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

    further = options.further
    place = _place_of_config(further)
    config = _USUAL if place is None else Path(further.pop(place))
    return snakemake(config, config.parent, options.cores, further)


def _place_of_config(words: list[str]) -> int | None:
    """Find the config: the first *.yaml, or else a first word that is a file and no target."""
    for place, word in enumerate(words):
        follows_profile = place > 0 and words[place - 1].endswith("profile")
        is_yaml = word.lower().endswith((".yaml", ".yml")) and not word.startswith("-")
        if is_yaml and not (follows_profile or _is_in_usual_config(word)):
            return place
    return 0 if words and not _is_target(words[0], words) else None


def _is_target(word: str, flags: list[str]) -> bool:
    """Tell a target from a config that is not named *.yaml."""
    has_snakefile = not {"-s", "--snakefile"}.isdisjoint(flag.split("=")[0] for flag in flags)
    is_an_output = Path(word).parts[:1] in [("figures",), ("notebooks",), ("results",), ("all",)]
    return has_snakefile or is_an_output or not Path(word).is_file() or _is_in_usual_config(word)


def _is_in_usual_config(name: str) -> bool:
    """A workload is often named after its file, and then the name means the workload."""
    from shufflelab.config.parsing import parse

    try:
        sections = parse(_USUAL).values()
    except InputError:  # there is none, or it is not the config that is meant
        return False
    return any(isinstance(section, dict) and name in section for section in sections)
