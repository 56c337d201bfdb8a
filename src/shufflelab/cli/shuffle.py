"""`shufflelab shuffle`: a word count or a sort, in one process or under mpiexec."""

import argparse
import time
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from shufflelab.base.errors import InputError
from shufflelab.base.units import parse_bytes, parse_count, parse_rate
from shufflelab.cli.common import add_csv_flag, argument, print_table, report
from shufflelab.coded.engine.report import PHASES, RACE_COLUMNS, Report
from shufflelab.coded.engine.settings import (
    ADDRESS,
    LARGEST_MESSAGE,
    SCHEMES,
    SEED,
    Multicast,
    Race,
)

if TYPE_CHECKING:
    from shufflelab.coded.engine.jobs import Job

# Repairs above this share of the payload mean a faulty set-up, not the odd lost datagram.
_WORRYING_REPAIRS = 0.25


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE")
    count = argument(parse_count)
    add("--servers", type=count, required=True, metavar="K", help="under mpiexec, as many as ranks")
    add("--repeat", type=count, required=True, metavar="r", help="servers that map each subfile")
    add("--output", type=Path, required=True, metavar="OUT")
    add(
        "--job",
        choices=["wordcount", "sort"],
        default="wordcount",
        help="count the words of UTF-8 text (the default), "
        "or sort 100-byte records by their first 10 bytes",
    )
    add(
        "--scheme",
        choices=SCHEMES,
        help="run this scheme alone (default: all three, to compare); coded uses the balanced "
        "split, where the series coded in a job's tables is the talk's equal split",
    )
    add_csv_flag(parser)
    add = parser.add_argument_group("the race").add_argument
    add(
        "--assigned",
        type=count,
        metavar="p",
        help="give each subfile to p servers, of which the first r to finish hold it",
    )
    add(
        "--seed",
        type=count,
        default=SEED,
        help="draws the winners in one process (default: %(default)s)",
    )
    add(
        "--pack",
        action=argparse.BooleanOptionalAction,
        help="pack values across groups (default: after a race, where that saves time)",
    )
    add = parser.add_argument_group("under mpiexec").add_argument
    add("--multicast", metavar="INTERFACE", help="send coded packets by IP multicast on it")
    add(
        "--link",
        type=argument(parse_rate),
        metavar="SPEED",
        help="how fast all servers together may multicast, such as 100Mbit/s",
    )
    add("--multicast-address", default=ADDRESS, metavar="IP:PORT", help="default: %(default)s")
    add(
        "--largest-message",
        type=argument(parse_bytes),
        default=LARGEST_MESSAGE,
        metavar="SIZE",
        help="longer MPI messages are sent in parts (default: 1GiB)",
    )


def run(options: argparse.Namespace) -> int:
    """Run the job, and print a row for each scheme."""
    from shufflelab.coded.engine.launch import launched_rank

    try:
        _run(options)
    except InputError:
        if not launched_rank():
            raise
        # Before MPI starts, every rank meets the same error. Rank 0 alone reports it, and
        # needs a moment, since a launcher may end all ranks when one exits.
        time.sleep(1)
        return 2
    return 0


def _run(options: argparse.Namespace) -> None:
    from shufflelab.coded.engine import launch, output, phases

    multicast = _multicast(options)
    assigned = options.repeat if options.assigned is None else options.assigned
    race = Race(assigned, options.seed, options.pack)
    with launch.joined(
        options.servers, options.repeat, multicast, options.largest_message, race
    ) as world:
        output.check(world, options.output, options.files)
        job, write = _job(options.job), partial(output.write, world, options.output)
        reports = [
            phases.run(world, job, options.files, options.repeat, scheme, write, race)
            for scheme in ([options.scheme] if options.scheme else SCHEMES)
        ]
    if world.leads:
        _print(reports, options.csv, raced=options.assigned is not None or bool(options.pack))


def _job(name: str) -> "Job":
    if name == "sort":
        from shufflelab.coded.engine.jobs.sort import Sort

        return Sort()
    from shufflelab.coded.engine.jobs.wordcount import (
        WordCount,  # loads numba, which a sort can skip
    )

    return WordCount()


def _multicast(options: argparse.Namespace) -> Multicast | None:
    if (options.multicast is None) != (options.link is None):
        raise InputError(
            "--multicast and --link go together, since datagrams are paced to the link's speed; "
            "write, for example, --multicast eth0 --link 100Mbit/s"
        )
    if options.multicast is None:
        return None
    return Multicast(options.multicast, options.link, options.multicast_address)


def _print(reports: list[Report], as_csv: bool, raced: bool) -> None:
    names = [name for name in asdict(reports[0]) if raced or name not in RACE_COLUMNS]
    columns = {name: [getattr(r, name) for r in reports] for name in names}
    if as_csv:
        print_table(columns, as_csv)
    else:
        kinds = ("payload", "padding", "sent", "intermediate")
        sizes = ["scheme", "repeat", *(f"{kind}_bytes" for kind in kinds), "packets"]
        print_table({name: columns[name] for name in sizes}, as_csv)
        print()
        if raced:
            print_table({name: columns[name] for name in ("scheme", *RACE_COLUMNS)}, as_csv)
            print()
        times = {phase: columns[f"{phase}_seconds"] for phase in PHASES}
        print_table({"scheme": columns["scheme"], "seconds": columns["seconds"], **times}, as_csv)
    if any(r.repaired_bytes > _WORRYING_REPAIRS * r.payload_bytes for r in reports):
        report(
            "Multicast lost many datagrams, and MPI had to resend them. The output is right. "
            "Lower --link, raise net.core.rmem_max, or check that the network passes multicast."
        )
