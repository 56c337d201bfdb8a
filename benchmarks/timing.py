"""Time one contender in a process of its own, so that its peak memory is its alone."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple


class Run(NamedTuple):
    """What a contender answered, and what that cost."""

    seconds: float
    peak_mib: float
    answer: Any


def process(command: Sequence[object], environment: dict[str, str] | None = None) -> Run:
    """Time a whole process. Its answer is its output."""
    words, settings = list(map(str, command)), os.environ | (environment or {})
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        child = subprocess.Popen(words, env=settings, stdout=out, stderr=errors)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        out.seek(0)
        errors.seek(0)
        if child.returncode:
            raise RuntimeError(f"{shlex.join(words)} failed:\n{errors.read()}")
        output = out.read()
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(seconds, peak, output)


def call(function: str, *arguments: object) -> Run:
    """Time a whole process that calls module.function of this folder. Its answer is the result."""
    module, name = function.split(".")
    code = f"import json, {module}; print(json.dumps({module}.{name}(*{arguments!r})))"
    run = process([sys.executable, "-c", code], {"PYTHONPATH": str(Path(__file__).parent)})
    return run._replace(answer=json.loads(run.answer.splitlines()[-1]))


def inside(function: str, *arguments: object) -> Run:
    """The same, for a function that times its own work and gives (seconds, answer)."""
    run = call(function, *arguments)
    return Run(run.answer[0], run.peak_mib, run.answer[1])


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """Give the seconds that some work takes, and its result."""
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def median(runs: Sequence[Run]) -> Run:
    """Pick the run of median time."""
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]
