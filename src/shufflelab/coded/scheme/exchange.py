"""A whole shuffle in memory, with an account of every packet."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import starmap
from typing import NamedTuple

import numpy as np

from shufflelab.coded.scheme.packets import Scheme, Servers, joined, lay_out, without
from shufflelab.coded.scheme.packing import Move
from shufflelab.coded.scheme.server import XOR, Arithmetic, Server


class Piece(NamedTuple):
    """Bytes `start` to `stop` of what one server needs of a subfile."""

    subfile: int
    start: int
    stop: int


Holders = Sequence[tuple[int, ...]]
Values = Sequence[Sequence[bytes]]
Wanted = dict[Servers, list[list[Piece]]]
"""wanted[carriers][k] is V_k: what server k lacks and those servers send it."""


class Origin(NamedTuple):
    """Whom a segment is for, and what it holds."""

    receiver: int
    pieces: list[Piece]

    @property
    def subfiles(self) -> tuple[int, ...]:
        """The subfiles whose values it holds some of."""
        return tuple(piece.subfile for piece in self.pieces)


@dataclass(frozen=True)
class Packet:
    """One transmission on the shared link."""

    sender: int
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
    holders: Holders,
    values: Values,
    scheme: Scheme,
    arithmetic: Arithmetic = XOR,
    moves: Iterable[Move] = (),
) -> Exchange:
    """Shuffle in memory, by the scheme `uncoded`, `equal` or `balanced`, after any moves.

    The servers holders[n], counted from 0, have mapped subfile n, and server k needs
    values[n][k] of it. Every server knows all the lengths, which are not part of the load.

    >>> values = [[b"aa", b"bb", b"cc"], [b"dd", b"ee", b"ff"], [b"gg", b"hh", b"ii"]]
    >>> done = exchange(3, [(0, 1), (1, 2), (0, 2)], values, "equal")
    >>> done.load, done.has[0]
    (3, [b'aa', b'dd', b'gg'])
    """
    wanted = _wanted(servers, holders, values, moves)
    cluster = [
        Server(rank, _held(rank, wanted, holders, values), arithmetic) for rank in range(servers)
    ]
    groups: dict[Servers, dict[int, int]] = {}
    for carriers, by_receiver in wanted.items():
        for k in set(range(servers)).difference(carriers):
            group = joined(carriers, k)
            groups.setdefault(group, dict.fromkeys(group, 0))[k] = _length(by_receiver[k])

    packets = []
    for group, sizes in sorted(groups.items()):
        for layout in lay_out(sizes, scheme):
            payload = cluster[layout.sender].encode(layout).tobytes()
            origins = []
            for k, start, stop, _ in layout.segments:
                cluster[k].decode(layout, np.frombuffer(payload, np.uint8))
                origins.append(Origin(k, _cut(wanted[without(group, k)][k], start, stop)))
            packets.append(Packet(layout.sender, payload, tuple(origins)))
    return Exchange(packets, [_assembled(server, wanted, holders, values) for server in cluster])


def _wanted(servers: int, holders: Holders, values: Values, moves: Iterable[Move]) -> Wanted:
    """A move cuts the tail off a V_k, and puts it at the end of that of fewer holders."""
    wanted: Wanted = defaultdict(lambda: [[] for _ in range(servers)])
    for subfile, mapped_by in enumerate(holders):
        for k in set(range(servers)).difference(mapped_by):
            wanted[tuple(sorted(mapped_by))][k].append(Piece(subfile, 0, len(values[subfile][k])))
    for move in moves:
        pieces = wanted[move.holders][move.receiver]
        kept, length = _length(pieces) - int(move.amount), _length(pieces)
        wanted[move.carriers][move.receiver] += _cut(pieces, kept, length)
        pieces[:] = _cut(pieces, 0, kept)
    return wanted


def _held(
    rank: int, wanted: Wanted, holders: Holders, values: Values
) -> dict[Servers, list[np.ndarray]]:
    """Join what a server has for the others, from the subfiles that it mapped and no more."""
    mapped = {subfile: row for subfile, row in enumerate(values) if rank in holders[subfile]}

    def join(k: int, pieces: list[Piece]) -> np.ndarray:
        parts = (mapped[subfile][k][start:stop] for subfile, start, stop in pieces)
        return np.frombuffer(b"".join(parts), np.uint8)

    return {
        carriers: list(starmap(join, enumerate(by_receiver)))
        for carriers, by_receiver in wanted.items()
        if rank in carriers
    }


def _assembled(server: Server, wanted: Wanted, holders: Holders, values: Values) -> list[bytes]:
    """Return a server's value of each subfile: as it mapped it, or from the pieces decoded."""
    k = server.rank
    has = [
        bytearray(row[k] if k in mapped_by else len(row[k]))
        for mapped_by, row in zip(holders, values, strict=True)
    ]
    for carriers, decoded in server.decoded.items():
        read = BytesIO(decoded.tobytes()).read
        for subfile, start, stop in wanted[carriers][k]:
            has[subfile][start:stop] = read(stop - start)
    return list(map(bytes, has))


def _length(pieces: Iterable[Piece]) -> int:
    return sum(piece.stop - piece.start for piece in pieces)


def _cut(pieces: Iterable[Piece], start: int, stop: int) -> list[Piece]:
    """Return the pieces that make up bytes `start` to `stop` of these, laid end to end."""
    inside, offset = [], 0
    for subfile, first, last in pieces:
        shift, offset = first - offset, offset + last - first
        if (low := max(first, start + shift)) < (high := min(last, stop + shift)):
            inside.append(Piece(subfile, low, high))
    return inside
