"""A generator, a policy or a placement of the user's, in a file or passed in Python."""

import itertools
import os
import random
from functools import partial

import numpy as np
import pytest
from running import Run

import shufflelab
from shufflelab import InputError
from shufflelab.streams.generate import recorded_order as own_order
from shufflelab.workloads.load import load

MINE = """\
from dataclasses import dataclass

from helper import KEYS


@dataclass
class Unused:
    number: "int"


def stream(rng, items=400):
    return rng.integers(KEYS, size=items)


def graph(rng, n):
    return rng.integers(n, size=(4 * n, 2))


def never_hits(ids, keys, size, warmup, rng):
    return len(ids) - warmup


def broken(rng):
    yield 1
    yield len(KEYS)
"""
LAW = {"keys": 50, "frequency": {"law": "constant", "mean": 4}, "trials": 2}
JOB = {"servers": 4, "keys": 4, "subfiles": 12, "assigned": 2, "trials": 2}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "helper.py").write_text("KEYS = 20\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def passed(rng, items=400):
    return rng.integers(20, size=items)


def test_a_file_and_the_function_itself_give_the_same_tables(folder):
    named = Run(folder, "streams", {"generator": "mine.py:stream", "args": {"items": "1k"}}, 3)
    itself = shufflelab.stream(generator=passed, args={"items": 1000}, name="w", trials=3)
    assert itself.table("lru_size").equals(named.tables["lru_size"])
    assert itself.model("seen").equals(itself.table("seen").query("source == 'model'"))
    assert named.facts.origin == "mine.py:stream(items=1000)"
    recorded = named.tables["lru_size"].query("source == 'recorded' and x == 10")
    assert (recorded.low < recorded.value).item()


def test_python_passes_its_args_untouched():
    seen = []
    args = {"word": "no", "whole": 1.0, "array": np.arange(3), "function": len}
    shufflelab.stream(generator=lambda rng, **got: seen.append(got) or [1], args=args).generate()
    assert all(seen[0][name] is value for name, value in args.items())


def test_a_graph_of_one_s_own_is_crawled_and_saved(folder):
    graph = shufflelab.graph(generator="mine.py:graph", args={"n": 100}, trials=3)
    assert set(graph.table("frontier").source) == {"model", "simulated", "recorded"}
    graph.save("links.txt", trial=1)
    assert np.loadtxt("links.txt").tolist() == graph.generate(1).tolist()


def test_streams_of_unequal_lengths_do_not_fail_the_talk_s_theorems():
    def uneven(rng):
        return rng.integers(3000, size=rng.integers(10_000, 30_000))

    stream = shufflelab.stream(generator=uneven, trials=30)
    assert "fails" not in set(stream.claims().verdict)
    spill = stream.table("spill").query("series == 'spill'").pivot(index="x", columns="source")
    assert spill.value.model.tolist() == pytest.approx(spill.value.simulated.tolist(), rel=0.002)


def test_a_policy_runs_from_the_command_and_in_python(folder, cli):
    (folder / "t.txt").write_text("a\na\nb\n")
    flags = "--policies", "fifo,mine.py:never_hits", "--sizes", 1, "--seed", 1, "--csv"
    assert cli("lru", "t.txt", *flags)[1].endswith(",2,0.666667,3,1\n")

    def fifo(ids, keys, size, warmup, rng, misses=1):
        return misses

    curve = shufflelab.lru_curve([*"aab"], 1, policies=[fifo, "fifo", partial(fifo, misses=0)])
    assert curve.filter(like="_misses").iloc[0].to_dict() == {
        "fifo_2_misses": 1,
        "fifo_misses": 2,
        "fifo_3_misses": 0,
    }


def test_loading_a_config_runs_nothing_and_notes_each_file(folder):
    (folder / "lib" / "deep").mkdir(parents=True)
    sources = {
        "mine.py": "import os, helper\n1 / 0\ndef f(rng):\n    from lib.deep import inner",
        "helper.py": "import mine",
        "lib/deep/__init__.py": "",
        "lib/deep/inner.py": "from ..near import X",
        "lib/near.py": "X = 1",
    }
    for path, text in (sources | {"unused.py": "", "data.txt": ""}).items():
        (folder / path).write_text(text)
    (folder / "c.yaml").write_text("streams: {s: {generator: mine.py:f, args: {path: data.txt}}}")
    expected = {folder / path for path in (*sources, "data.txt", "c.yaml")}
    assert set(load(folder / "c.yaml").inputs) == expected
    (folder / "mine.py").write_text("def f(_):\n    from lib.deep.inner import X\n    return [X]")
    assert shufflelab.stream(generator="mine.py:f").generate().tolist() == [0]


def test_an_edit_of_the_same_size_and_date_is_seen(folder):
    stream, status = shufflelab.stream(generator="mine.py:stream"), (folder / "helper.py").stat()
    assert stream.table("seen", 2) is not None and stream.generate().max() == 19
    (folder / "helper.py").write_text("KEYS = 10\n")
    os.utime(folder / "helper.py", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert stream.generate().max() == 9
    assert stream.table("summary", 2).set_index("fact").value["keys"] == "10"
    assert not list(folder.glob("__pycache__"))


def test_a_function_that_seeds_a_global_generator_repeats_and_one_that_ignores_rng_does_not():
    def ignores(rng):
        return [random.randrange(50) for _ in range(3000)]

    def seeds(rng):
        random.seed(int(rng.integers(2**32)))
        return ignores(rng)

    for generator, repeats in (seeds, True), (ignores, False):
        one, other = (shufflelab.stream(generator=generator).table("seen", 8) for _ in range(2))
        assert one.equals(other) == repeats


def test_an_error_shows_the_user_s_own_line(folder):
    with pytest.raises(InputError) as caught:
        shufflelab.stream(generator="mine.py:broken").generate()
    assert str(caught.value).splitlines() == [
        "mine.py:broken failed at",
        "  mine.py, line 25, in broken",
        "    yield len(KEYS)",
        "TypeError: object of type 'int' has no len()",
    ]


@pytest.mark.parametrize(
    ("helper", "said"),
    [
        ("KEYS = (", r"helper.py, line 1: '\(' was never closed"),
        ("import sys\nsys.exit(3)", r"helper.py, line 2, in <module>\n    sys.exit\(3\)"),
        ("import numpy\nKEYS = numpy.ones(-1)", r"numpy.ones\(-1\)\nValueError"),
        (
            "KEYS = -1",
            r"line 12, in stream\n    return rng.integers\(KEYS, size=items\)\nValueError",
        ),
    ],
)
def test_so_does_one_in_a_module_beside_it(folder, helper, said):
    (folder / "helper.py").write_text(helper)
    with pytest.raises(InputError, match=said):
        shufflelab.stream(generator="mine.py:stream").generate()


@pytest.mark.parametrize(
    ("generator", "said"),
    [
        ("mine.py:strem", "defines no function or class 'strem'"),
        ("min.py:stream", "no file 'min.py'"),
        ("mine.py", "FILE.py:function"),
        ({"mine.py": "stream"}, "with no space"),
        ("mine.py:graph", r"could not be called as generator\(rng, \*\*args\):\n.*'n'"),
        ("mine.py:KEYS", "not callable"),
        (lambda rng: None, "must give its keys in order.*None is not a sequence"),
        (lambda rng: [], "it gave none"),
        (lambda rng: [1, None], "a key is missing"),
        (lambda rng: itertools.count(), "more than 1,000 keys, which is the limit"),
    ],
)
def test_a_wrong_generator_is_told_what_was_expected(folder, monkeypatch, generator, said):
    monkeypatch.setattr(own_order, "LARGEST_STORED", 1000)
    with pytest.raises(InputError, match=said):
        shufflelab.stream(generator=generator).generate()


@pytest.mark.parametrize(
    ("workload", "key", "result", "said"),
    [
        (partial(shufflelab.stream, **LAW), "policies", 0.5, "number of misses, but it gave 0.5"),
        (partial(shufflelab.stream, **LAW), "policies", 201, "from 0 to 200"),
        (shufflelab.graph, "generator", [1, 2], "must give its links.*1 is not a link"),
        (partial(shufflelab.job, **JOB), "placements", [(1, 4)], "is placed on.*from 0 to 3"),
        (partial(shufflelab.job, **JOB), "placements", 7, "7 is not a list"),
    ],
)
def test_so_is_any_other_wrong_value(workload, key, result, said):
    with pytest.raises(InputError, match=said):
        workload(**{key: lambda *_: result}).claims()


def test_a_policy_cannot_spoil_the_trace():
    def sorts(ids, keys, size, warmup, rng):
        ids.sort()

    with pytest.raises(InputError, match=r"ids.sort\(\)\nValueError: .*read-only"):
        shufflelab.lru_curve([*"aba"], 1, policies=sorts)


def test_saving_never_replaces_the_function_s_own_files(folder, cli):
    (folder / "keys.txt").write_text("1\n")
    (folder / "config.yaml").write_text(
        "streams: {s: {generator: mine.py:broken, args: {a: keys.txt}}}"
    )
    status, _, said = cli("generate", "s", "--output", "keys.txt")
    assert (status, "would overwrite an input" in said) == (2, True)
