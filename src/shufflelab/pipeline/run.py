"""Run one step, as every rule does: `python -m shufflelab.pipeline.run ACTION NAME THREADS`."""

import fcntl
import hashlib
import sys
import time
from importlib import import_module
from resource import RUSAGE_SELF, getrusage

from shufflelab import files
from shufflelab.errors import InputError
from shufflelab.pipeline import ownership
from shufflelab.pipeline.layout import step_file
from shufflelab.pipeline.stamps import Step
from shufflelab.units import format_bytes


def run(action: str, wildcard: str, threads: int) -> None:
    """Make a step's outputs, each whole or not at all, and then its receipt."""
    with step_file(action, wildcard, "lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # a killed build's job may still be at work
        step = Step.read(action, wildcard)
        contents = import_module(f"shufflelab.pipeline.actions.{action}").make(step, threads)
        checksums = {p.as_posix(): hashlib.sha256(c).hexdigest() for p, c in contents.items()}
        ownership.record(step.file("written"), checksums)
        for path in step.outputs:
            files.write(path, contents[path])
        files.write(step.file("done"), step.receipt())


def main(action: str, wildcard: str, threads: str) -> int:
    """Report to the rule's log."""
    name, started = Step.read(action, wildcard).name, time.perf_counter()
    try:
        run(action, wildcard, int(threads))
    except (InputError, OSError, MemoryError) as error:
        message = f"{name}: {error}"
        files.write(step_file(action, wildcard, "error"), message)
        print(f"shufflelab: {message}", file=sys.stderr)
        return 2
    # The peak comes in bytes on macOS, and in KiB elsewhere.
    peak = getrusage(RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    cost = f"{time.perf_counter() - started:.1f} s, {time.process_time():.1f} s of CPU"
    print(f"{action} {name}: {cost}, {format_bytes(peak)} at the peak", file=sys.stderr)
    return 0


if __name__ == "__main__":
    raise SystemExit(main(*sys.argv[1:]))
