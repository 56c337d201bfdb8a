"""A build runs and records one version of a function, and of the files that its args name."""

import gzip
import json
import subprocess
import sys

import pytest

from shufflelab.base.files import checksum
from shufflelab.results import tables

pytestmark = pytest.mark.slow

READER = """\
from pathlib import Path


def read(rng, files=(), dir="."):
    paths = map(Path, files) if files else sorted(Path(dir).glob("*.keys"))
    return [key for path in paths for key in path.read_text().split()]
"""
SAVED_MEANWHILE = """\
from pathlib import Path


def grow(rng):
    source = Path(__file__)
    source.write_text(source.read_text().replace("range(" + "100)", "range(200)"))
    return range(100)
"""
UNTIDY = """\
import gzip

import helper

LOG, PACKED = open("log.txt", "w"), gzip.open("log.gz", "wt")


class Kept:
    file = open("class.txt", "w")


def untidy(rng):
    print("a word from the generator")
    for file in LOG, PACKED, Kept.file, helper.FILE:
        file.write("x")
    return [1, 2]
"""


def write(project, files):
    for name, text in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)


def items(project, name="s"):
    summary = tables.read(project / f"figures/{name}/summary.csv")
    return int(tables.summary_text({"summary": summary})["items"])


def simulations(project, *flags):
    return {job for job in project.would_run(*flags) if job.startswith("simulate")}


def test_files_and_folders_in_args_are_inputs_like_any_other(warm_project):
    project = warm_project("args")
    listed = f"[../data/a.txt, {project / 'data/b.txt'}]"
    config = f"""\
trials: 2
streams:
  listed: {{generator: mine.py:read, args: {{files: {listed}}}}}
  folder: {{generator: mine.py:read, args: {{dir: more}}}}
  unnamed: {{generator: mine.py:read}}
figures: {{formats: svg}}
"""
    files = {"data/a.txt": "a", "data/b.txt": "b", "sub/more/1.keys": "c", "sub/0.keys": "d"}
    write(project, files | {"sub/mine.py": READER, "sub/config.yaml": config})
    project.shufflelab("build", "sub/config.yaml")
    built = type(project)(project / "sub")
    assert [items(built, name) for name in ("listed", "folder", "unnamed")] == [2, 1, 1]
    for private in str(project.folder), "data/":
        assert not [path for path, held in built.artifacts().items() if private.encode() in held]

    write(project, {"sub/0.keys": "d e"})
    said = project.shufflelab("verify", "sub/config.yaml", status=1)
    assert "unnamed gave different numbers" in said and "a file that has changed" in said
    assert "listed" not in said

    write(project, {"data/a.txt": "a a a"})
    assert simulations(built) == {"simulate listed"}
    write(project, {"data/a.txt": "a", "sub/more/2.keys": "e"})
    assert simulations(built) == {"simulate folder"}

    project.snakemake("figures/folder/summary.csv", "--configfile", "sub/config.yaml")
    assert items(project, "folder") == 2


def test_the_config_s_own_folder_is_watched_without_what_the_build_writes(warm_project):
    project = warm_project("own folder")
    config = "streams: {s: {generator: mine.py:read, args: {dir: .}, trials: 2}}"
    config += "\nfigures: {formats: svg}"
    write(project, {"mine.py": READER, "1.keys": "a b", "config.yaml": config})
    project.snakemake()
    assert simulations(project) == set()
    assert "have the same bytes" in project.shufflelab("verify")
    write(project, {"2.keys": "c"})
    assert simulations(project) == {"simulate s"}


def test_a_file_in_args_that_a_rule_makes_is_made_first(unbuilt):
    config = """\
trials: 2
streams:
  flat: {keys: 5, frequency: {law: constant, mean: 2}}
  s: {generator: mine.py:read, args: {files: [results/generated/flat.txt]}}
"""
    write(unbuilt, {"mine.py": READER, "config.yaml": config})
    unbuilt.snakemake("figures/s/summary.csv")
    assert items(unbuilt) == 10
    unbuilt.edit("config.yaml", "keys: 5", "keys: 6")
    unbuilt.snakemake("figures/s/summary.csv")
    assert items(unbuilt) == 12


def test_a_job_records_the_version_that_it_ran(warm_project):
    project = warm_project("saved meanwhile")
    config = """\
trials: 4
streams:
  s: {generator: mine.py:grow}
  t: {path: t.txt, policies: other.py:appends}
figures: {formats: svg}
"""
    appends = 'def appends(*_):\n    open("t.txt", "w").write("c\\n")\n    return 0\n'
    files = {"mine.py": SAVED_MEANWHILE, "other.py": appends, "t.txt": "a\nb\n"}
    write(project, files | {"config.yaml": config})
    ran = [checksum(project / name) for name in ("mine.py", "t.txt")]
    project.snakemake()
    workloads = json.loads((project / "figures/manifest.json").read_text())["workloads"]
    assert (items(project), [workloads[name]["inputs"][0]["sha256"] for name in "st"]) == (100, ran)
    assert simulations(project) == {"simulate s", "simulate t"}
    write(project, files)
    assert simulations(project) == set()


def test_a_job_that_would_mix_two_versions_is_refused(unbuilt):
    sweep = "sweeps: {v: {of: s, vary: {trials: [2, 3]}}}"
    config = f"streams: {{s: {{generator: mine.py:grow}}}}\n{sweep}"
    write(unbuilt, {"mine.py": SAVED_MEANWHILE, "config.yaml": config})
    said = unbuilt.snakemake("figures/v/points.csv", "--cores", "1", status=2)
    assert "mine.py was changed after the build began; build again" in said

    source = 'def f(rng, file):\n    open(file, "a").write("x")\n    return [1]\n'
    config = "streams: {s: {generator: mine.py:f, args: {file: a.txt}}}"
    write(unbuilt, {"mine.py": source, "a.txt": "", "config.yaml": config})
    assert "a.txt was changed" in unbuilt.snakemake("figures/s/summary.csv", status=2)


def test_prints_and_open_files_are_flushed(unbuilt, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    helper = 'FILE = open("helper.txt", "w")\n\n\ndef refers_to_it():\n    return FILE\n'
    config = "streams: {s: {generator: mine.py:untidy, trials: 3}}"
    write(unbuilt, {"mine.py": UNTIDY, "helper.py": helper, "config.yaml": config})
    said = unbuilt.snakemake("results/shufflelab/simulate/s.npz", python=sys.executable)
    assert said.count("a word from the generator") == 3
    written = [(unbuilt / f"{name}.txt").read_text() for name in ("log", "class", "helper")]
    assert [*written, gzip.decompress((unbuilt / "log.gz").read_bytes()).decode()] == ["xxx"] * 4


def test_a_pattern_names_many_files_and_a_new_one_reruns_it(unbuilt):
    config = "streams: {s: {path: logs/*.log, trials: 2}}"
    write(unbuilt, {"config.yaml": config})
    assert "'logs/*.log' matches no file" in unbuilt.snakemake("--dry-run", status=2)
    write(unbuilt, {f"logs/{name}": "a\n" for name in ("1.log", "[2] $x.log", ".3.log", "4.txt")})
    unbuilt.snakemake("figures/s/summary.csv")
    assert (items(unbuilt), simulations(unbuilt)) == (2, set())
    write(unbuilt, {"logs/5.log": "b\n"})
    unbuilt.snakemake("figures/s/summary.csv")
    assert items(unbuilt) == 3


@pytest.mark.parametrize("flags", [["--dry-run"], ["figures/claims.csv"]])
def test_git_takes_none_of_the_scratch_files(unbuilt, flags):
    unbuilt.snakemake(*flags)
    subprocess.run(["git", "init", "-q"], cwd=unbuilt.folder, check=True)
    command = ["git", "ls-files", "--others", "--exclude-standard", "-z"]
    added = subprocess.check_output(command, cwd=unbuilt.folder, text=True).split("\0")
    assert {path.split("/")[0] for path in added} <= {"", "config.yaml", "my trace.txt", "figures"}


@pytest.mark.parametrize("flag", ["--touch", "-t", "--executor=touch"])
def test_touch_is_refused(project, flag):
    project.edit("config.yaml", "keys: 50", "keys: 60")
    assert "--touch would mark old results as up to date" in project.shufflelab(
        "build", flag, status=2
    )
    assert simulations(project) == {f"simulate {project.odd_name}"}


def test_a_page_with_no_record_is_not_said_to_be_edited(project):
    project.forget("figures", "results")
    said = project.snakemake("notebooks/streams.html")
    assert "notebooks/streams.html may have been edited" in said
    assert "files that you may have edited" in said and "you edited" not in said


FAR = """\
import sys

sys.path.insert(0, "../lib")


def keys(rng, **args):
    import helper

    return range(helper.ITEMS)


def formula(x, data):
    import other

    return other.LEVEL
"""


def test_an_edit_of_a_module_from_elsewhere_reruns_the_jobs_that_loaded_it(warm_project):
    project = warm_project("far helper")
    config = """\
trials: 2
streams:
  s:
    generator: mine.py:keys
    args: {db: "postgresql+psycopg2://me:SESAME@h/db", token: SESAME}
    models: {function: mine.py:formula, figure: seen, series: seen}
  plain: {keys: 5, frequency: {law: constant, mean: 2}}
figures: {formats: svg}
"""
    far = FAR.replace("../lib", f"../{project.folder.name} lib")
    helper, other = (f"../{project.folder.name} lib/{name}.py" for name in ("helper", "other"))
    write(
        project, {"mine.py": far, helper: "ITEMS = 100", other: "LEVEL = 0", "config.yaml": config}
    )
    assert "Verdicts on your formulas: 0 hold, 2 fail" in project.snakemake()
    assert [path for path, text in project.artifacts().items() if b"SESAME" in text] == []
    page = (project / "notebooks/streams.html").read_text()
    assert page.count("<strong>formula</strong>") == page.count("formula (recorded order)<") == 1
    inputs = json.loads((project / "figures/manifest.json").read_text())["workloads"]["s"]["inputs"]
    assert {"name": "helper.py", "sha256": checksum(project / helper)} in inputs
    assert project.would_run() == set()
    write(project, {other: "LEVEL = 1"})
    assert ("tabulate s" in project.would_run(), simulations(project)) == (True, set())
    write(project, {helper: "ITEMS = 300"})
    assert simulations(project) == {"simulate s"}
    project.snakemake("figures/s/summary.csv")
    assert items(project) == 300


def test_a_sweep_does_not_mix_two_versions_of_such_a_module(unbuilt):
    edits = "    open(helper.__file__, 'a').write('0')\n    return range"
    source = FAR.replace("../lib", "lib").replace("    return range", edits)
    config = "streams: {s: {generator: mine.py:keys}}\nsweeps: {v: {of: s, vary: {trials: [1, 2]}}}"
    write(unbuilt, {"mine.py": source, "lib/helper.py": "ITEMS = 1", "config.yaml": config})
    said = unbuilt.snakemake("figures/v/points.csv", "--cores", "1", status=2)
    assert "helper.py was changed after the build began; build again" in said


def test_a_pattern_in_args_is_followed_into_the_user_s_part_of_results(unbuilt):
    source = "import glob\ndef f(rng, pattern): return open(*glob.glob(pattern)).read().split()"
    config = (
        "streams: {s: {generator: mine.py:f, args: {pattern: results/traces/*.txt}, trials: 2}}"
    )
    for text in "a", "a b c":
        write(unbuilt, {"mine.py": source, "config.yaml": config, "results/traces/1.txt": text})
        unbuilt.snakemake("figures/s/summary.csv")
        assert items(unbuilt) == len(text.split())


def test_a_pattern_takes_none_of_the_build_s_own_files_and_says_how_many_it_took(unbuilt):
    config = "streams: {s: {path: ['**/*.log', '**/*.csv*'], trials: 2}}"
    files = {"a.log": "1\n", "results/b.log": "2\n", "$c.csv": "3\n", "d.log.1": "4\n"}
    write(unbuilt, files | {"config.yaml": config})
    assert "matched 3 files" in unbuilt.snakemake("figures/s/summary.csv")
    assert "matched 3 files" in (unbuilt / "figures/s/summary.csv").read_text()
    assert (items(unbuilt), simulations(unbuilt)) == (3, set())


def test_a_sweep_of_a_growing_log_stops_and_says_to_copy_it(unbuilt):
    grows = 'def grows(*_):\n    open("live.txt", "a").write("c\\n")\n    return 0\n'
    config = """\
streams: {s: {path: live.txt, policies: mine.py:grows}}
sweeps: {v: {of: s, vary: {trials: [1, 2]}}}
"""
    write(unbuilt, {"mine.py": grows, "live.txt": "a\nb\n", "config.yaml": config})
    said = unbuilt.snakemake("figures/v/points.csv", "--cores", "1", status=2)
    assert "live.txt changed during the build" in said and "copy the log first" in said
    unbuilt.edit("config.yaml", "live.txt", "my trace.txt")
    unbuilt.snakemake("figures/v/points.csv")
    assert list(tables.read(unbuilt / "figures/v/workloads.csv")["items"]) == [4, 4]
