"""Set one workload's models beside its measurements."""

from pathlib import Path

import numpy as np

from shufflelab.pipeline.kinds import KINDS
from shufflelab.pipeline.layout import figure_file, trials_file, wildcard
from shufflelab.pipeline.stamps import Step
from shufflelab.tables import join, summary, to_csv


def make(step: Step, _threads: int) -> dict[Path, bytes]:
    """Make the tables."""
    given, kind = step.given, KINDS[step.given["kind"]]
    workload = kind.workload(given["settings"], given["folder"])
    found = dict(np.load(trials_file(wildcard(step.name)))) if workload else {}
    tables = kind.load("tables", "tabulate")(workload, found, given["trials"])
    drawn = " ".join(name for name in tables if name not in kind.other_tables)
    tables["summary"] = join(tables["summary"], summary(figures=drawn))
    return {figure_file(step.name, name, "csv"): to_csv(t).encode() for name, t in tables.items()}
