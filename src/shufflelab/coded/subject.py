"""Coded MapReduce jobs, as a subject, with the talk's worked examples."""

from shufflelab.base.import_graph import Deferred
from shufflelab.coded.config import JobConfig
from shufflelab.coded.examples.facts import ExampleFacts
from shufflelab.coded.facts import JobFacts
from shufflelab.coded.needs import maps, needs
from shufflelab.coded.topic import TOPIC
from shufflelab.config.workload import WorkloadConfig
from shufflelab.subject import Subject

EXAMPLES = Subject(
    kind="examples",
    config=WorkloadConfig,
    facts=ExampleFacts,
    tabulation=Deferred("shufflelab.coded.examples.figures:TABULATION"),
    claims=Deferred("shufflelab.coded.examples.claims:CLAIMS"),
    statements=Deferred("shufflelab.coded.statements:STATEMENTS"),
)

SUBJECT = Subject(
    kind="job",
    config=JobConfig,
    facts=JobFacts,
    section="jobs",
    description="Coded MapReduce jobs, by name.",
    topic=TOPIC,
    measure=Deferred("shufflelab.coded.measure:measure"),
    tabulation=Deferred("shufflelab.coded.tabulation:TABULATION"),
    claims=Deferred("shufflelab.coded.claims:CLAIMS"),
    statements=Deferred("shufflelab.coded.statements:STATEMENTS"),
    studies=Deferred("shufflelab.coded.metrics:STUDIES"),
    needs=needs,
    work=maps,
    examples=EXAMPLES,
)
