"""Crawls of directed graphs, as a subject: Theorems 5 to 9, and 1 to 4 on the destinations."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from shufflelab.base.import_graph import deferred
from shufflelab.base.trials import Measurement, Trials
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.facts import GraphFacts
from shufflelab.crawl.generate.degrees import check_possible
from shufflelab.crawl.needs import needs
from shufflelab.crawl.topic import SIMPLE_GRAPH_ERRORS, TOPIC
from shufflelab.subject import Subject, Survey

if TYPE_CHECKING:
    from shufflelab.results.figures import Tabulation
    from shufflelab.results.metrics import StudySpec
    from shufflelab.results.statements import Statement
    from shufflelab.results.verdicts import Claim


@deferred
def _measure(config: GraphConfig, trials: Trials) -> Measurement:
    from shufflelab.crawl.measure import measure

    return measure(config, trials)


@deferred
def _measure_file(config: GraphConfig, trials: Trials, files: Sequence[Path]) -> Measurement:
    from shufflelab.crawl.answers.measure_file import measure

    return measure(config, trials, files)


@deferred
def _save(
    config: GraphConfig, trials: Trials, trial: int, path: Path, inputs: Sequence[Path]
) -> None:
    from shufflelab.crawl.generate.formats import save

    save(config, trials, trial, path, inputs)


@deferred
def _tabulation() -> Tabulation[GraphConfig, Any]:
    from shufflelab.crawl.tabulation import TABULATION

    return TABULATION


@deferred
def _claims() -> Sequence[Claim]:
    from shufflelab.crawl.claims import CLAIMS

    return CLAIMS


@deferred
def _statements() -> Sequence[Statement]:
    from shufflelab.crawl.statements import STATEMENTS

    return STATEMENTS


@deferred
def _studies() -> StudySpec[GraphConfig]:
    from shufflelab.crawl.metrics import STUDIES

    return STUDIES


SUBJECT = Subject(
    kind="graph",
    config=GraphConfig,
    facts=GraphFacts,
    section="graphs",
    description="Directed graphs to crawl, by name.",
    topic=TOPIC,
    measure=_measure,
    measure_file=_measure_file,
    save=_save,
    tabulation=_tabulation,
    claims=_claims,
    statements=_statements,
    studies=_studies,
    survey=Survey(SIMPLE_GRAPH_ERRORS, lambda graph: graph.simple),
    needs=needs,
    work=lambda graph: graph.size[1],
    check=check_possible,
)
