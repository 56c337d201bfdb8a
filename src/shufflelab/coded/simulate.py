"""Simulate a job by counting values: assignment, the order of finishing, and the shuffle.

This is the fast twin of `scheme/`, which moves real bytes. Here a value can be cut exactly.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import comb
from typing import Literal, NamedTuple

import numpy as np

from shufflelab.base.compiled import compiled
from shufflelab.coded.loads import Loads
from shufflelab.coded.scheme import packing
from shufflelab.coded.subsets import binomials, numbers, subsets

Assignment = Literal["batches", "random"]
MapTimes = Callable[[np.random.Generator, tuple[int, ...]], np.ndarray]
"""Draws an array of that shape from a distribution whose mean is 1."""
_BLOCK = 1 << 15


class Mapped(NamedTuple):
    """One Map phase, as it stands for each r from 1 to p."""

    holdings: Sequence[np.ndarray]
    """holdings[r − 1][s] subfiles were mapped first by the r servers of subset number s."""
    subfile_time: np.ndarray
    job_time: np.ndarray


def assign(
    servers: int, assigned: int, subfiles: int, how: Assignment, rng: np.random.Generator
) -> np.ndarray:
    """Count the subfiles that each subset of p servers is given.

    Batches are as equal as can be; those that take one subfile more are picked at random.
    """
    batches = comb(servers, assigned)
    if how == "random":
        return np.bincount(rng.integers(batches, size=subfiles), minlength=batches)
    sizes = np.full(batches, subfiles // batches)
    sizes[rng.choice(batches, subfiles % batches, replace=False)] += 1
    return sizes


def run_maps(
    servers: int,
    assigned: int,
    batch_sizes: np.ndarray,
    map_rate: float,
    rng: np.random.Generator,
    law: MapTimes | None = None,
    speeds: Sequence[float] = (),
) -> Mapped:
    """Time every map, by default exponentially. A server shares its rate over pN/K subfiles.

    With `speeds`, each server's rate is that multiple of `map_rate`.
    """
    batch_of = np.repeat(np.arange(len(batch_sizes), dtype=np.int32), batch_sizes)
    starts = np.cumsum([0, *(comb(servers, r) for r in range(1, assigned + 1))])
    holdings, total, last = np.zeros(starts[-1], np.int64), np.zeros(assigned), np.zeros(assigned)
    mean_map = assigned * len(batch_of) / (map_rate * servers)
    for start in range(0, len(batch_of), _BLOCK):
        members = subsets(servers, assigned)[batch_of[start : start + _BLOCK]]
        # Random lots break the ties of a discrete distribution, so that no server is favoured.
        lots = rng.exponential(mean_map, members.shape)
        times = mean_map * law(rng, members.shape) if law else lots
        if speeds:
            times = times / np.take(speeds, members)
        _finish(members, times, lots, binomials(servers, assigned), starts, holdings, total, last)
    return Mapped(np.split(holdings, starts[1:-1]), total / len(batch_of), last)


def draw_holdings(
    servers: int,
    assigned: int,
    r: int,
    batch_sizes: np.ndarray,
    rng: np.random.Generator,
    speeds: tuple[float, ...] = (),
) -> np.ndarray:
    """Draw one r of `run_maps`' holdings a batch at a time, at a cost that does not follow N.

    Among equal servers, the first r of a subfile's p to finish are any r with equal chance. With
    `speeds`, the times must be exponential.
    """
    holders = _holders_by_batch(servers, assigned, r)
    split = rng.multinomial(batch_sizes, _chances_to_win(servers, assigned, r, speeds))
    return np.bincount(holders.ravel(), split.ravel(), comb(servers, r)).astype(np.int64)


def chances_at_random(servers: int, assigned: int, r: int, speeds: tuple[float, ...]) -> np.ndarray:
    """Return each set of r servers' chance to hold a subfile assigned to p at random."""
    if not speeds:
        return np.full(comb(servers, r), 1 / comb(servers, r))
    holders = _holders_by_batch(servers, assigned, r)
    chances = _chances_to_win(servers, assigned, r, speeds)
    totals = np.bincount(holders.ravel(), chances.ravel())
    return totals / totals.sum()


def shuffle(servers: int, keys: int, r: int, holdings: np.ndarray) -> Loads:
    """Count what each group of r + 1 servers sends. Keys are dealt to the servers in turn."""
    keys_of = _dealt(keys, servers)
    total, most, second = _needs(subsets(servers, r), holdings, keys_of, binomials(servers, r + 1))
    return Loads(total.sum(), most.sum() + second.sum() / r, np.maximum(total / r, most).sum())


def packed(servers: int, keys: int, r: int, holdings: np.ndarray) -> float:
    """Count what the balanced split sends once values are packed across groups."""
    rows = np.outer(holdings, _dealt(keys, servers)).astype(float).tolist()
    sizes = dict(zip(map(tuple, subsets(servers, r).tolist()), rows, strict=True))
    return packing.load(sizes, packing.best_moves(sizes))


def _dealt(keys: int, servers: int) -> np.ndarray:
    return (keys + np.arange(servers)[::-1]) // servers


@lru_cache(maxsize=32)
def _holders_by_batch(servers: int, assigned: int, r: int) -> np.ndarray:
    return numbers(subsets(servers, assigned)[:, subsets(assigned, r)], servers)


@lru_cache(maxsize=32)
def _chances_to_win(servers: int, assigned: int, r: int, speeds: tuple[float, ...]) -> np.ndarray:
    """Return chances[batch, s] that the first r of a batch's servers are its subset number s.

    Of those still at work, each finishes next with a chance in proportion to its speed.
    """
    if not speeds:
        return np.full(comb(assigned, r), 1 / comb(assigned, r))
    rates = np.take(speeds, subsets(servers, assigned))
    chances = rates / rates.sum(axis=1, keepdims=True)
    for size in range(2, r + 1):
        earlier, later = subsets(assigned, size - 1), subsets(assigned, size)
        is_at_work = (earlier[:, :, np.newaxis] != np.arange(assigned)).all(axis=1)
        chance_a_rate = chances / (rates @ is_at_work.T)
        chances = np.zeros((len(rates), len(later)))
        for last in range(size):
            before = numbers(np.delete(later, last, axis=1), assigned)
            chances += chance_a_rate[:, before] * rates[:, later[:, last]]
    return chances / chances.sum(axis=1, keepdims=True)


@compiled
def _finish(
    members: np.ndarray,
    times: np.ndarray,
    lots: np.ndarray,
    choose: np.ndarray,
    starts: np.ndarray,
    holdings: np.ndarray,
    total: np.ndarray,
    last: np.ndarray,
) -> None:
    assigned = members.shape[1]
    turn = np.empty(assigned, np.int64)
    for n in range(len(members)):
        for j in range(assigned):
            earlier = 0
            for other in range(assigned):
                earlier += (times[n, other], lots[n, other], other) < (times[n, j], lots[n, j], j)
            turn[j] = earlier
            total[earlier] += times[n, j]
            last[earlier] = max(last[earlier], times[n, j])
        for r in range(1, assigned + 1):
            number = place = 0
            for j in range(assigned):
                place += turn[j] < r
                number += (turn[j] < r) * choose[members[n, j], place]
            holdings[starts[r - 1] + number] += 1


@compiled
def _needs(
    holders: np.ndarray, holdings: np.ndarray, keys_of: np.ndarray, choose: np.ndarray
) -> np.ndarray:
    """Return each group's sum, largest and second largest V: what one needs and the rest hold."""
    r = holders.shape[1]
    needs = np.zeros((3, choose[len(keys_of), r + 1]))
    for subset in np.flatnonzero(holdings):
        # The group's number, less the term of its new member, who passes the holders one by one.
        rest = place = 0
        for j in range(r):
            rest += choose[holders[subset, j], j + 2]
        for server in range(len(keys_of)):
            if place < r and holders[subset, place] == server:
                rest += choose[server, place + 1] - choose[server, place + 2]
                place += 1
                continue
            group = rest + choose[server, place + 1]
            values = 1.0 * holdings[subset] * keys_of[server]
            needs[0, group] += values
            needs[2, group] = max(needs[2, group], min(needs[1, group], values))
            needs[1, group] = max(needs[1, group], values)
    return needs
