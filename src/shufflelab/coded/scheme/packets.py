"""Which bytes go into which packet. This follows from the lengths of the values alone.

In a group of r + 1 servers, V_k is what server k needs and exactly the other r hold.
Source: Li, Maddah-Ali and Avestimehr, 2015. The balanced split is not in the talk.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Scheme = Literal["uncoded", "equal", "balanced"]
Servers = tuple[int, ...]
"""A set of servers, in rising order."""


class Segment(NamedTuple):
    """Bytes `start` to `stop` of V_receiver, which is `whole` bytes long."""

    receiver: int
    start: int
    stop: int
    whole: int


class PacketLayout(NamedTuple):
    """One packet: its segments, each padded with zeros to `length`, and combined."""

    sender: int
    group: Servers
    length: int
    segments: tuple[Segment, ...]

    @property
    def receivers(self) -> list[int]:
        """List the servers that the packet holds something for."""
        return [segment.receiver for segment in self.segments]


def lay_out(sizes: Mapping[int, int], scheme: Scheme) -> list[PacketLayout]:
    """Plan the packets of one group; sizes[k] is the length of V_k, for each member k.

    Their lengths sum to:

    - `uncoded`: ΣV. Each holder sends its share of each V_k as it is.
    - `equal`: r⌈V_max/r⌉ + ⌈V_second/r⌉. Each V_k is cut into r equal segments.
    - `balanced`: max(⌈ΣV/r⌉, V_max). The cuts are moved, to leave the least padding.

    >>> for scheme in ("uncoded", "equal", "balanced"):
    ...     print([packet.length for packet in lay_out({0: 8, 1: 6, 2: 2}, scheme)])
    [3, 1, 4, 1, 4, 3]
    [3, 4, 4]
    [2, 6]
    """
    group = tuple(sorted(sizes))
    repeat = len(group) - 1
    shares = {k: -(-size // repeat) for k, size in sizes.items()}
    lengths = _balanced_lengths(group, sizes) if scheme == "balanced" else {}
    sent = dict.fromkeys(group, 0)
    layouts = []
    for sender in group:
        receivers = [k for k in group if k != sender]
        length = lengths[sender] if lengths else max(shares[k] for k in receivers)
        segments = []
        for k in receivers:
            start = sent[k]
            sent[k] = min(start + (length if lengths else shares[k]), sizes[k])
            if sent[k] > start:
                segments.append(Segment(k, start, sent[k], sizes[k]))
        if scheme == "uncoded":
            layouts += [PacketLayout(sender, group, s.stop - s.start, (s,)) for s in segments]
        elif length:
            layouts.append(PacketLayout(sender, group, length, tuple(segments)))
    return layouts


def without(group: Servers, server: int) -> Servers:
    """Return the holders of V_server."""
    place = group.index(server)
    return group[:place] + group[place + 1 :]


def joined(holders: Servers, server: int) -> Servers:
    """Return the group in which the holders serve that server."""
    return tuple(sorted((*holders, server)))


def _balanced_lengths(group: Servers, sizes: Mapping[int, int]) -> dict[int, int]:
    # Server j hears every packet but its own, so its own may take up at most total − V_j.
    total = left = max(-(-sum(sizes.values()) // (len(group) - 1)), *sizes.values())
    lengths = {}
    for server in group:
        lengths[server] = min(total - sizes[server], left)
        left -= lengths[server]
    return lengths
