"""What is past a limit is refused at once, and a file that the user names is written with care."""

import os
import subprocess
import sys
from textwrap import dedent

import networkx as nx
import numpy as np
import psutil
import pytest

import shufflelab
from shufflelab.pipeline import launch
from shufflelab.workloads.load import checked

HISTOGRAM = "frequency,keys\n2,5\n"
CONFIG = """\
streams: {h: {frequency: {law: histogram, path: h.csv}}}
graphs: {g: {degrees: d.csv}}
sweeps: {s: {of: h, vary: {frequency.path: [swept.csv]}}}
"""


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("output", ["h.csv", "d.csv", "swept.csv", "link.csv"])
def test_generate_spares_every_file_that_the_config_names(here, cli, output):
    degrees = "degree,nodes\n1,4\n"
    contents = {"h.csv": HISTOGRAM, "swept.csv": HISTOGRAM, "d.csv": degrees, "config.yaml": CONFIG}
    for name, text in contents.items():
        (here / name).write_text(text)
    (here / "link.csv").symlink_to("config.yaml")
    status, _, stderr = cli("generate", "h", "-o", output)
    assert (status, "would overwrite an input" in stderr) == (2, True)
    with pytest.raises(shufflelab.InputError, match="overwrite an input"):
        shufflelab.graph(degrees="d.csv").save("d.csv")
    assert {name: (here / name).read_text() for name in contents} == contents


def test_a_plot_keeps_a_file_s_mode_follows_a_link_and_spares_the_trace(here, cli):
    (here / "t.svg").write_text("a\nb\na\n")
    (here / "real.png").touch(0o600)
    (here / "link.png").symlink_to("real.png")
    assert cli("lru", "t.svg", "--plot", "link.png")[0] == 0
    assert (here / "link.png").is_symlink() and (here / "real.png").stat().st_mode & 0o777 == 0o600
    assert (here / "real.png").read_bytes().startswith(b"\x89PNG")
    assert cli("lru", "t.svg", "--plot", "t.svg")[0] == 2
    assert (here / "t.svg").read_text() == "a\nb\na\n"


def test_a_file_that_grows_has_one_answer_wherever_we_are(here, monkeypatch):
    (here / "k.txt").write_text("a\nb\n")
    stream = shufflelab.stream(path="k.txt", trials=2)

    def items(trials=None):
        return stream.table("summary", trials).set_index("fact").value["items"]

    assert items() == "2"
    (here / "k.txt").write_text("a\nb\na\n")
    monkeypatch.chdir(here.parent)
    assert (items(), items(3)) == ("3", "3")


def scipy_law(name, **args):
    return {
        "streams": {
            "s": {"keys": 9, "frequency": {"law": "scipy", "mean": 2, "name": name, "args": args}}
        }
    }


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"figures": {"style": {"savefig.dpi": "6000"}}}, "200,000,000 pixels"),
        ({"figures": {"style": {"figure.figsize": ["900", "900"]}}}, "200,000,000 pixels"),
        (scipy_law("poisson", mu="1e30"), "scipy cannot draw from poisson"),
        (scipy_law("binom", n="1e30", p="0.5"), "scipy cannot draw from binom"),
        ({"streams": {"s": {"keys": "9" * 99_999}}}, "^streams.s.keys: .* … .* out of range"),
    ],
)
def test_what_is_past_a_limit_is_refused_in_a_line(here, config, cause):
    with pytest.raises(shufflelab.InputError, match=cause) as refusal:
        checked(here, config)
    assert len(str(refusal.value)) < 400


def test_a_fine_print_is_within_the_limit(here):
    assert checked(here, {"figures": {"style": {"savefig.dpi": "1200"}}}).figures.style


def test_data_in_the_place_of_a_count_names_the_function_that_takes_it():
    with pytest.raises(shufflelab.InputError, match=r"^.{,99}lru_curve.{,99}$"):
        shufflelab.stream(keys=np.arange(100_000))
    with pytest.raises(shufflelab.InputError, match="crawl_frontier"):
        shufflelab.graph(nodes=nx.path_graph(9))


@pytest.mark.parametrize(("c", "variance"), [(1.2, "infinite"), (2, "infinite"), (2.5, "finite")])
def test_an_infinite_variance_is_known_whatever_scipy_says(c, variance):
    law = {"name": "invweibull", "args": {"c": c}}
    job = shufflelab.job(servers=2, keys=2, subfiles=2, assigned=2, map_time=law)
    facts = job.table("summary", trials=2).set_index("fact").value
    assert facts["map_time_variance"] == variance
    assert ("no finite variance" in facts["note"]) == (variance == "infinite")


def python(program, **environment):
    command = [sys.executable, "-c", dedent(program)]
    return subprocess.check_output(command, env=os.environ | environment, text=True)


@pytest.mark.parametrize("kind", ["nbc", "nbi"])
def test_compiled_code_that_was_cut_short_is_compiled_afresh(tmp_path, kind):
    program = """
        import numpy as np
        from shufflelab.streams.simulators.tally import Tally
        (tally := Tally()).add(np.array([1, 1], np.uint32))
        print(tally.counts)
    """
    python(program, NUMBA_CACHE_DIR=str(tmp_path))
    (file,) = tmp_path.rglob(f"*.{kind}")
    size = file.stat().st_size
    os.truncate(file, size // 2)
    assert python(program, NUMBA_CACHE_DIR=str(tmp_path)) == "[0 2]\n"
    assert file.stat().st_size > size // 2


def test_compiling_does_not_keep_a_first_trial_s_arrays(tmp_path):
    program = """
        import gc, weakref
        import numpy as np
        from shufflelab.base import trials
        from shufflelab.streams.simulators.distances import LruStack
        gc.disable()
        trials._WORTH_COLLECTING, stacks = 0, []

        def trial(_number):
            alive = [stack for stack in stacks if stack()]
            stacks.append(weakref.ref(stack := LruStack()))
            stack.distances(np.zeros(9, np.uint32))
            return len(alive)
        print(trials.Trials(0, "w", 2).each(trial))
    """
    assert python(program, NUMBA_CACHE_DIR=str(tmp_path)) == "[0, 0]\n"


def test_the_questions_need_nothing_that_windows_lacks(here):
    (here / "t.txt").write_text("a,b\nb,a\n")
    (here / "t.png").touch()
    program = """
        import os, sys
        sys.modules["fcntl"] = sys.modules["resource"] = None
        del os.pread, os.chown
        from shufflelab.cli import main
        asked = [
            "lru t.txt --no-header --column 1 --warmup 10% --plot t.png",
            "spill t.txt --no-header --column 1 --pair-bytes 1 --target-disk-io 99",
            "crawl t.txt --no-header",
        ]
        print([main(command.split()) for command in asked])
    """
    assert python(program).endswith("[0, 0, 0]\n")


@pytest.mark.parametrize(("profile", "is_capped"), [("slurm", False), ("", True)])
def test_a_profile_in_the_environment_is_as_one_in_a_flag(here, monkeypatch, profile, is_capped):
    (here / "config.yaml").write_text("trials: 2\n")
    commands, popen = [], psutil.Popen
    monkeypatch.setenv("SNAKEMAKE_PROFILE", profile)
    monkeypatch.setattr(
        psutil, "Popen", lambda command, env: commands.append(command) or popen(["true"])
    )
    launch.snakemake(here / "config.yaml", here, None, [])
    assert ("--cores" in commands[0]) == is_capped
