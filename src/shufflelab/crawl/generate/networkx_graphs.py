"""networkx's graph generators, in the form that any generator has: generator(rng, **args)."""

import inspect
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.base.limits import MOST_NETWORKX_LINKS, NETWORKX_BYTES_A_LINK
from shufflelab.base.units import format_bytes
from shufflelab.crawl.generate.networkx_args import check_links, find_generator

_ONE_AT_A_TIME = threading.Lock()


def generator_named(name: str) -> Callable[..., Any]:
    """Return a function that makes that generator's graph."""
    find_generator(name)
    return partial(_checked, name)


def _checked(name: str, rng: np.random.Generator, /, **args: Any) -> Any:
    import networkx as nx

    graph = _made(name, args, int(rng.integers(2**32)))
    if not isinstance(graph, nx.Graph) or not (edges := graph.number_of_edges()):
        raise InputError(
            f"{name} did not return a graph with links; change the generator or its args"
        )
    check_links(name, edges if graph.is_directed() else 2 * edges)
    return graph


def _made(name: str, args: dict[str, Any], seed: int) -> Any:
    import psutil  # not for every config that is read

    generator = find_generator(name)
    if "seed" in inspect.signature(generator).parameters:
        args["seed"] = seed
    room = min(
        MOST_NETWORKX_LINKS * NETWORKX_BYTES_A_LINK, psutil.virtual_memory().available * 4 // 5
    )
    try:
        return _within(room, lambda: generator(**args))
    except MemoryError:
        pass  # leaving this block frees the graph so far
    except Exception as error:  # whatever a generator makes of args that it cannot use
        raise InputError(f"{name} cannot use its args: {error}") from None
    raise InputError(
        f"with these args {name} needs more than {format_bytes(room)} of memory (the limit is the "
        f"free memory, or enough for {MOST_NETWORKX_LINKS:,} links if that is less); ask for a "
        "smaller graph"
    )


def _within(room: int, make: Callable[[], Any]) -> Any:
    """Call a function, and on Linux let the process grow by only `room` bytes meanwhile."""
    if sys.platform != "linux":
        return make()
    from resource import RLIM_INFINITY, RLIMIT_AS, getrlimit, setrlimit

    import psutil

    with _ONE_AT_A_TIME:
        before = soft, hard = getrlimit(RLIMIT_AS)
        most = psutil.Process().memory_info().vms + room
        setrlimit(RLIMIT_AS, (most if soft == RLIM_INFINITY else min(most, soft), hard))
        try:
            return make()
        finally:
            setrlimit(RLIMIT_AS, before)  # in this frame, since there may be no room for another
