"""What a function of the user's is promised: its args, its ids, its folder and its imports."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import shufflelab
from shufflelab import InputError
from shufflelab.base import named_files
from shufflelab.pipeline import layout, manifest
from shufflelab.workloads.load import load
from shufflelab.workloads.run import run
from shufflelab.workloads.workload import Workload

ECHO = """\
from pathlib import Path


def echo(rng, **args):
    Path("args.txt").write_text(repr(args))
    return [1, 2]


def read(rng, file, **others):
    return Path(file).read_text().split()
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The config's folder, which is not the working one."""
    (sub := tmp_path / "sub").mkdir()
    (sub / "mine.py").write_text(ECHO)
    monkeypatch.chdir(tmp_path)
    return sub


def configured(folder, function, args, more=""):
    stream = f"{{generator: mine.py:{function}, args: {args}, trials: 2}}"
    (folder / "config.yaml").write_text(f"streams: {{s: {stream}}}\n{more}")
    return load(Path(os.path.relpath(folder / "config.yaml")))


def as_a_job_gets_it(workload):
    return Workload.from_json(json.loads(json.dumps(workload.to_json())))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1.0", 1.0),
        ("2.5e3", 2500.0),
        ("1e-3", 0.001),
        ("1e6", 10**6),
        ("10k", 10_000),
        ("1.2345k", 1234.5),
        ("'4K'", "4K"),
        (".inf", float("inf")),
        ("1_000", 1000),
        ("-3", -3),
        ("0", 0),
        ("007", "007"),
        ("12345678901234567891", 12345678901234567891),
        ("inf", float("inf")),
        ("10 %", "10 %"),
        ("no", False),
        ("null", None),
        ("'no'", "no"),
        ('"1.10"', "1.10"),
        ("'123'", "123"),
        ("[1.0, {a: 2.0, b: '3'}]", [1.0, {"a": 2.0, "b": "3"}]),
    ],
)
def test_an_argument_arrives_as_it_was_typed(folder, typed, meant):
    sweep = f"sweeps: {{v: {{of: s, vary: {{args.swept: [{typed}]}}}}}}"
    (point,) = configured(folder, "echo", f"{{x: {typed}}}", sweep).studies["v"].members.values()
    as_a_job_gets_it(point).measure()
    assert (folder / "args.txt").read_text() == repr({"x": meant, "swept": meant})


def test_from_python_no_argument_is_converted(folder):
    args = {"a": "10k", "b": 1.0, "c": ("no", 2), "d": Path("x"), "e": {1: None}, "f": None}
    shufflelab.stream(generator="sub/mine.py:echo", args=args).generate()
    assert Path("args.txt").read_text() == repr(args)


def test_networkx_takes_a_count_with_a_decimal_point(folder):
    (folder / "c.yaml").write_text("graphs: {g: {generator: path_graph, args: {n: 2.5e1}}}")
    assert run(load(folder / "c.yaml").workloads["g"])["summary"].value[2] == "25"


def lfu(ids, keys, size, warmup, rng):
    counts, misses = {}, 0
    for key in ids.tolist():
        if key not in counts:
            misses += 1
            if len(counts) == size:
                del counts[min((count, key) for key, count in counts.items())[1]]
        counts[key] = counts.get(key, 0) + 1
    return misses


def test_a_tie_broken_by_id_learns_nothing_of_a_key_s_popularity():
    law = {"law": "zipf", "exponent": 0.8, "mean": 10}
    stream = shufflelab.stream(keys=300, frequency=law, policies=[lfu, "s3fifo"], cache_sizes=30)
    ratios = stream.table("lru_size", 3).query("x == 30 and source == 'simulated'")
    ratios = ratios.set_index("series").value
    assert ratios["lfu"] > max(0.6, ratios["s3fifo"])


def test_ids_are_signed_and_numbered_by_first_appearance_whatever_the_source(tmp_path):
    calls = Counter()

    def policy(ids, keys, size, warmup, rng):
        order = list(dict.fromkeys(ids.tolist()))
        calls[order == list(range(len(order))) and len(order) <= keys and -ids.max() < 0] += 1
        return 0

    (tmp_path / "t.csv").write_text("t,key\n3,a\n2,b\n1,c\n4,a\n")
    law, common = {"law": "zipf", "exponent": 1, "mean": 4}, {"policies": policy, "trials": 2}
    for workload in (
        shufflelab.stream(keys=20, frequency=law, locality={"window": 0.2}, **common),
        shufflelab.stream(generator=lambda rng: rng.integers(9, size=50), **common),
        shufflelab.stream(path=tmp_path / "t.csv", column="key", time_column="t", **common),
        shufflelab.graph(nodes=20, in_degree=law, out_degree="same", **common),
    ):
        calls.clear()
        workload.table("lru_size")
        assert list(calls) == [True]


def test_a_file_is_opened_beside_the_config(folder, cli):
    (folder / "d.txt").write_text("a b a")
    Path("d.txt").write_text("wrong")
    configured(folder, "read", "{file: d.txt}")
    assert cli("generate", "s", "--config", "sub/config.yaml", "-o", "out.txt")[0] == 0
    assert (Path("out.txt").read_text().split(), Path.cwd()) == (["0", "1", "0"], folder.parent)


@pytest.mark.parametrize(
    "more",
    ["files: [[data/a.txt]]", "dir: data", "dir: .", "weights: {data/a.txt: 1}", "g: d*/*.txt"],
)
def test_a_file_at_any_depth_of_args_is_spared(folder, cli, more):
    (folder / "data").mkdir()
    for name in "data/a.txt", "d.txt":
        (folder / name).write_text("a")
    configured(folder, "read", f"{{file: d.txt, {more}}}")
    status, _, said = cli("generate", "s", "--config", "sub/config.yaml", "-o", "sub/data/a.txt")
    assert (status, "would overwrite an input" in said) == (2, True)


def test_a_separator_or_a_build_s_folder_is_no_input(folder):
    (folder / "figures").mkdir()
    (folder / "figures/a.csv").touch()
    for name in ".git/HEAD", "env/pyvenv.cfg", "__pycache__/a.pyc", "results/shufflelab/a.log":
        (folder / name).parent.mkdir(parents=True)
        (folder / name).touch()
    args = f"{{a: /, b: '**', c: '', d: figures, e: {'x' * 5000}, f: \"a\\0b\", g: ~nobody_, h: .}}"
    inputs = {path.resolve() for path in configured(folder, "echo", args).inputs}
    assert inputs == {folder / "config.yaml", folder / "mine.py"}


def test_a_pattern_in_args_stays_out_of_the_root_and_of_a_build_s_folders(folder):
    (folder / "figures").mkdir()
    for name in "figures/a.csv", "b.csv":
        (folder / name).touch()
    inputs = configured(folder, "echo", "{route: '/**', any: '/*', tables: '**/*.csv'}").inputs
    assert {path.name for path in inputs} == {"config.yaml", "mine.py", "b.csv"}


@pytest.mark.parametrize(
    ("typed", "file"),
    [
        ("..", "../a.txt"),
        ("../*.txt", "../a.txt"),
        ("data", "data/.a"),
        ("sqlite:///a.db", "a.db"),
        ("$PLACE/a.txt", "data/a.txt"),
        ("data/*", "data/.a"),
        ("day*", "day1/a"),
        ("results", "results/traces/a.txt"),
        ("results/traces/*.txt", "results/traces/a.txt"),
        ("notebooks/*.txt", "notebooks/a.txt"),
    ],
)
def test_any_other_file_that_args_lead_to_is_an_input(folder, typed, file, monkeypatch):
    monkeypatch.setenv("PLACE", "data")
    (folder / file).parent.mkdir(parents=True, exist_ok=True)
    (folder / file).touch()
    inputs = configured(folder, "echo", f"{{x: '{typed}'}}").inputs
    assert (folder / file).resolve() in {path.resolve() for path in inputs}


def test_the_folders_that_are_left_out_are_those_that_a_build_writes():
    written = layout.FIGURES, layout.NOTEBOOKS, layout.GENERATED, layout.KEPT, *layout.SCRATCH
    assert set(map(Path, named_files.WRITTEN_BY_A_BUILD)) == set(written)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("a/*.txt", "*.txt"), ("~/a/b", "b"), ("sub/b", "b"), ("a/b.csv", "b.csv"), ("a/b", "a/b")],
)
def test_a_path_that_names_no_file_loses_its_folders_too(folder, typed, shown):
    assert named_files.without_folders(typed, folder.parent) == shown


def test_a_folder_with_too_many_files_is_refused(folder, monkeypatch):
    monkeypatch.setattr(named_files, "MOST_FILES", 1)
    with pytest.raises(InputError, match=r"streams.s: args name the folder .* more than 1 files"):
        configured(folder, "echo", "{dir: .}")


def test_no_folder_or_password_in_args_is_shown(folder):
    (folder / "private").mkdir()
    (secret := folder / "private" / "a.txt").write_text("a b")
    args = f"{{file: private/a.txt, more: [{secret}, {{k: 'https://u:pw@h/b.txt?t=1'}}], r: 1/2}}"
    sweep = f"sweeps: {{v: {{of: s, vary: {{args.more: [[{secret}], private/a.txt]}}}}}}"
    settings = configured(folder, "read", args, sweep)
    facts = run(settings.workloads["s"])["summary"].set_index("fact").value
    assert facts["origin"] == "mine.py:read(file=a.txt, more=['a.txt', {'k': 'b.txt'}], r=1/2)"
    assert list(settings.studies["v"].points.values()) == [("[a.txt]",), ("a.txt",)]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("db", "postgresql+psycopg2://me:PW@h/db"),
        ("db", "mongodb+srv://me:PW@h"),
        ("db", "jdbc:mysql://h/db?password=PW"),
        ("db", "jdbc:sqlserver://h;user=me;password=PW"),
        ("db", "jdbc:oracle:thin:me/PW@h:1521/db"),
        *(("db", f"postgres://me:PW{sign}PW@h") for sign in "/#?@; "),
        ("db", "https://h/a?user=a@b&key=PW"),
        ("db", "me:PW@tcp(h)/db"),
        ("db", "host=h password=PW"),
        ("command", "psql postgres://me:PW@h/db"),
        ("command", "fetch --token PW"),
        *((name, "PW") for name in ("token", "DB_PASSWORD", "clientSecret", "api_key", "db_pass")),
        *((name, "PW") for name in ("openai_key", "key", "dbpass", "bearer", "Cookie")),
        ("db", "AccountName=me;AccountKey=PW==;"),
        ("db", "scott/PW@h:1521/db"),
        ("hook", "https://h/services/T0/PW"),
        ("headers", [["Authorization", "Bearer PW"]]),
        ("tokens", ["PW"]),
        ("headers", {"Authorization": "Bearer PW"}),
        ("servers", [{"redis://:PW@h": 1}]),
    ],
)
def test_a_secret_is_in_nothing_that_is_published(folder, name, value):
    args, other = json.dumps({name: value}), json.dumps(value).replace("PW", "PW2")
    sweep = f"sweeps: {{v: {{of: s, vary: {{args.{name}: [{json.dumps(value)}, {other}]}}}}}}"
    settings = configured(folder, "echo", args, sweep)
    workload = settings.workloads["s"]
    in_python = shufflelab.stream(generator=lambda rng, **_: [1], args={name: value})
    shown = [
        run(workload)["summary"].to_csv(),
        manifest.public(workload.to_json()["settings"], folder),
        settings.studies["v"].points,
        repr(in_python),
        in_python._repr_html_(),
    ]
    assert "PW" not in str(shown)
    assert (folder / "args.txt").read_text() == repr({name: value})


def test_a_number_of_tokens_is_no_secret_and_a_numeric_password_is(folder):
    sweep = "sweeps: {v: {of: s, vary: {args.max_tokens: [5, 6], args.password: [1234]}}}"
    settings = configured(folder, "echo", "{max_tokens: 5, tokenizer: a, password: 1234}", sweep)
    described = settings.workloads["s"].config.trial_generator.describe()
    assert described == "mine.py:echo(max_tokens=5, tokenizer=a, password=withheld)"
    assert list(settings.studies["v"].points.values()) == [("5", "1"), ("6", "1")]


@pytest.mark.parametrize("kind", [shufflelab.stream, shufflelab.graph])
@pytest.mark.parametrize(
    "result", [range(10**11), iter(range(10**11)), np.broadcast_to(0, (10**11, 2))]
)
def test_a_result_past_the_limit_is_refused_by_its_length(kind, result):
    with pytest.raises(InputError, match="gave more than 50,000,000 items"):
        kind(generator=lambda rng: result).generate()


BY_PATH = """\
import importlib.util, sys

def loaded():
    spec = importlib.util.spec_from_file_location("by_path", "by_path.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module

def inside(rng):
    sys.modules["by_path"] = module = loaded()
    return range(module.ITEMS)
"""


@pytest.mark.parametrize("more", ["f = inside", "top = loaded()\nf = lambda rng: range(top.ITEMS)"])
def test_an_edit_of_a_module_that_is_loaded_by_its_path_is_seen(folder, more):
    (folder / "mine.py").write_text(BY_PATH + more)
    stream = shufflelab.stream(generator="sub/mine.py:f", trials=2)
    for items in "100", "3000":
        Path("by_path.py").write_text(f"ITEMS = {items}")
        assert stream.table("summary").set_index("fact").value["items"] == items
    sys.modules.pop("by_path", None)


def test_from_python_an_edit_of_a_module_on_the_path_is_seen(folder, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    (folder / "far_helper.py").write_text("ITEMS = 1  # which a plain script would not import")
    source = "import sys\nsys.path.insert(0, 'lib')\nfrom far_helper import ITEMS\n"
    (folder / "mine.py").write_text(source + "def f(rng): return range(ITEMS)")
    (helper := Path("lib/far_helper.py")).parent.mkdir()
    stream = shufflelab.stream(generator="sub/mine.py:f", trials=2)
    for items in "100", "300":
        helper.write_text(f"ITEMS = {items}")
        os.utime(helper, (0, 0))  # which would pass Python's check of its bytecode
        assert stream.table("summary").set_index("fact").value["items"] == items


def test_each_file_imports_its_own_helper(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "helper", session_s_own := object())
    source = "def policy(*_):\n    import helper\n    return helper.MISSES\n"
    for misses, name in enumerate("ab", start=1):
        (tmp_path / name).mkdir()
        (tmp_path / name / "mine.py").write_text(source)
        (tmp_path / name / "helper.py").write_text(f"MISSES = {misses}\n")
    policies = [f"{tmp_path / name}/mine.py:policy" for name in "ab"]
    for _ in range(2):
        curve = shufflelab.lru_curve([*"abc"], [1, 2], policies=policies)
        assert curve[["policy_misses", "policy_2_misses"]].values.tolist() == [[1, 2], [1, 2]]
    assert sys.modules["helper"] is session_s_own


def test_a_file_that_is_saved_during_the_trials_does_not_change_them(folder):
    (folder / "helper.py").write_text("ITEMS = 100\n")
    (folder / "mine.py").write_text("""\
from pathlib import Path

def grow(rng):
    Path("helper.py").write_text("ITEMS = 200")
    Path(__file__).write_text("def grow(rng): return range(300)")
    import helper
    return range(helper.ITEMS)
""")
    facts = run(configured(folder, "grow", "{}").workloads["s"])["summary"].set_index("fact").value
    assert facts["items"] == "100"


POOLED = """\
import multiprocessing, pickle
from helper import double

class Point: pass

def key(number):
    return double(number) % 3

def pooled(rng):
    assert b"mine" in pickle.dumps(Point()) and b"mine_" not in pickle.dumps(Point())
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.map_async(key, range(4)).get(timeout=120)
"""


@pytest.mark.slow
def test_other_processes_and_pickles_find_the_file_by_its_plain_name(folder):
    (folder / "mine.py").write_text(POOLED)
    (folder / "helper.py").write_text("def double(number): return 2 * number")
    configured(folder, "pooled", "{}")
    command = "-m", "shufflelab", "generate", "s", "--config", "sub/config.yaml", "-o", "out.txt"
    subprocess.run([sys.executable, *command], check=True)
    assert Path("out.txt").read_text().split() == ["0", "1", "2", "0"]


@pytest.mark.parametrize(("name", "call"), [("random", "sample([7], 1)"), ("numpy", "ones(1)")])
def test_a_file_may_be_named_like_a_library_that_it_imports(folder, name, call):
    (folder / f"{name}.py").write_text(f"import {name}\ndef f(rng): return {name}.{call}")
    assert shufflelab.stream(generator=f"sub/{name}.py:f").generate().tolist() == [0]


def test_a_module_that_is_not_watched_is_not_found(folder):
    (folder / "unseen.py").touch()
    (folder / "mine.py").write_text("def f(rng): __import__('unseen')")
    with pytest.raises(InputError, match="No module named 'unseen'"):
        shufflelab.stream(generator="sub/mine.py:f").generate()


COMPILED = """\
import numba
from helper import misses

@numba.njit(cache=True)
def compiled(ids):
    return misses()

def policy(ids, keys, size, warmup, rng):
    count = compiled(ids)
    print("from the cache:", len(compiled.stats.cache_hits))
    return count
"""


@pytest.mark.slow
@pytest.mark.parametrize("home", [".", "../lib"])
def test_numba_s_cache_is_used_from_any_folder_and_follows_a_helper(folder, home):
    (folder / home).mkdir(exist_ok=True)
    (folder / "mine.py").write_text(f"import sys\nsys.path.append('lib')\n{COMPILED}")
    (folder / "t.txt").write_text("a\nb\nc\n")
    Path("link").symlink_to(folder)

    def asked(misses, way):
        helper = f"import numba\n@numba.njit(cache=True)\ndef misses(): return {misses}\n"
        (folder / home / "helper.py").write_text(helper)
        flags = "--sizes", "1", "--csv", "--policies", f"{way}/mine.py:policy"
        command = [sys.executable, "-m", "shufflelab", "lru", "sub/t.txt", *flags]
        printed, _, answer = subprocess.check_output(command, text=True).splitlines()
        return printed[-1], answer.split(",")[-2]

    assert [asked(1, "sub"), asked(1, "link"), asked(2, "sub")] == [
        ("0", "1"),
        ("1", "1"),
        ("0", "2"),
    ]
    assert not list(folder.glob("__pycache__"))


def test_a_list_in_args_is_fresh_in_each_trial():
    def pops(rng, items):
        return np.arange(items.pop())

    stream = shufflelab.stream(generator=pops, args={"items": [5, 3]}, trials=3)
    assert stream.table("summary").set_index("fact").value["items"] == "3"
