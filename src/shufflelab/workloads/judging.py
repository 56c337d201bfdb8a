"""The tables that sum a build up: every claim's verdicts, and every statement's status."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from shufflelab.results.evidence import Evidence
from shufflelab.results.facts import Facts
from shufflelab.results.findings import findings
from shufflelab.results.formula_claims import declared_claims
from shufflelab.results.labels import FORMULAS
from shufflelab.results.tables import Tables, join
from shufflelab.results.verdicts import judge
from shufflelab.subject import Subject
from shufflelab.workloads.subjects import BY_KIND


def judge_workload(subject: Subject[Any], name: str, tables: Tables) -> pd.DataFrame:
    """Return one workload's rows of claims.csv: its subject's claims, then the user's formulas."""
    formulas = declared_claims(tables, subject.tabulation().figures) if FORMULAS in tables else ()
    return judge([*subject.claims(), *formulas], name, tables)


def judge_all(
    workloads: Mapping[str, Tables], sweeps: Mapping[str, Tables]
) -> dict[str, pd.DataFrame]:
    """Return the tables `claims`, `findings` and `workloads`, from stored tables alone."""
    kinds = {name: Facts.read(tables).kind for name, tables in workloads.items()}
    verdicts = [judge_workload(BY_KIND[kinds[name]], name, workloads[name]) for name in kinds]
    claims = join(*verdicts or [judge([], "", {})])
    present = (subject for kind, subject in BY_KIND.items() if kind in kinds.values())
    statements = dict.fromkeys(each for subject in present for each in subject.statements())
    return {
        "claims": claims,
        "findings": findings(statements, Evidence(claims, workloads, sweeps)),
        "workloads": pd.DataFrame({"workload": list(kinds), "kind": list(kinds.values())}),
    }
