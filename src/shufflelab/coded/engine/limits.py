"""What one process can take on: the bookkeeping that K and r cost, and the data."""

import os
from math import comb

from shufflelab.base.errors import InputError
from shufflelab.base.units import format_bytes
from shufflelab.coded.engine.settings import Race

MOST_SERVERS = 1000
MOST_STEPS = 30_000_000
"""For one process. A step takes about a microsecond, and up to 100 bytes of memory."""
# For each set of r servers. Fewer leave more padding than packing can remove; more cost time.
_RACED_SUBFILES = 8
_STEPS_OF_A_MAP = 100


def steps(servers: int, repeat: int) -> int:
    """Count the values and segments that one server handles.

    It cuts each of its C(K−1, r−1) subfiles into K values, and reduces C(K, r) values.
    In each of its C(K−1, r) groups it lays out r(r + 1) segments, then codes as many.

    >>> steps(20, 5)
    790704
    """
    values = comb(servers - 1, repeat - 1) * servers + comb(servers, repeat)
    return values + comb(servers - 1, repeat) * 2 * repeat * (repeat + 1)


def check(servers: int, repeat: int, in_this_process: int) -> None:
    """Refuse a K and r that are impossible, or too much for the servers in one process."""
    if not 1 <= servers <= MOST_SERVERS:
        raise InputError(f"servers is {servers}; choose from 1 to {MOST_SERVERS}")
    if not 1 <= repeat <= servers:
        raise InputError(
            f"repeat is {repeat}, but it is the number of servers that map each subfile; "
            f"choose from 1 to {servers}"
        )
    if steps(servers, repeat) * in_this_process > MOST_STEPS:
        spread = ", or run under mpiexec" if steps(servers, repeat) <= MOST_STEPS else ""
        raise InputError(
            f"{servers} servers with repeat {repeat} make {comb(servers, repeat):.3g} subfiles "
            f"and {comb(servers, repeat + 1):.3g} groups of servers, too many to keep track of; "
            f"lower repeat or servers{spread}"
        )


def raced_subfiles(servers: int, repeat: int, assigned: int) -> int:
    """Choose N for a race: a multiple of C(K, p), unless those sets outnumber the subfiles.

    >>> raced_subfiles(10, 5, 7), raced_subfiles(20, 2, 10)
    (2040, 1520)
    """
    wanted, batches = _RACED_SUBFILES * comb(servers, repeat), comb(servers, assigned)
    return wanted if batches > wanted else -(-wanted // batches) * batches


def check_race(servers: int, repeat: int, race: Race, in_this_process: int) -> None:
    """Refuse a race that is impossible, or too much for the servers in one process."""
    from shufflelab.coded.scheme.packing import MOST_CHOICES, choices  # `plan` loads no numpy

    if not repeat <= race.assigned <= servers:
        raise InputError(
            f"assigned is {race.assigned}, but it must be at least repeat and at most servers; "
            f"choose from {repeat} to {servers}"
        )
    if race.pack and choices(servers, repeat) > MOST_CHOICES:
        raise InputError(
            f"packing for {servers} servers with repeat {repeat} would choose among "
            f"{choices(servers, repeat):,} ways to move bytes between packets, and the limit is "
            f"{MOST_CHOICES:,}; turn packing off"
        )
    if race.assigned == repeat:
        return
    subfiles = raced_subfiles(servers, repeat, race.assigned)
    own_maps = repeat * (_STEPS_OF_A_MAP + servers + race.assigned) // servers
    racing = subfiles * (own_maps + race.assigned)
    if (steps(servers, repeat) + racing) * in_this_process > MOST_STEPS:
        spread = ", or run under mpiexec" if steps(servers, repeat) + racing <= MOST_STEPS else ""
        raise InputError(
            f"a race of {servers} servers with repeat {repeat} has {subfiles:,} subfiles, too "
            f"many to keep track of; leave out assigned, or lower repeat or servers{spread}"
        )


def check_memory(share: int, repeat: int) -> None:
    """Refuse a job that is sure not to fit, given this process's share of the intermediate data.

    The process holds r shares as it maps them, and one more as it reduces.
    """
    if not hasattr(os, "sysconf"):  # Windows
        return
    needed, memory = (repeat + 1) * share, os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    if needed > memory:
        raise InputError(
            f"the input needs over {format_bytes(needed)} of memory with repeat {repeat}, and this "
            f"host has {format_bytes(memory)}; lower repeat, or use mpiexec on more hosts"
        )
