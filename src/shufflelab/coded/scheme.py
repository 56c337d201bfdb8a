"""Coded MapReduce on real bytes: a server that encodes and decodes, and a whole shuffle.

Source: Li, Maddah-Ali and Avestimehr, 2015.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from shufflelab.coded.packets import Layout, Scheme, Segment, Servers, lay_out, without


class Arithmetic(NamedTuple):
    """How the bytes of segments are combined, and how a known one is taken out again."""

    combine: np.ufunc
    cancel: np.ufunc


XOR = Arithmetic(np.bitwise_xor, np.bitwise_xor)
ADDITION = Arithmetic(np.add, np.subtract)
"""Addition modulo 256, as in the talk's Fig 3."""


class Server:
    """One server in the shuffle. It knows what it mapped, and the packets that it is given.

    held[holders][k] is what server k needs of the subfiles that exactly `holders` mapped.
    `decoded` gathers this server's own values, by the holders that they came from.
    """

    def __init__(
        self, rank: int, held: Mapping[Servers, Sequence[np.ndarray]], arithmetic: Arithmetic = XOR
    ) -> None:
        self.rank = rank
        self.held = held
        self.arithmetic = arithmetic
        self.decoded: dict[Servers, np.ndarray] = {}

    def encode(self, layout: Layout) -> np.ndarray:
        """Make the payload of a packet that this server sends."""
        group = layout.group
        parts = [
            self.held[without(group, k)][k][start:stop] for k, start, stop, _ in layout.segments
        ]
        if len(parts) == 1 and len(parts[0]) == layout.length:
            return parts[0]
        payload = np.empty(layout.length, np.uint8)
        _fold(self.arithmetic.combine, parts, out=payload)
        return payload

    def decode(self, layout: Layout, payload: np.ndarray) -> None:
        """Recover this server's segment of a packet, by cancelling the others."""
        parts = [payload]
        for segment in layout.segments:
            k, start, stop, _ = segment
            if k == self.rank:
                own = segment
            else:
                parts.append(self.held[without(layout.group, k)][k][start:stop])
        holders = without(layout.group, self.rank)
        if len(parts) == 1 and own.stop - own.start == own.whole:
            self.decoded[holders] = payload[: own.whole]
            return
        if holders not in self.decoded:
            self.decoded[holders] = np.empty(own.whole, np.uint8)
        _fold(self.arithmetic.cancel, parts, out=self.decoded[holders][own.start : own.stop])


def _fold(operation: np.ufunc, parts: Sequence[np.ndarray], out: np.ndarray) -> None:
    """Fold the parts from the left, each cut to the length of `out` or padded with zeros."""
    length = len(out)
    result = parts[0] if parts else out[:0]
    if len(result) != length:
        result = result[:length] if len(result) > length else _padded(result, out)
    for part in parts[1:]:
        if len(part) >= length:
            # Straight from the first two parts into `out`, so that no pass is spent on a copy.
            result = operation(result, part if len(part) == length else part[:length], out)
        else:
            operation(result[: len(part)], part, out[: len(part)])
            out[len(part) :] = result[len(part) :]
            result = out
    if result is not out:
        out[:] = result


def _padded(part: np.ndarray, out: np.ndarray) -> np.ndarray:
    out[: len(part)] = part
    out[len(part) :] = 0
    return out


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
    joined = {
        batch: [_join([values[n][k] for n in subfiles]) for k in range(servers)]
        for batch, subfiles in batches.items()
    }
    cluster = [
        Server(k, {batch: held for batch, held in joined.items() if k in batch}, arithmetic)
        for k in range(servers)
    ]
    groups: dict[Servers, dict[int, int]] = {}
    for batch, held in joined.items():
        for k in set(range(servers)).difference(batch):
            group = tuple(sorted((*batch, k)))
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
