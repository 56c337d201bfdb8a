"""Lay out findings.csv: what became of each statement."""

from collections.abc import Iterable

import pandas as pd

from shufflelab.results.evidence import Evidence, status, where_it_fails, where_it_is_open, worst
from shufflelab.results.labels import MODEL_ERROR
from shufflelab.results.statements import Statement

COLUMNS = ["statement", "status", "condition", "figure", "talk", "topic", "id", "claims", "whose"]


def findings(statements: Iterable[Statement], evidence: Evidence) -> pd.DataFrame:
    """Return a row for each statement that some workload of the config bears on."""
    judged = ((statement, statement.rows(evidence)) for statement in statements)
    rows = [_row(statement, verdicts, evidence) for statement, verdicts in judged if len(verdicts)]
    return pd.DataFrame(rows, columns=COLUMNS)


def _row(statement: Statement, rows: pd.DataFrame, evidence: Evidence) -> tuple[str, ...]:
    about = statement.topic.talk, statement.topic.notebook, statement.id
    if not statement.claims:
        return statement.text, "not checkable", statement.condition, "", *about, "", "talk"
    weighed: str = status(rows) if statement.is_checkable else "not checkable"
    if statement.whose == "ours":
        weighed = weighed.replace("replicated", "confirmed")
    return (
        statement.text,
        weighed,
        _in_words(statement, rows, evidence),
        _figure(statement, rows, evidence),
        *about,
        "; ".join(rows.claim.unique()),
        statement.whose,
    )


def _in_words(statement: Statement, rows: pd.DataFrame, evidence: Evidence) -> str:
    """Write three sentences at most. A failure and its cause take the place of the condition."""
    if not statement.is_checkable:
        return statement.condition
    if (rows.verdict == "fails").any():
        sentences = [where_it_fails(rows, evidence)]
    else:
        sentences = [statement.condition, where_it_is_open(rows, evidence)]
    return " ".join(filter(None, [*sentences, statement.measured(rows, evidence)]))


def _figure(statement: Statement, rows: pd.DataFrame, evidence: Evidence) -> str:
    """Show a survey or a sweep; or else the worst failure; or the most telling workload."""

    def score(name: str) -> float:
        shows_it = statement.shows_it
        return shows_it(evidence.tables[name]) if shows_it else evidence.facts[name].skew

    if statement.surveyed_in:
        return statement.surveyed_in
    if len(swept := rows[rows.folder != rows.workload]):
        return f"{swept.folder.iloc[0]}/{MODEL_ERROR}"
    if len(failing := rows[rows.verdict == "fails"]):
        folder, figure = worst(failing)[["folder", "figure"]]
    else:
        first = next(claim for claim in statement.claims if claim.name in set(rows.claim))
        folder, figure = max(rows.folder[rows.claim == first.name], key=score), first.figure.name
    return f"{folder}/{statement.figure.name if statement.figure else figure}"
