"""A command, the Python API and a build give the same answer for the same file and seed."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest
from running import Run

import shufflelab

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
LOG = pd.read_csv(EXAMPLES / "requests.csv")
TRACE = {"path": "requests.csv", "column": "url"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))
    return Path.cwd()


@pytest.fixture
def typed(cli, folder):
    def typed(command):
        status, out, stderr = cli(*command.split(), "--csv")
        assert status == 0, stderr
        return pd.read_csv(io.StringIO(out))

    return typed


def built(folder, section, settings):
    return [float(answer) for answer in Run(folder, section, settings, 2).answers().values()]


def same(*answers):
    first, *others = (pd.DataFrame(answer).to_numpy(float).ravel() for answer in answers)
    assert len(first)
    for other in others:
        assert other == pytest.approx(first, rel=1e-5)


def test_misses_under_every_policy(typed, folder):
    columns = ["miss_ratio", "fifo_miss_ratio", "random_miss_ratio", "optimal_miss_ratio"]
    sizes, policies = [7, "10%", "1k"], ["fifo", "random", "optimal"]
    same(
        typed(
            "lru requests.csv --column url --sizes 7,10%,1k --warmup 20% "
            "--policies fifo,random,optimal"
        )[columns],
        shufflelab.lru_curve(LOG.url, sizes, warmup="20%", policies=policies)[columns],
        built(
            folder, "streams", TRACE | {"cache_sizes": sizes, "warmup": "20%", "policies": policies}
        ),
    )


def test_misses_in_bytes(typed, folder):
    columns, sizes = ["miss_ratio", "byte_miss_ratio"], ["30kB", "10%"]
    asked = {"size_column": "bytes", "cache_sizes": sizes, "warmup": 100}
    command = "lru requests.csv --column url --size-column bytes --sizes 30kB,10% --warmup 100"
    same(
        typed(command)[columns],
        shufflelab.lru_curve(LOG.url, sizes, request_bytes=LOG.bytes, warmup=100)[columns],
        built(folder, "streams", TRACE | asked),
    )


@pytest.mark.parametrize("in_bytes", [False, True])
def test_the_smallest_cache(typed, folder, in_bytes):
    command = "lru requests.csv --column url --target-miss-ratio 0.4 --warmup 5%"
    asked = {"target_miss_ratio": 0.4, "warmup": "5%", "size_column": []}
    if in_bytes:
        command += " --size-column bytes"
        asked["size_column"] = ["bytes"]
    sizes = LOG.bytes if in_bytes else None
    same(
        typed(command)["size"],
        [shufflelab.smallest_cache(LOG.url, 0.4, request_bytes=sizes, warmup="5%").size],
        built(folder, "streams", TRACE | asked),
    )


def test_spills_and_the_smallest_buffer(typed, folder):
    command = "spill requests.csv --column url --pair-bytes 32 --merge-factor 7"
    sort, columns = {"pair_bytes": 32, "merge_factor": 7}, ["pairs", "disk_bytes"]
    *at_size, buffer = built(
        folder, "streams", TRACE | sort | {"buffer_sizes": 77, "target_disk_io": "140kB"}
    )
    same(
        typed(f"{command} --buffers 77")[columns],
        shufflelab.spill_curve(LOG.url, 77, **sort)[columns],
        at_size,
    )
    same(
        typed(f"{command} --target-disk-io 140kB").buffer_bytes,
        [shufflelab.smallest_buffer(LOG.url, "140kB", **sort).buffer_bytes],
        [buffer],
        [32 * 286],  # the least that gives 7 runs
    )


@pytest.mark.parametrize("start", [None, "home"])
def test_the_peak_frontier(typed, folder, start):
    orders, flag = ["bfs", "frn", "lifo"], f" --start {start}" if start else ""
    links = pd.read_csv("links.txt", sep=r"\s+", comment="#", header=None)
    asked = {"path": "links.txt", "start": [start] if start else [], "orders": "lifo"}
    same(
        [typed(f"crawl links.txt --order {order}{flag}").peak_frontier[0] for order in orders],
        [shufflelab.crawl_frontier(links, start, order=order).peak_frontier for order in orders],
        built(folder, "graphs", asked)[-3:],
    )
