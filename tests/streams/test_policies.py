import io

import numpy as np
import pandas as pd
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from running import Run

from shufflelab.streams.simulators import policies

traces = st.lists(st.integers(0, 12), min_size=1, max_size=200)


@pytest.fixture
def blocks(tmp_path):
    offsets = (np.random.default_rng(0).random(2000) ** 2 * 50).astype(int) * 4096
    (path := tmp_path / "ranges.csv").write_text("".join(f"{at},8192\n" for at in offsets))
    return path


def misses(name, keys, sizes, warmup=0, seed=0):
    ids = np.array(keys, np.uint32)
    setting = int(ids.max()) + 1, np.array(sizes), warmup, seed
    return policies.misses(policies.chosen([name]), ids, *setting)[name]


@pytest.mark.parametrize(
    ("name", "victim"), [("fifo", plain.oldest), ("optimal", plain.needed_latest)]
)
@given(traces, st.integers(0, 20))
def test_a_policy_evicts_as_plain_code_does(name, victim, keys, warmup):
    sizes = [1, 2, 5, 12, 10**15]
    expected = [sum(plain.evicting_misses(keys, size, victim)[warmup:]) for size in sizes]
    assert misses(name, keys, sizes, warmup).tolist() == expected


@pytest.mark.parametrize(
    ("name", "missed"), [("sieve", plain.sieve_misses), ("s3fifo", plain.s3fifo_misses)]
)
@given(st.integers(0, 2**32), st.integers(0, 20))
def test_a_policy_of_queues_evicts_as_plain_code_does(name, missed, seed, warmup):
    keys = (np.random.default_rng(seed).random(500) ** 2 * 60).astype(int).tolist()
    sizes = [1, 2, 3, 8, 10, 16, 25, 40]
    expected = [sum(missed(keys, size)[warmup:]) for size in sizes]
    assert misses(name, keys, sizes, warmup).tolist() == expected


@pytest.mark.parametrize("flags", [["--policies", "sieve,s3fifo,optimal"], ["--models"]])
def test_in_blocks_a_size_in_bytes_is_so_many_objects(cli, blocks, flags):
    def table(*flags):
        ranges = "--offset-column", 1, "--size-column", 2, "--block-size", "4KiB", "--csv"
        return pd.read_csv(io.StringIO(cli("lru", blocks, *ranges, *flags)[1]))

    in_bytes, in_blocks = table("--sizes", "40KiB,83KiB", *flags), table("--sizes", "10,20", *flags)
    assert in_bytes["size"].tolist() == [40 * 1024, 83 * 1024]
    assert in_bytes.drop(columns="size").equals(in_blocks.drop(columns="size"))
    assert in_bytes.misses.equals(table("--sizes", "40KiB,83KiB").misses)
    assert table("--sizes", "100%", "--cache-unit", "bytes", *flags)["size"].item() == 51 * 4096


def test_a_build_answers_for_each_policy_in_blocks(blocks):
    ranges = {"offset_column": 1, "size_column": 2, "block_size": "4KiB", "path": blocks.name}
    answers = Run(blocks.parent, "streams", ranges | {"cache_sizes": "44KiB", "policies": "sieve"})
    found = answers.answers()
    assert (
        found["miss ratio of a cache of 45,056 bytes"]
        == found["miss ratio of a cache of 11 blocks"]
    )
    assert "miss ratio of a cache of 11 blocks, under the policy sieve" in found


def test_fifo_shows_belady_s_anomaly():
    assert misses("fifo", [1, 2, 3, 4, 1, 2, 5, 1, 2, 3, 4, 5], [3, 4]).tolist() == [9, 10]


@given(traces, st.sampled_from(list(policies.POLICIES)))
def test_no_policy_beats_the_optimum_and_all_agree_at_the_ends(keys, name):
    found, best = misses(name, keys, [1, 4, 13]), misses("optimal", keys, [1, 4, 13])
    assert found[1] >= best[1]
    assert found[[0, 2]].tolist() == [sum(plain.lru_misses(keys, 1)), len(set(keys))]


def test_random_eviction_takes_each_cached_key_alike():
    for probe in range(3):
        evicted = [misses("random", [0, 1, 2, 3, probe], [3], 4, seed)[0] for seed in range(900)]
        assert np.mean(evicted) == pytest.approx(1 / 3, abs=0.06)  # four standard errors


def test_a_random_size_s_misses_do_not_depend_on_the_other_sizes():
    keys = list(range(50)) * 9
    assert misses("random", keys, [7, 30])[1] == misses("random", keys, [30])[0]


@pytest.mark.parametrize(
    ("name", "theirs"),
    [("fifo", "FIFO"), ("optimal", "Belady"), ("sieve", "Sieve"), ("s3fifo", "S3FIFO")],
)
def test_libcachesim_agrees(tmp_path, name, theirs):
    peer = pytest.importorskip("libcachesim")
    keys = (np.random.default_rng(0).random(300_000) ** 3 * 20_000).astype(int)
    coming, layout = {}, [("time", "<u4"), ("id", "<u8"), ("size", "<u4"), ("next", "<i8")]
    records = np.ones(len(keys), layout)
    records["id"] = keys + 1
    next_use = []
    for t, key in reversed(list(enumerate(keys.tolist(), start=1))):
        next_use.append(coming.get(key, -1))
        coming[key] = t
    records["next"] = next_use[::-1]
    records.tofile(path := tmp_path / "t.oracleGeneral")
    for size in (20, 37, 1000, 8000):  # below 20, their S3-FIFO admits nothing
        reader = peer.TraceReader(str(path), peer.TraceType.ORACLE_GENERAL_TRACE)
        ratio = getattr(peer, theirs)(size, hashpower=16).process_trace(reader)[0]
        assert misses(name, keys, [size])[0] == round(ratio * len(keys))
