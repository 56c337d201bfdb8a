"""One server in each MPI rank. Importing this module starts MPI."""

import os
import pickle
import sys
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np
from mpi4py import MPI

from shufflelab.engine.jobs import as_array
from shufflelab.engine.worker import Mail, Packet
from shufflelab.engine.world import Delivery, World
from shufflelab.errors import InputError

_DATA_TAG, _FAILURE_TAG = 0, 1
_SHORTEST_NAP, _LONGEST_NAP = 2e-5, 1e-3
_GRACE_SECONDS = 0.3


class MpiWorld(World):
    """Packets go by unicast. `MPI_Bcast` would be no better: it too sends a copy to each."""

    def __init__(self, largest_message: int) -> None:
        self._communicator, request = MPI.COMM_WORLD.Idup()
        _wait([request])
        super().__init__(self._communicator.size)
        self.rank = self._communicator.rank
        self.ranks = [self.rank]
        self.largest_message = largest_message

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
        """Give back the communicator, of which MPI has only so many."""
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


def _end_job(status: int) -> NoReturn:
    MPI.COMM_WORLD.Abort(status)
    os._exit(status)  # MPICH's abort can return before the launcher has ended this process


def _wait(requests: list[MPI.Request]) -> None:
    # MPI's own wait spins, which starves the other ranks when they outnumber the cores.
    nap = _SHORTEST_NAP
    while not MPI.Request.Testall(requests):
        time.sleep(nap)
        nap = min(nap * 1.1, _LONGEST_NAP)
