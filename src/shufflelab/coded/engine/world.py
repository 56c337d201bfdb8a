"""The servers of a job, as one process sees them: all of them here, or only one."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from shufflelab.coded.engine.worker import Mail, Packet
from shufflelab.coded.scheme.packets import Servers

RunMap = Callable[[int, int], None]


class Delivery(NamedTuple):
    """The packets that each of this process's servers got, and what this process sent."""

    inboxes: list[list[Packet]]
    sent_bytes: int
    """Payload handed to the network, counting each copy and repair."""
    repaired_bytes: int = 0


class World:
    """All the servers in this process, on an ideal multicast link. `MpiWorld` holds just one.

    Every process must make the same calls in the same order. Arguments and results have an
    entry for each of `ranks`.
    """

    def __init__(self, servers: int) -> None:
        self.servers = servers
        self.ranks: Sequence[int] = range(servers)
        self.link: float | None = None
        """The bytes of payload that it carries in a second, if there is a real one."""

    @property
    def leads(self) -> bool:
        """Return whether this process holds server 0, which reports."""
        return self.ranks[0] == 0

    def all_to_all(self, rows: Sequence[Sequence[Any]]) -> list[list[Any]]:
        """Send row[k] to server k, and return what each server was sent, by sender."""
        return [list(column) for column in zip(*rows, strict=True)]

    def race(
        self, rivals: Sequence[Servers], repeat: int, run: RunMap, rng: np.random.Generator
    ) -> list[Servers]:
        """Call run(rank, n) on the servers of each rivals[n], and return the first r to finish.

        Here they are drawn, and the others never start.
        """
        holders = [tuple(sorted(rng.permutation(servers)[:repeat].tolist())) for servers in rivals]
        for subfile, winners in enumerate(holders):
            for rank in winners:
                run(rank, subfile)
        return holders

    def deliver(self, mails: Sequence[Mail]) -> Delivery:
        """Carry the packets."""
        inboxes: list[list[Packet]] = [[] for _ in mails]
        packets = [packet for mail in mails for packet in mail.outgoing]
        for packet in packets:
            for receiver in packet[0].receivers:
                inboxes[receiver].append(packet)
        return Delivery(inboxes, sum(layout.length for layout, _ in packets))

    def barrier(self) -> None:
        """Wait for every server."""

    def gather(self, items: Sequence[Any]) -> list[Any]:
        """Return every server's item in the leading process, and none in the others."""
        return list(items)

    def broadcast(self, item: Any) -> Any:
        """Return the leading process's item, in every process."""
        return item
