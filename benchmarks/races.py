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
    return _alone(work, mine) | beside | {"ratio": other.seconds / mine.seconds}


def _alone(work: str, run: Run) -> Row:
    return {"work": work, "seconds": run.seconds, "peak_mib": run.peak_mib}


def _lru_command(path: Path) -> Run:
    """The pass finds every size; 100 of them are printed."""
    run = process([COMMAND, "lru", path, "--sizes", _SIZES, "--csv"])
    misses = dict(line.split(",")[:2] for line in run.answer.splitlines())
    return run._replace(answer=int(misses[str(SIZE)]))


def _libcachesim(path: Path) -> Run:
    run = call("peers.libcachesim_lru", str(path), SIZE)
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


def memory(inputs: Path) -> Iterator[Row]:
    """Ten times the requests, over the same keys."""
    for name in ("txt", "txt.gz"):
        runs = [_lru_command(inputs / f"{length}.{name}") for length in ("zipf", "ten_times")]
        yield _alone(f"LRU curve of 20M requests, .{name}", runs[0])
        yield _alone(f"LRU curve of 200M requests, .{name}", runs[1])


def models(inputs: Path) -> Iterator[Row]:
    """Theorem 3 from a histogram."""
    for path in sorted(inputs.glob("histogram_*.npy"), key=lambda path: len(path.name)):
        ours, theirs = (
            partial(inside, f, str(path)) for f in ("ours.model_curve", "peers.scipy_model_curve")
        )
        yield race(
            f"model curve, n = {int(path.stem.split('_')[1]):,}", ours, "scipy", theirs, 1e-6
        )


def crawls(_inputs: Path) -> Iterator[Row]:
    """Each contender wires its own graph, so the peak frontiers agree only closely."""
    ours = partial(inside, "ours.generate_and_crawl", 10**6, 10**7)
    for peer, rounds in (("igraph", 3), ("scipy", 3), ("networkx", 1)):
        theirs = partial(inside, f"peers.{peer}_crawl", 10**6, 10**7)
        yield race("generate and crawl 1M nodes, 10M links", ours, peer, theirs, 0.005, rounds)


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
        yield _alone(f"shufflelab {work}", median([process([COMMAND, *words]) for _ in range(7)]))
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.yaml")
        config.write_bytes((Path(__file__).parents[1] / config.name).read_bytes())
        cold = {"NUMBA_CACHE_DIR": str(Path(folder, "compiled"))}
        yield _alone("the default build, from nothing", process([COMMAND, "build", config], cold))


ALL = (lru, memory, models, crawls, coded, start_up)
