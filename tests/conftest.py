import os
import sys
from pathlib import Path

import forked
import pytest
from hypothesis import HealthCheck, settings

from shufflelab.base.garbage import collect_seldom
from shufflelab.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    max_examples=50,
    # No test may depend on the clock. Those that take a fixture write their files afresh.
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_configure():
    # The tests start hundreds of processes, and the README's install leaves compiling to them.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    # The workers fill the cores already, and OpenBLAS's idle threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_seldom()


def pytest_collection_modifyitems(items):
    """Start with the files that have slow tests, so that the workers end together."""
    slow_files = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow_files)


class _SkipsIfMissing(type(Path())):
    def __truediv__(self, name):
        if not (path := Path(self, name)).exists():
            pytest.skip(f"{name} is not in ../shared")
        return path


@pytest.fixture(scope="session")
def real_data():
    """The folder of real traces and graphs, which is read in place."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real traces and graphs are not in ../shared/data")
    return _SkipsIfMissing(folder)


@pytest.fixture
def forked_jobs(monkeypatch):
    """Make a build that this process starts run as those of a Project do."""
    monkeypatch.setattr(sys, "executable", forked.python())


@pytest.fixture
def cli(capsys):
    """Run the command line in this process: cli("lru", path) gives (status, stdout, stderr)."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return (status, *capsys.readouterr())

    return run
