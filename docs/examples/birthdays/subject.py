"""The record that joins the parts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from shufflelab.birthdays.config import RoomConfig, RoomFacts
from shufflelab.birthdays.topic import TOPIC

from shufflelab.base.import_graph import deferred
from shufflelab.base.trials import Measurement, Trials
from shufflelab.subject import Subject

if TYPE_CHECKING:
    from shufflelab.results.figures import Tabulation
    from shufflelab.results.metrics import StudySpec
    from shufflelab.results.statements import Statement
    from shufflelab.results.verdicts import Claim


@deferred
def _measure(room: RoomConfig, trials: Trials) -> Measurement:
    from shufflelab.birthdays.measure import measure

    return measure(room, trials)


@deferred
def _tabulation() -> Tabulation[RoomConfig, Any]:
    from shufflelab.birthdays.figures import TABULATION

    return TABULATION


@deferred
def _studies() -> StudySpec[RoomConfig]:
    from shufflelab.birthdays.figures import STUDIES

    return STUDIES


@deferred
def _claims() -> Sequence[Claim]:
    from shufflelab.birthdays.claims import CLAIMS

    return CLAIMS


@deferred
def _statements() -> Sequence[Statement]:
    from shufflelab.birthdays.claims import STATEMENTS

    return STATEMENTS


SUBJECT = Subject(
    kind="room",
    config=RoomConfig,
    facts=RoomFacts,
    section="rooms",
    description="Rooms of people, by name.",
    topic=TOPIC,
    measure=_measure,
    tabulation=_tabulation,
    studies=_studies,
    claims=_claims,
    statements=_statements,
)
