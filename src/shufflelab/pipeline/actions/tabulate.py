"""Set a workload's models beside its measurements, or lay out a study of several."""

from argparse import Namespace
from typing import Any

import numpy as np

from shufflelab.base.import_graph import deferred
from shufflelab.pipeline.own_files import as_planned
from shufflelab.results.tables import to_files


def make(settings: dict[str, Any], job: Namespace) -> dict[str, bytes]:
    """Make the tables. Worked examples have no measurements."""
    if "members" in settings:
        return make_study(settings, job)
    measurements = dict(np.load(job.input[0])) if job.input else {}
    with as_planned(settings, lambda config: config.formulas) as workload:
        return to_files(workload.tabulate(workload.unpack(measurements)))


@deferred
def make_study(settings: dict[str, Any], job: Namespace) -> dict[str, bytes]:
    """Tabulate each member's measurements, and then the study."""
    from shufflelab.workloads.run import stored_tables
    from shufflelab.workloads.study import STUDY_TYPES
    from shufflelab.workloads.study_tables import tabulate_study

    members, stored = {}, {}
    for (label, of_member), path in zip(settings["members"].items(), job.input, strict=True):
        with as_planned(of_member, lambda config: config.formulas) as member:
            members[label] = member
            stored[label] = stored_tables(member, member.unpack(dict(np.load(path))))
    fields: dict[str, Any] = settings | {"members": members, "varied": tuple(settings["varied"])}
    study = STUDY_TYPES[settings["kind"]](**fields)
    return to_files(tabulate_study(study, stored))
