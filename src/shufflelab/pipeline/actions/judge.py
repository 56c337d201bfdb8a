"""Judge every claim on every workload, and decide the status of every statement."""

from argparse import Namespace
from itertools import groupby
from pathlib import Path

import pandas as pd

from shufflelab.results import tables
from shufflelab.workloads.judging import judge_all


def make(settings: dict[str, list[str]], job: Namespace) -> dict[str, bytes]:
    """Make claims.csv and findings.csv from the stored tables, and list the folders."""
    return summaries(job.input, **settings)


def summaries(stored: list[Path], workloads: list[str], studies: list[str]) -> dict[str, bytes]:
    """Sum up these tables, which are of the folders with these names."""
    folders = {
        name: {path.stem: tables.read(path) for path in paths}
        for name, paths in groupby(stored, lambda path: path.parent.name)
    }
    sweeps = {name: folders[name] for name in studies if "verdicts" in folders.get(name, ())}
    judged = judge_all({name: folders[name] for name in workloads}, sweeps)
    # Folders of earlier builds may lie beside those of this one.
    return tables.to_files(judged | {"studies": pd.DataFrame({"study": studies})})
