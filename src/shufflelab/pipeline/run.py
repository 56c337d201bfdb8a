"""Run one action on a rule's files. Its settings come as JSON on standard input."""

import argparse
import hashlib
import json
import os
import sys
import time
from importlib import import_module
from pathlib import Path
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage

from shufflelab.base import files
from shufflelab.base.errors import InputError
from shufflelab.base.garbage import collect_seldom
from shufflelab.base.imported import IMPORTED
from shufflelab.base.units import format_bytes
from shufflelab.pipeline import one_version, ownership
from shufflelab.pipeline.layout import RESULTS, path_on_disk

STARTED = "started\n"
"""The first line of a log. Without it, whatever failed came before this program."""


def run(job: argparse.Namespace) -> None:
    """Make the outputs, each whole or not at all."""
    # A killed build's job may still be at work.
    with files.locked(RESULTS / job.action / f"{job.name}.lock", wait=True):
        action = import_module(f"shufflelab.pipeline.actions.{job.action}")
        try:
            made = action.make(json.load(sys.stdin), job)
        finally:  # what was saved meanwhile is replaced below, or removed with a failed job
            for kept in ownership.keep_edits(job.output):
                print(kept, file=sys.stderr)
        ownership.record_imported(job.action, job.name, _imported())
        ownership.record(
            job.action, job.name, {str(p): _checksum(made[p.name]) for p in job.output}
        )
        ownership.remove_outdated(job.output)
        for path in job.output:
            if isinstance(content := made[path.name], Path):
                content.replace(path)
            else:
                files.write(path, content)


def _imported() -> dict[str, str]:
    """List the user's modules that only the job revealed. Other jobs must load the same ones."""
    checksums = {}
    for module in IMPORTED.ever:
        path = os.path.relpath(module.path)
        if not one_version.pin(module.path, module.checksum):
            raise InputError(f"{path} was changed after the build began; build again")
        if module.path.exists():  # or else the function wrote it for its own use
            checksums[path] = module.checksum
    return checksums


def _checksum(content: bytes | Path) -> str:
    if isinstance(content, Path):
        return files.checksum(content)
    return hashlib.sha256(content).hexdigest()


def main() -> int:
    """Report to the rule's log."""
    parser = argparse.ArgumentParser(description=__doc__, fromfile_prefix_chars="@")
    parser.add_argument("action")
    parser.add_argument("name")
    parser.add_argument("--input", nargs="*", default=[])
    parser.add_argument("--output", type=path_on_disk, nargs="+")
    parser.add_argument("--threads", type=int, default=1)
    job, started = parser.parse_args(), time.perf_counter()
    job.input = [path_on_disk(line) for line in job.input if line]  # an empty list has one line
    print(STARTED, end="", file=sys.stderr)
    try:
        run(job)
    except (InputError, OSError, MemoryError) as error:
        print(f"shufflelab: {files.explained(error) or 'out of memory'}", file=sys.stderr)
        return 2
    # A notebook's kernel and a study's painters are children.
    used = getrusage(RUSAGE_SELF), getrusage(RUSAGE_CHILDREN)
    # The peak comes in bytes on macOS, and in KiB elsewhere.
    peak = max(each.ru_maxrss for each in used) * (1 if sys.platform == "darwin" else 1024)
    cpu = sum(each.ru_utime + each.ru_stime for each in used)
    cost = f"{time.perf_counter() - started:.1f} s, {cpu:.1f} s of CPU"
    print(f"{job.action} {job.name}: {cost}, {format_bytes(peak)} at the peak", file=sys.stderr)
    return 0


if __name__ == "__main__":
    collect_seldom()
    sys.exit(main())
