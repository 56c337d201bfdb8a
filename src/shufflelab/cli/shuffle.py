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
from shufflelab.coded.engine import settings
from shufflelab.coded.engine.report import PHASES, RACE_COLUMNS, Report

if TYPE_CHECKING:
    from shufflelab.coded.engine.jobs import Job

# Repairs above this share of the payload mean a faulty set-up, not the odd lost datagram.
_WORRYING_REPAIRS = 0.25

DESCRIPTION = """\
Run a word count or a sort by Coded MapReduce, and report the bytes sent.

The input is cut into pieces called subfiles, and each is mapped by r of the K
servers. In the shuffle phase, the servers exchange the values that Map produced
so that each can reduce its share of the keys. Three schemes are compared:

  conventional  maps each subfile once, and sends the values as they are
  uncoded       maps each subfile r times, so fewer values have to be sent
  coded         also XORs parts of r values into one packet, for r servers

In the table, payload_bytes counts each packet once, and sent_bytes counts every
copy. padding_bytes is the part of the payload that is wasted because XORed
values differ in length. intermediate_bytes is the size of Map's output.

All K servers run in this process, unless you start the command with MPI's
launcher, as `mpiexec -n K shufflelab shuffle ...`. Then each is one process."""
EXAMPLE = """\
# Count words on 4 servers. The file is in the project's docs/examples.
shufflelab shuffle links.txt --servers 4 --repeat 2 --output counts.tsv"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="the input; several files are read in the order given",
    )
    count = argument(parse_count)
    require = partial(add, required=True)
    require(
        "--servers",
        type=count,
        metavar="K",
        help="the number of servers; under mpiexec, it must equal the number of processes",
    )
    require(
        "--repeat", type=count, metavar="r", help="how many servers map each subfile, from 1 to K"
    )
    require(
        "--output",
        type=Path,
        metavar="OUT",
        help="the file for the word counts or the sorted records",
    )
    add(
        "--job",
        choices=["wordcount", "sort"],
        default="wordcount",
        help="count the words of UTF-8 text (the default), "
        "or sort 100-byte records by their first 10 bytes",
    )
    add(
        "--scheme",
        choices=settings.SCHEMES,
        help="run only this scheme (default: all three)",
    )
    add_csv_flag(parser)
    add = parser.add_argument_group(
        "racing, so that a slow server delays the job less"
    ).add_argument
    add(
        "--assigned",
        type=count,
        metavar="p",
        help="start each subfile on p servers, from r to K, and keep the results of the "
        "first r to finish (default: r, which is no race)",
    )
    add(
        "--seed",
        type=count,
        default=settings.SEED,
        metavar="N",
        help="the random seed that picks a race's winners when all servers run in one process "
        "(default: %(default)s)",
    )
    add(
        "--pack",
        action=argparse.BooleanOptionalAction,
        help="whether to move bytes between coded packets to reduce their padding "
        "(default: only after a race, and only if it saves time)",
    )
    add = parser.add_argument_group("under mpiexec").add_argument
    add(
        "--multicast",
        metavar="INTERFACE",
        help="send each coded packet once, by IP multicast on this network interface, such as "
        "eth0; needs --link (default: send a copy to each receiver)",
    )
    add(
        "--link",
        type=argument(parse_rate),
        metavar="SPEED",
        help="how fast all servers together may multicast, such as 100Mbit/s",
    )
    add(
        "--multicast-address",
        default=settings.ADDRESS,
        metavar="IP:PORT",
        help="the multicast group and port (default: %(default)s)",
    )
    add(
        "--largest-message",
        type=argument(parse_bytes),
        default=settings.LARGEST_MESSAGE,
        metavar="SIZE",
        help="split any MPI message that is larger than this (default: 1GiB)",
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
    race = settings.Race(assigned, options.seed, options.pack)
    with launch.joined(
        options.servers, options.repeat, multicast, options.largest_message, race
    ) as world:
        output.check(world, options.output, options.files)
        job, write = _job(options.job), partial(output.write, world, options.output)
        reports = [
            phases.run(world, job, options.files, options.repeat, scheme, write, race)
            for scheme in ([options.scheme] if options.scheme else settings.SCHEMES)
        ]
    if world.leads:
        _print(reports, options.csv, raced=options.assigned is not None or bool(options.pack))


def _job(name: str) -> "Job":
    if name == "sort":
        from shufflelab.coded.engine.jobs.sort import Sort

        return Sort()
    from shufflelab.coded.engine.jobs import wordcount  # loads numba, which a sort can skip

    return wordcount.WordCount()


def _multicast(options: argparse.Namespace) -> settings.Multicast | None:
    if (options.multicast is None) != (options.link is None):
        raise InputError(
            "--multicast and --link go together, since multicast must not send faster than the "
            "link; write, for example, --multicast eth0 --link 100Mbit/s"
        )
    if options.multicast is None:
        return None
    return settings.Multicast(options.multicast, options.link, options.multicast_address)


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
            "Multicast lost many datagrams, and MPI had to resend them. The output is still "
            "correct. Lower --link, raise the Linux setting net.core.rmem_max, or check that the "
            "network forwards multicast."
        )
