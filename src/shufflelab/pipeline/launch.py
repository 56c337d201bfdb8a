"""Run the workflow from any folder."""

import os
import signal
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil
import yaml

from shufflelab.base.errors import InputError
from shufflelab.base.shipped import workflow_root
from shufflelab.config.parsing import parse
from shufflelab.pipeline.layout import STOP_MARK

_SNAKEMAKE = (
    "from shufflelab.pipeline.interrupts import stop_quietly; stop_quietly(); "
    "from shufflelab.base.garbage import collect_seldom; collect_seldom(); "
    "import runpy; runpy.run_module('snakemake', run_name='__main__', alter_sys=True)"
)
_ELSEWHERE = ("--executor", "-e", "--profile", "--workflow-profile")


def snakemake(config: Path, folder: Path, cores: str | None, further: Sequence[str]) -> int:
    """Build a config into a folder, and return Snakemake's exit status."""
    _check_yaml(config)
    # What profiles/default sets, as flags, so that they hold under any other profile.
    flags: list[str | Path] = ["--rerun-incomplete", "--nolock", "--show-failed-logs"]
    flags += ["--scheduler", "greedy", "--workflow-profile", "none"]
    flags += ["--snakefile", workflow_root() / "Snakefile"]
    flags += ["--configfile", config.absolute(), "--directory", folder.absolute()]
    # On a cluster, --cores all would cap every job's threads at this machine's.
    has_profile = os.environ.get("SNAKEMAKE_PROFILE", "none") not in ("", "none")
    if cores or not (has_profile or any(word.split("=")[0] in _ELSEWHERE for word in further)):
        flags += ["--cores", cores or "all"]
    with tempfile.TemporaryDirectory(prefix="shufflelab-") as private:
        return _run(
            [sys.executable, "-P", "-c", _SNAKEMAKE, *flags, *further], Path(private, "stop")
        )


def _check_yaml(config: Path) -> None:
    """Snakemake parses the config too, by older rules, and names neither file nor line."""
    parse(config)
    try:
        yaml.full_load(config.read_bytes())
    except (yaml.YAMLError, ValueError) as error:  # the second, for what looks like a date
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"{config}{f', line {mark.line + 1}' if mark else ''}: Snakemake cannot read this "
            f"({getattr(error, 'problem', error)}); put the value in quotes, as in "
            "path: 'access.log.?', and use spaces in place of tabs"
        ) from None


def _run(command: list[str | Path], stop_mark: Path) -> int:
    stopped = []

    def stop(number: int, _frame: object) -> None:
        """SIGTERM would make Snakemake wait for its jobs, and SIGINT cancels a cluster's only."""
        stopped.append(number)
        stop_mark.touch()  # Snakemake may see a job end before it sees the signal
        with suppress(psutil.Error):
            jobs = process.children(recursive=True)
            process.send_signal(signal.SIGINT)
        for job in jobs:
            with suppress(psutil.Error):
                job.terminate()

    before = {number: signal.signal(number, stop) for number in (signal.SIGTERM, signal.SIGINT)}
    try:
        process = psutil.Popen(command, env=os.environ | {STOP_MARK: str(stop_mark)})
        status = process.wait()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return 128 + stopped[0] if stopped else status
