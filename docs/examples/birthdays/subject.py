"""The record that joins the parts."""

from shufflelab.birthdays.config import RoomConfig, RoomFacts
from shufflelab.birthdays.topic import TOPIC

from shufflelab.base.import_graph import Deferred
from shufflelab.subject import Subject

SUBJECT = Subject(
    kind="room",
    config=RoomConfig,
    facts=RoomFacts,
    section="rooms",
    description="Rooms of people, by name.",
    topic=TOPIC,
    measure=Deferred("shufflelab.birthdays.measure:measure"),
    tabulation=Deferred("shufflelab.birthdays.figures:TABULATION"),
    studies=Deferred("shufflelab.birthdays.figures:STUDIES"),
    claims=Deferred("shufflelab.birthdays.claims:CLAIMS"),
    statements=Deferred("shufflelab.birthdays.claims:STATEMENTS"),
)
