"""Coded MapReduce jobs, as a subject, with the talk's worked examples."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from shufflelab.base.import_graph import deferred
from shufflelab.base.trials import Measurement, Trials
from shufflelab.coded.config import JobConfig
from shufflelab.coded.examples.facts import ExampleFacts
from shufflelab.coded.facts import JobFacts
from shufflelab.coded.needs import maps, needs
from shufflelab.coded.topic import TOPIC
from shufflelab.config.workload import WorkloadConfig
from shufflelab.subject import Subject

if TYPE_CHECKING:
    from shufflelab.results.figures import Tabulation
    from shufflelab.results.metrics import StudySpec
    from shufflelab.results.statements import Statement
    from shufflelab.results.verdicts import Claim


@deferred
def _measure(config: JobConfig, trials: Trials) -> Measurement:
    from shufflelab.coded.measure import measure

    return measure(config, trials)


@deferred
def _tabulation() -> Tabulation[JobConfig, Any]:
    from shufflelab.coded.tabulation import TABULATION

    return TABULATION


@deferred
def _claims() -> Sequence[Claim]:
    from shufflelab.coded.claims import CLAIMS

    return CLAIMS


@deferred
def _statements() -> Sequence[Statement]:
    from shufflelab.coded.statements import STATEMENTS

    return STATEMENTS


@deferred
def _studies() -> StudySpec[JobConfig]:
    from shufflelab.coded.metrics import STUDIES

    return STUDIES


@deferred
def _examples_tabulation() -> Tabulation[WorkloadConfig, Any]:
    from shufflelab.coded.examples.figures import TABULATION

    return TABULATION


@deferred
def _examples_claims() -> Sequence[Claim]:
    from shufflelab.coded.examples.claims import CLAIMS

    return CLAIMS


EXAMPLES = Subject(
    kind="examples",
    config=WorkloadConfig,
    facts=ExampleFacts,
    tabulation=_examples_tabulation,
    claims=_examples_claims,
    statements=_statements,
)

SUBJECT = Subject(
    kind="job",
    config=JobConfig,
    facts=JobFacts,
    section="jobs",
    description="Coded MapReduce jobs, by name.",
    topic=TOPIC,
    measure=_measure,
    tabulation=_tabulation,
    claims=_claims,
    statements=_statements,
    studies=_studies,
    needs=needs,
    work=maps,
    examples=EXAMPLES,
)
