"""`shufflelab plan`: the predicted run time for each r, and the best."""

import argparse
from functools import partial
from math import comb
from typing import TYPE_CHECKING

from shufflelab.base.errors import InputError
from shufflelab.base.units import format_bytes, parse_count
from shufflelab.cli.common import add_csv_flag, argument, print_table, report
from shufflelab.coded.engine import limits

if TYPE_CHECKING:
    from shufflelab.coded.plan.cluster import Cluster
    from shufflelab.coded.plan.model import Prediction

_NOTES = {"storage": "too much to store", "groups": "too many groups", None: ""}
_UNPRINTABLE = 10**15

DESCRIPTION = """\
Predict the run time of a Coded MapReduce job for each r, and name the best r.

The job runs on K servers, and each piece of its input is mapped by r of them.
A larger r makes the Map phase longer, and shortens the shuffle phase, in which
the servers exchange Map's output. The scheme `uncoded` sends that output as it
is. `coded` XORs r segments of it into one packet, which serves r servers at
once if the network can multicast. With r = 1 the scheme is `conventional`.

In the table, seconds is the whole run time, and the next four columns are the
seconds of each phase. groups counts the sets of r + 1 servers that exchange
packets, and stored_bytes is the input that each server must store."""
EXAMPLE = """\
# Plan a job of 12 GB on 10 servers that share one multicast network.
shufflelab plan --servers 10 --data 12GB --map-rate 20MB/s --link 100Mbit/s --multicast"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options. Each but the first is a field of `Cluster`, which checks it."""
    add = parser.add_argument
    require = partial(add, required=True)
    require("--servers", type=argument(parse_count), metavar="K", help="the number of servers")
    require("--data", metavar="SIZE", help="the size of the input, such as 12GB")
    require(
        "--map-rate",
        "--map-speed",
        dest="map_speed",
        metavar="SPEED",
        help="how fast one server maps its input, such as 20MB/s",
    )
    require("--link", metavar="SPEED", help="the network's speed, such as 100Mbit/s")
    add(
        "--multicast",
        action=argparse.BooleanOptionalAction,
        default=False,
        help="whether one packet can reach several servers at once (default: no)",
    )
    add(
        "--per-host",
        dest="shared_link",
        action="store_false",
        help="each server has its own link to a switch (default: all share one link)",
    )
    add(
        "--storage",
        metavar="SIZE",
        help="the most input that one server can store (default: no limit)",
    )
    add(
        "--scheme",
        choices=["coded", "uncoded"],
        help="predict only this scheme (default: the faster one for each r)",
    )
    add_csv_flag(parser)
    add = parser.add_argument_group("details of the job and the servers").add_argument
    add(
        "--intermediate",
        metavar="RATIO",
        help="the size of Map's output divided by the size of its input (default: 1)",
    )
    speed = partial(add, metavar="SPEED")
    speed("--reduce-speed", help="how fast one server reduces (default: the same as --map-rate)")
    speed("--coding-speed", help="how fast one server computes XORs and checksums (default: 2GB/s)")
    speed(
        "--unicast-speed",
        help="how fast one server can receive ordinary messages, however fast the link is "
        "(default: 1GB/s)",
    )
    speed(
        "--multicast-speed",
        help="how fast one server can receive multicast packets, however fast the link is "
        "(default: 200MB/s)",
    )
    add(
        "--step-seconds",
        metavar="SECONDS",
        help="a server's fixed cost for each segment that it handles (default: 1e-6)",
    )
    add("--startup-seconds", metavar="SECONDS", help="the time to launch the job (default: 0)")


def run(options: argparse.Namespace) -> None:
    """Print the predictions."""
    from shufflelab.coded.plan.model import best, predict_all

    servers = options.servers
    limits.check(servers, repeat=1, in_this_process=1)
    cluster = _cluster(options)
    codings = [options.scheme == "coded"] if options.scheme else [False, True]
    rivals = zip(*(predict_all(servers, coded, cluster) for coded in codings), strict=True)
    runs = [min(pair, key=lambda run: run.seconds) for pair in rivals]
    winner = best(runs)
    if winner is None:
        raise InputError(
            f"--storage {options.storage} is too little even for r = 1, where each server must "
            f"store {format_bytes(runs[0].stored_bytes)}; add storage or servers"
        )
    print_table(_columns(servers, runs, winner), options.csv)
    gain = ""
    if winner.repeat > 1:
        gain = f", {runs[0].seconds / winner.seconds:.2f}× as fast as r = 1"
    verdict = f"Best: r = {winner.repeat}, {winner.scheme}, in {winner.seconds:,.2f} s{gain}."
    (report if options.csv else print)(verdict)


def _cluster(options: argparse.Namespace) -> "Cluster":
    from pydantic import ValidationError

    from shufflelab.coded.plan.cluster import Cluster

    flags = {name: getattr(options, name) for name in Cluster.model_fields}
    try:
        return Cluster(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as errors:
        error = errors.errors()[0]
        flag = str(error["loc"][0]).replace("map_speed", "map-rate").replace("_", "-")
        raise InputError(f"--{flag}: {error['msg'].removeprefix('Value error, ')}") from None


def _columns(servers: int, runs: list["Prediction"], winner: "Prediction") -> dict[str, list]:
    def printable(numbers: list[float]) -> list[float | str]:
        return [n if n < _UNPRINTABLE else f"{n:.3g}" for n in numbers]

    parts = ("map", "coding", "shuffle", "reduce")
    return {
        "r": [run.repeat for run in runs],
        "scheme": [run.scheme for run in runs],
        "seconds": printable([run.seconds for run in runs]),
        **{part: printable([getattr(run, part) for run in runs]) for part in parts},
        "groups": printable([comb(servers, run.repeat + 1) for run in runs]),
        "stored_bytes": [run.stored_bytes for run in runs],
        "note": ["best" if run is winner else _NOTES[run.obstacle] for run in runs],
    }
