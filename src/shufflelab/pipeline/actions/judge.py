"""Give every claim its verdict on every workload, and every statement its status."""

from argparse import Namespace
from itertools import groupby

import pandas as pd

from shufflelab.results import tables
from shufflelab.workloads.judging import judge_all


def make(settings: dict[str, list[str]], job: Namespace) -> dict[str, bytes]:
    """Make claims.csv and findings.csv from the stored tables, and list the folders."""
    folders = {
        name: {path.stem: tables.read(path) for path in paths}
        for name, paths in groupby(job.input, lambda path: path.parent.name)
    }
    workloads = {name: folders.pop(name) for name in settings["workloads"]}
    # Folders of earlier builds may lie beside those of this one.
    studies = pd.DataFrame({"study": settings["studies"]})
    return tables.to_files(judge_all(workloads, sweeps=folders) | {"studies": studies})
