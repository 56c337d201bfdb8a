"""Time one contender in a process of its own, so that its peak memory is its alone."""

import json
import os
import subprocess
import sys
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
    started = time.perf_counter()
    pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    child = subprocess.Popen(list(map(str, command)), env=os.environ | (environment or {}), **pipes)
    output = child.stdout.read() if child.stdout else ""
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    if status:
        raise RuntimeError(f"this failed: {subprocess.list2cmdline(child.args)}")  # type: ignore[arg-type]
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(time.perf_counter() - started, peak, output)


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
