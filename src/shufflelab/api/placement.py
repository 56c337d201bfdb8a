"""Any placement of subfiles on servers: its loads, and its packets."""

import warnings
from collections.abc import Iterable
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np
import pandas as pd

from shufflelab.base.errors import InputError, TooLargeError
from shufflelab.base.units import parse_count
from shufflelab.coded.config import MOST_SERVERS
from shufflelab.coded.model import least_load
from shufflelab.coded.placements.pricing import PlacedJob, read_holders
from shufflelab.coded.scheme import packing
from shufflelab.coded.scheme.exchange import Origin, exchange
from shufflelab.coded.scheme.packets import Scheme

_SPLITS: dict[str, Scheme] = {
    "uncoded": "uncoded",
    "coded": "equal",
    "balanced": "balanced",
    "packed": "balanced",
}
_MOST_VALUES, _MOST_BYTES = 100_000, 2**28
_PACKED_PARTS = 2520  # every number up to 10 divides it


class Placement:
    """Which servers store which subfiles. `shufflelab.placement` makes one."""

    def __init__(self, job: PlacedJob) -> None:
        self._job = job

    def __repr__(self) -> str:
        job = self._job
        return f"<{len(job.holders):,} subfiles on {job.servers} servers, with {job.keys:,} keys>"

    def loads(self) -> pd.DataFrame:
        """Count the values that each scheme sends, assuming that values can be cut anywhere.

        Returns
        -------
        DataFrame
            The `load` of each `scheme`:

            - "uncoded" sends each value as it is.
            - "coded" is the talk's scheme. In a *group* of servers, each needs values that all the
              others have mapped. Each sends the XOR of an equal part of what each other one needs.
            - "balanced" cuts those parts unequally, so that less of a packet is padding.
            - "packed" may also move a value to a smaller group, which leaves out some of the
              servers that store it. A linear program chooses what to move. If there are more than
              `packing_limit` possible moves, this row is left out, with a warning.
            - "bound" is a lower bound for any scheme that stores as many copies of each subfile.

        Raises
        ------
        InputError
            If the number of distinct sets in `holders`, times `servers`, exceeds 2 million.

        Examples
        --------
        >>> import shufflelab
        >>> ring = shufflelab.placement([(i, (i + 1) % 4) for i in range(4)], keys=4)
        >>> ring.loads().set_index("scheme").load.to_dict()
        {'uncoded': 8.0, 'coded': 6.0, 'balanced': 4.0, 'packed': 4.0, 'bound': 4.0}
        """
        job = self._job
        loads = {"uncoded": job.uncoded(), "coded": job.equal(), "balanced": job.balanced()}
        try:
            loads["packed"] = job.packed()
        except TooLargeError as error:
            warnings.warn(f"The packed load is left out, since {error}.", stacklevel=2)
        loads["bound"] = least_load(job.servers, job.keys, map(len, job.holders))
        # Less than the solver's own error, so that a whole load prints as one.
        rounded = [float(f"{load:.9g}") if load < 1e9 else load for load in loads.values()]
        return pd.DataFrame({"scheme": list(loads), "load": rounded})

    def packets(self, scheme: str = "balanced") -> pd.DataFrame:
        """List who sends which values to whom, after checking on random bytes that they decode.

        Parameters
        ----------
        scheme : {"uncoded", "coded", "balanced", "packed"}, default "balanced"
            As in `loads`.

        Returns
        -------
        DataFrame
            A row for each packet: its `sender`, its `receivers`, its `length` in values, and its
            `contents`. There v(q,n) is the value of key q from subfile n, and [0:1/2] its first
            half; | joins parts end to end, and ⊕ is XOR. The lengths add up to the load, though
            "packed" rounds its cuts to 1/2,520 of a value, and so may send a little more.

        Raises
        ------
        InputError
            If `scheme` is unknown, or the job has more than 100,000 values or is too large to pack.

        Examples
        --------
        >>> import shufflelab
        >>> three = shufflelab.placement([(0, 1), (1, 2), (0, 2)])
        >>> print(three.packets("coded").to_string(index=False))
         sender receivers  length                      contents
              0    (1, 2)     0.5 v(1,2)[0:1/2] ⊕ v(2,0)[0:1/2]
              1    (0, 2)     0.5 v(0,1)[0:1/2] ⊕ v(2,0)[1/2:1]
              2    (0, 1)     0.5 v(0,1)[1/2:1] ⊕ v(1,2)[1/2:1]
        """
        if not isinstance(scheme, str) or scheme not in _SPLITS:
            raise InputError(f"there is no scheme {scheme!r}; choose from {', '.join(_SPLITS)}")
        job = self._job
        size = lcm(*map(len, job.counts), _PACKED_PARTS if scheme == "packed" else 1)
        count, most = job.keys * len(job.holders), min(_MOST_VALUES, _MOST_BYTES // size)
        if count > most:
            raise InputError(
                f"packets are listed for at most {most:,} values, and this job has {count:,}; "
                "use fewer keys or subfiles, or call loads()"
            )
        rng = np.random.default_rng(0)
        values = [[rng.bytes(size * share) for share in job.shares] for _ in job.holders]
        moves = packing.in_whole_bytes(job.sizes, job.moves, size) if scheme == "packed" else []
        done = exchange(job.servers, job.holders, values, _SPLITS[scheme], moves=moves)
        if done.has != [list(needed) for needed in zip(*values, strict=True)]:
            raise RuntimeError("the packets did not decode")
        rows = [
            (
                packet.sender,
                tuple(origin.receiver for origin in packet.origins),
                len(packet.payload) / size,
                " ⊕ ".join(_spelled(origin, job.servers, size) for origin in packet.origins),
            )
            for packet in done.packets
        ]
        return pd.DataFrame(rows, columns=["sender", "receivers", "length", "contents"])


def placement(
    holders: Iterable[Iterable[int]],
    keys: int | None = None,
    *,
    servers: int | None = None,
    packing_limit: int | None = None,
) -> Placement:
    """Count the traffic of Coded MapReduce, for your choice of which server stores what.

    The input is cut into *subfiles*. Every server that stores a subfile maps it, which gives one
    value for each key. In the *shuffle phase*, each server gets the values of the keys that it
    reduces, over one shared multicast link. The *load* is the number of values sent.

    Parameters
    ----------
    holders : list of lists of int
        For each subfile, the servers that store it, counted from 0. The sets may differ in size.
    keys : int, optional
        Q, the number of keys; by default, one for each server. Server q mod K reduces key q.
    servers : int, optional
        K, the number of servers, up to 1,000. By default, the highest in `holders`, plus 1.
    packing_limit : int, default 50,000
        The most possible moves that the scheme "packed" may choose among; see `Placement.loads`.
        A higher limit allows larger placements, which take longer.

    Returns
    -------
    Placement
        `loads` counts what each scheme sends, and `packets` lists it.

    Raises
    ------
    InputError
        If a subfile's list of servers is empty, or has a repeated or unknown server; if a number is
        invalid; or if there are more than a million subfiles.

    See Also
    --------
    job : Its `placements` compares a placement with the talk's, for each number of copies.

    Examples
    --------
    With one subfile on each pair of 4 servers, as in the talk, coding reaches the lower bound.

    >>> from itertools import combinations
    >>> import shufflelab
    >>> shufflelab.placement(combinations(range(4), 2)).loads().load.tolist()
    [12.0, 6.0, 6.0, 6.0, 6.0]
    """
    most = MOST_SERVERS if servers is None else _count("servers", servers, MOST_SERVERS)
    held = read_holders(holders, most)
    servers = max(map(max, held)) + 1 if servers is None else most
    keys = servers if keys is None else _count("keys", keys, 10**9)
    limit = None if packing_limit is None else _count("packing_limit", packing_limit, 10**9)
    return Placement(PlacedJob(held, servers, keys, limit))


def _count(name: str, value: Any, most: int) -> int:
    try:
        if 1 <= (count := parse_count(str(value))) <= most:
            return count
    except InputError:
        pass
    raise InputError(f"{name} is {value!r:.60}; it must be a whole number from 1 to {most:,}")


def _spelled(origin: Origin, servers: int, size: int) -> str:
    """A receiver's values of one subfile lie end to end, in the order of its keys."""
    parts = []
    for subfile, start, stop in origin.pieces:
        for place in range(start // size, -(-stop // size)):
            first = max(Fraction(start, size) - place, Fraction(0))
            last = min(Fraction(stop, size) - place, Fraction(1))
            cut = "" if last - first == 1 else f"[{first}:{last}]"
            parts.append(f"v({origin.receiver + place * servers},{subfile}){cut}")
    return f"({' | '.join(parts)})" if parts[1:] else parts[0]
