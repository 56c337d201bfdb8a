"""Coded MapReduce and randomized data streams, replicated.

The names here are the Python API. Each is imported on first use, so the command line starts fast.
"""

from typing import TYPE_CHECKING, Any

from shufflelab.errors import InputError

if TYPE_CHECKING:
    from shufflelab.api import (
        crawl_frontier,
        lru_curve,
        smallest_buffer,
        smallest_cache,
        spill_curve,
    )
    from shufflelab.engine.api import map_reduce
    from shufflelab.engine.settings import Multicast
    from shufflelab.objects import graph, job, stream

__all__ = [
    "InputError",
    "Multicast",
    "crawl_frontier",
    "graph",
    "job",
    "lru_curve",
    "map_reduce",
    "smallest_buffer",
    "smallest_cache",
    "spill_curve",
    "stream",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'shufflelab' has no attribute {name!r}")
    home: Any
    if name in ("Multicast", "map_reduce"):
        from shufflelab.engine import api as home
    elif name in ("graph", "job", "stream"):
        from shufflelab import objects as home
    else:
        from shufflelab import api as home
    return getattr(home, name)


def __dir__() -> list[str]:
    return __all__
