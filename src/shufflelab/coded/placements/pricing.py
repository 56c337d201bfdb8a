"""What a shuffle sends, for any holders. The sets may be of mixed sizes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from numbers import Integral
from os import PathLike
from typing import Any

from shufflelab.base.errors import InputError, TooLargeError
from shufflelab.coded.placements.designs import MOST_SUBFILES
from shufflelab.coded.scheme import packing
from shufflelab.coded.scheme.packets import Servers

MOST_NEEDS = 2_000_000
"""The most distinct sets of holders, times servers."""
MOST_CHOICES = 50_000
"""The largest program that is solved to pack a placement's values, unless a user raises it."""


@dataclass(frozen=True)
class PlacedJob:
    """A job whose subfile n is held by holders[n]. Key q is reduced by server q mod K."""

    holders: tuple[Servers, ...]
    servers: int
    keys: int
    packing_limit: int | None = None

    @cached_property
    def counts(self) -> Counter[Servers]:
        """The subfiles of each distinct set of holders, on which alone a load depends."""
        return Counter(self.holders)

    @cached_property
    def shares(self) -> list[int]:
        """The keys that each server reduces."""
        return [len(range(server, self.keys, self.servers)) for server in range(self.servers)]

    @cached_property
    def sizes(self) -> packing.Sizes:
        """The values of each set of holders that each server reduces."""
        if len(self.counts) * self.servers > MOST_NEEDS:
            raise TooLargeError(
                "its number of distinct sets of servers, times the number of servers, is more than "
                f"{MOST_NEEDS:,}"
            )
        return {held: [count * keys for keys in self.shares] for held, count in self.counts.items()}

    @cached_property
    def groups(self) -> dict[Servers, dict[int, float]]:
        """For each multicast group, the values that each of its servers needs."""
        return packing.by_group(self.sizes)

    def uncoded(self) -> float:
        """Count the values that a server needs and lacks."""
        return sum(sum(needs.values()) for needs in self.groups.values())

    def equal(self) -> float:
        """Count what the talk's equal split sends: in a group, V_max + V_second / r."""
        load = 0.0
        for group, needs in self.groups.items():
            most, second, *_ = sorted([*needs.values(), 0], reverse=True)
            load += most + second / (len(group) - 1)
        return load

    def balanced(self) -> float:
        """Count what our balanced split sends."""
        return packing.load(self.sizes)

    def packed(self) -> float:
        """Count what it sends after the best `moves`."""
        return packing.load(self.sizes, self.moves)

    @cached_property
    def moves(self) -> list[packing.Move]:
        """The best way to pack values across groups, with any number of holders left out."""
        unpadded = sum(
            sum(needs.values()) / (len(group) - 1) for group, needs in self.groups.items()
        )
        if self.balanced() <= unpadded * (1 + 1e-12):
            return []
        if not packing.has_at_most(limit := self.packing_limit or MOST_CHOICES, self.sizes):
            raise TooLargeError(
                f"its linear program would have more than {limit:,} variables; raise packing_limit"
            )
        return packing.best_moves(self.sizes, nested=True)


def read_holders(placement: Any, servers: int) -> tuple[Servers, ...]:
    """Check that each subfile's holders are valid server numbers, and sort them."""
    if not _is_list(placement):
        raise InputError(f"{placement!r:.60} is not a list with an entry for each subfile")
    holders = tuple(
        _checked(subfile, held, servers)
        for subfile, held in enumerate(islice(placement, MOST_SUBFILES + 1))
    )
    if not holders:
        raise InputError("the list of subfiles is empty")
    if len(holders) > MOST_SUBFILES:
        raise TooLargeError(f"there are more than {MOST_SUBFILES:,} subfiles, the limit")
    return holders


def _checked(subfile: int, entry: Any, servers: int) -> Servers:
    held = list(islice(entry, servers + 1)) if _is_list(entry) else []
    are_servers = all(
        isinstance(one, Integral) and not isinstance(one, bool) and 0 <= int(one) < servers
        for one in held
    )
    if not (held and are_servers and len(set(held)) == len(held)):
        raise InputError(
            f"subfile {subfile} is placed on {held or entry!r:.60}; give one or more different "
            f"servers, as whole numbers from 0 to {servers - 1}"
        )
    return tuple(sorted(map(int, held)))


def _is_list(value: Any) -> bool:
    is_scalar = getattr(value, "shape", None) == ()
    return isinstance(value, Iterable) and not (
        is_scalar or isinstance(value, str | bytes | Mapping | PathLike)
    )
