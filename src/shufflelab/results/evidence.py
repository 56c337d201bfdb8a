"""What a finding is made of: a build's verdicts, and the tables behind them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal

import pandas as pd

from shufflelab.base.units import counted, in_words
from shufflelab.results.facts import Facts, StudyFacts, facts_of_members
from shufflelab.results.tables import Tables, join
from shufflelab.results.verdicts import UNEXPLAINED

Status = Literal["replicated", "conditional", "not replicated", "undecided", "not checkable"]


class Evidence:
    """The rows of claims.csv and of each sweep's verdicts.csv, and the facts of their workloads.

    `rows` has one more column, `folder`. A sweep's point is the workload `sweep (its label)`.
    """

    def __init__(
        self, claims: pd.DataFrame, workloads: Mapping[str, Tables], sweeps: Mapping[str, Tables]
    ) -> None:
        self.tables = workloads
        self.facts = {name: Facts.read(tables) for name, tables in workloads.items()}
        parts = [claims.assign(folder=claims.workload)]
        for sweep, tables in sweeps.items():
            points = facts_of_members(tables, StudyFacts.read(tables).of_kind)
            names, verdicts = {label: f"{sweep} ({label})" for label in points}, tables["verdicts"]
            self.facts |= {names[label]: facts for label, facts in points.items()}
            parts.append(verdicts.assign(workload=verdicts.workload.map(names), folder=sweep))
        self.rows = join(*parts).query("whose != 'user'")  # those bear on no statement

    def named(self, rows: pd.DataFrame) -> str:
        """Name the workloads of some rows for a sentence: "`a` and 2 points of the sweep `b`"."""
        workloads, points = [], Counter[str]()
        for name, folder in dict(zip(rows.workload, rows.folder, strict=True)).items():
            if name == folder:
                workloads.append(name)
            else:
                points[folder] += 1
        phrases = [name_list(workloads)] if workloads else []
        for sweep, count in points.items():
            phrases.append(f"{counted(count, 'point')} of the sweep `{sweep}`")
        return " and ".join(phrases)


def status(rows: pd.DataFrame) -> Status:
    """Weigh the verdicts behind a statement. The worst decides, whatever holds beside it."""
    failing = rows[rows.verdict == "fails"]
    if (failing.why == UNEXPLAINED).any():
        return "not replicated"
    if len(failing):
        return "conditional"
    return "undecided" if (rows.verdict == "inconclusive").any() else "replicated"


def where_it_fails(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Say on which workloads a claim fails and why, and on which they all hold."""
    failing = rows[rows.verdict == "fails"]
    holding = rows[~rows.workload.isin(rows.workload[rows.verdict != "holds"])]
    holds = f"holds on {evidence.named(holding)}, but " if len(holding) else ""
    how = ", in its own order" if (failing.source == "recorded").all() else ""
    cause = worst(failing[failing.why == UNEXPLAINED], failing).why
    return f"It {holds}fails on {evidence.named(failing)}{how}. {cause}"


def where_it_is_open(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Say on which workloads a claim is inconclusive, if any."""
    unsure = rows[rows.verdict == "inconclusive"]
    files = [name for name, facts in evidence.facts.items() if facts.is_file]
    is_one_sample = (unsure.source == "recorded") & unsure.workload.isin(files)
    if len(of_trials := unsure[~is_one_sample]):
        return f"It would take more trials to decide on {evidence.named(of_trials)}."
    if len(unsure):
        return (
            f"In its own order, {evidence.named(unsure)} is no further from the formula than a "
            "random order may be by chance."
        )
    return ""


def worst(*choices: pd.DataFrame) -> pd.Series:
    """Pick the row that is furthest past its tolerance, from the first table that has any."""
    rows = next(rows for rows in choices if len(rows))
    return rows.iloc[(rows.error / rows.tolerance).fillna(0).argmax()]


def name_list(names: Iterable[str], most: int = 6) -> str:
    """List names in a sentence, each once, and between backticks, since many are English words.

    >>> name_list("abca"), name_list("abcd", most=3)
    ('`a`, `b` and `c`', '`a`, `b` and 2 more')
    """
    quoted = [f"`{name}`" for name in dict.fromkeys(names)]
    if len(quoted) > most:
        quoted[most - 1 :] = [f"{len(quoted) - most + 1} more"]
    return in_words(quoted)
