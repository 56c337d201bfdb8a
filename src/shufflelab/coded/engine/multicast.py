"""Carry packets by IP multicast: paced datagrams, and repair of the lost ones over MPI.

A server's packets, end to end, are its stream. A stream is cut into numbered datagrams,
and each receiver keeps those that hold a part of a packet for it.
"""

import os
import select
import socket
import struct
import sys
import time
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.coded.engine import datagrams
from shufflelab.coded.engine.datagrams import DATA
from shufflelab.coded.engine.mpi import MpiWorld
from shufflelab.coded.engine.settings import Multicast
from shufflelab.coded.engine.worker import Mail, Packet
from shufflelab.coded.engine.world import Delivery
from shufflelab.coded.scheme.packets import PacketLayout

_IP_MULTICAST_ALL = 49  # from <linux/in.h>; Python does not name it
_RECEIVE_BUFFER = 1 << 24  # the kernel cuts this down to net.core.rmem_max
_TICK_SECONDS = 0.002
# A sender that was held up makes up for this much time at most, to avoid flooding the link.
_CATCH_UP_SECONDS = 0.03
_LARGEST_BURST = 32
_QUIET_SECONDS = 0.02


class MulticastWorld(MpiWorld):
    """Packets with several receivers go by multicast."""

    def __init__(self, largest_message: int, multicast: Multicast) -> None:
        super().__init__(largest_message)
        self.multicast = multicast
        self.link = multicast.link

    def deliver(self, mails: Sequence[Mail]) -> Delivery:
        (mail,) = mails
        stream, starts = _stream(mail.outgoing, self.servers)
        shares = any(len(layout.segments) > 1 for layout, _ in mail.outgoing)
        # Opened first, so that every server is listening before any has its answers.
        with open_socket(self.multicast) as channel:
            (told,) = self.all_to_all([[(shares, len(stream), row) for row in starts]])
            sharing, counts, their_starts = zip(*told, strict=True)
            if not any(sharing):
                return super().deliver(mails)
            job = self.broadcast(os.urandom(datagrams.JOB_BYTES))
            inbox = _Inbox(job, mail.awaited, their_starts)
            # Each sender takes the share of the link that has them all end together.
            rate = self.multicast.link / datagrams.ON_WIRE * len(stream) / sum(counts)
            self._send(channel, stream, rate, inbox)
            self._linger(channel, inbox)
        repaired = self._repair(stream, inbox)
        payload = sum(layout.length for layout, _ in mail.outgoing)
        return Delivery([inbox.packets], payload + repaired, repaired)

    def _send(
        self, channel: socket.socket, stream: np.ndarray, rate: float, inbox: "_Inbox"
    ) -> None:
        """Send `rate` datagrams a second, and listen meanwhile."""
        destination = self.multicast.destination
        sent, credit, then = 0, 0.0, time.monotonic()
        while sent < len(stream):
            now = time.monotonic()
            credit = min(credit + (now - then) * rate, 1 + _CATCH_UP_SECONDS * rate)
            then = now
            burst = min(int(credit), _LARGEST_BURST, len(stream) - sent)
            for number in range(sent, sent + burst):
                datagram = datagrams.pack(inbox.job, self.rank, number, stream[number].data)
                channel.sendto(datagram, destination)
            sent += burst
            credit -= burst
            inbox.drain(channel)
            if credit < 1:
                time.sleep(_TICK_SECONDS)

    def _linger(self, channel: socket.socket, inbox: "_Inbox") -> None:
        """Listen until all have sent, and the last datagrams have had time to arrive."""
        all_have_sent = self.start_barrier()
        while not all_have_sent():
            inbox.drain(channel)
            time.sleep(_TICK_SECONDS)
        # Other jobs' datagrams must not keep this one waiting.
        deadline = time.monotonic() + _QUIET_SECONDS
        while inbox.missing and (left := deadline - time.monotonic()) > 0:
            if select.select([channel], [], [], left)[0] and inbox.drain(channel):
                deadline = time.monotonic() + _QUIET_SECONDS

    def _repair(self, stream: np.ndarray, inbox: "_Inbox") -> int:
        """Resend what others lack, and get what this server lacks. Return the bytes resent."""
        lost: list[list[int]] = [[] for _ in range(self.servers)]
        for sender, number in inbox.missing:
            lost[sender].append(number)
        (asked,) = self.all_to_all([lost])
        repairs = self.swap(
            {k: stream[numbers].ravel() for k, numbers in enumerate(asked)},
            {k: len(numbers) * DATA for k, numbers in enumerate(lost)},
        )
        for sender, numbers in enumerate(lost):
            for number, data in zip(numbers, repairs[sender].reshape(-1, DATA), strict=True):
                inbox.accept(sender, number, data.data)
        return sum(map(len, asked)) * DATA


class _Inbox:
    """The datagrams that one server needs, each with its place in one buffer."""

    def __init__(
        self, job: bytes, awaited: list[PacketLayout], starts: Sequence[list[int]]
    ) -> None:
        self.job = job
        self.missing: dict[tuple[int, int], int] = {}
        layouts = defaultdict(list)
        for layout in awaited:
            layouts[layout.sender].append(layout)
        places = []
        for sender, from_sender in layouts.items():
            for layout, start in zip(from_sender, starts[sender], strict=True):
                first, last = start // DATA, (start + layout.length - 1) // DATA
                for number in range(first, last + 1):
                    self.missing.setdefault((sender, number), len(self.missing) * DATA)
                places.append((layout, self.missing[sender, first] + start % DATA))
        buffer = np.empty(len(self.missing) * DATA, np.uint8)
        self._buffer = buffer.data
        self.packets: list[Packet] = [(p, buffer[at : at + p.length]) for p, at in places]

    def drain(self, channel: socket.socket) -> bool:
        """Take in what has arrived. Tell whether any of it was of this job."""
        heard = False
        # Bounded, so that a flood of other traffic cannot stop this server from sending.
        for _ in range(_RECEIVE_BUFFER // datagrams.LARGEST):
            try:
                datagram = channel.recv(datagrams.LARGEST, socket.MSG_DONTWAIT)
            except BlockingIOError:
                break
            if fields := datagrams.unpack(self.job, datagram):
                self.accept(*fields)
                heard = True
        return heard

    def accept(self, sender: int, number: int, data: bytes | memoryview) -> None:
        """Keep a datagram's data, if it is still needed."""
        if len(data) == DATA and (place := self.missing.pop((sender, number), None)) is not None:
            self._buffer[place : place + DATA] = data


def _stream(packets: list[Packet], servers: int) -> tuple[np.ndarray, list[list[int]]]:
    """Join packets into rows of one datagram each. Tell where each server's packets start."""
    rows = -(-sum(layout.length for layout, _ in packets) // DATA)
    stream = np.zeros(rows * DATA, np.uint8)
    starts: list[list[int]] = [[] for _ in range(servers)]
    start = 0
    for layout, payload in packets:
        stream[start : start + layout.length] = payload
        for receiver in layout.receivers:
            starts[receiver].append(start)
        start += layout.length
    return stream.reshape(rows, DATA), starts


def open_socket(multicast: Multicast) -> socket.socket:
    """Open a socket that sends and hears on the named interface alone, and is never routed."""
    if sys.platform != "linux":
        raise InputError("multicast needs Linux; run without it")
    try:
        index = socket.if_nametoindex(multicast.interface)
    except OSError:
        names = ", ".join(name for _, name in socket.if_nameindex())
        raise InputError(
            f"this host has no network interface {multicast.interface!r}; choose from {names}"
        ) from None
    membership = struct.pack("4s4xi", socket.inet_aton(multicast.destination[0]), index)
    channel = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        channel.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # ranks may share a host
        channel.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)
        channel.setsockopt(socket.IPPROTO_IP, _IP_MULTICAST_ALL, 0)
        channel.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_TTL, 1)
        channel.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, membership)
        channel.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership)
        channel.bind(multicast.destination)
    except OSError as error:
        channel.close()
        raise InputError(
            f"cannot join {multicast.address} on {multicast.interface} ({error.strerror}); "
            "choose another interface or address"
        ) from None
    return channel
