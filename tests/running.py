"""Run one workload as the API and the rules do, from a config file to its stored tables."""

import json
from pathlib import Path

from shufflelab.config.workload import WorkloadConfig
from shufflelab.results import tables
from shufflelab.results.facts import Facts
from shufflelab.results.verdicts import judge
from shufflelab.workloads.load import checked, load
from shufflelab.workloads.run import run
from shufflelab.workloads.subjects import BY_KIND
from shufflelab.workloads.workload import Workload


def workload_of(section, settings, trials=20, name="w", seed=2015):
    config = {"seed": seed, "trials": trials, section: {name: settings}}
    return checked(Path(), config).workloads[name]


def worked_examples():
    return run(Workload("examples", BY_KIND["examples"], WorkloadConfig()))


class Run:
    def __init__(self, folder, section, settings, trials=20, threads=1, name="w"):
        config = Path(folder, "config.yaml")
        config.write_text(json.dumps({section: {name: settings | {"trials": trials}}}))
        self.workload = load(config).workloads[name]
        stored = run(self.workload, threads).items()
        self.tables = {name: table.drop(columns="span", errors="ignore") for name, table in stored}

    @property
    def texts(self):
        return {name: tables.to_csv(table) for name, table in self.tables.items()}

    @property
    def facts(self):
        return Facts.read(self.tables)

    @property
    def drawings(self):
        return {spec.name: spec.drawing for spec in self.workload.figures}

    def curve(self, figure, series, source):
        return tables.curve(self.tables[figure], series, source).value

    def judged(self, stored=None):
        return judge(self.workload.subject.claims(), "w", stored or self.tables)

    def verdicts(self, stored=None):
        rows = self.judged(stored)
        return dict(zip(rows.claim, rows.verdict, strict=True))

    def answers(self):
        table = self.tables["answers"]
        return dict(zip(table.question, table.answer.astype(str), strict=True))
