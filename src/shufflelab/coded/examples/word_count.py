"""The talk's two word counts. The counts and assignments are its; the packets are the scheme's."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from shufflelab.coded.scheme.exchange import Exchange, Packet, exchange
from shufflelab.coded.scheme.packets import Scheme
from shufflelab.coded.scheme.server import ADDITION, XOR, Arithmetic

WORDS = "ABCD"
# How often each word occurs in chapters 1 to 12, from Fig 2.
COUNTS = [(10, 25, 15, 6)] * 6 + [
    (11, 21, 15, 5),
    (14, 21, 18, 5),
    (10, 21, 16, 5),
    (15, 21, 17, 5),
    (15, 21, 19, 5),
    (10, 21, 14, 5),
]

Assignment = Sequence[Sequence[int]]
"""The chapters that each server maps, numbered from 1."""


def by_batches(subsets: Sequence[tuple[int, ...]], chapters: int) -> Assignment:
    """Cut the chapters into equal batches, and give one to each subset of servers.

    >>> by_batches([(0, 1), (0, 2), (1, 2)], 3)
    [(1, 2), (1, 3), (2, 3)]
    """
    size, servers = chapters // len(subsets), range(max(map(max, subsets)) + 1)
    return [tuple(n + 1 for n in range(chapters) if k in subsets[n // size]) for k in servers]


def holders_of(assignment: Assignment) -> list[tuple[int, ...]]:
    """List the servers that map each chapter, counted from 0."""
    chapters = range(1, max(map(max, assignment)) + 1)
    return [tuple(k for k, mapped in enumerate(assignment) if n in mapped) for n in chapters]


THREE_ONCE = [(1, 2), (3, 4), (5, 6)]
THREE_TWICE = by_batches([(0, 2), (0, 1), (1, 2)], 6)  # the pairs, in the slides' order
FOUR_ONCE = [(1, 2, 3), (4, 5, 6), (7, 8, 9), (10, 11, 12)]
FOUR_NAIVE = [range(1, 7), range(1, 7), range(7, 13), range(7, 13)]
FOUR_CODED = by_batches(list(combinations(range(4), 2)), 12)


class Step(NamedTuple):
    """One thing that a server does: `map`, `send` or `reduce`."""

    server: int
    step: str
    item: str
    value: int
    """The chapter mapped, the number of values sent, or the word's total."""


def count_words(assignment: Assignment, scheme: Scheme, with_numbers: bool) -> Iterator[Step]:
    """Run a job in which server k counts word k, and a count is one byte.

    With numbers, packets are sums, as in Fig 3. Otherwise they are XORs, shown by name.
    """
    servers = len(assignment)
    done = _shuffle(assignment, scheme, ADDITION if with_numbers else XOR)
    for k, chapters in enumerate(assignment):
        for n in chapters:
            counts = zip(WORDS[:servers], COUNTS[n - 1], strict=False)
            shown = (f"{w} {count}" if with_numbers else f"{w.lower()}{n}" for w, count in counts)
            yield Step(k + 1, "map", f"ch. {n}: {', '.join(shown)}", n)
        for packet in done.packets:
            if packet.sender == k:
                yield from (Step(k + 1, "send", item, 1) for item in _items(packet, with_numbers))
        total = sum(b"".join(done.has[k]))
        yield Step(k + 1, "reduce", f"{WORDS[k]} = {total}" if with_numbers else WORDS[k], total)


class Operand(NamedTuple):
    """A byte that a server has `mapped`, `sent`, `heard` or `decoded`, for one packet."""

    packet: str
    server: int
    step: str
    item: str
    value: int


def decode_packets(assignment: Assignment) -> Iterator[Operand]:
    """Follow each packet of one byte from its sender to the values that its receivers decode."""
    done = _shuffle(assignment, "equal", XOR)
    for packet in done.packets:
        (name,), (byte,) = _items(packet, with_numbers=False), packet.payload
        parts = {o.receiver: o.subfiles[0] for o in sorted(packet.origins)}
        for server in (packet.sender, *parts):
            if server in parts:
                yield Operand(name, server + 1, "heard", "packet", byte)
            for k, n in sorted(parts.items(), key=lambda part: part[0] == server):
                step, value = (
                    ("decoded", done.has[k][n][0]) if k == server else ("mapped", COUNTS[n][k])
                )
                yield Operand(name, server + 1, step, f"{WORDS[k].lower()}{n + 1}", value)
            if server not in parts:
                yield Operand(name, server + 1, "sent", "packet", byte)


def _shuffle(assignment: Assignment, scheme: Scheme, arithmetic: Arithmetic) -> Exchange:
    servers, holders = len(assignment), holders_of(assignment)
    values = [[bytes([count]) for count in counts[:servers]] for counts in COUNTS[: len(holders)]]
    return exchange(servers, holders, values, scheme, arithmetic)


def _items(packet: Packet, with_numbers: bool) -> Iterator[str]:
    """Name each byte of a packet as the talk does: (BC, 40)[3,1], or b3 ⊕ c1."""
    for place, byte in enumerate(packet.payload):
        parts = sorted((WORDS[o.receiver], o.subfiles[place] + 1) for o in packet.origins)
        if with_numbers:
            words, chapters = zip(*parts, strict=True)
            yield f"({''.join(words)}, {byte})[{','.join(map(str, chapters))}]"
        else:
            yield " ⊕ ".join(f"{word.lower()}{chapter}" for word, chapter in parts)
