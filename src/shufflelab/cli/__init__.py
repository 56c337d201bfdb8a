"""The command line. Each command is a module with `DESCRIPTION`, `EXAMPLE`, `add_arguments`, `run`.

The two texts are printed as they are wrapped. A command imports what is heavy inside `run`, so
that `--help` is quick.
"""

import argparse
import importlib
import os
import sys
import textwrap

from shufflelab.base.errors import InputError
from shufflelab.base.files import explained
from shufflelab.base.garbage import collect_seldom
from shufflelab.cli.common import Once

COMMANDS = {
    "init": "write a commented config.yaml in this folder",
    "build": "run a config's experiments, and make their figures, tables and notebooks",
    "verify": "build again in a temporary folder, and check that the results are the same",
    "diff": "show how the results have changed since a git commit",
    "generate": "write a config's random stream or graph to a file",
    "lru": "count how often a least-recently-used cache misses on your requests",
    "spill": "count how much a merge sort of your keys writes to disk",
    "crawl": "find how long a crawler's queue gets on your graph",
    "shuffle": "run a word count or a sort by Coded MapReduce",
    "plan": "predict a Coded MapReduce job's run time, and find its fastest setting",
}


class _Version(argparse.Action):
    """Looks the version up only when asked, since that takes longer than `--help` does."""

    def __call__(self, parser: argparse.ArgumentParser, *_args: object, **_more: object) -> None:
        from importlib.metadata import version

        print(parser.prog, version(parser.prog))
        parser.exit()


def main(arguments: list[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(
        prog="shufflelab",
        description="Predict and simulate caches, merge sorts, crawls and Coded MapReduce.",
        epilog="For a command's options and an example, run: shufflelab COMMAND --help",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    commands = parser.add_subparsers(
        title="commands", dest="command", required=True, metavar="COMMAND"
    )
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, allow_abbrev=False)
        if arguments[:1] == [name]:
            module = importlib.import_module(f"{__name__}.{name}")
            command.formatter_class = argparse.RawDescriptionHelpFormatter
            command.description = module.DESCRIPTION
            command.epilog = "example:\n" + textwrap.indent(module.EXAMPLE, "  ")
            command.register("action", None, Once)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    if not arguments:
        parser.print_help()
        return 2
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
