"""The Python API: the command line's questions, asked of arrays, DataFrames and graphs.

`keys` is a NumPy array, a list or any iterable, a pandas Series, or a DataFrame whose columns
together make the key. Bad input raises `InputError`.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from shufflelab.base.errors import InputError
from shufflelab.base.trials import DEFAULT_SEED
from shufflelab.base.units import parse_count, parse_share, parse_size
from shufflelab.config.sizes import CacheSizes, buffer_pairs, parse_amount, parse_merge_factor
from shufflelab.crawl.answers import from_graph
from shufflelab.crawl.answers.from_graph import Frontier
from shufflelab.crawl.simulators import orders
from shufflelab.readers.graphs.memory import graph_of
from shufflelab.readers.traces import trace_of
from shufflelab.streams.answers import from_trace
from shufflelab.streams.answers.smallest import BufferForTarget, CacheForTarget
from shufflelab.streams.simulators.policies import chosen as chosen_policies

Sizes = int | str | Iterable[int | str]
Value = TypeVar("Value")


def lru_curve(
    keys: Any,
    sizes: Sizes = (),
    *,
    request_bytes: Any = None,
    warmup: int | str = 0,
    models: bool = False,
    policies: Any = (),
    seed: int = DEFAULT_SEED,
) -> pd.DataFrame:
    """Count the misses of an LRU cache on a trace, exactly, at each cache size.

    An LRU cache starts empty, and when full evicts the key that was least recently used. The
    first request for a key is a miss.

    Parameters
    ----------
    keys : array, iterable, Series or DataFrame
        The trace: the key of each request, in order. In a DataFrame, each row is one key.
    sizes : int, str or a list of them, optional
        Cache sizes, in keys: 100, "10k", or "10%" of the distinct keys. With `request_bytes`
        they are in bytes, such as "1GiB", or "10%" of all the objects' bytes. By default, every
        size up to the number of distinct keys. With `request_bytes` or `policies`, each size takes
        a pass over the trace, so the default is only 1, 2, 5, 10, 20…
    request_bytes : array, iterable or Series of int, optional
        The size of each request's object, in bytes. A cached object takes the size of its latest
        request, and one that is larger than the cache is not kept.
    warmup : int or str, default 0
        How many requests at the start pass through the cache without being counted: a number,
        or a share of the trace such as "20%".
    models : bool, default False
        Whether to add two more predictions; see Returns.
    policies : str, function or a list of them, optional
        Eviction policies to simulate beside LRU: "fifo" evicts the key that came in first,
        "random" any key, and "optimal" the key that is needed latest (Belady's rule); "sieve"
        and "s3fifo" are SIEVE and S3-FIFO. Your own is `policy(ids, keys, size, warmup, rng)`,
        which returns the misses of one cache from request number `warmup` on. `ids` is the trace,
        with its keys numbered from 0, `keys` is how many distinct keys it has, and `rng` is a NumPy
        random generator. To give it arguments, pass {"function": policy, "args": {…}}.
    seed : int, default 2015
        The random seed of the policy "random", and of your own.

    Returns
    -------
    pandas.DataFrame
        One row for each size, with these columns:

        - `size`, `misses`, `miss_ratio`: the measurement, in the trace's own order.
        - `model_miss_ratio`: the prediction for the same requests in a random order (Ahmed and
          Loguinov, INFOCOM 2015, Theorem 3). With over 256 sizes in keys, it is interpolated.
        - With `request_bytes`: `missed_bytes`, and `byte_miss_ratio`, their share of all bytes.
        - With `models`: `locality_miss_ratio`, which allows for how close together a key's
          requests are, and `che_miss_ratio`, Che's approximation for independent requests.
        - With `policies`: `fifo_misses`, `fifo_miss_ratio`, and so on for each policy.
        - With both: `model_fifo_miss_ratio` and `model_random_miss_ratio`, for a random order.

    Raises
    ------
    InputError
        If the trace is empty or has a missing key (None or NaN), an argument is invalid, or the
        warm-up leaves no request to count; if a size has a unit of bytes and there is no
        `request_bytes`; or if `request_bytes` is given with `models` or `policies`.

    See Also
    --------
    smallest_cache : The size that reaches a target miss ratio.

    Examples
    --------
    >>> import shufflelab
    >>> shufflelab.lru_curve(list("abacab"))[["size", "misses"]]
       size  misses
    0     1       6
    1     2       4
    2     3       3

    LRU misses every request of a loop that is longer than the cache. The optimal policy does not.

    >>> curve = shufflelab.lru_curve(list("abcabcabc"), 2, policies="optimal")
    >>> curve.misses.tolist(), curve.optimal_misses.tolist()
    ([9], [6])
    """
    columns = from_trace.lru(
        trace_of(keys, request_bytes),
        CacheSizes.parse(_several("sizes", sizes), None, request_bytes is not None),
        _read("warmup", warmup, parse_amount),
        more_models=_truth("models", models),
        every_size=True,
        other_policies=chosen_policies(
            [policies] if isinstance(policies, Mapping) else _several("policies", policies)
        ),
        seed=_read("seed", seed, parse_count),
    )
    return pd.DataFrame(columns, copy=False)


def smallest_cache(
    keys: Any, miss_ratio: float, *, request_bytes: Any = None, warmup: int | str = 0
) -> CacheForTarget:
    """Find the smallest LRU cache whose miss ratio on a trace is at most a target.

    An LRU cache starts empty, and when full evicts the key that was least recently used. The
    answer is exact, for the trace in its own order.

    Parameters
    ----------
    keys : array, iterable, Series or DataFrame
        The trace: the key of each request, in order. In a DataFrame, each row is one key.
    miss_ratio : float
        The target: the largest share of requests that may miss, from 0 to 1.
    request_bytes : array, iterable or Series of int, optional
        The size of each request's object, in bytes. With it the cache is sized in bytes, and
        without it in keys.
    warmup : int or str, default 0
        How many requests at the start pass through the cache without being counted: a number,
        or a share of the trace such as "20%".

    Returns
    -------
    CacheForTarget
        A named tuple. `size` is the smallest cache that meets `target_miss_ratio`, and
        `miss_ratio` is what it achieves. In bytes a larger cache can miss more, so `safe_size` is
        the size from which every larger cache meets the target too. These three are None if no
        cache meets it. `floor` is the miss ratio of an unlimited cache.

    Raises
    ------
    InputError
        If the trace is empty or has a missing key (None or NaN), an argument is invalid, or the
        warm-up leaves no request to count. An unreachable target is not an error.

    See Also
    --------
    lru_curve : The misses at each size.

    Examples
    --------
    >>> import shufflelab
    >>> shufflelab.smallest_cache(list("abacab"), 0.5).size
    3

    Each key's first request misses, so no cache misses less than half of this trace.

    >>> shufflelab.smallest_cache(list("abcabc"), 0.1)
    CacheForTarget(target_miss_ratio=0.1, size=None, miss_ratio=None, floor=0.5, safe_size=None)

    Here 10 bytes are enough but 80 are not, since b then fits and evicts a.

    >>> sizes = [10, 80, 10, 20, 10, 80]
    >>> cache = shufflelab.smallest_cache(list("abacab"), 0.7, request_bytes=sizes)
    >>> cache.size, cache.safe_size
    (10, 90)
    """
    return from_trace.smallest_caches(
        trace_of(keys, request_bytes),
        [_read("miss_ratio", miss_ratio, parse_share)],
        CacheSizes([], in_bytes=request_bytes is not None),
        _read("warmup", warmup, parse_amount),
    )[0]


def spill_curve(
    keys: Any,
    buffers: Sizes,
    *,
    pair_bytes: int | None = None,
    merge_factor: int | None = None,
    models: bool = False,
) -> pd.DataFrame:
    """Count the pairs that a merge sort with a combiner writes to disk, at each buffer size.

    The sort fills a buffer with (key, value) pairs, combines those with equal keys, and *spills*
    what is left to disk as one sorted *run*. In the end it merges the runs. If there are too
    many for one merge, it first merges groups of neighbouring runs, in one *pass* or more.

    Parameters
    ----------
    keys : array, iterable, Series or DataFrame
        The key of each input pair, in order. In a DataFrame, each row is one key.
    buffers : int, str or a list of them
        Buffer sizes, in pairs: 100 or "10k". With `pair_bytes`, a size may be in bytes, such as
        "64MiB".
    pair_bytes : int, optional
        The bytes of one key and its value.
    merge_factor : int, optional
        The most runs that one merge can take, at least 2. A merge keeps one pair of each run in
        the buffer, so it never takes more runs than the buffer has room for pairs.
    models : bool, default False
        Whether to add a second prediction; see Returns.

    Returns
    -------
    pandas.DataFrame
        One row for each buffer, with these columns:

        - `buffer`: its size, in pairs.
        - `runs`, `pairs`: the runs and the pairs spilled, in the input's own order. The last run
          counts too.
        - `model_pairs`: the prediction for the same keys in a random order (Ahmed and Loguinov,
          INFOCOM 2015, Theorem 4).
        - With `pair_bytes`: `disk_bytes`, the disk I/O. That is the input, the output, and the
          runs of every merge pass, written and read back.
        - With `pair_bytes` or `merge_factor`: `merge_passes`, the rounds of merging needed. It
          and `disk_bytes` are missing for a buffer of one pair, which cannot merge.
        - With `models`: `locality_pairs`, a prediction that allows for how close together a key's
          pairs are.

    Raises
    ------
    InputError
        If `keys` is empty or has a missing key (None or NaN), `buffers` is empty, or an argument
        is invalid; or if a buffer is in bytes, and `pair_bytes` is absent or larger than it.

    See Also
    --------
    smallest_buffer : The buffer that reaches a target disk I/O.

    Examples
    --------
    A larger buffer can spill more. Here only a buffer of 3 ends each run between two keys.

    >>> import shufflelab
    >>> curve = shufflelab.spill_curve(list("aaabbbcccddd"), [2, 3, 4], pair_bytes=10)
    >>> curve[["buffer", "runs", "pairs", "disk_bytes", "merge_passes"]]
       buffer  runs  pairs  disk_bytes  merge_passes
    0       2     6      8         540             3
    1       3     4      4         320             2
    2       4     3      6         280             1
    """
    pair_bytes = None if pair_bytes is None else _read("pair_bytes", pair_bytes, parse_size)
    if not (pairs := buffer_pairs(_several("buffers", buffers), pair_bytes)):
        raise InputError("buffers is empty; give sizes such as [100, 1000]")
    factor, models = _merge_factor(merge_factor), _truth("models", models)
    return pd.DataFrame(from_trace.spill(trace_of(keys), pairs, pair_bytes, factor, models))


def smallest_buffer(
    keys: Any, disk_bytes: int | str, *, pair_bytes: int, merge_factor: int | None = None
) -> BufferForTarget:
    """Find the smallest buffer with which a merge sort's disk I/O is at most a target.

    The sort fills a buffer with (key, value) pairs, combines those with equal keys, and writes
    what is left to disk as one sorted *run*. Its disk I/O is the input, the output, and the runs of
    every merge pass, written and read back.

    The search tries every size with two significant digits (99, 100, 110…), the smallest buffer
    for each number of merge passes, and a buffer for the whole input.

    Parameters
    ----------
    keys : array, iterable, Series or DataFrame
        The key of each input pair, in order. In a DataFrame, each row is one key.
    disk_bytes : int or str
        The target: the most disk I/O allowed, in bytes, such as 140_000 or "140kB".
    pair_bytes : int
        The bytes of one key and its value.
    merge_factor : int, optional
        The most runs that one merge can take, at least 2. A merge keeps one pair of each run in
        the buffer, so it never takes more runs than the buffer has room for pairs.

    Returns
    -------
    BufferForTarget
        A named tuple. `buffer` is the smallest buffer tried that meets `target_bytes`, in pairs;
        `buffer_bytes` is its size in bytes, and `disk_bytes` its disk I/O. A larger buffer can
        spill more, so `safe_buffer` is the one from which every larger buffer tried meets the
        target too. These four are None if no buffer meets it. `floor_bytes` is the disk I/O with
        a buffer large enough for the whole input.

    Raises
    ------
    InputError
        If `keys` is empty or has a missing key (None or NaN), or an argument is invalid. An
        unreachable target is not an error.

    See Also
    --------
    spill_curve : The pairs spilled and the disk I/O at each buffer size.

    Examples
    --------
    A buffer of 6 pairs meets this target, but those of 7 and 8 split a key between two runs.

    >>> import shufflelab
    >>> sort = shufflelab.smallest_buffer(list("aaabbbcccddd"), 240, pair_bytes=10)
    >>> sort.buffer, sort.buffer_bytes, sort.disk_bytes, sort.safe_buffer
    (6, 60, 240, 12)
    """
    return from_trace.smallest_buffers(
        trace_of(keys),
        [_read("disk_bytes", disk_bytes, parse_size)],
        _read("pair_bytes", pair_bytes, parse_size),
        _merge_factor(merge_factor),
    )[0]


def crawl_frontier(
    graph: Any,
    start: Any = None,
    *,
    order: Any = "bfs",
    undirected: bool = False,
    seed: int = DEFAULT_SEED,
) -> Frontier:
    """Crawl a graph, and find the largest size of the frontier.

    The *frontier* is the nodes that a crawler has found and not yet visited. The crawl takes one
    node from it at a time, and follows that node's links in the order given. The frontier is
    counted after each node.

    Parameters
    ----------
    graph : networkx graph, or (source, target) pairs
        The pairs may be a list, an array or a DataFrame of two columns. An edge of an undirected
        networkx graph is a link each way.
    start : node, or list or array of nodes, optional
        The nodes that are in the frontier at first; a tuple is one node. The crawl stops when the
        frontier is empty. By default it starts at a random node, and restarts at a random
        unvisited one until it has covered the graph.
    order : {"bfs", "frn", "lifo"}, class or dict, default "bfs"
        Which node of the frontier comes next: the oldest (breadth-first search), a random one, or
        the newest (last in, first out). Your own class is created as `Order(rng, **args)`. After
        each node is visited, `push(source, targets)` is called with its links to nodes not yet
        visited. `pop()` must return a node of the frontier. To give it arguments, pass
        {"function": Order, "args": {…}}.
    undirected : bool, default False
        Whether to follow each link both ways.
    seed : int, default 2015
        The random seed of the order "frn" or your own, and of the starts if none is given.

    Returns
    -------
    Frontier
        A named tuple. `nodes` and `edges` count the whole graph. `crawled` counts the nodes
        visited, and `share_reached` is their share of all. `peak_frontier` is the frontier's
        largest size. `model_peak_frontier` is the prediction for a random graph with the degrees
        of the part reached (Ahmed and Loguinov, INFOCOM 2015, Theorems 8 and 9). Where that does
        not apply it is None, and `note` says why.

    Raises
    ------
    InputError
        If `graph` is not a graph or has no nodes, a start is not one of its nodes, or another
        argument is invalid.

    Examples
    --------
    From a, the nodes b and c wait together, and d is never reached.

    >>> import shufflelab
    >>> crawl = shufflelab.crawl_frontier([("a", "b"), ("a", "c"), ("d", "a")], start="a")
    >>> crawl.peak_frontier, crawl.share_reached
    (2, 0.75)

    Breadth-first search has all 8 leaves of this tree waiting at once. Newest-first has fewer.

    >>> import networkx as nx
    >>> tree = nx.balanced_tree(2, 3)
    >>> shufflelab.crawl_frontier(tree, start=0).peak_frontier
    8
    >>> shufflelab.crawl_frontier(tree, start=0, order="lifo").peak_frontier
    4
    """
    (order,), seed = orders.chosen([order]), _read("seed", seed, parse_count)
    starts, links = _starts(start), graph_of(graph, _truth("undirected", undirected))
    return from_graph.frontier(from_graph.crawl_links(links, starts, order, seed), order, seed)


def _read(name: str, value: object, parse: Callable[[str], Value]) -> Value:
    try:
        return parse(str(value))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _truth(name: str, value: object) -> bool:
    if not isinstance(value, int | np.bool_) or value not in (0, 1):
        raise InputError(f"{name} is {value!r:.60}; it must be True or False")
    return bool(value)


def _merge_factor(value: object) -> int | None:
    return None if value is None else _read("merge_factor", value, parse_merge_factor)


def _several(name: str, value: Any) -> list[Any]:
    if isinstance(value, Mapping | pd.DataFrame | bytes):
        raise InputError(f"{name} is a {type(value).__name__}; pass one value, or a list of them")
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _starts(start: Any) -> list[Any]:
    if start is None:
        return []
    # A tuple is one node, as in a grid; so is a row of an array.
    starts = [start] if isinstance(start, tuple | frozenset | bytes) else _several("start", start)
    starts = [tuple(node) if isinstance(node, list) else node for node in starts]
    try:
        set(starts)
    except TypeError as error:
        raise InputError(f"start must be a node, or a list of nodes ({error})") from None
    return starts
