"""Streams of keys, as a subject: caches and sorts, after Theorems 1 to 4."""

from shufflelab.base.import_graph import Deferred
from shufflelab.streams.config import StreamConfig
from shufflelab.streams.facts import StreamFacts
from shufflelab.streams.needs import needs
from shufflelab.streams.topic import TOPIC
from shufflelab.subject import Subject

SUBJECT = Subject(
    kind="stream",
    config=StreamConfig,
    facts=StreamFacts,
    section="streams",
    description="Streams of keys, by name.",
    topic=TOPIC,
    measure=Deferred("shufflelab.streams.measure:measure"),
    measure_file=Deferred("shufflelab.streams.answers.measure_file:measure"),
    save=Deferred("shufflelab.streams.generate.formats:save"),
    tabulation=Deferred("shufflelab.streams.tabulation:TABULATION"),
    claims=Deferred("shufflelab.streams.claims:CLAIMS"),
    statements=Deferred("shufflelab.streams.statements:STATEMENTS"),
    studies=Deferred("shufflelab.streams.metrics:STUDIES"),
    needs=needs,
    work=lambda stream: stream.size[1],
)
