"""Carry out packing's moves on real bytes.

A move cuts the tail off a value, and files it under the smaller set of holders. The shuffle
then runs as ever, and the receiver puts the tails back. Every server takes the same moves in
the same order, and their amounts are whole bytes.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from shufflelab.coded.scheme.packets import Servers
from shufflelab.coded.scheme.packing import Move

Held = dict[Servers, list[np.ndarray]]
"""held[holders][k] is what one of the holders has for server k."""


def detach(rank: int, held: Held, moves: Sequence[Move]) -> None:
    """Refile what a server holds."""
    tails: dict[Servers, list[list[np.ndarray]]] = {}
    for move in moves:
        if rank in move.holders:
            values, k = held[move.holders], move.receiver
            values[k], tail = np.split(values[k], [len(values[k]) - int(move.amount)])
            if rank != move.excused:
                tails.setdefault(move.carriers, [[tail[:0]] for _ in values])[k].append(tail)
    held |= {carriers: list(map(np.concatenate, parts)) for carriers, parts in tails.items()}


def awaited(rank: int, lacking: Mapping[Servers, int], moves: Sequence[Move]) -> dict[Servers, int]:
    """Refile the lengths of what a server lacks."""
    lengths = Counter(lacking)
    for move in moves:
        if move.receiver == rank:
            lengths[move.holders] -= int(move.amount)
            lengths[move.carriers] += int(move.amount)
    return lengths


def attach(rank: int, decoded: dict[Servers, np.ndarray], moves: Sequence[Move]) -> None:
    """Put the tails that a server has decoded back on their values."""
    tails = defaultdict(list)
    for move in moves:
        if move.receiver == rank:
            tail, decoded[move.carriers] = np.split(decoded[move.carriers], [int(move.amount)])
            tails[move.holders].append(tail)
    for holders, parts in tails.items():
        decoded[holders] = np.concatenate([decoded.get(holders, parts[0][:0]), *reversed(parts)])
