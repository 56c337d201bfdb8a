"""The benchmarks' inputs, made from a fixed seed."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from shufflelab.config.laws import Zipf
from shufflelab.streams.generate.sampling import draw
from shufflelab.streams.simulators.eviction import next_uses

REQUESTS, KEYS, EXPONENT = 20_000_000, 2_000_000, 0.9
HISTOGRAM_KEYS = (10_000, 2_000_000, 640_000_000)
_ORACLE = np.dtype([("time", "<u4"), ("id", "<u8"), ("size", "<u4"), ("next", "<i8")])


def zipf_requests(requests: int, keys: int) -> np.ndarray:
    """Draw independent requests. An id says nothing of its key's popularity."""
    rng = np.random.default_rng(0)
    weights = np.arange(1, keys + 1) ** -EXPONENT
    return rng.permutation(keys)[rng.choice(keys, requests, p=weights / weights.sum())] + 1


def write_trace(path: Path, ids: np.ndarray) -> None:
    """Write requests in the format that the extension names."""
    table = pd.DataFrame({"time": np.arange(len(ids)), "key": ids})
    match path.suffix:
        case ".oracleGeneral":
            records = np.zeros(len(ids), _ORACLE)
            coming = next_uses(ids.astype(np.uint32), int(ids.max()) + 1).astype(np.int64)
            records["id"], records["size"] = ids, 1
            records["next"] = np.where(coming, coming + 1, -1)  # libCacheSim counts from 1
            records.tofile(path)
        case ".npy":
            np.save(path, ids)
        case ".parquet":
            table.to_parquet(path)
        case ".jsonl":
            table.to_json(path, orient="records", lines=True)
        case ".csv" | ".tsv":
            table.to_csv(path, index=False, sep="," if path.suffix == ".csv" else "\t")
        case ".urls":
            path.write_text("".join(f"https://example.org/items/{i}/view\n" for i in ids.tolist()))
        case ".words":
            path.write_text(" ".join(f"w{i}" for i in ids.tolist()))
        case _:
            table.key.to_csv(path, index=False, header=False, compression=None)


def write_access_log(path: str, rows: int, rows_a_second: int, is_shuffled: bool) -> None:
    """Write a combined log over 400,000 keys. One row in 20 is up to 3 seconds late."""
    rng, ids = np.random.default_rng(0), zipf_requests(rows, 400_000)
    late = np.where(rng.random(rows) < 0.05, rng.integers(1, 4, rows), 0)
    seconds = np.maximum(np.arange(rows) // rows_a_second - late, 0)
    seconds = rng.permutation(seconds) if is_shuffled else seconds
    moments = pd.date_range("2026-03-01", periods=seconds.max() + 1, freq="s")
    dates = moments.strftime("%d/%b/%Y:%H:%M:%S").tolist()
    line = '192.0.2.1 - - [{} +0000] "GET /items/{} HTTP/1.1" 200 {} "-" "Agent/1.0 (X11; Linux)"\n'
    with Path(path).open("w") as file:
        for second, key in zip(seconds, ids, strict=True):
            file.write(line.format(dates[second], key, 100 + key % 1000))


def write_sized_trace(path: str, rows: int) -> None:
    """Write `key,size`. One row in 10 has no size, as a miss in a key-value trace has none."""
    ids = zipf_requests(rows, 400_000)
    sizes = np.where(np.random.default_rng(1).random(rows) < 0.1, 0, 100 + ids % 1000)
    pd.DataFrame({"key": ids, "size": sizes}).to_csv(path, index=False)


def write_graph(path: Path, links: int) -> None:
    """Write a random graph of ten links a node, in the format that the extension names."""
    nodes = links // 10
    pairs = np.random.default_rng(0).integers(1, nodes + 1, (links, 2)).tolist()
    head, node, link, tail = {
        ".txt": ("", "", "{} {}\n", ""),
        ".csv": ("source,target\n", "", "{},{}\n", ""),
        ".mtx": (
            f"%%MatrixMarket matrix coordinate pattern general\n{nodes} {nodes} {links}\n",
            *("", "{} {}\n", ""),
        ),
        ".gml": ("graph [ directed 1\n", "node [ id {} ]\n", "edge [ source {} target {} ]\n", "]"),
        ".graphml": (
            '<graphml><graph edgedefault="directed">\n',
            *('<node id="{}"/>\n', '<edge source="{}" target="{}"/>\n', "</graph></graphml>"),
        ),
    }[path.suffix]
    declared = "".join(map(node.format, range(1, nodes + 1)))
    path.write_text(head + declared + "".join(link.format(*pair) for pair in pairs) + tail)


def make_traces(folder: str) -> None:
    """Write the traces that the caches race on."""
    home, ids = Path(folder), zipf_requests(REQUESTS, KEYS)
    for extension in ("txt", "oracleGeneral", "npy"):
        write_trace(home / f"zipf.{extension}", ids)
    write_trace(home / "small.txt", ids[:1000])


def make_large(folder: str) -> None:
    """Write the inputs of every race."""
    make_traces(folder)
    home = Path(folder)
    with pa.output_stream(home / "zipf.txt.gz") as archive:
        archive.write((home / "zipf.txt").read_bytes())
    for extension in ("txt", "txt.gz"):
        with (home / f"ten_times.{extension}").open("wb") as joined:
            for _ in range(10):
                with (home / f"zipf.{extension}").open("rb") as once:
                    shutil.copyfileobj(once, joined)
    law = Zipf(law="zipf", exponent=0.8, mean=10.625)
    for keys in HISTOGRAM_KEYS:
        np.save(home / f"histogram_{keys}.npy", draw(law, keys, np.random.default_rng(0)))
