"""An entry of `policies`, `orders` or `placements` may add `args` and a `name` to its function."""

import json
import math
import warnings

import numpy as np
import pytest

import shufflelab
from shufflelab.base.errors import InputError
from shufflelab.results import tables
from shufflelab.workloads.load import load
from shufflelab.workloads.workload import Workload

FLAT = {"keys": 100, "frequency": {"law": "constant", "mean": 4}}
JOB = {"servers": 4, "keys": 4, "subfiles": 4, "assigned": 2}
MINE = """
def fixed(ids, keys, size, warmup, rng, misses=0, **more):
    return misses

def first(rng, servers, copies, subfiles, skip=0):
    return [range(skip, skip + copies)]
"""


def loaded(folder, config):
    (folder / "mine.py").write_text(MINE)
    (folder / "config.yaml").write_text(config)
    return load(folder / "config.yaml")


def test_args_are_typed_as_a_generator_s_are_even_in_a_job(tmp_path):
    (tmp_path / "data.txt").write_text("1")
    args = "{a: 1.0, b: 10k, c: '7', d: 007, e: [no, inf], file: data.txt}"
    entry = f"{{function: mine.py:fixed, args: {args}, name: 007}}"
    settings = loaded(
        tmp_path,
        f"streams: {{s: {{keys: 5, frequency: {{law: constant, mean: 2}}, policies: {entry}}}}}",
    )
    (policy,) = Workload.from_json(settings.workloads["s"].to_json()).config.policies
    expected = {
        "a": 1.0,
        "b": 10_000,
        "c": "7",
        "d": "007",
        "e": [False, math.inf],
        "file": "data.txt",
    }
    assert (policy.name, repr(policy.args)) == ("007", repr(expected))
    assert tmp_path / "data.txt" in settings.inputs


@pytest.mark.parametrize(
    ("section", "workload", "key"),
    [
        ("streams", FLAT | {"policies": ["lru", "mine.py:fixed"]}, "policies.1.args.misses"),
        ("jobs", JOB | {"placements": ["mine.py:first"]}, "placements.0.args.skip"),
    ],
)
def test_a_sweep_counts_the_entries_as_they_were_typed(tmp_path, section, workload, key):
    config = {section: {"w": workload}, "sweeps": {"s": {"of": "w", "vary": {key: [1, 2]}}}}
    settings = loaded(tmp_path, json.dumps(config))
    swept = [member.config.functions[-1] for member in settings.studies["s"].members.values()]
    assert [list(function.args.values()) for function in swept] == [[1], [2]]
    assert len({function.name for function in swept}) == 1


def test_one_function_may_come_twice_with_args_that_python_passes_untouched():
    def fixed(ids, keys, size, warmup, rng, misses):
        return misses.sum()

    entries = [{"function": fixed, "args": {"misses": np.arange(n)}} for n in (3, 4)]
    table = shufflelab.stream(**FLAT, policies=entries).table("lru_size", 2)
    found = table.query("source == 'simulated'").groupby("series").value.max()
    assert found[["fixed", "fixed_2"]].tolist() == [3 / 400, 6 / 400]
    assert shufflelab.lru_curve(["a", "b", "c"], 1, policies=entries[0]).fixed_misses[0] == 3


def test_policy_sizes_choose_where_a_policy_is_called():
    sizes = []

    def spy(ids, keys, size, warmup, rng):
        sizes.append(size)
        return 0

    stream = shufflelab.stream(**FLAT, policies=spy, policy_sizes=[7, 50], cache_sizes="33%")
    table = stream.table("lru_size", 2)
    assert sizes == 2 * [7, 33, 50]
    assert list(tables.curve(table, "spy", "simulated").index) == [7, 33, 50]
    assert {1, 7, 100} < set(tables.curve(table, "lru", "simulated").index)


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"function": print, "q": 1}, "write the function's arguments as args: {q"),
        ({"args": {}}, "function is missing"),
        ({"function": "fifo", "args": {"q": 1}}, "built in"),
        ({"function": print, "args": [1]}, "names and values"),
        ({"function": print, "name": "=1+1"}, "must start with a letter"),
    ],
)
def test_a_wrong_entry_is_refused(entry, said):
    with pytest.raises(InputError, match=said):
        shufflelab.stream(**FLAT, policies=[entry])


def test_the_api_warns_of_a_point_that_is_left_out_and_packing_limit_brings_it_back():
    sizes = {"servers": 6, "keys": 6, "subfiles": 60, "assigned": 3, "placements": "ring"}
    with pytest.warns(UserWarning, match="left out at r = .*raise packing_limit") as caught:
        few = shufflelab.job(**sizes, packing_limit=10).table("placements", 2)
    assert (len(caught), caught[0].filename) == (2, __file__)  # the race's packing, and the ring's
    with warnings.catch_warnings(action="error"):
        every = shufflelab.job(**sizes, packing_limit=1000).table("placements", 2)
    assert [len(tables.curve(table, "ring", "simulated")) for table in (few, every)] == [1, 3]
    ring = [(n, (n + 1) % 6, (n + 2) % 6) for n in range(6)]
    with pytest.warns(UserWarning, match="more than 10 variables"):
        shufflelab.placement(ring, packing_limit=10).loads()
