"""One server's part in the shuffle, step by step. It never talks to another server itself."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.coded.scheme import rerouting
from shufflelab.coded.scheme.packets import PacketLayout, Scheme, Servers, joined, lay_out
from shufflelab.coded.scheme.packing import Move
from shufflelab.coded.scheme.server import Server

Packet = tuple[PacketLayout, np.ndarray]
Mapped = dict[int, Sequence[np.ndarray]]
"""mapped[n][k] is what one server's map of subfile n gave for server k."""
_LABEL = np.dtype([("length", "<u8"), ("checksum", "<u4")])
_NOTHING = np.empty(0, np.uint8)


@dataclass
class Mail:
    """What a server sends, and what it awaits. Every server lists packets in the same order."""

    outgoing: list[Packet] = field(default_factory=list)
    awaited: list[PacketLayout] = field(default_factory=list)


class Worker:
    """A server that has mapped its subfiles. The r servers holders[n] hold subfile n."""

    def __init__(self, rank: int, servers: int, holders: Sequence[Servers], mapped: Mapped) -> None:
        self.rank = rank
        self.servers = servers
        self.holders = holders
        self._mapped = mapped
        self._held: rerouting.Held = {}
        self._lengths: list[int] = []
        self._moves: Sequence[Move] = ()
        self._server = Server(rank, self._held)

    def labels(self) -> list[bytes]:
        """Tell each server the length and checksum of every value that it lacks."""
        labels: list[list] = [[] for _ in range(self.servers)]
        for subfile, values in sorted(self._mapped.items()):
            holders = self.holders[subfile]
            for k, value in enumerate(values):
                if k not in holders:
                    labels[k].append(
                        (len(value), zlib.crc32(value.data) if len(holders) > 1 else 0)
                    )
        return [np.array(row, _LABEL).tobytes() for row in labels]

    def prepare(self, labels: list[bytes]) -> None:
        """Learn this server's lengths, and join the values of subfiles with the same holders."""
        unread = [iter(np.frombuffer(row, _LABEL).tolist()) for row in labels]
        batches = defaultdict(list)
        for subfile, holders in enumerate(self.holders):
            if self.rank in holders:
                batches[holders].append(values := self._mapped.pop(subfile))
                self._lengths.append(len(values[self.rank]))
            else:
                self._lengths.append(_agreed_length(holders, {next(unread[k]) for k in holders}))
        while batches:
            holders, batch = batches.popitem()
            joint = batch[0] if len(batch) == 1 else map(np.concatenate, zip(*batch, strict=True))
            self._held[holders] = list(joint)

    def sizes(self) -> dict[Servers, list[int]]:
        """Return the lengths of the values of which this server is the first holder."""
        return {h: list(map(len, values)) for h, values in self._held.items() if h[0] == self.rank}

    def encode(self, scheme: Scheme, moves: Sequence[Move] = ()) -> Mail:
        """Lay out the packets of this server's groups, and make those that it sends."""
        self._moves = moves
        rerouting.detach(self.rank, self._held, moves)
        mail = Mail()
        for group, sizes in sorted(self._groups().items()):
            for layout in lay_out(dict.fromkeys(group, 0) | sizes, scheme):
                if layout.sender == self.rank:
                    mail.outgoing.append((layout, self._server.encode(layout)))
                elif self.rank in layout.receivers:
                    mail.awaited.append(layout)
        return mail

    def decode(self, packets: Iterable[Packet]) -> None:
        """Recover the values that this server lacks."""
        for layout, payload in packets:
            self._server.decode(layout, payload)
        rerouting.attach(self.rank, self._server.decoded, self._moves)

    def take_values(self) -> list[np.ndarray]:
        """Hand over this server's values in the order of their subfiles, and forget the rest."""
        rest = self._server.decoded | {h: held[self.rank] for h, held in self._held.items()}
        self._held.clear()
        self._server.decoded.clear()
        values = []
        for holders, length in zip(self.holders, self._lengths, strict=True):
            joint = rest.get(holders, _NOTHING)
            values.append(joint[:length])
            rest[holders] = joint[length:]
        return values

    def _groups(self) -> dict[Servers, dict[int, int]]:
        """Return what each member needs, in every group of this server's that has work."""
        lacking: Counter[Servers] = Counter()
        for holders, length in zip(self.holders, self._lengths, strict=True):
            if self.rank not in holders:
                lacking[holders] += length
        groups: dict[Servers, dict[int, int]] = defaultdict(dict)
        for holders, length in rerouting.awaited(self.rank, lacking, self._moves).items():
            if length:
                groups[joined(holders, self.rank)][self.rank] = length
        for holders, values in self._held.items():
            for k, value in enumerate(values):
                if k not in holders and len(value):
                    groups[joined(holders, k)][k] = len(value)
        return groups


def _agreed_length(holders: Servers, labels: set[tuple[int, int]]) -> int:
    if len(labels) > 1:
        raise InputError(
            f"servers {', '.join(map(str, holders))} mapped the same subfile to different values; "
            "give every host the same files, and make map depend on its input alone "
            "(no random numbers, no clock, no looping over a set of strings)"
        )
    return labels.pop()[0]
