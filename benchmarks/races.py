"""Each piece of work, beside its peers on the same input. A race checks that the answers agree."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from math import isclose
from pathlib import Path
from typing import Any

from timing import Run, call, inside, median, process

COMMAND = Path(sys.executable).with_name("shufflelab")
SIZE, REQUESTS = 200_000, 20_000_000
_SIZES = ",".join(str(size) for size in range(20_000, 2_000_001, 20_000))
Row = dict[str, Any]
Contender = Callable[[], Run]


def race(
    work: str, ours: Contender, peer: str, theirs: Contender, agree: float, rounds: int = 3
) -> Row:
    """Run both in turns, and take each one's median. `agree` is a relative tolerance."""
    mine, other = map(median, zip(*((ours(), theirs()) for _ in range(rounds)), strict=True))
    answers = (
        [run.answer] if isinstance(run.answer, int | float) else run.answer for run in (mine, other)
    )
    if not all(isclose(a, b, rel_tol=agree) for a, b in zip(*answers, strict=True)):
        raise RuntimeError(f"{work}: we answer {mine.answer}, and {peer} {other.answer}")
    beside = {"peer": peer, "peer_seconds": other.seconds, "peer_peak_mib": other.peak_mib}
    return alone(work, mine) | beside | {"ratio": other.seconds / mine.seconds}


def alone(work: str, run: Run) -> Row:
    """Give the row of a run that has no peer."""
    return {"work": work, "seconds": run.seconds, "peak_mib": run.peak_mib}


def _lru_command(path: Path) -> Run:
    """The pass finds every size; 100 of them are printed."""
    run = process([COMMAND, "lru", path, "--sizes", _SIZES, "--csv"])
    misses = dict(line.split(",")[:2] for line in run.answer.splitlines())
    return run._replace(answer=int(misses[str(SIZE)]))


def _policy_command(path: Path, policy: str) -> Run:
    """The command counts LRU's misses too."""
    run = process([COMMAND, "lru", path, "--sizes", SIZE, "--policies", policy, "--csv"])
    row = dict(zip(*(line.split(",") for line in run.answer.splitlines()), strict=True))
    return run._replace(answer=int(row[f"{policy}_misses"]))


def _libcachesim(path: Path, policy: str = "LRU") -> Run:
    run = call("peers.libcachesim_ratio", policy, str(path), SIZE)
    return run._replace(answer=round(run.answer * REQUESTS))


def lru(inputs: Path) -> Iterator[Row]:
    """The exact curve of 20M requests over 2M keys, against a peer's one size."""
    ids = str(inputs / "zipf.npy")
    plain = ("OrderedDict", partial(inside, "peers.ordered_dict_lru", ids, SIZE))
    for name in ("txt", "oracleGeneral"):
        path = inputs / f"zipf.{name}"
        _lru_command(path)  # fills the compiler's cache and the page cache
        peer = ("libCacheSim", partial(_libcachesim, path))
        if not find_spec("libcachesim"):
            print("libcachesim is not installed; an OrderedDict stands in.", file=sys.stderr)
            peer = plain
        yield race(
            f"LRU curve from .{name}, whole process", partial(_lru_command, path), *peer, 0, 5
        )
    yield race(
        "LRU curve from ids in memory", partial(inside, "ours.lru_curve", ids, SIZE), *plain, 0, 5
    )


def policies(inputs: Path) -> Iterator[Row]:
    """One size of 20M requests. The peer's optimum reads each next use from the file."""
    if not find_spec("libcachesim"):
        print("libcachesim is not installed, so the policies have no peer.", file=sys.stderr)
        return
    for policy, theirs, name in (
        ("fifo", "FIFO", "txt"),
        ("fifo", "FIFO", "oracleGeneral"),
        ("sieve", "Sieve", "txt"),
        ("sieve", "Sieve", "oracleGeneral"),
        ("s3fifo", "S3FIFO", "txt"),
        ("s3fifo", "S3FIFO", "oracleGeneral"),
        ("optimal", "Belady", "oracleGeneral"),
    ):
        path = inputs / f"zipf.{name}"
        ours, peer = partial(_policy_command, path, policy), partial(_libcachesim, path, theirs)
        ours()  # fills the compiler's cache and the page cache
        yield race(
            f"{policy} at one size from .{name}, whole process", ours, "libCacheSim", peer, 0
        )


def memory(inputs: Path) -> Iterator[Row]:
    """Ten times the requests, over the same keys."""
    for name in ("txt", "txt.gz"):
        runs = [_lru_command(inputs / f"{length}.{name}") for length in ("zipf", "ten_times")]
        yield alone(f"LRU curve of 20M requests, .{name}", runs[0])
        yield alone(f"LRU curve of 200M requests, .{name}", runs[1])


def models(inputs: Path) -> Iterator[Row]:
    """Theorem 3 from a histogram."""
    for path in sorted(inputs.glob("histogram_*.npy"), key=lambda path: len(path.name)):
        ours, theirs = (
            partial(inside, f, str(path)) for f in ("ours.model_curve", "peers.scipy_model_curve")
        )
        yield race(
            f"model curve, n = {int(path.stem.split('_')[1]):,}", ours, "scipy", theirs, 1e-6
        )


def _crawl(peer: str, rounds: int) -> Row:
    """Each contender wires its own graph, so the peak frontiers agree only closely."""
    ours = partial(inside, "ours.generate_and_crawl", 10**6, 10**7)
    theirs = partial(inside, f"peers.{peer}_crawl", 10**6, 10**7)
    return race("generate and crawl 1M nodes, 10M links", ours, peer, theirs, 0.005, rounds)


def crawls(_inputs: Path) -> Iterator[Row]:
    """A random graph and its crawl, against the compiled peers."""
    return (_crawl(peer, 3) for peer in ("igraph", "scipy"))


def networkx(_inputs: Path) -> Iterator[Row]:
    """The same against networkx, which takes minutes and 5 GB."""
    yield _crawl("networkx", 1)


def bfs(_inputs: Path) -> Iterator[Row]:
    """The crawl alone, of the same graph in the same order. The other orders have no peer."""
    for links in (10**7, 10**8):
        size, millions = (links // 10, links), f"{links // 10**6}M links"
        ours = partial(inside, "ours.crawl_in_order", "bfs", *size)
        yield race(
            f"BFS of {millions}", ours, "scipy", partial(inside, "peers.scipy_bfs", *size), 0
        )
        for order in ("frn", "lifo"):
            run = inside("ours.crawl_in_order", order, *size)
            yield alone(f"{order.upper()} of {millions}", run)


def own_order(_inputs: Path) -> Iterator[Row]:
    """What a crawl order of the user's costs."""
    yield alone("one trial of hubs, with a queue in Python", inside("ours.measure_own_order", 50))


def simple_graphs(_inputs: Path) -> Iterator[Row]:
    """What forbidding loops and repeated links adds to a shipped workload."""
    for name, simple in (("hubs", False), ("simple_hubs", True)):
        yield alone(f"simulate {name}, 200 trials", inside("ours.measure_hubs", simple))


def coded(_inputs: Path) -> Iterator[Row]:
    """One trial of a large job, and the XOR on real bytes."""
    ours, theirs = (
        partial(inside, f, 20, 7, 5, 10**6) for f in ("ours.coded_load", "peers.plain_coded_load")
    )
    yield race("coded load, K = 20, p = 7, r = 5, N = 1M", ours, "plain Python", theirs, 0.01)
    xor = call("xor.measure")
    for work in ("encode", "decode"):
        worst = min(
            (row for row in xor.answer if row["work"] == work), key=lambda row: row["ratio"]
        )
        kept = {key: worst[key] for key in ("seconds", "peer", "peer_seconds", "ratio")}
        yield {"work": f"XOR {work}, the worst of 9 cases", "peak_mib": xor.peak_mib} | kept


def start_up(inputs: Path) -> Iterator[Row]:
    """Small commands, once warm; and the default build with nothing compiled."""
    for work, words in (
        ("--help", ["--help"]),
        ("lru, 1,000 requests", ["lru", inputs / "small.txt"]),
    ):
        yield alone(f"shufflelab {work}", median([process([COMMAND, *words]) for _ in range(7)]))
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.yaml")
        config.write_bytes((Path(__file__).parents[1] / config.name).read_bytes())
        cold = {"NUMBA_CACHE_DIR": str(Path(folder, "compiled"))}
        yield alone("the default build, from nothing", process([COMMAND, "build", config], cold))


ALL = {
    each.__name__: each
    for each in (
        lru,
        policies,
        memory,
        models,
        crawls,
        networkx,
        bfs,
        own_order,
        simple_graphs,
        coded,
        start_up,
    )
}
INPUTS = dict.fromkeys(["lru", "policies", "start_up"], "make_traces") | dict.fromkeys(
    ["memory", "models"], "make_large"
)
"""The function of inputs.py that writes each race's files."""
