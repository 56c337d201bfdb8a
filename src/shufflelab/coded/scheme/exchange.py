"""A whole shuffle in memory, with an account of every packet."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from shufflelab.coded.scheme.packets import Scheme, Segment, Servers, joined, lay_out, without
from shufflelab.coded.scheme.server import XOR, Arithmetic, Server


class Origin(NamedTuple):
    """Whom a segment is for, and the subfiles whose values it holds some of."""

    receiver: int
    subfiles: tuple[int, ...]


@dataclass(frozen=True)
class Packet:
    """One transmission on the shared link."""

    sender: int
    group: Servers
    payload: bytes
    origins: tuple[Origin, ...]


@dataclass(frozen=True)
class Exchange:
    """A finished shuffle. has[k][n] is server k's value of subfile n, mapped or decoded."""

    packets: list[Packet]
    has: list[list[bytes]]

    @property
    def load(self) -> int:
        """Count the bytes sent. A multicast counts once."""
        return sum(len(packet.payload) for packet in self.packets)


def exchange(
    servers: int,
    holders: Sequence[tuple[int, ...]],
    values: Sequence[Sequence[bytes]],
    scheme: Scheme,
    arithmetic: Arithmetic = XOR,
) -> Exchange:
    """Shuffle in memory, by the scheme `uncoded`, `equal` or `balanced`.

    The servers holders[n], counted from 0, have mapped subfile n, and server k needs
    values[n][k] of it. Every server knows all the lengths, which are not part of the load.

    >>> values = [[b"aa", b"bb", b"cc"], [b"dd", b"ee", b"ff"], [b"gg", b"hh", b"ii"]]
    >>> done = exchange(3, [(0, 1), (1, 2), (0, 2)], values, "equal")
    >>> done.load, done.has[0]
    (3, [b'aa', b'dd', b'gg'])
    """
    batches: dict[Servers, list[int]] = defaultdict(list)
    for subfile, mapped_by in enumerate(holders):
        batches[tuple(sorted(mapped_by))].append(subfile)
    # spans[holders][k][n]: where subfile n's value lies in the V_k that those holders have.
    spans = {
        batch: [_spans({n: len(values[n][k]) for n in subfiles}) for k in range(servers)]
        for batch, subfiles in batches.items()
    }
    joint = {
        batch: [_join([values[n][k] for n in subfiles]) for k in range(servers)]
        for batch, subfiles in batches.items()
    }
    cluster = [
        Server(k, {batch: held for batch, held in joint.items() if k in batch}, arithmetic)
        for k in range(servers)
    ]
    groups: dict[Servers, dict[int, int]] = {}
    for batch, held in joint.items():
        for k in set(range(servers)).difference(batch):
            group = joined(batch, k)
            groups.setdefault(group, dict.fromkeys(group, 0))[k] = len(held[k])

    packets = []
    for group, sizes in sorted(groups.items()):
        for layout in lay_out(sizes, scheme):
            payload = cluster[layout.sender].encode(layout).tobytes()
            origins = []
            for segment in layout.segments:
                k = segment.receiver
                cluster[k].decode(layout, np.frombuffer(payload, np.uint8))
                origins.append(Origin(k, _overlapping(spans[without(group, k)][k], segment)))
            packets.append(Packet(layout.sender, group, payload, tuple(origins)))

    has = [[b""] * len(holders) for _ in cluster]
    for k, server in enumerate(cluster):
        own = {batch: held[k] for batch, held in server.held.items()}
        for batch, value in (own | server.decoded).items():
            for subfile, (start, stop) in spans[batch][k].items():
                has[k][subfile] = value[start:stop].tobytes()
    return Exchange(packets, has)


def _join(values: Sequence[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(values), np.uint8)


def _spans(lengths: Mapping[int, int]) -> dict[int, tuple[int, int]]:
    return dict(zip(lengths, pairwise(accumulate(lengths.values(), initial=0)), strict=True))


def _overlapping(spans: Mapping[int, tuple[int, int]], segment: Segment) -> tuple[int, ...]:
    return tuple(
        n
        for n, (start, stop) in spans.items()
        if max(start, segment.start) < min(stop, segment.stop)
    )
