"""Eviction policies beside LRU, for caches sized in objects: ours by name, and the user's."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.base.functions import Function, Role, several

MOST_REQUESTS = 2**32 - 1

_POLICY = Role("policy(ids, keys, size, warmup, rng)", "its number of misses")
_OTHER_SERIES = ("lru", "che", "locality", "bursts", "byte", "model", "model_fifo", "model_random")


class Policy(NamedTuple):
    """How a full cache chooses what to evict."""

    loop: Callable[..., int]
    """loop(ids, keys, size, warmup, rng) counts the misses from request `warmup` on."""
    is_random: bool = False
    looks_ahead: bool = False
    """The loop takes `next_uses` in place of the ids."""


def _compiled(name: str, *arguments: Any) -> Any:
    from shufflelab.streams.simulators import eviction  # loads the compiler; name checks must not

    return getattr(eviction, name)(*arguments)


POLICIES = {
    "fifo": Policy(partial(_compiled, "fifo")),
    "random": Policy(partial(_compiled, "random"), is_random=True),
    "sieve": Policy(partial(_compiled, "sieve")),
    "s3fifo": Policy(partial(_compiled, "s3fifo")),
    "optimal": Policy(partial(_compiled, "optimal"), looks_ahead=True),
}


def chosen(policies: Iterable[object], folder: Path = Path()) -> tuple[Function, ...]:
    """Find the policies. LRU may be among them, and is measured in any case."""
    names = ((one, one.get("function") if isinstance(one, Mapping) else one) for one in policies)
    others = (one for one, name in names if str(name).lower() != "lru")
    return several(others, folder, _loop_named, [*_OTHER_SERIES, *POLICIES])


def may_be_random(policy: Function) -> bool:
    """Return whether a seed could change a policy's misses."""
    return not policy.is_ours or POLICIES[policy.name].is_random


def misses(
    policies: Iterable[Function],
    ids: np.ndarray,
    keys: int,
    sizes: np.ndarray,
    warmup: int,
    seed: int,
) -> dict[str, np.ndarray]:
    """Count each policy's misses at each size. No size's count depends on the other sizes."""
    ids = ids.view()
    ids.flags.writeable = False  # so that one compiled loop serves a file's too
    read, counts = partial(_as_misses, max(len(ids) - warmup, 0)), {}
    for policy in policies:
        if len(ids) > MOST_REQUESTS:
            raise InputError(
                f"{policy} is limited to {MOST_REQUESTS:,} requests; use a shorter trace"
            )
        requests = _requests_for(policy, ids, keys)
        requests.flags.writeable = False  # every size gets the same array
        run = partial(policy.call, _POLICY, read, requests, keys)
        counts[policy.name] = np.array(
            [
                run(min(size, keys), int(warmup), np.random.default_rng([seed, size]))
                for size in sizes.tolist()
            ]
        )
    return counts


def _requests_for(policy: Function, ids: np.ndarray, keys: int) -> np.ndarray:
    """Prepare a policy's input. A user's gets new ids, since ours may reveal popularity."""
    if not policy.is_ours:
        return _compiled("by_first_appearance", ids, keys)
    if POLICIES[policy.name].looks_ahead:
        return _compiled("next_uses", ids, keys)
    return ids


def _loop_named(name: str) -> Callable[..., int]:
    if name not in POLICIES:
        raise InputError(f"{name!r} is not a policy; the choices are lru, {', '.join(POLICIES)}")
    return POLICIES[name].loop


def _as_misses(counted: int, count: Any) -> int:
    if isinstance(count, Integral) and not isinstance(count, bool) and 0 <= int(count) <= counted:
        return int(count)
    raise InputError(
        f"it gave {count!r:.60}, which is not a whole number from 0 to {counted:,} (the number of "
        "requests after the warm-up)"
    )
