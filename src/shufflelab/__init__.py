"""Coded MapReduce and randomized data streams, replicated.

>>> import shufflelab
>>> requests = ["a", "b", "a", "c", "a", "b"]
>>> shufflelab.lru_curve(requests, sizes=[1, 2, 3]).misses.tolist()
[6, 4, 3]

Those are the misses of least-recently-used (LRU) caches with room for 1, 2 and 3 keys.

- To measure your own data: `lru_curve` and `smallest_cache` for a cache, `spill_curve` and
  `smallest_buffer` for a merge sort, and `crawl_frontier` for a crawler's queue.
- To compare formulas with simulations: `stream`, `graph` and `job`.
- To use Coded MapReduce: `map_reduce` runs your job, and `placement` counts the traffic for
  your choice of which server stores what.

Each has its own help, with an example. Bad input raises `InputError`.
"""

from typing import TYPE_CHECKING, Any

from shufflelab.base.errors import InputError

if TYPE_CHECKING:
    from shufflelab.api.constructors import graph, job, stream
    from shufflelab.api.mapreduce import map_reduce
    from shufflelab.api.placement import placement
    from shufflelab.api.questions import (
        crawl_frontier,
        lru_curve,
        smallest_buffer,
        smallest_cache,
        spill_curve,
    )
    from shufflelab.coded.engine.settings import Multicast

__all__ = [
    "InputError",
    "Multicast",
    "crawl_frontier",
    "graph",
    "job",
    "lru_curve",
    "map_reduce",
    "placement",
    "smallest_buffer",
    "smallest_cache",
    "spill_curve",
    "stream",
]


def __getattr__(name: str) -> Any:
    """Import each name on first use, so that the command line starts fast."""
    if name not in __all__:
        raise AttributeError(f"module 'shufflelab' has no attribute {name!r}")
    home: Any
    if name in ("Multicast", "map_reduce"):
        from shufflelab.api import mapreduce as home
    elif name == "placement":
        from shufflelab.api import placement as home
    elif name in ("graph", "job", "stream"):
        from shufflelab.api import constructors as home
    else:
        from shufflelab.api import questions as home
    return getattr(home, name)


def __dir__() -> list[str]:
    return __all__
