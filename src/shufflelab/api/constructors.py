"""A workload as a Python object: its formulas, its simulation, its plots and its verdicts."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from shufflelab.api.objects import GraphWorkload, JobWorkload, StreamWorkload
from shufflelab.base.errors import InputError
from shufflelab.base.trials import DEFAULT_SEED

LawSettings = Mapping[str, Any]
"""As in a config: {"law": "zipf", "exponent": 0.8, "mean": 10}."""


def stream(
    *,
    keys: int | None = None,
    frequency: LawSettings | None = None,
    name: str = "stream",
    seed: int = DEFAULT_SEED,
    **more: Any,
) -> StreamWorkload:
    """Define a stream of keys, to predict and simulate a cache or a merge sort on it.

    Give `keys` and `frequency`, or a `generator`, or the `path` of a trace. Each key occurs a
    fixed number of times, and each *trial* of the simulation shuffles the stream anew.
    Nothing is simulated until a method needs it.

    Parameters
    ----------
    keys : int, optional
        The number of keys to generate. A histogram sets this itself.
    frequency : dict, optional
        How often each key occurs, such as {"law": "zipf", "exponent": 0.8, "mean": 10}. `law`
        names the distribution of the keys' counts. Every one but "histogram" takes `mean`, the
        mean count of a key. The counts are:

        - "constant": all equal, or within 1.
        - "binomial", "poisson": as if each item picked its key at random.
        - "zipf": in proportion to rank^(−`exponent`).
        - "pareto": in proportion to random Pareto weights, of shape `exponent` (default 1.5).
        - "scipy": in proportion to random weights from the `scipy.stats` distribution `name`,
          with its `args`.
        - "histogram": as in `counts`, a dict of {count: number of keys}, or in the file `path`.
    name : str, default "stream"
        The label in plots and tables. It must be valid as the name of a folder.
    seed : int, default 2015
        The random seed. The random numbers depend on `seed` and `name` alone, so with those of a
        workload in config.yaml, the results equal those of `shufflelab build`.
    **more
        Any of the settings below, which are a stream's keys in config.yaml.

    Other Parameters
    ----------------
    trials : int, default 200
        The number of trials, unless a method is given another.
    locality : dict
        Also order each trial's requests in bursts, such as {"window": 0.1, "burst": 16}. A burst
        is up to `burst` requests for one key, within a stretch that is `window` of the stream.
    generator : function
        Your own `generator(rng, **args)`, which returns one trial's keys in any form that
        `lru_curve` takes. `rng` is a NumPy random generator. Each stream is measured both in its
        own order and in a random order.
    args : dict
        The generator's arguments.
    cache_sizes : int, str or a list of them
        Sizes of an LRU (least recently used) cache to report in `table("answers")`: 100, "10k",
        "10%" of the keys, or "1GiB" if the trace has sizes.
    cache_unit : {"objects", "bytes"}
        What cache sizes count. By default bytes, if `size_column` is set or a size has a unit.
    target_miss_ratio : float or list of float
        Report the smallest cache with at most this miss ratio.
    warmup : int or str, default 0
        How many requests at the start, or what share such as "20%", to leave out of the count.
    policies : str, function or a list of them
        Eviction policies to simulate beside LRU: "fifo", "random", "sieve", "s3fifo", "optimal",
        or your own, as for `lru_curve`. Each is run at about 30 cache sizes in each trial.
    policy_sizes : int or list of int
        Run the policies only at these sizes and at `cache_sizes`.
    models : dict or list of dict
        Your formulas, such as {"function": f, "figure": "lru_size", "series": "lru"}. Each is
        called as `f(x, data, **args)`, and is then in the figure's table and plot, and in
        `claims`. `data.keys[i]` keys occur `data.frequency[i]` times each. An entry may also have
        `args` and a `name`, and the `tolerance`, `relative`, `source` and `x` of `judge`.
    buffer_sizes : int, str or a list of them
        Sizes of a merge sort's buffer to report: in (key, value) pairs, or such as "64MiB".
    pair_bytes : int
        The bytes of one pair. A buffer in bytes needs it, and so does `target_disk_io`.
    target_disk_io : int, str or a list of them
        Report the smallest buffer with at most this many bytes of disk I/O.
    merge_factor : int
        The most sorted runs that one merge can take. With it, the figure "disk_io" counts every
        merge pass.
    path : str, Path or a list of them
        Your trace, relative to the current directory: a file, several files, or a folder of
        Parquet files. It is measured both as recorded and in a random order.
    format, encoding, delimiter, quote, header, comments, skip_bad_rows
        How to parse the file. For these and the rest, see docs/look-up/formats.md.
    column, where, fill, count_column, time_column
        The key's columns, the rows to keep, the rows that are writes and not requests, the
        column that says how many times a row is repeated, and the column to sort the rows by.
    size_column, size_unit, status_column, offset_column, offset_unit, block_size
        Where to find each request's bytes and HTTP status, or the range of blocks that it reads.

    Returns
    -------
    StreamWorkload
        Its `figures` lists the names of its figures. For one of them, `model` evaluates the
        formulas, `table` adds the simulation, `plot` draws both, and `judge` tests a formula of
        your own. `claims` gives each built-in formula a verdict.
        `generate` and `save` return or write one trial's keys, unless the stream has a `path`.

    Raises
    ------
    InputError
        If a setting is unknown, invalid or in conflict with another, or `path` does not exist;
        if `keys` is the data and not a number; or if `url` or `sha256` is given, since only a
        build downloads files.

    See Also
    --------
    lru_curve, spill_curve : Measure keys that are already in memory.

    Examples
    --------
    If each key occurs twice, half of the stream contains three quarters of the keys.

    >>> import shufflelab
    >>> flat = shufflelab.stream(keys=100, frequency={"law": "constant", "mean": 2})
    >>> flat.figures
    ['uniqueness', 'seen', 'lru_time', 'lru_size', 'spill', 'disk_io']
    >>> flat.model("seen", x=[0.5]).value.tolist()
    [0.75]
    """
    _refuse_data("keys", keys, "lru_curve or spill_curve")
    return StreamWorkload(name, seed, {"keys": keys, "frequency": frequency, **more})


def graph(
    *,
    nodes: int | None = None,
    in_degree: LawSettings | None = None,
    out_degree: LawSettings | Literal["same", "shuffled"] | None = None,
    name: str = "graph",
    seed: int = DEFAULT_SEED,
    **more: Any,
) -> GraphWorkload:
    """Define a directed graph, to predict and simulate a crawl of it.

    Give one of: `nodes`, `in_degree` and `out_degree`; `degrees`; `generator`; or `path`. Each
    *trial* of the simulation builds a random graph with those degrees, and crawls it. The crawl's
    *frontier* is the nodes found and not yet visited. The targets of the links that it follows
    form a stream of keys, so a graph has a stream's figures too.

    Parameters
    ----------
    nodes : int, optional
        The number of nodes to generate. A histogram sets this itself.
    in_degree : dict, optional
        The distribution of in-degrees, such as {"law": "zipf", "exponent": 0.8, "mean": 10}.
        `help(shufflelab.stream)` lists the choices, under `frequency`.
    out_degree : dict, "same" or "shuffled", optional
        The distribution of out-degrees, which must have the same total as `in_degree` and is drawn
        independently of it. With "same", each node's out-degree is its in-degree. With "shuffled",
        the out-degrees are the in-degrees in a random order.
    name : str, default "graph"
        The label in plots and tables. It must be valid as the name of a folder.
    seed : int, default 2015
        The random seed. The random numbers depend on `seed` and `name` alone, so with those of a
        workload in config.yaml, the results equal those of `shufflelab build`.
    **more
        Any of the settings below, which are a graph's keys in config.yaml.

    Other Parameters
    ----------------
    trials : int, default 200
        The number of trials, unless a method is given another.
    degrees : list, str or Path
        Rows of [in-degree, out-degree, number of nodes], or a file of them.
    generator : str or function
        The name of a networkx graph generator; or your own `generator(rng, **args)`, which returns
        links as `crawl_frontier` takes them. It makes a fresh graph for each trial. That graph
        is crawled, and so is a random graph with the same degrees.
    args : dict
        The generator's arguments, such as {"n": 10_000, "m": 5}.
    simple : bool, default False
        Whether to forbid self-loops and duplicate links in the random graphs.
    orders : str, class or a list of them
        Crawl orders to simulate beside "bfs" (the frontier's oldest node first) and "frn" (a
        random node). They are "lifo" (the newest), or your own, as for `crawl_frontier`.
    models : dict or list of dict
        Your formulas, as for `stream`. `data` also has the degrees: `data.nodes[i]` nodes have the
        in-degree `data.in_degree[i]` and the out-degree `data.out_degree[i]`.
    path : str or Path
        Your graph's file, relative to the current directory. It is crawled, and so are random
        graphs with the same degrees.
    start : node or list of nodes
        Where the crawl of the file begins. By default, at a random node.
    undirected : bool, default False
        Whether to follow each of the file's links both ways.
    format, encoding, delimiter, quote, header, comments, skip_bad_rows, column, where
        How to parse the file, which columns are the source and the target, and which rows to
        keep. See docs/look-up/formats.md.
    cache_sizes, target_miss_ratio, warmup, policies, policy_sizes
        Questions about a cache of the links' targets, as for `stream`. Sizes count nodes.
    buffer_sizes, pair_bytes, target_disk_io, merge_factor
        Questions about a merge sort of the links' targets, as for `stream`.

    Returns
    -------
    GraphWorkload
        Its `figures` lists the names of its figures. For one of them, `model` evaluates the
        formulas, `table` adds the simulation, `plot` draws both, and `judge` tests a formula of
        your own. `claims` gives each built-in formula a verdict.
        `generate` and `save` return or write one trial's links, unless the graph has a `path`.

    Raises
    ------
    InputError
        If a setting is unknown, invalid or in conflict with another, or `path` does not exist;
        if the in-degrees and the out-degrees have different sums; if `nodes` is the data and not
        a number; or if `url` or `sha256` is given, since only a build downloads files.

    See Also
    --------
    crawl_frontier : Crawl a graph that is already in memory.

    Examples
    --------
    Each of 100 nodes has two links in and two out. Half of the links reach three quarters of them.

    >>> import shufflelab
    >>> two = {"law": "constant", "mean": 2}
    >>> regular = shufflelab.graph(nodes=100, in_degree=two, out_degree="same")
    >>> regular.model("seen", x=[0.5]).value.tolist()
    [0.75]
    >>> regular.generate().shape
    (200, 2)
    """
    _refuse_data("nodes", nodes, "crawl_frontier")
    keys = {"nodes": nodes, "in_degree": in_degree, "out_degree": out_degree}
    return GraphWorkload(name, seed, keys | more)


def job(
    *,
    servers: int | None = None,
    keys: int | None = None,
    subfiles: int | None = None,
    assigned: int | None = None,
    name: str = "job",
    seed: int = DEFAULT_SEED,
    **more: Any,
) -> JobWorkload:
    """Define a Coded MapReduce job, to predict and simulate its traffic and its Map time.

    The input is cut into *subfiles*, and each is mapped by r servers, giving one value for each
    key. In the *shuffle phase*, each server gets the values of the keys that it reduces, over one
    shared multicast link. The *load* is the number of values sent. A larger r costs more Map work,
    but lets one coded packet serve r servers. You do not set r: most figures have it as their x.

    Parameters
    ----------
    servers : int
        K, the number of servers, from 2 to 1,000. Required, as are the next three.
    keys : int
        Q, the number of keys to reduce, which are shared among the servers.
    subfiles : int
        N, the number of subfiles.
    assigned : int
        p, the number of servers that each subfile is assigned to, from 1 to K. The first r of them
        to finish mapping it keep it. The simulation covers every r from 1 to p.
    name : str, default "job"
        The label in plots and tables. It must be valid as the name of a folder.
    seed : int, default 2015
        The random seed. The random numbers depend on `seed` and `name` alone, so with those of a
        workload in config.yaml, the results equal those of `shufflelab build`.
    **more
        Any of the settings below, which are a job's keys in config.yaml.

    Other Parameters
    ----------------
    trials : int, default 200
        How many times the job is simulated, unless a method is given another number.
    map_rate : float, default 500
        μ, the number of subfiles that one server maps in a unit of time.
    map_time : dict
        The distribution of one map's time: any of `scipy.stats` that has a finite mean and is
        never negative, such as {"name": "pareto", "args": {"b": 2.5}}. It is scaled to the mean
        that `map_rate` sets. By default, exponential.
    speeds : list of float
        Each server's speed, relative to the others'. They are scaled so that their mean is
        `map_rate`. The simulation uses these speeds, but the formulas assume equal servers.
    placements : str, function or a list of them
        Ways to place subfiles, for the figure "placements": "random", "ring", "hypercube", or your
        own `placement(rng, servers, copies, subfiles)`. That returns a list of the servers that
        store each subfile, counted from 0, or None if it has no placement with that many copies.
        To give it arguments, pass {"function": placement, "args": {…}}.
    packing_limit : int
        *Packing* solves a linear program to move values between coded packets, so that they need
        less padding. If it would have more possible moves than this, the point is left out, with a
        warning. By default 20,000 for the series "packed", and 50,000 for a placement.
    models : dict or list of dict
        Your formulas, as for `stream`. `data` has `servers`, `keys`, `subfiles` and `assigned`.
    cluster : dict
        The data and the hardware of the figure "run_time", such as {"data": "12GB", "link":
        "100Mbit/s"}. docs/look-up/commands.md explains its keys:

        - The data: `data`, `intermediate`, `storage`.
        - The servers: `map_speed`, `reduce_speed`, `coding_speed`, `unicast_speed`,
          `multicast_speed`, `step_seconds`, `startup_seconds`.
        - The network: `link`, `shared_link`, `multicast`.

    Returns
    -------
    JobWorkload
        Its `figures` lists the names of its figures. For one of them, `model` evaluates the
        formulas, `table` adds the simulation, `plot` draws both, and `judge` tests a formula of
        your own. `claims` gives each built-in formula a verdict.

    Raises
    ------
    InputError
        If a setting is missing, unknown or invalid, or `assigned` is more than `servers`.

    See Also
    --------
    placement : Count the traffic of one placement, and list its packets.
    map_reduce : Run a real job, with your own map and reduce functions.

    References
    ----------
    Li, Maddah-Ali and Avestimehr, "Coded MapReduce", 2015.

    Examples
    --------
    Mapping each subfile twice cuts this job's load from 12 values to 6, and coding halves that.

    >>> import shufflelab
    >>> small = shufflelab.job(servers=3, keys=3, subfiles=6, assigned=2)
    >>> load = small.model("tradeoff", x=[2]).set_index("series").value
    >>> load[["conventional", "uncoded", "coded"]].tolist()
    [12.0, 6.0, 3.0]
    """
    sizes = {"servers": servers, "keys": keys, "subfiles": subfiles, "assigned": assigned}
    return JobWorkload(name, seed, sizes | more)


def _refuse_data(key: str, value: object, functions: str) -> None:
    is_scalar = isinstance(value, str) or getattr(value, "shape", None) == ()
    if isinstance(value, Iterable) and not is_scalar:
        raise InputError(
            f"{key} is how many {key} to generate, not the data itself; "
            f"pass data in memory to shufflelab.{functions}, or name a file as path"
        )
