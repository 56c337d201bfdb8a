"""Run your own map and reduce functions by Coded MapReduce."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from shufflelab.base.errors import InputError
from shufflelab.coded.engine import launch, phases
from shufflelab.coded.engine.jobs.custom import Custom, Key, Mapper, Reducer
from shufflelab.coded.engine.report import Report
from shufflelab.coded.engine.settings import SCHEMES, SEED, Race, SchemeName
from shufflelab.coded.engine.settings import Multicast as Multicast


@dataclass(frozen=True)
class Outcome:
    """The results of `map_reduce`, and what the run cost.

    Attributes
    ----------
    results : dict or None
        Each key's reduced value, sorted by key, with integers before strings. Under MPI, only
        rank 0 has the results, and the other ranks have None.
    report : Report
        The bytes sent and the time of each phase, on every rank. `help()` on it lists its fields.
    """

    results: dict[Key, Any] | None
    report: Report


def map_reduce(
    files: str | PathLike | Iterable[str | PathLike],
    map: Mapper,
    reduce: Reducer,
    *,
    servers: int,
    repeat: int,
    combine: Reducer | None = None,
    scheme: SchemeName = "coded",
    multicast: Multicast | None = None,
    assigned: int | None = None,
    seed: int = SEED,
    pack: bool | None = None,
) -> Outcome:
    """Run your own map and reduce functions over the lines of text files, by Coded MapReduce.

    The input is cut into *subfiles*, and each is mapped by `repeat` servers. In the *shuffle
    phase*, each server then gets the values of the keys that it reduces. One coded packet, the XOR
    of parts of several values, serves `repeat` servers at once.

    All servers run in this process, unless the script was started by `mpiexec -n SERVERS`. Then
    each MPI process, or *rank*, is one server.

    Parameters
    ----------
    files : str, Path or a list of them
        Uncompressed UTF-8 files, which are read as one input in the order given.
    map : callable
        `map(line)` returns or yields (key, value) pairs. The line has no line ending. A key is a
        str or an int. A value travels as JSON, so a tuple arrives as a list, and a dict's keys as
        strings. Every server that maps a line must get the same pairs.
    reduce : callable
        `reduce(key, values)` returns the key's result. `values` is a list, in input order.
    servers : int
        The number of servers, from 1 to 1,000. Under MPI it must equal the number of ranks.
    repeat : int
        How many servers map each subfile, from 1 to `servers`.
    combine : callable, optional
        `combine(key, values)` turns one subfile's values for a key into one value, before they
        are sent. It must be associative, or the results depend on how the input is cut.
    scheme : {"coded", "uncoded", "conventional"}, default "coded"
        "uncoded" repeats the maps, but sends plain values. "conventional" maps each subfile once,
        whatever `repeat` and `assigned` are. "coded" cuts values into unequal parts, so that
        packets need less padding. The tables of `job` call this "balanced"; their series "coded"
        uses equal parts.
    multicast : Multicast, optional
        Under MPI, send each coded packet once, by IP multicast. By default it is sent once for
        each receiver, which cancels the gain of coding on the network.
    assigned : int, optional
        Assign each subfile to this many servers, from `repeat` (the default) to `servers`. They
        *race*: the first `repeat` to finish keep it, so that a slow server delays the job less.
    seed : int, default 2015
        The random seed of a race. In one process it picks the winners; under MPI, only the order
        of each server's maps.
    pack : bool, optional
        Whether to move bytes between coded packets to reduce their padding, by solving a linear
        program. By default this is done only after a race: under MPI, if sending the padding
        would take longer than solving the program, and in one process, if there is any padding.

    Returns
    -------
    Outcome
        Its `results` is a dict of each key's reduced value, sorted by key; under MPI it is None
        on every rank but 0. Its `report` has the bytes sent, such as `payload_bytes`, and the time
        of each phase.

    Raises
    ------
    InputError
        If a file cannot be read, a number is out of range, or `scheme` is unknown; if `map` gives
        a key of another type, or a value that JSON cannot encode; if `servers` and `repeat` make
        too many subfiles to keep track of; or if `multicast` is given without MPI. Once MPI has
        started, an exception on any rank is printed instead, and ends them all.

    See Also
    --------
    job : Predict and simulate a job's traffic, without data.

    References
    ----------
    Li, Maddah-Ali and Avestimehr, "Coded MapReduce", 2015.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import shufflelab
    >>> def words(line):
    ...     return [(word, 1) for word in line.split()]
    >>> def total(word, counts):
    ...     return sum(counts)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     book = pathlib.Path(folder, "book.txt")
    ...     _ = book.write_text("to be or not to be")
    ...     outcome = shufflelab.map_reduce(book, words, total, servers=3, repeat=2)
    >>> outcome.results
    {'be': 2, 'not': 1, 'or': 1, 'to': 2}
    >>> outcome.report.subfiles, outcome.report.maps
    (3, 6)
    """
    if scheme not in SCHEMES:
        raise InputError(f"there is no scheme {scheme!r}; choose from {', '.join(SCHEMES)}")
    counts = {"servers": servers, "repeat": repeat, "assigned": assigned or 0, "seed": seed}
    for name, count in counts.items():
        if not isinstance(count, Integral):
            raise InputError(f"{name} is {count!r:.60}; it must be a whole number, as an int")
    paths = [Path(files)] if isinstance(files, str | PathLike) else [Path(f) for f in files]
    parts: list[dict] = []
    race = Race(repeat if assigned is None else assigned, seed, pack)
    with launch.joined(servers, repeat, multicast, race=race) as world:
        job = Custom(map, reduce, combine)

        def gather(reduced: list[dict]) -> None:
            parts.extend(world.gather(reduced))

        report = phases.run(world, job, paths, repeat, scheme, gather, race)
    merged = {key: result for part in parts for key, result in part.items()}
    keys = sorted(merged, key=lambda key: (isinstance(key, str), key))
    return Outcome({key: merged[key] for key in keys} if world.leads else None, report)
