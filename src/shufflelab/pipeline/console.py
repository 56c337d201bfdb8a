"""What a build says: a progress bar, the cause of a failure, and a few lines at the end."""

import logging
import os
import sys
from collections.abc import Container
from pathlib import Path
from typing import Any

from tqdm import tqdm

from shufflelab.base import files
from shufflelab.base.units import first_few
from shufflelab.pipeline.build import Build
from shufflelab.pipeline.layout import (
    CLAIMS,
    FIGURES,
    INDEX,
    KEPT,
    MANIFEST,
    RESULTS,
    STOP_MARK,
    path_on_disk,
)
from shufflelab.pipeline.outcome import outcome, stored_failures
from shufflelab.pipeline.run import STARTED
from shufflelab.results import tables

_OURS = "shufflelab.pipeline.run"
_PREAMBLE = ("Workflow has", "host:", "Using ", "Assuming ", "Building DAG", "Provided", "Rules cl")
_TO_OPEN = Path("notebooks/overview.html"), INDEX
_KILLED = (
    "it was killed, most likely because it ran out of memory or, on a cluster, of time; "
    "try fewer --cores or a smaller workload, or ask for more with --set-resources"
)


class Console(logging.Filter):
    """Stands between Snakemake and the terminal. Its log file, and --verbose, keep everything."""

    def __init__(self, workflow: Any, logger: logging.Logger, build: Build) -> None:
        self._workflow, self._build = workflow, build
        self._refused, self._stopping = False, False
        self._bar: tqdm | None = None
        self._failed_before = stored_failures()
        shown = workflow.output_settings
        if workflow.is_main_process and not (shown.dryrun or shown.verbose or shown.printshellcmds):
            for handler in logger.handlers:
                if handler.name == "DefaultStreamHandler":
                    handler.filters.insert(0, self)

    def filter(self, record: Any) -> bool:
        """Let through warnings, and errors other than our own jobs'."""
        event, text = getattr(record, "event", None), str(record.msg)
        is_marked = STOP_MARK in os.environ and Path(os.environ[STOP_MARK]).exists()
        self._stopping |= is_marked or text.startswith("Terminating processes")
        if event == "run_info" and self._bar is None:
            self._bar = tqdm(total=len(self._workflow.dag), unit="job", leave=False, disable=None)
        if self._bar is None:
            return not text.startswith(_PREAMBLE)
        if event == "job_info":
            self._bar.set_postfix_str(record.rule_msg or record.rule_name)
        self._bar.update(event == "job_finished")
        if event == "progress" and record.done == record.total:
            self._bar.close()
        if event == "job_error" and _OURS in (record.shellcmd or "") and not self._stopping:
            log, *of_the_cluster = map(Path, record.log)
            if not (log.exists() or of_the_cluster):
                return True  # it never started, and Snakemake knows why
            cause = self._cause(log, of_the_cluster)
            tqdm.write(f"shufflelab: {log.parent.name} {self._label(log)}: {cause}", sys.stderr)
        ours = _OURS in f"{text} {getattr(record, 'shellcmd', '')}"
        return record.levelno > logging.INFO and not (ours or self._stopping)

    def _label(self, log: Path) -> str:
        """Name a job as the config does. Its log is named by a hash if it is a sweep's point."""
        simulation = self._build.simulations.get(log.stem)
        return simulation.label if simulation else log.stem

    def _cause(self, log: Path, of_the_cluster: list[Path]) -> str:
        text = log.read_text(errors="replace") if log.exists() else ""
        said = text.replace(STARTED, "", 1).strip()
        if "shufflelab: " in said:
            self._refused = True
            return said.partition("shufflelab: ")[2]
        if "Traceback" in said:
            return said
        cause = files.full_disk() or (_KILLED if STARTED in text else "it failed before it started")
        logs = (f"The cluster's own log is {path}" for path in of_the_cluster)
        return "\n".join(filter(None, [cause, said, *logs]))

    def failed(self) -> None:
        """End with status 2 if the input was at fault, as every command does."""
        if self._refused:
            raise SystemExit(2)

    def succeeded(self, named_folders: Container[str]) -> None:
        """Say what was remade, how the verdicts stand, and what to open."""
        dag, build = self._workflow.dag, self._build
        made = [path_on_disk(path) for job in dag.finished_jobs for path in job.output]
        folders = sorted({f"{p.parent}/" for p in made if not p.is_relative_to(RESULTS)})
        lines = [f"Remade {len(made)} files in {first_few(folders, 6) or f'{RESULTS}/'}"]
        for summary in (path for path in made if path.match(f"{FIGURES}/*/summary.csv")):
            if note := tables.summary_text({"summary": tables.read(summary)}).get("note"):
                lines += [f"Note on {summary.parent.name}: {note}"]
        if str(CLAIMS) in (path for job in dag.jobs for path in job.output):
            lines += outcome(self._failed_before)
        if MANIFEST in made and not build.has_index:
            lines += [f"{INDEX} is your own, so it was left alone, and the figures have no index."]
        copies = set(filter(Path.is_file, set(KEPT.rglob("*")) - build.kept_before))
        unrecorded = copies & {each.copy for each in build.kept if not each.has_record}
        if edited := sorted(copies - unrecorded):
            lines += [f"Kept copies of the files that you edited: {first_few(edited, 3)}"]
        if unrecorded:
            lines += [
                f"Kept copies of files that you may have edited: {first_few(sorted(unrecorded), 3)}"
            ]
        named = (rule.input[0] for rule in dag.targetrules if rule.name in named_folders)
        wanted = sorted([*dag.targetfiles, *(str(path_on_disk(file).parent) for file in named)])
        wanted = wanted or [str(page) for page in _TO_OPEN if page in made]
        lines += [f"Open {Path(path).absolute()}" for path in wanted]
        if not self._workflow.output_settings.quiet:
            tqdm.write("\n".join(lines), sys.stderr)
