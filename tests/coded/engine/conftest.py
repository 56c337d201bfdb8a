import importlib.util
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def plain_count():
    """Count the words of some files with no part of the engine."""

    def count(*paths):
        words = Counter(w for path in paths for w in path.read_bytes().decode("utf-8-sig").split())
        return "".join(f"{word}\t{words[word]}\n" for word in sorted(words)).encode()

    return count


@pytest.fixture(scope="session")
def plain_sort():
    """Sort the records of some files with no part of the engine."""

    def sort(*paths):
        content = b"".join(path.read_bytes() for path in paths)
        records = [content[start : start + 100] for start in range(0, len(content), 100)]
        return b"".join(sorted(records, key=lambda record: record[:10]))

    return sort


@pytest.fixture(scope="session")
def with_defaults():
    """Split a command line, after the flags that it does not give itself."""

    def split(line, **defaults):
        words = line.split()
        return [f"--{k}={v}" for k, v in defaults.items() if f"--{k}" not in words] + words

    return split


@pytest.fixture(scope="session")
def mpiexec():
    """Run Python on some ranks, over loopback: mpiexec(3, "-m", "shufflelab", ...)."""
    program = Path(sys.executable).with_name("mpiexec")
    if not program.exists() or not importlib.util.find_spec("mpi4py"):
        pytest.skip("mpiexec or mpi4py is missing; install the extra mpi")
    local = {"UCX_TLS": "self,sm", "FI_PROVIDER": "tcp", "FI_TCP_IFACE": "lo"}

    def run(ranks, *arguments, flags=(), **environment):
        return subprocess.run(
            [program, *flags, "-n", str(ranks), sys.executable, *map(str, arguments)],
            env=os.environ | local | environment,
            capture_output=True,
            text=True,
            timeout=900,  # only so that a deadlock ends
        )

    return run
