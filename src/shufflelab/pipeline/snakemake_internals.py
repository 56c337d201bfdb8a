"""Everything that we take from Snakemake beyond its documented Snakefile syntax.

No other module touches its `workflow`, its `logger` or its log records. So this is the one file to
check against Snakemake's source before raising its version in pyproject.toml.
"""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from snakemake.exceptions import WorkflowError

Stage = Literal[
    "preamble",
    "planning",
    "planned",
    "job starts",
    "job ends",
    "job fails",
    "all jobs ended",
    "dry run ends",
    "no such target",
    "rule named twice",
    "other",
]
_EVENTS: dict[str | None, Stage] = {
    "run_info": "planned",
    "job_info": "job starts",
    "job_finished": "job ends",
    "job_error": "job fails",
    "MissingRuleException": "no such target",
    "CreateRuleException": "rule named twice",
}
_OPENINGS: dict[tuple[str, ...], Stage] = {
    ("Building DAG",): "planning",  # only now are the targets and all the rules known
    ("Workflow has", "host:", "Using ", "Assuming ", "Provided", "Rules claiming"): "preamble",
    ("This was a dry-run",): "dry run ends",
}
_REASONS = {
    "Missing output files: results/": "they are new, or lack their working files, as in a clone",
    "Missing output": "some files are missing",
    "Incomplete output": "an earlier build was interrupted",
    "Forced execution": "files were edited or checked out, or a rerun is forced",
    "'source': ": "the code or a library has changed",  # of our param `code`
    "Params have changed": "the settings, the data or your functions have changed",
    "Code has changed": "the rule has changed",
    "Set of input files": "the list of input files has changed",
    "Updated input files": "an input file is newer",
}


class Message(NamedTuple):
    """A record of Snakemake's log. A logger plugin would need a flag or a profile of ours."""

    stage: Stage
    text: str
    is_a_warning: bool
    job: int | None
    """The number by which the messages about one job belong together."""
    job_name: str
    """Its rule's `message`, or else its rule's name."""
    command: str
    logs: list[Path]
    """Those that its rule names, and then any that a cluster keeps."""
    reason: str
    """Why it runs; or "", if that is only because an earlier job does."""

    @classmethod
    def of(cls, record: logging.LogRecord) -> "Message":
        """Read the fields that Snakemake adds to a record."""
        fields, text = vars(record), str(record.msg)
        by_text = (stage for opening, stage in _OPENINGS.items() if text.startswith(opening))
        stage = _EVENTS.get(fields.get("exception") or fields.get("event")) or next(
            by_text, "other"
        )
        if fields.get("event") == "progress" and fields["done"] == fields["total"]:
            stage = "all jobs ended"
        reasons = (ours for theirs, ours in _REASONS.items() if theirs in fields.get("reason", ""))
        return cls(
            stage,
            text,
            is_a_warning=record.levelno > logging.INFO,
            job=fields.get("jobid", fields.get("job_id")),
            job_name=fields.get("rule_msg") or fields.get("rule_name", ""),
            command=fields.get("shellcmd") or "",
            logs=list(map(Path, fields.get("log", ()))),
            reason=next(reasons, ""),
        )


class Snakemake:
    """The running workflow. Until its DAG of jobs is built, only its settings can be read."""

    def __init__(self, workflow: Any, logger: logging.Logger) -> None:
        self._workflow, self._logger = workflow, logger
        self.is_included = len(workflow.included_stack) > 2
        """Whether a user's Snakefile includes ours, so that other keys of `--config` are theirs."""
        self.is_main_process: bool = workflow.is_main_process
        """A cluster's job reads the Snakefile again, and must not lock the folder or print."""
        self.config_files = list(map(Path, workflow.overwrite_configfiles or ()))
        self.config_overrides: dict[str, Any] = workflow.config_settings.config
        """We read the config ourselves, since Snakemake would merge it and turn 007 into 7."""
        output = workflow.output_settings
        self.is_dry: bool = output.dryrun
        """A dry run must change no file."""
        self.is_verbose: bool = output.verbose or output.printshellcmds
        self.is_quiet = bool(output.quiet)
        """The console obeys these flags."""

    @property
    def only_touches(self) -> bool:
        """Whether --touch was given, which we refuse."""
        return bool(self._workflow.touch)

    @property
    def has_report(self) -> bool:
        """Whether a user's Snakefile has set `report:`, which ours must not replace."""
        return bool(self._workflow.report_text)

    @property
    def cores(self) -> int | None:
        """The cores that all jobs share. A cluster may have no such limit."""
        try:
            return int(self._workflow.cores)
        except WorkflowError:
            return None

    @property
    def targets(self) -> set[str]:
        """The targets as they were typed, to explain one that is misspelt."""
        return set(self._workflow.dag_settings.targets)

    @property
    def target_rules(self) -> set[str]:
        """The rules that were asked for. With no target, that is the first one."""
        return {rule.name for rule in self._workflow.dag.targetrules}

    def has_rule(self, name: str) -> bool:
        """Tell whether a rule has this name, which a workload may have too."""
        return bool(self._workflow.is_rule(name))

    def makes(self, path: str | Path) -> bool:
        """Tell whether some rule makes a file, which then need not exist yet."""
        return any(rule.is_producer(str(path)) for rule in self._workflow.rules)

    def force(self, paths: Iterable[str]) -> None:
        """Have the jobs that make these files run. --forcerun would also make them targets."""
        self._workflow.dag.forcefiles.update(paths)

    def outputs(self, of_all_jobs: bool = False) -> list[str]:
        """List what the jobs that this build runs make; or also those that are up to date."""
        dag = self._workflow.dag
        jobs = dag.jobs if of_all_jobs else dag.needrun_jobs(exclude_finished=False)
        return [str(path) for job in jobs for path in job.output]

    def count_jobs(self) -> int:
        """Count the jobs that this build runs."""
        return len(self._workflow.dag)

    def watch_log(self, watch: Callable[[Message], None]) -> None:
        """Pass every message to a function, before anything is printed."""

        def accept(record: logging.LogRecord) -> bool:
            watch(Message.of(record))
            return True

        self._logger.addFilter(accept)

    def filter_terminal(self, accept: Callable[[Message], bool]) -> None:
        """Print only the messages that a function accepts. The log file keeps them all."""
        for handler in self._logger.handlers:
            if handler.name == "DefaultStreamHandler":
                # It goes first, since Snakemake's own filter drops what --quiet hides.
                handler.filters.insert(0, lambda record: accept(Message.of(record)))
