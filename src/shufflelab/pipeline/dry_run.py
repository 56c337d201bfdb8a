"""What a dry run says: which folders would be remade, and why."""

from collections import defaultdict
from textwrap import fill

from shufflelab.base.units import counted
from shufflelab.pipeline.build import Build
from shufflelab.pipeline.snakemake_internals import Message

_FOLLOWS = "what they are made from would be remade"
_SUMMARIES = {"judge": "the verdicts", "index": "the index", "manifest": "the manifest"}


def dry_run_summary(build: Build, jobs: list[Message]) -> str:
    """Group what some jobs make by the first reason that one of its own jobs has."""
    reasons: dict[str, str] = {}
    for job in jobs:
        for product in _products(build, job.job_name):
            reasons[product] = reasons.get(product) or job.reason
    by_reason = defaultdict(list)
    for product, reason in sorted(reasons.items()):
        by_reason[reason or _FOLLOWS].append(product)
    lines = [f"A build would run {counted(len(jobs), 'job')}, and remake:"]
    for reason in sorted(by_reason, key=lambda reason: reason == _FOLLOWS):
        line = f"- {', '.join(by_reason[reason])}, because {reason}"
        lines.append(fill(line, 100, subsequent_indent="  ", break_on_hyphens=False))
    return "\n".join([*lines, "Add --verbose to see every job."])


def _products(build: Build, job_name: str) -> list[str]:
    """Name the folders or pages that a job is for. A user's own job keeps its name."""
    step, _, name = job_name.partition(" ")
    if step == "simulate" and name in build.simulations:
        return [f"figures/{folder}/" for folder in build.folders_made_from[name]]
    if step in ("tabulate", "plot") and name in build.folders:
        return [f"figures/{build.folders[name].name}/"]
    if step in ("standalone", "notebook"):
        return [f"notebooks/{name}.html"]
    if step == "all" or job_name in build.named_folders:  # they only ask for other rules' files
        return []
    return [_SUMMARIES.get(step, job_name)]
