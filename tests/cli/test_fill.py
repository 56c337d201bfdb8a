"""Writes fill a cache, and count neither as requests nor as misses."""

import numpy as np
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from running import Run

WRITTEN = "op,key / SET,a / GET,a / SET,b / GET,b"
FILL = "--column", "key", "--fill", "op=SET"
USES = st.tuples(st.sampled_from(["SET", "GET"]), st.integers(0, 5), st.integers(1, 6))


def test_a_write_fills_the_cache(ask):
    answer = ask("lru", WRITTEN, *FILL, "--sizes", "1", name="t.csv")
    assert answer == {"size": "1", "misses": "0", "miss_ratio": "0"}
    assert "4 rows read, 0 dropped, 2 requests, 2 writes, 2 distinct keys" in ask.stderr
    assert "formula does not cover writes" in ask.stderr


@settings(max_examples=25)
@given(st.lists(USES, max_size=30), st.sampled_from(["0", "2", "50%"]), st.booleans())
def test_misses_and_targets_are_those_of_a_plain_cache(ask, uses, warmup, in_bytes):
    uses = [("SET", 0, 2), ("GET", 1, 3), *uses, ("GET", 1, 3), ("GET", 0, 2)]
    ops, keys, sizes = zip(*uses, strict=True)
    reads = np.flatnonzero(np.array(ops) == "GET")
    counted = reads[len(reads) // 2 if warmup == "50%" else int(warmup) :]
    capacities = range(1, 40)
    misses = [
        np.array(plain.byte_lru_misses(keys, sizes if in_bytes else [1] * len(keys), c))[
            counted
        ].sum()
        for c in capacities
    ]
    lines = " / ".join(["op,key,size", *(",".join(map(str, use)) for use in uses)])
    flags = [*FILL, "--warmup", warmup]
    if in_bytes:
        flags += ["--size-column", "size"]
    answer = ask("lru", lines, *flags, "--sizes", ",".join(map(str, capacities)), name="t.csv")
    assert answer["misses"] == " ".join(map(str, misses))
    enough = [c for c, missed in zip(capacities, misses, strict=True) if 2 * missed <= len(counted)]
    answer = ask("lru", lines, *flags, "--target-miss-ratio", "0.5", name="t.csv")
    assert answer["size"] == str([*enough, "unreachable"][0])


@pytest.mark.parametrize(
    ("command", "flags", "cause"),
    [
        ("lru", ["--policies", "fifo"], "policies cannot handle the writes"),
        ("lru", ["--models"], "models cannot handle the writes"),
        ("lru", ["--where", "op=SET"], "--fill (fill: in a config) marks every kept row"),
        ("spill", ["--buffers", "2"], "a sort has no cache"),
    ],
)
def test_what_cannot_take_fills_is_refused(ask, command, flags, cause):
    assert cause in ask(command, WRITTEN, *FILL, *flags, name="t.csv")


def test_where_comes_first(ask):
    answer = ask("lru", WRITTEN, *FILL, "--where", "op=GET", "--sizes", "1", name="t.csv")
    assert answer["misses"] == "2"
    assert "--fill matched no row with 'SET' in column op" in ask.stderr


def test_the_real_disk_trace(cli, real_data):
    blocks = "--offset-column lbn --offset-unit 512 --size-column size --block-size 4KiB"
    flags = f"{blocks} --fill op!=28 --sizes 500MiB,1GiB".split()
    rows = cli("lru", real_data / "cloudPhysicsIO.csv", *flags)[1].splitlines()[1:]
    assert [row.split()[2] for row in rows] == ["0.4236", "0.1250"]


def test_a_build_has_the_same_answers_and_no_model_of_the_cache(tmp_path):
    (tmp_path / "t.csv").write_text("op,key,n\nSET,a,5\nSET,b,5\nSET,c,5\nGET,a,0\nGET,a,0\n")
    asked = {"cache_sizes": ["2", "100%"], "target_miss_ratio": 0, "cache_unit": "objects"}
    reading = {"path": "t.csv", "column": "key", "size_column": "n", "fill": "op=SET"}
    run = Run(tmp_path, "streams", reading | asked, trials=2)
    assert list(map(float, run.answers().values())) == [0.5, 0, 3]
    assert run.curve("lru_bytes", "requests", "recorded")[[10, 20]].tolist() == [0.5, 0]
    for figure in "lru_size", "lru_time", "lru_bytes":
        assert set(run.tables[figure].source) == {"recorded"}
    assert not any(claim.startswith("Theorem 3") for claim in run.verdicts())
    assert "Theorem 3 does not model writes" in run.texts["summary"]
