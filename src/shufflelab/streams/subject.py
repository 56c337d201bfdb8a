"""Streams of keys, as a subject: caches and sorts, after Theorems 1 to 4."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from shufflelab.base.import_graph import deferred
from shufflelab.base.trials import Measurement, Trials
from shufflelab.streams.config import StreamConfig
from shufflelab.streams.facts import StreamFacts
from shufflelab.streams.needs import needs
from shufflelab.streams.topic import TOPIC
from shufflelab.subject import Subject

if TYPE_CHECKING:
    from shufflelab.results.figures import Tabulation
    from shufflelab.results.metrics import StudySpec
    from shufflelab.results.statements import Statement
    from shufflelab.results.verdicts import Claim


@deferred
def _measure(config: StreamConfig, trials: Trials) -> Measurement:
    from shufflelab.streams.measure import measure

    return measure(config, trials)


@deferred
def _measure_file(config: StreamConfig, trials: Trials, files: Sequence[Path]) -> Measurement:
    from shufflelab.streams.answers.measure_file import measure

    return measure(config, trials, files)


@deferred
def _save(
    config: StreamConfig, trials: Trials, trial: int, path: Path, inputs: Sequence[Path]
) -> None:
    from shufflelab.streams.generate.formats import save

    save(config, trials, trial, path, inputs)


@deferred
def _tabulation() -> Tabulation[StreamConfig, Any]:
    from shufflelab.streams.tabulation import TABULATION

    return TABULATION


@deferred
def _claims() -> Sequence[Claim]:
    from shufflelab.streams.claims import CLAIMS

    return CLAIMS


@deferred
def _statements() -> Sequence[Statement]:
    from shufflelab.streams.statements import STATEMENTS

    return STATEMENTS


@deferred
def _studies() -> StudySpec[StreamConfig]:
    from shufflelab.streams.metrics import STUDIES

    return STUDIES


SUBJECT = Subject(
    kind="stream",
    config=StreamConfig,
    facts=StreamFacts,
    section="streams",
    description="Streams of keys, by name.",
    topic=TOPIC,
    measure=_measure,
    measure_file=_measure_file,
    save=_save,
    tabulation=_tabulation,
    claims=_claims,
    statements=_statements,
    studies=_studies,
    needs=needs,
    work=lambda stream: stream.size[1],
)
