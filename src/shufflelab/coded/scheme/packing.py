"""Pack values across groups, so that they ride in what would be padding. Not in the talk.

A value that server k needs and the set S holds belongs to the group S + k. It can as well
travel in a group with one holder fewer, all of whose other members hold it too. A linear program
picks how much of each value does. The idea is not new: compare the nested shuffle of
arXiv 2310.03142.

*Nested* moves go on from there, so that a value may leave out any number of its holders.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from math import comb
from typing import NamedTuple

import numpy as np

from shufflelab.coded.scheme.packets import Servers, joined, without

Sizes = Mapping[Servers, Sequence[float]]
"""sizes[holders][k] is how much server k needs of the subfiles that exactly `holders` mapped."""

MOST_CHOICES = 20_000
"""The largest program that is solved for a job."""


class Move(NamedTuple):
    """An `amount` of what `holders` have for `receiver` travels as if `excused` did not hold it."""

    receiver: int
    holders: Servers
    excused: int
    amount: float

    @property
    def carriers(self) -> Servers:
        """Return the holders that send it."""
        return without(self.holders, self.excused)


def choices(servers: int, repeat: int) -> int:
    """Count the moves that the program chooses among.

    >>> choices(10, 5)
    6300
    """
    return comb(servers, repeat) * (servers - repeat) * repeat if repeat > 1 else 0


def has_at_most(most: int, sizes: Sizes) -> bool:
    """Return whether the nested program chooses among no more than `most` moves."""
    counts = accumulate(len(holders) for _, holders, _ in _origins(sizes, nested=True))
    return all(count <= most for count in counts)


def by_group(sizes: Sizes, moves: Iterable[Move] = ()) -> dict[Servers, dict[int, float]]:
    """Return what is sent to each server in each group, after some moves."""
    needs: dict[Servers, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for k, holders, size in _needs(sizes):
        needs[joined(holders, k)][k] += size
    for move in moves:
        needs[joined(move.holders, move.receiver)][move.receiver] -= move.amount
        needs[joined(move.carriers, move.receiver)][move.receiver] += move.amount
    return needs


def load(sizes: Sizes, moves: Iterable[Move] = ()) -> float:
    """Return what the balanced split sends after some moves, if values can be cut exactly."""
    groups = by_group(sizes, moves).items()
    return sum(max(sum(v.values()) / (len(group) - 1), *v.values()) for group, v in groups)


def best_moves(sizes: Sizes, nested: bool = False) -> list[Move]:
    """Find the moves that leave the least load.

    With v(k, G) sent to k in the group G, minimise Σ c_G, where c_G ≥ v(k, G) for each k and
    (|G| − 1) c_G ≥ Σ_k v(k, G).

    Below, each value is alone in its group. Both fit in the group of servers 0, 1 and 2.

    >>> sizes = {(0, 1, 3): [0, 0, 6, 0, 0], (0, 2, 4): [0, 6, 0, 0, 0]}
    >>> load(sizes), round(load(sizes, best_moves(sizes)), 6)
    (12.0, 6.0)
    """
    from scipy.optimize import linprog  # slow to load, and most runs never pack
    from scipy.sparse import coo_array

    needs = list(_origins(sizes, nested))
    if not needs:
        return []
    # The solver's tolerances are absolute.
    unit = max(size for _, _, size in needs)
    moves = [Move(k, holders, j, size) for k, holders, size in needs for j in holders]
    columns: dict[Servers, int] = {}
    rows: dict[tuple, int] = {}
    entries: list[tuple[int, int, float]] = []
    bounds: dict[int, float] = defaultdict(float)

    def row(group: Servers, receiver: int | None) -> int:
        """Number the constraint on one receiver in a group, or on their sum."""
        if (group, receiver) not in rows:
            cost = columns.setdefault(group, len(moves) + len(columns))
            entries.append((len(rows), cost, 1 - len(group) if receiver is None else -1))
            rows[group, receiver] = len(rows)
        return rows[group, receiver]

    column = 0
    for k, holders, size in needs:
        home = [row(joined(holders, k), whose) for whose in (k, None)]
        whole = rows.setdefault((holders, k, "whole"), len(rows))
        bounds[whole] = size / unit
        for place in home:
            bounds[place] -= size / unit
        for j in holders:
            away = [row(joined(without(holders, j), k), whose) for whose in (k, None)]
            entries += [(place, column, -1) for place in home]
            entries += [(place, column, 1) for place in (*away, whole)]
            if nested and len(holders) > 2:  # what arrives there may move on
                onward = rows.setdefault((without(holders, j), k, "whole"), len(rows))
                entries.append((onward, column, -1))
            column += 1
    at_row, at_column, factors = np.transpose(entries)
    solved = linprog(
        np.repeat([0, 1], [len(moves), len(columns)]),
        coo_array((factors, (at_row.astype(int), at_column.astype(int)))),
        [bounds[place] for place in range(len(rows))],
        method="highs-ipm",  # up to three times as fast here as the simplex method
    )
    if not solved.success:
        raise RuntimeError(f"the linear program that packs values was not solved: {solved.message}")
    amounts = (solved.x[: len(moves)] * unit).tolist()
    return [move._replace(amount=x) for move, x in zip(moves, amounts, strict=True) if x > 0]


def in_whole_bytes(sizes: Sizes, moves: Iterable[Move], unit: int = 1) -> list[Move]:
    """Round moves to bytes, of which a size of 1 has `unit`, in an order that can be followed."""
    left: dict[tuple[int, Servers], float] = defaultdict(int)
    left |= {(k, holders): unit * size for k, holders, size in _needs(sizes)}
    rounded = []
    for move in sorted(moves, key=lambda move: -len(move.holders)):
        # The solver's rounding can ask for a little more than there is.
        if amount := min(round(unit * move.amount), left[move.receiver, move.holders]):
            left[move.receiver, move.holders] -= amount
            left[move.receiver, move.carriers] += amount
            rounded.append(move._replace(amount=amount))
    return rounded


def _origins(sizes: Sizes, nested: bool) -> Iterator[tuple[int, Servers, float]]:
    """Yield each need that a move can start from; if nested, those that moves make too."""
    needs = [need for need in _needs(sizes) if len(need[1]) > 1]
    listed = {(k, holders) for k, holders, _ in needs}
    for k, holders, size in needs:  # it grows meanwhile
        yield k, holders, size
        for j in holders if nested and len(holders) > 2 else ():
            if (k, carriers := without(holders, j)) not in listed:
                listed.add((k, carriers))
                needs.append((k, carriers, 0))


def _needs(sizes: Sizes) -> list[tuple[int, Servers, float]]:
    return [
        (k, holders, size)
        for holders, row in sizes.items()
        for k, size in enumerate(row)
        if size and k not in holders
    ]
