"""One server in each MPI rank. Importing this module starts MPI."""

import os
import pickle
import sys
import time
import traceback
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np
from mpi4py import MPI

from shufflelab.base.errors import InputError
from shufflelab.coded.engine.jobs import as_array
from shufflelab.coded.engine.worker import Mail, Packet
from shufflelab.coded.engine.world import Delivery, RunMap, World
from shufflelab.coded.scheme.packets import Servers

_DATA_TAG, _FAILURE_TAG, _FINISHED_TAG = range(3)
# MPI does not tell its network's speed. This is 1 Gbit/s.
_ASSUMED_LINK = 125e6
_SHORTEST_NAP, _LONGEST_NAP = 2e-5, 1e-3
_GRACE_SECONDS = 0.3
# A notice is short enough for MPI to send at once, with no word from its receiver.
_NOTICE_SECONDS, _LONGEST_NOTICE = 0.005, 256


class MpiWorld(World):
    """Packets go by unicast. `MPI_Bcast` would be no better: it too sends a copy to each."""

    def __init__(self, largest_message: int) -> None:
        self._communicator, request = MPI.COMM_WORLD.Idup()
        _wait([request])
        super().__init__(self._communicator.size)
        self.rank = self._communicator.rank
        self.ranks = [self.rank]
        self.largest_message = largest_message
        self.link = _ASSUMED_LINK

    def all_to_all(self, rows: Sequence[Sequence[Any]]) -> list[list[Any]]:
        (row,) = rows
        outgoing = {k: as_array(pickle.dumps(x)) for k, x in enumerate(row) if x is not None}
        sizes = np.array([len(outgoing.get(k, ())) for k in range(self.servers)], np.int64)
        expected = np.empty_like(sizes)
        _wait([self._communicator.Ialltoall(sizes, expected)])
        incoming = self.swap(outgoing, dict(enumerate(expected.tolist())))
        return [[pickle.loads(x.data) if len(x) else None for x in incoming.values()]]

    def gather(self, items: Sequence[Any]) -> list[Any]:
        (received,) = self.all_to_all([[*items] + [None] * (self.servers - 1)])
        return received if self.leads else []

    def broadcast(self, item: Any) -> Any:
        return self.all_to_all([[item if self.leads else None] * self.servers])[0][0]

    def barrier(self) -> None:
        _wait([self._communicator.Ibarrier()])

    def start_barrier(self) -> Callable[[], bool]:
        """Say that this server is done. The result tells whether all of them now are."""
        return self._communicator.Ibarrier().Test

    def race(
        self, rivals: Sequence[Servers], repeat: int, run: RunMap, rng: np.random.Generator
    ) -> list[Servers]:
        """Nobody waits: a server tells its rivals what it has finished, and skips what r have.

        A late notice costs only a wasted map. In the end all compare the same finishing times.
        """
        my_subfiles = [n for n, servers in enumerate(rivals) if self.rank in servers]
        notices, finished = _Notices(self._communicator), {}
        self.barrier()
        start = time.perf_counter()
        # Each in an order of its own, so that any r of equal rivals are as likely to win.
        for subfile in rng.spawn(self.servers)[self.rank].permutation(my_subfiles).tolist():
            if notices.read()[subfile] < repeat:
                run(self.rank, subfile)
                finished[subfile] = time.perf_counter() - start
                notices.post(subfile, [k for k in rivals[subfile] if k != self.rank])
        notices.send()
        (times,) = self.all_to_all([[finished] * self.servers])
        notices.close(sum(n in times[k] for n in my_subfiles for k in rivals[n] if k != self.rank))
        orders = (
            sorted((times[k][n], k) for k in servers if n in times[k])
            for n, servers in enumerate(rivals)
        )
        return [tuple(sorted(k for _, k in order[:repeat])) for order in orders]

    def deliver(self, mails: Sequence[Mail]) -> Delivery:
        (mail,) = mails
        # One stream to each peer: MPI matches thousands of short messages slowly.
        payloads = defaultdict(list)
        for layout, payload in mail.outgoing:
            for receiver in layout.receivers:
                payloads[receiver].append(payload)
        outgoing = {k: p[0] if len(p) == 1 else np.concatenate(p) for k, p in payloads.items()}
        lengths: dict[int, int] = defaultdict(int)
        starts = []
        for layout in mail.awaited:
            starts.append(lengths[layout.sender])
            lengths[layout.sender] += layout.length
        streams = self.swap(outgoing, lengths)
        inbox: list[Packet] = [
            (layout, streams[layout.sender][start : start + layout.length])
            for layout, start in zip(mail.awaited, starts, strict=True)
        ]
        return Delivery([inbox], sum(map(len, outgoing.values())))

    def swap(
        self, outgoing: Mapping[int, np.ndarray], lengths: Mapping[int, int]
    ) -> dict[int, np.ndarray]:
        """Send bytes to some servers, and receive known lengths from others."""
        incoming = {k: np.empty(length, np.uint8) for k, length in lengths.items()}
        directions = (self._communicator.Irecv, incoming), (self._communicator.Isend, outgoing)
        _wait(
            [
                post(stream[start : start + self.largest_message], peer, _DATA_TAG)
                for post, streams in directions
                for peer, stream in streams.items()
                for start in range(0, len(stream), self.largest_message)
            ]
        )
        return incoming

    def close(self) -> None:
        """Free the communicator, since MPI has a limited number of them."""
        self._communicator.Free()

    def abort(self, error: BaseException) -> NoReturn:
        """Report this server's failure, and end every rank."""
        if isinstance(error, KeyboardInterrupt):
            _end_job(130)
        # Often many ranks meet the same fault. The lowest speaks, and its abort ends the rest.
        for higher in range(self.rank + 1, self.servers):
            self._communicator.Isend(b"", higher, _FAILURE_TAG)
        notice = self._communicator.Irecv(bytearray(), tag=_FAILURE_TAG)
        deadline = time.monotonic() + _GRACE_SECONDS
        while time.monotonic() < deadline:
            if notice and notice.Test():
                deadline += 10 * _GRACE_SECONDS
            time.sleep(_LONGEST_NAP)
        bad_input = isinstance(error, InputError | OSError)
        account = f"{error}\n" if bad_input else "".join(traceback.format_exception(error))
        sys.stderr.write(f"shufflelab, server {self.rank}: {account}")
        sys.stderr.flush()
        time.sleep(_GRACE_SECONDS / 3)  # for the launcher to pass the message on
        _end_job(2 if bad_input else 1)


class _Notices:
    """Word of finished maps, passed between rivals. Quick maps share a message."""

    def __init__(self, communicator: MPI.Comm) -> None:
        self._communicator = communicator
        self._heard: Counter[int] = Counter()
        self._unsent: dict[int, list[int]] = defaultdict(list)
        self._sending: deque[MPI.Request] = deque()
        self._due = 0.0

    def post(self, subfile: int, receivers: Sequence[int]) -> None:
        for k in receivers:
            self._unsent[k].append(subfile)
        if time.monotonic() >= self._due:
            self.send()

    def send(self) -> None:
        for k, subfiles in self._unsent.items():
            for start in range(0, len(subfiles), _LONGEST_NOTICE):
                notice = np.array(subfiles[start : start + _LONGEST_NOTICE], np.int32)
                self._sending.append(self._communicator.Isend(notice, k, _FINISHED_TAG))
        self._unsent.clear()
        self._due = time.monotonic() + _NOTICE_SECONDS
        while self._sending and self._sending[0].Test():
            self._sending.popleft()

    def read(self) -> Counter[int]:
        """Return the number of rivals known to have finished each subfile."""
        # A probe that finds nothing may fetch what has arrived, which only the next one sees.
        while any(self._communicator.Iprobe(tag=_FINISHED_TAG) for _ in range(2)):
            notice = np.full(_LONGEST_NOTICE, -1, np.int32)
            self._communicator.Recv(notice, tag=_FINISHED_TAG)
            self._heard.update(notice[notice >= 0].tolist())
        return self._heard

    def close(self, sent_here: int) -> None:
        """Take in the last notices, so that none is left for a later race."""
        while self.read().total() < sent_here:
            time.sleep(_SHORTEST_NAP)
        _wait(list(self._sending))


def _end_job(status: int) -> NoReturn:
    MPI.COMM_WORLD.Abort(status)
    os._exit(status)  # MPICH's abort can return before the launcher has ended this process


def _wait(requests: list[MPI.Request]) -> None:
    # MPI's own wait spins, which starves the other ranks when they outnumber the cores.
    nap = _SHORTEST_NAP
    while not MPI.Request.Testall(requests):
        time.sleep(nap)
        nap = min(nap * 1.1, _LONGEST_NAP)
