"""The bookkeeping that K and r cost, whatever the size of the input, and its limit."""

from math import comb

from shufflelab.errors import InputError

MOST_SERVERS = 1000
MOST_STEPS = 30_000_000
"""For one process. A step takes about a microsecond, and up to 100 bytes of memory."""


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
            f"repeat is {repeat}, but a subfile is mapped by 1 to all {servers} servers; "
            f"choose from 1 to {servers}"
        )
    if steps(servers, repeat) * in_this_process > MOST_STEPS:
        spread = ", or run under mpiexec" if steps(servers, repeat) <= MOST_STEPS else ""
        raise InputError(
            f"{servers} servers with repeat {repeat} make {comb(servers, repeat):.3g} subfiles "
            f"and {comb(servers, repeat + 1):.3g} groups, too many to keep track of; "
            f"lower repeat or servers{spread}"
        )
