"""Which runs are made."""

from typing import NamedTuple

from testbed import Network

SERVERS = 6
DATA = 300_000_000
NETWORKS = {
    "shared": Network("100Mbit/s"),
    "per_host": Network("100Mbit/s", shared=False),
    "fast": Network("10Gbit/s"),
    "lossy": Network("100Mbit/s", loss_percent=1),
}
UNLIMITED = "1000Gbit/s"
"""The pace of multicast on a link with no limit."""


class Way(NamedTuple):
    """One way to run the sort."""

    scheme: str
    repeat: int
    multicast: bool = False


class Calibration(NamedTuple):
    """The runs that give `plan` its inputs: on other records, and a link with no limit."""

    data: int
    ways: list[Way]


# The last has the longest Map, and gives its speed.
CALIBRATION = Calibration(
    DATA // 2, [Way("conventional", 1), Way("coded", 2, multicast=True), Way("uncoded", SERVERS)]
)


def ways(network: Network) -> list[Way]:
    """List every scheme at every r. With r = K nothing is sent, so one run stands for all."""
    if network.loss_percent:  # which touches multicast alone
        return [Way("coded", repeat, multicast=True) for repeat in (2, 3)]
    return [
        Way("conventional", 1),
        *(Way("uncoded", repeat) for repeat in range(2, SERVERS + 1)),
        *(Way("coded", r, multicast) for multicast in (False, True) for r in range(2, SERVERS)),
    ]
