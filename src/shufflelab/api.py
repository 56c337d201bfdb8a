"""The Python API: the command line's questions, asked of arrays, DataFrames and graphs.

`keys` is a NumPy array, a list or any iterable, a pandas Series, or a DataFrame whose columns
together make the key. Bad input raises `InputError`.
"""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from shufflelab.config.asking import CacheSizes, buffer_pairs
from shufflelab.crawl import questions as crawls
from shufflelab.crawl.crawler import ORDERS, Order
from shufflelab.crawl.questions import Frontier
from shufflelab.errors import InputError
from shufflelab.readers.graphs import graph_of
from shufflelab.readers.traces import trace_of
from shufflelab.streams import questions
from shufflelab.streams.targets import BufferForTarget, CacheForTarget
from shufflelab.units import parse_count, parse_share, parse_size

Sizes = int | str | Iterable[int | str]


def lru_curve(
    keys: Any,
    sizes: Sizes = (),
    *,
    request_bytes: Any = None,
    warmup: int = 0,
    models: bool = False,
) -> pd.DataFrame:
    """Count an LRU cache's misses, exactly, at the given sizes or else at every size.

    With `request_bytes`, one number for each request, sizes are bytes, such as "1GiB". `warmup`
    leaves the first requests out of the count. `models` adds the locality-aware model and Che's.

    >>> lru_curve(list("abacab"), [1, 2, 3]).misses.tolist()
    [6, 4, 3]
    """
    caches = CacheSizes.parse(_several(sizes), None, request_bytes is not None)
    trace, warmup = trace_of(keys, request_bytes), parse_count(str(warmup))
    return pd.DataFrame(questions.lru(trace, caches, warmup, models, every_size=True), copy=False)


def smallest_cache(
    keys: Any, miss_ratio: float, *, request_bytes: Any = None, warmup: int = 0
) -> CacheForTarget:
    """Find the smallest LRU cache with at most that miss ratio; in bytes, with `request_bytes`.

    >>> smallest_cache(list("abcabc"), 0.1)
    CacheForTarget(target_miss_ratio=0.1, size=None, miss_ratio=None, floor=0.5)
    """
    caches = CacheSizes([], in_bytes=request_bytes is not None)
    trace, target = trace_of(keys, request_bytes), parse_share(str(miss_ratio))
    found = questions.smallest_caches(trace, [target], caches, parse_count(str(warmup)))
    return CacheForTarget(*(column[0] for column in found.values()))


def spill_curve(
    keys: Any, buffers: Sizes, *, pair_bytes: int | None = None, models: bool = False
) -> pd.DataFrame:
    """Count the pairs that a merge sort with a combiner spills, for each buffer.

    `pair_bytes` adds the disk I/O, and allows buffers such as "64MiB".

    >>> spill_curve(list("aaabbbcccddd"), [2, 3, 4]).pairs.tolist()
    [8, 4, 6]
    """
    pair_bytes = None if pair_bytes is None else parse_size(str(pair_bytes))
    if not (pairs := buffer_pairs(_several(buffers), pair_bytes)):
        raise InputError("buffers is empty; give sizes such as [100, 1000]")
    return pd.DataFrame(questions.spill(trace_of(keys), pairs, pair_bytes, models))


def smallest_buffer(keys: Any, disk_bytes: int | str, *, pair_bytes: int) -> BufferForTarget:
    """Find the sort buffer with at most so much disk I/O.

    >>> found = smallest_buffer(list("aaabbbcccddd"), 24, pair_bytes=1)
    >>> found.buffer, found.safe_buffer
    (3, 12)
    """
    target, pair_bytes = parse_size(str(disk_bytes)), parse_size(str(pair_bytes))
    found = questions.smallest_buffers(trace_of(keys), [target], pair_bytes)
    return BufferForTarget(*(column[0] for column in found.values()))


def crawl_frontier(
    graph: Any,
    start: Any = None,
    *,
    order: Order = "bfs",
    undirected: bool = False,
    seed: int = 2015,
) -> Frontier:
    """Crawl a networkx graph, or (source, target) pairs, and find the largest frontier.

    `start` is a node, or a list of nodes. Without one, the crawl restarts at random nodes until
    it has covered the graph.

    >>> crawl_frontier([("a", "b"), ("a", "c"), ("d", "a")], "a")[:4]
    (4, 3, 3, 2)
    """
    if order not in ORDERS:
        raise InputError(f"order is {order!r}; it must be 'bfs' or 'frn'")
    # A tuple is one node, as in a grid.
    starts = [] if start is None else list(start) if isinstance(start, list | set) else [start]
    return crawls.frontier(graph_of(graph, undirected), starts, order, seed)


def _several(sizes: Sizes) -> Iterable[object]:
    return sizes if isinstance(sizes, Iterable) and not isinstance(sizes, str) else [sizes]
