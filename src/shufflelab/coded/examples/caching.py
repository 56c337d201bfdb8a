"""The two cache networks that the talk sets beside its own scheme, run on real bytes.

Three users want one file each, and have cached some pieces of every file beforehand.
Sources: Maddah-Ali and Niesen, 2014; Ji, Caire and Molisch, 2014.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from operator import xor
from typing import NamedTuple

from shufflelab.coded.examples.word_count import Assignment, by_batches, holders_of
from shufflelab.coded.scheme.exchange import exchange

FILES = {"A": b"apples", "B": b"barley", "C": b"citrus"}
"""User k wants the k-th. The transcript has no contents, so these are ours."""
_NAMES, _USERS = list(FILES), range(len(FILES))


class Step(NamedTuple):
    """A user `caches`, `sends` or `decodes` a piece, or `reads` its file. User 0 is the server."""

    user: int
    step: str
    item: str
    files: float
    """The item's length, in files."""


def from_a_server() -> Iterator[Step]:
    """Coded caching: user k holds the k-th third of each file. A server XORs for each pair."""
    size = len(FILES["A"]) // len(FILES)
    thirds = [[int.from_bytes(f[n * size :][:size]) for n in _USERS] for f in FILES.values()]
    caches = [{(file, k): thirds[file][k] for file in _USERS} for k in _USERS]
    yield from _cached([(k + 1,) for k in _USERS])
    for one, other in combinations(_USERS, 2):
        parts = {(one, other), (other, one)}  # (file, third): what each wants of the other's
        packet = reduce(xor, (thirds[file][n] for file, n in parts))
        yield Step(0, "sends", " ⊕ ".join(_name(*part) for part in sorted(parts)), 1 / len(FILES))
        for k, n in sorted(parts):
            caches[k][k, n] = packet ^ caches[k][n, k]
            yield Step(k + 1, "decodes", _name(k, n), 1 / len(FILES))
    for k, cache in enumerate(caches):
        yield Step(k + 1, "reads", b"".join(cache[k, n].to_bytes(size) for n in _USERS).decode(), 1)


def device_to_device() -> Iterator[Step]:
    """With no server, users hold two thirds of each file. Coded MapReduce's own code serves."""
    pieces = len(FILES["A"])
    caches = by_batches(list(combinations(_USERS, 2)), pieces)
    values = [[file[n : n + 1] for file in FILES.values()] for n in range(pieces)]
    done = exchange(len(FILES), holders_of(caches), values, "equal")
    yield from _cached(caches)
    for packet in done.packets:
        parts = sorted((origin.receiver, *origin.subfiles) for origin in packet.origins)
        names = [_name(*part) for part in parts]
        yield Step(packet.sender + 1, "sends", " ⊕ ".join(names), len(packet.payload) / pieces)
        for (k, _), name in zip(parts, names, strict=True):
            yield Step(k + 1, "decodes", name, 1 / pieces)
    for k, has in enumerate(done.has):
        yield Step(k + 1, "reads", b"".join(has).decode(), 1)


def _cached(caches: Assignment) -> Iterator[Step]:
    pieces = max(map(max, caches))
    for k, cached in enumerate(caches):
        for file in _USERS:
            names = " ".join(_name(file, n - 1) for n in cached)
            yield Step(k + 1, "caches", names, len(cached) / pieces)


def _name(file: int, piece: int) -> str:
    return f"{_NAMES[file]}{piece + 1}"
