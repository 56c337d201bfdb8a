import importlib
from pathlib import Path

import pytest


@pytest.fixture
def script(monkeypatch):
    """Import a module of benchmarks/network, which is not part of the package."""
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "benchmarks" / "network")
    return importlib.import_module
