"""The architecture's rules, checked on the imports."""

import re
import subprocess
import sys

import forked
import pytest

from shufflelab.base import import_graph

MODELS = [
    "coded.model",
    "coded.finite",
    "streams.model",
    "streams.other_models.sized_model",
    "streams.other_models.locality",
    "streams.other_models.burst_model",
    "streams.other_models.eviction_model",
    "crawl.model",
    "crawl.simple_model",
]
SIMULATIONS = [
    "coded.measure",
    "streams.answers.measure_file",
    "crawl.answers.measure_file",
    "coded.scheme.exchange",
    "api.mapreduce",
]


def used_by(module):
    paths = import_graph.dependencies(f"shufflelab.{module}")
    assert paths, f"there is no module {module}"
    return {
        ".".join(path.relative_to(import_graph.PACKAGE).with_suffix("").parts) for path in paths
    }


@pytest.mark.parametrize("simulation", SIMULATIONS)
def test_no_simulation_uses_a_model_or_a_drawing(simulation):
    assert used_by(simulation) & {*MODELS, "drawing.style"} == set()


@pytest.mark.parametrize("model", MODELS)
def test_a_model_uses_nothing_but_models_and_histograms(model):
    assert used_by(model) <= {*MODELS, "base.histograms", "streams.__init__"}


def test_imports_are_followed_through_other_modules():
    assert {"streams.simulators.distances", "base.intrinsics"} <= used_by("crawl.measure")


def test_compiled_code_is_not_stale_after_an_edit_of_a_function_that_it_calls(tmp_path):
    package = tmp_path / "shufflelab"
    (package / "base").mkdir(parents=True)
    for name in ("base/__init__.py", "base/compiled.py", "base/import_graph.py"):
        (package / name).write_bytes((import_graph.PACKAGE / name).read_bytes())
    (package / "__init__.py").touch()
    heading = "from shufflelab.base.compiled import compiled\n"
    (package / "outer.py").write_text(
        f"{heading}from shufflelab.inner import g\n@compiled\ndef f(): return g()\n"
    )
    for value in ("1", "22"):
        (package / "inner.py").write_text(f"{heading}@compiled\ndef g(): return {value}\n")
        command = [sys.executable, "-c", "from shufflelab.outer import f; print(f())"]
        environment = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        assert (
            subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
            == f"{value}\n"
        )
    assert list(package.rglob("*.nbi")) == []
    assert list((tmp_path / "cache").rglob("*.nbi")) != []


@pytest.mark.parametrize("module", ["streams.measure", "crawl.measure", "streams.tabulation"])
def test_a_generated_workload_depends_on_no_file_s_reader(module):
    assert {used for used in used_by(module) if used.startswith("readers.")} == {"readers.options"}


def test_the_tests_fork_their_jobs_only_on_linux(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert forked.python.__wrapped__() == sys.executable


def test_one_module_reaches_into_snakemake():
    root = import_graph.PACKAGE.parents[1]
    sources = [
        *import_graph.PACKAGE.rglob("*.py"),
        *root.glob("workflow/rules/*"),
        root / "Snakefile",
    ]
    reaching = re.compile(r"\b_?(workflow|dag)\.[a-z_]+|\brecord\.(msg|event)")
    names = {path.name for path in sources if reaching.search(path.read_text())}
    assert names == {"snakemake_internals.py"}
