"""The run time of the engine, phase by phase.

Assumes equal servers, values of even size (so no padding), no packet loss, and phases
that do not overlap.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from shufflelab.base.units import parse_rate
from shufflelab.coded.engine import datagrams, limits
from shufflelab.coded.engine.settings import SchemeName
from shufflelab.coded.plan.cluster import Cluster

# A full TCP segment carries 1448 bytes in a frame as long as a full datagram's.
TCP_EFFICIENCY = 1448 / datagrams.ON_WIRE
UDP_EFFICIENCY = datagrams.DATA / datagrams.ON_WIRE
# Keeps the count of steps, which reaches 10^305, within the range of a float.
_COUNTLESS = 10**200


@dataclass(frozen=True)
class Prediction:
    """The seconds that each part of one run takes."""

    repeat: int
    scheme: SchemeName
    startup: float
    map: float
    coding: float
    """Encoding and decoding, with the bookkeeping for the C(K, r + 1) groups."""
    shuffle: float
    reduce: float
    stored_bytes: int
    obstacle: Literal["storage", "groups"] | None
    """Why this r cannot run, if it cannot."""

    @property
    def seconds(self) -> float:
        """Return the whole run time."""
        return self.startup + self.map + self.coding + self.shuffle + self.reduce


def predict(servers: int, repeat: int, coded: bool, cluster: Cluster) -> Prediction:
    """Predict one run. With r = 1 there is nothing to code, and the scheme is conventional.

    >>> run = predict(10, 2, True, Cluster(data="1GB", map_speed="10MB/s", link="100Mbit/s"))
    >>> round(run.map), round(run.shuffle)
    (20, 34)
    """
    scheme: SchemeName = "conventional" if repeat == 1 else "coded" if coded else "uncoded"
    stored = -(-cluster.data * repeat // servers)
    reduced = cluster.data * cluster.intermediate / servers
    missing = reduced * (1 - repeat / servers)
    steps = limits.steps(servers, repeat)
    full = cluster.storage is not None and stored > cluster.storage
    return Prediction(
        repeat,
        scheme,
        startup=cluster.startup_seconds,
        map=stored / parse_rate(cluster.map_speed),
        coding=coding_passes(scheme, repeat) * missing / parse_rate(cluster.coding_speed)
        + min(steps, _COUNTLESS) * cluster.step_seconds,
        shuffle=_shuffle_seconds(servers, repeat, scheme, missing, cluster),
        reduce=reduced / parse_rate(cluster.reduce_speed or cluster.map_speed),
        stored_bytes=stored,
        obstacle="storage" if full else "groups" if steps > limits.MOST_STEPS else None,
    )


def predict_all(servers: int, coded: bool, cluster: Cluster) -> list[Prediction]:
    """Predict a scheme's run for each r from 1 to K."""
    return [predict(servers, repeat, coded, cluster) for repeat in range(1, servers + 1)]


def best(runs: Sequence[Prediction]) -> Prediction | None:
    """Pick the fastest run that is possible; of equals, the first."""
    return min((run for run in runs if not run.obstacle), key=lambda run: run.seconds, default=None)


def coding_passes(scheme: SchemeName, repeat: int) -> int:
    """Count the bytes that a server works through for each byte that it lacks.

    It checksums r, to know that the holders agree. Uncoded, it then copies one into place.
    Coded, it XORs one to encode and r to decode.
    """
    return {"conventional": 0, "uncoded": repeat + 1, "coded": 2 * repeat + 1}[scheme]


def _shuffle_seconds(
    servers: int, repeat: int, scheme: SchemeName, missing: float, cluster: Cluster
) -> float:
    """The link or the receiver's processor sets the pace, whichever is slower."""
    link = parse_rate(cluster.link)
    if scheme == "coded" and cluster.multicast:
        # There is one multicast address, so every server hears every packet.
        payload = servers * missing / repeat
        return max(payload / (link * UDP_EFFICIENCY), payload / parse_rate(cluster.multicast_speed))
    # By unicast, a coded packet goes out r times: as many bytes as if it were not coded.
    on_link = missing * (servers if cluster.shared_link else 1)
    return max(on_link / (link * TCP_EFFICIENCY), missing / parse_rate(cluster.unicast_speed))
