"""What ten times the input costs, for every reader and simulation. The keys grow tenfold too."""

import bz2
import gzip
import lzma
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import inputs
import numpy as np
import pyarrow as pa
from timing import timed

import shufflelab
from shufflelab.base.histograms import Frequencies
from shufflelab.coded import simulate as coded
from shufflelab.crawl.generate import simple_graphs
from shufflelab.crawl.simulators.crawler import crawl
from shufflelab.crawl.simulators.graphs import configuration_model
from shufflelab.readers.graphs import read_graph
from shufflelab.readers.options import GraphOptions, TraceOptions
from shufflelab.readers.traces import read_trace
from shufflelab.streams.generate.shuffles import keyed_shuffle, shuffle

Work = Callable[[], object]
_COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "gz": partial(gzip.compress, compresslevel=1),
    "xz": partial(lzma.compress, preset=0),
    "bz2": bz2.compress,
    "zst": partial(pa.compress, codec="zstd", asbytes=True),
}


def _trace_reader(folder: Path, extension: str, rows: int) -> Work:
    path = folder / f"trace.{extension}"
    inputs.write_trace(path, inputs.zipf_requests(rows, rows // 10))
    if extension in _COMPRESSORS:
        path.write_bytes(_COMPRESSORS[extension](path.read_bytes()))
    columns = ("key",) if extension in ("csv", "tsv", "jsonl", "parquet") else ()
    options = TraceOptions(format="words" if extension == "words" else None, column=columns)
    return lambda: sum(len(chunk.ids) for chunk in read_trace([path], options))


def _graph_reader(folder: Path, extension: str, links: int) -> Work:
    inputs.write_graph(path := folder / f"graph.{extension}", links)
    return lambda: read_graph(path, GraphOptions())


def _simulations(items: int) -> dict[str, Work]:
    ids, rng = inputs.zipf_requests(items, items // 10), np.random.default_rng(0)
    stream, degrees = Frequencies.of(np.bincount(ids)), np.full(items // 100, 10)
    simple = simple_graphs.first_graph(degrees, degrees, rng)
    batches = coded.assign(10, 7, items, "batches", rng)
    return {
        "keyed shuffle": lambda: list(keyed_shuffle(stream, rng)),
        "seen set and LRU": lambda: shufflelab.lru_curve(ids, [1000]),
        "LRU with the locality model": lambda: shufflelab.lru_curve(ids, [1000], models=True),
        "LRU in bytes": lambda: shufflelab.lru_curve(ids, "1MB", request_bytes=ids % 1000),
        "spill": lambda: shufflelab.spill_curve(ids, [1000, 100_000]),
        "Map phase": lambda: coded.run_maps(10, 7, batches, 500, rng),
        "simple graph (a tenth of the size)": lambda: simple_graphs.rewired(simple, rng),
    } | _random_access(items)


def _random_access(items: int) -> dict[str, Work]:
    """These jump about one stored array, so their pace depends on which cache it fits."""
    degrees, rng = np.full(items // 10, 10), np.random.default_rng(0)
    graph = configuration_model(degrees, degrees, rng)
    return {
        "stored shuffle, or configuration model": lambda: shuffle(degrees, rng),
        "BFS": lambda: crawl(graph, "bfs", rng),
        "FRN": lambda: crawl(graph, "frn", rng),
    }


def _seconds(work: Work) -> float:
    return min(timed(work)[0] for _ in range(3))


def _rows(folder: Path) -> Iterator[tuple[str, int, float, float]]:
    formats = ("txt", "urls", "csv", "tsv", "jsonl", "parquet", "npy", "oracleGeneral", "words")
    for extension in (*formats, *_COMPRESSORS):
        times = (_seconds(_trace_reader(folder, extension, n)) for n in (500_000, 5_000_000))
        yield f"read a trace, .{extension}", 500_000, next(times), next(times)
    for extension in ("txt", "csv", "mtx", "gml", "graphml"):
        links = 50_000 if extension in ("gml", "graphml") else 500_000
        times = (_seconds(_graph_reader(folder, extension, n)) for n in (links, 10 * links))
        yield f"read a graph, .{extension}", links, next(times), next(times)
    for works, items in ((_simulations, 1_000_000), (_random_access, 10_000_000)):
        small, large = works(items), works(10 * items)
        for name in small:
            yield name, items, _seconds(small[name]), _seconds(large[name])


def measure() -> list[dict[str, Any]]:
    """Give a row for each."""
    with tempfile.TemporaryDirectory() as folder:
        return [
            {
                "work": work,
                "items": items,
                "seconds": once,
                "seconds_at_ten_times": tenfold,
                "ratio": tenfold / once,
            }
            for work, items, once, tenfold in _rows(Path(folder))
        ]
