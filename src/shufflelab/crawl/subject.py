"""Crawls of directed graphs, as a subject: Theorems 5 to 9, and 1 to 4 on the destinations."""

from shufflelab.base.import_graph import Deferred
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.facts import GraphFacts
from shufflelab.crawl.generate.degrees import check_possible
from shufflelab.crawl.needs import needs
from shufflelab.crawl.topic import SIMPLE_GRAPH_ERRORS, TOPIC
from shufflelab.subject import Subject, Survey

SUBJECT = Subject(
    kind="graph",
    config=GraphConfig,
    facts=GraphFacts,
    section="graphs",
    description="Directed graphs to crawl, by name.",
    topic=TOPIC,
    measure=Deferred("shufflelab.crawl.measure:measure"),
    measure_file=Deferred("shufflelab.crawl.answers.measure_file:measure"),
    save=Deferred("shufflelab.crawl.generate.formats:save"),
    tabulation=Deferred("shufflelab.crawl.tabulation:TABULATION"),
    claims=Deferred("shufflelab.crawl.claims:CLAIMS"),
    statements=Deferred("shufflelab.crawl.statements:STATEMENTS"),
    studies=Deferred("shufflelab.crawl.metrics:STUDIES"),
    survey=Survey(SIMPLE_GRAPH_ERRORS, lambda graph: graph.simple),
    needs=needs,
    work=lambda graph: graph.size[1],
    check=check_possible,
)
