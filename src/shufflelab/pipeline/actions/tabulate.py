"""Set a workload's models beside its measurements, or lay out a study of several."""

from argparse import Namespace
from typing import Any

import numpy as np

from shufflelab.base.functions import Function
from shufflelab.base.import_graph import deferred
from shufflelab.config.workload import WorkloadConfig
from shufflelab.pipeline.own_files import as_planned
from shufflelab.results.tables import to_files


def make(settings: dict[str, Any], job: Namespace) -> dict[str, bytes]:
    """Make the tables. Worked examples have no measurements."""
    if "members" in settings:
        return make_study(settings, job)
    measurements = dict(np.load(job.input[0])) if job.input else {}
    with as_planned(settings, _formulas) as workload:
        return to_files(workload.tabulate(workload.unpack(measurements)))


def _formulas(config: WorkloadConfig) -> list[Function]:
    return config.formulas


@deferred
def make_study(settings: dict[str, Any], job: Namespace) -> dict[str, bytes]:
    """Tabulate each member's measurements, and then the study."""
    from shufflelab.workloads.run import stored_tables
    from shufflelab.workloads.study import Study
    from shufflelab.workloads.study_tables import tabulate_study

    members, stored = {}, {}
    for (label, each), path in zip(settings["members"].items(), job.input, strict=True):
        with as_planned(each, _formulas) as member:
            members[label] = member
            stored[label] = stored_tables(member, member.unpack(dict(np.load(path))))
    sweep = settings["of"], tuple(settings["varied"]), settings["points"], settings["label"]
    study = Study(settings["kind"], members, *sweep)
    return to_files(tabulate_study(study, stored))
