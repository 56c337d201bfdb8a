"""What a build says: its progress, the cause of a failure, and what it remade or would remake."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from textwrap import fill

from tqdm import tqdm

from shufflelab.base import files
from shufflelab.base.units import counted, first_few
from shufflelab.pipeline import interrupts, layout
from shufflelab.pipeline.build import Build
from shufflelab.pipeline.layout import FIGURES, INDEX, RESULTS, STOP_MARK, path_on_disk
from shufflelab.pipeline.outcome import outcome, stored_failures
from shufflelab.pipeline.run import STARTED
from shufflelab.pipeline.snakemake_internals import Message
from shufflelab.results import tables

_OURS = "shufflelab.pipeline.run"
_TO_OPEN = Path("notebooks/overview.html"), INDEX
_TO_FORCE = "To remake a workload that is up to date, use -F, not -f."
_FOLLOWS = "what they are made from would be remade"
_SUMMARIES = {"judge": "the verdicts", "index": "the index", "manifest": "the manifest"}
_KILLED = (
    "it was killed, most likely because it ran out of memory or, on a cluster, of time; "
    "try fewer --cores or a smaller workload, or ask for more with --set-resources"
)


class Console:
    """Stands between Snakemake and the terminal. Its log file, and --verbose, keep everything."""

    def __init__(self, build: Build) -> None:
        self._build, self._snakemake = build, build.snakemake
        self._refused = False
        self._bar: tqdm | None = None
        self._jobs: dict[int | None, Message] = {}
        self._ended = 0
        self._failed_before = [] if self._snakemake.is_dry else stored_failures()
        if self._snakemake.is_main_process and not self._snakemake.is_verbose:
            self._snakemake.filter_terminal(self.accept)

    def accept(self, message: Message) -> bool:
        """Let through warnings, and errors other than our own jobs'."""
        is_marked = STOP_MARK in os.environ and Path(os.environ[STOP_MARK]).exists()
        if interrupts.is_stopping() or is_marked:
            if self._bar is not None:
                self._bar.close()
            return False
        if message.stage == "planned" and self._bar is None:
            is_hidden = self._snakemake.is_dry or not sys.stderr.isatty()
            self._bar = tqdm(
                total=self._snakemake.count_jobs(), unit="job", leave=False, disable=is_hidden
            )
        if self._bar is None:
            return message.stage not in ("preamble", "planning")
        self._follow(message, self._bar)
        if message.stage == "job fails" and _OURS in message.command:
            log, *of_the_cluster = message.logs
            if not (log.exists() or of_the_cluster):
                return True  # it never started, and Snakemake knows why
            cause = self._cause(log, of_the_cluster)
            tqdm.write(f"shufflelab: {self._named(log.parent.name, log.stem)}: {cause}", sys.stderr)
        return message.is_a_warning and _OURS not in message.text + message.command

    def _follow(self, message: Message, bar: tqdm) -> None:
        """Show progress: as a bar on a terminal, and otherwise as a line for each job."""
        if message.stage == "job starts":
            self._jobs[message.job] = message
            bar.set_postfix_str(message.job_name)
        elif message.stage == "job ends":
            self._ended += 1
            bar.update()
            if not sys.stderr.isatty() and message.job in self._jobs:
                step, _, name = self._jobs[message.job].job_name.partition(" ")
                self._say(f"[{self._ended}/{bar.total}] {self._named(step, name)}")
        elif message.stage == "all jobs ended":
            bar.close()
        elif message.stage == "dry run ends":
            print(_dry_run_summary(self._build, list(self._jobs.values())))

    def _say(self, text: str) -> None:
        if not self._snakemake.is_quiet:
            tqdm.write(text, sys.stderr)

    def _named(self, step: str, name: str) -> str:
        """Name a job as the config does. Snakemake's name has a hash, if it is a sweep's point."""
        if step in self._build.named_folders:  # the rule that only asks for a folder's files
            return f"finish {step}"
        simulation = self._build.simulations.get(name)
        return f"{step} {simulation.label if simulation else name}".strip()

    def _cause(self, log: Path, of_the_cluster: list[Path]) -> str:
        text = log.read_text(errors="replace") if log.exists() else ""
        stderr = text.replace(STARTED, "", 1).strip()
        if "shufflelab: " in stderr:
            self._refused = True
            return stderr.partition("shufflelab: ")[2]
        if "Traceback" in stderr:
            return stderr
        cause = files.full_disk() or (_KILLED if STARTED in text else "it failed before it started")
        logs = (f"The cluster's own log is {path}" for path in of_the_cluster)
        return "\n".join(filter(None, [cause, stderr, *logs]))

    def failed(self) -> None:
        """End with status 2 if the input was at fault, as every command does."""
        if self._refused:
            raise SystemExit(2)

    def succeeded(self) -> None:
        """Say what was remade, how the verdicts stand, and what to open."""
        snakemake, build = self._snakemake, self._build
        made = list(map(path_on_disk, snakemake.outputs()))
        folders = sorted({f"{p.parent}/" for p in made if not p.is_relative_to(RESULTS)})
        lines = [f"Remade {counted(len(made), 'file')} in {first_few(folders, 6) or f'{RESULTS}/'}"]
        if not made:
            lines = [f"Nothing was remade. {_TO_FORCE}"]
        for summary in (path for path in made if path.match(f"{FIGURES}/*/summary.csv")):
            if note := tables.summary_text({"summary": tables.read(summary)}).get("note"):
                lines += [f"Note on {summary.parent.name}: {note}"]
        if str(layout.CLAIMS) in snakemake.outputs(of_all_jobs=True):
            lines += outcome(self._failed_before)
        if layout.MANIFEST in made and not build.has_index:
            lines += [f"{INDEX} is your own, so it was left alone, and the figures have no index."]
        copies = set(filter(Path.is_file, set(layout.KEPT.rglob("*")) - build.kept_before))
        unrecorded = copies & {kept.copy for kept in build.kept if not kept.has_record}
        if edited := sorted(copies - unrecorded):
            lines += [f"Kept copies of the files that you edited: {first_few(edited, 3)}"]
        if doubtful := sorted(unrecorded):
            lines += [f"Kept copies of files that you may have edited: {first_few(doubtful, 3)}"]
        to_open = sorted(self._asked_for()) or [page for page in _TO_OPEN if page in made]
        self._say("\n".join([*lines, *(f"Open {path.absolute()}" for path in to_open)]))

    def _asked_for(self) -> Iterator[Path]:
        """Yield the files and folders that the command names."""
        for target in self._snakemake.targets:
            if files_of_folder := self._build.named_folders.get(target):
                yield path_on_disk(files_of_folder[0]).parent
            elif not self._snakemake.has_rule(target):
                yield Path(target)


def _dry_run_summary(build: Build, jobs: list[Message]) -> str:
    """Group what some jobs make by the first reason that one of its own jobs has."""
    reasons: dict[str, str] = {}
    planned = {job.job_name for job in jobs}
    for job in jobs:
        for product in _products(build, job.job_name, planned):
            reasons[product] = reasons.get(product) or job.reason
    if not reasons:
        return f"Nothing would be remade. {_TO_FORCE}"
    by_reason = defaultdict(list)
    for product, reason in sorted(reasons.items()):
        by_reason[reason or _FOLLOWS].append(product)
    lines = [f"A build would run {counted(len(jobs), 'job')}, and remake:"]
    for reason in sorted(by_reason, key=lambda reason: reason == _FOLLOWS):
        line = f"- {', '.join(by_reason[reason])}, because {reason}"
        lines.append(fill(line, 100, subsequent_indent="  ", break_on_hyphens=False))
    return "\n".join([*lines, "Add --verbose to see every job."])


def _products(build: Build, job_name: str, planned: set[str]) -> list[str]:
    """Name the folders or pages that a job is for. A user's own job keeps its name."""
    step, _, name = job_name.partition(" ")
    if step == "simulate" and name in build.simulations:
        folders = build.folders_made_from[name]
        remade = [folder for folder in folders if f"tabulate {layout.wildcard(folder)}" in planned]
        return [f"figures/{folder}/" for folder in remade] or [job_name]
    if step in ("tabulate", "plot") and name in build.folders:
        return [f"figures/{build.folders[name].name}/"]
    if step in ("standalone", "notebook"):
        return [f"notebooks/{name}.html"]
    if step == "all" or job_name in build.named_folders:  # they only ask for other rules' files
        return []
    return [_SUMMARIES.get(step, job_name)]
