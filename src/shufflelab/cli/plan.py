"""`shufflelab plan`: the predicted run time for each r, and the best."""

import argparse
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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options. Each but the first is a field of `Cluster`, which checks it."""
    add = parser.add_argument
    add("--servers", type=argument(parse_count), required=True, metavar="K")
    add("--data", required=True, metavar="SIZE", help="the size of the input, such as 12GB")
    add(
        "--map-rate",
        "--map-speed",
        dest="map_speed",
        required=True,
        metavar="SPEED",
        help="how fast one server maps, such as 20MB/s",
    )
    add("--link", required=True, metavar="SPEED", help="the network's speed, such as 100Mbit/s")
    add(
        "--multicast",
        action=argparse.BooleanOptionalAction,
        default=False,
        help="whether the network multicasts (default: no)",
    )
    add(
        "--per-host",
        dest="shared_link",
        action="store_false",
        help="each server has its own link to a switch (default: all share one)",
    )
    add("--storage", metavar="SIZE", help="the most input that one server can hold")
    add("--scheme", choices=["coded", "uncoded"], help="default: the faster, for each r")
    add_csv_flag(parser)
    add = parser.add_argument_group("finer points").add_argument
    add("--intermediate", metavar="RATIO", help="bytes out of Map for each byte in (default: 1)")
    add("--reduce-speed", metavar="SPEED", help="how fast one server reduces (default: as it maps)")
    add("--coding-speed", metavar="SPEED", help="how fast one server XORs and checksums")
    add("--unicast-speed", metavar="SPEED", help="the fastest that it takes in MPI messages")
    add("--multicast-speed", metavar="SPEED", help="the fastest that it takes in datagrams")
    add("--step-seconds", metavar="SECONDS", help="its time to handle one segment, however short")
    add("--startup-seconds", metavar="SECONDS", help="the time to launch the job")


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
            f"--storage {options.storage} is too little even for r = 1, where each server holds "
            f"{format_bytes(runs[0].stored_bytes)}; add storage or servers"
        )
    print_table(_columns(servers, runs, winner), options.csv)
    gain = f", {runs[0].seconds / winner.seconds:.2f}× as fast as r = 1" * (winner.repeat > 1)
    verdict = f"Best: r = {winner.repeat}, {winner.scheme}, in {winner.seconds:,.2f} s{gain}."
    (report if options.csv else print)(verdict)


def _cluster(options: argparse.Namespace) -> "Cluster":
    from pydantic import ValidationError

    from shufflelab.coded.plan.cluster import Cluster

    given = {name: getattr(options, name) for name in Cluster.model_fields}
    try:
        return Cluster(**{name: value for name, value in given.items() if value is not None})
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
