"""The command line. Each command is a module with `add_arguments` and `run`.

A command imports what is heavy inside `run`, so that `--help` is quick.
"""

import argparse
import importlib
import os
import sys

from shufflelab.base.errors import InputError
from shufflelab.base.files import explained
from shufflelab.base.garbage import collect_seldom
from shufflelab.cli.common import Once

COMMANDS = {
    "init": "write a commented config.yaml here",
    "build": "make the figures, verdicts and notebooks of a config",
    "verify": "rebuild in a temporary folder, and compare the tables and verdicts",
    "diff": "tell which verdicts flipped and which curves moved since a commit",
    "generate": "write one trial's stream or graph to a file",
    "lru": "how often an LRU cache misses on a trace, and how large it must be",
    "spill": "how much a merge sort spills on a trace, and how large its buffer must be",
    "crawl": "how large the frontier gets in a crawl of a graph",
    "shuffle": "run a word count or a sort by Coded MapReduce",
    "plan": "predict a cluster's run time for each r, and name the best",
}


class _Version(argparse.Action):
    """Looks the version up only when asked, since that takes longer than `--help` does."""

    def __call__(self, parser: argparse.ArgumentParser, *_args: object, **_more: object) -> None:
        from importlib.metadata import version

        print(parser.prog, version(parser.prog))
        parser.exit()


def main(arguments: list[str] | None = None) -> int:
    """Run one command, and give its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(
        prog="shufflelab", description="Coded MapReduce and randomized data streams."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if arguments[:1] == [name]:
            module = importlib.import_module(f"{__name__}.{name}")
            command.register("action", None, Once)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    options, further = parser.parse_known_args(arguments)
    if "further" in options:
        options.further = further
    elif further:
        parser.error(f"unrecognized arguments: {' '.join(further)}")
    try:
        return options.run(options) or 0
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, OSError) as error:
        print(f"shufflelab {options.command}: {explained(error)}", file=sys.stderr)
        return 2
    except MemoryError as error:
        cause = f"the input is too large for this machine's memory ({error})"
        print(f"shufflelab {options.command}: {cause}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def program() -> int:
    """Run the command line as a process of its own."""
    collect_seldom()
    return main()
