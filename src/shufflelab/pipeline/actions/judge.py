"""Give every claim its verdict on every workload."""

from pathlib import Path

from shufflelab import tables
from shufflelab.pipeline.kinds import KINDS
from shufflelab.pipeline.layout import CLAIMS, figure_file
from shufflelab.pipeline.stamps import Step
from shufflelab.verdicts import judge


def make(step: Step, _threads: int) -> dict[Path, bytes]:
    """Make claims.csv from the stored tables."""
    verdicts = []
    for name, kind_name in step.given["kinds"].items():
        kind = KINDS[kind_name]
        stored = {
            t: tables.read(figure_file(name, t, "csv")) for t in step.given["tables"][kind_name]
        }
        verdicts.append(judge(kind.load("claims", "CLAIMS"), name, stored))
    return {CLAIMS: tables.to_csv(tables.join(*verdicts)).encode()}
