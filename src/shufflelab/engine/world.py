"""The servers of a job, as one process sees them: all of them here, or only one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from shufflelab.engine.worker import Mail, Packet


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

    @property
    def leads(self) -> bool:
        """Tell whether this process holds server 0, which reports."""
        return self.ranks[0] == 0

    def all_to_all(self, rows: Sequence[Sequence[Any]]) -> list[list[Any]]:
        """Send row[k] to server k, and give what each server was sent, by sender."""
        return [list(column) for column in zip(*rows, strict=True)]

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
        """Give the leading process every server's item, and the others none."""
        return list(items)

    def broadcast(self, item: Any) -> Any:
        """Give every process the leading one's item."""
        return item
