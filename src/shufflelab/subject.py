"""The record by which a subject declares itself. Each subject's own is in its `subject.py`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from shufflelab.base.import_graph import Deferred
from shufflelab.base.needs import Needs
from shufflelab.config.workload import WorkloadConfig

if TYPE_CHECKING:
    from shufflelab.base.trials import Measurement, Trials
    from shufflelab.results.facts import Facts
    from shufflelab.results.figures import Tabulation
    from shufflelab.results.metrics import StudySpec
    from shufflelab.results.statements import Statement
    from shufflelab.results.topics import Topic
    from shufflelab.results.verdicts import Claim

Config = TypeVar("Config", bound=WorkloadConfig)
_NO_METRICS = Deferred("shufflelab.results.metrics:StudySpec")


class Survey(NamedTuple):
    """A folder that a build adds by itself, to show some workloads and sweeps' points together."""

    name: str
    includes: Callable[[Any], bool]
    """Tells from a workload's config whether it is one of them."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Subject(Generic[Config]):
    """One kind of workload, with all that the build, the API and the report need of it.

    Its larger parts are `Deferred`: they are imported only when called. A build step then
    depends on the parts that it calls, so an edit of a model reruns no simulation.
    """

    kind: str
    """What one of its workloads is called in the tables and in the rules' names: `stream`."""
    config: type[Config]
    """The keys of one workload in the config."""
    facts: type[Facts]
    """The rows of one workload's summary.csv."""
    section: str = ""
    """The config's key for its workloads: `streams`. Worked examples have none."""
    description: str = ""
    """That key's help text, in the config's schema."""
    topic: Topic | None = None
    """That of its statements, if one of notebooks/ presents it."""

    measure: Callable[[Config, Trials], Measurement] = lambda _config, _trials: {}
    """Runs the trials of a generated workload. It never calls a model."""
    measure_file: Callable[[Config, Trials, Sequence[Path]], Measurement] | None = None
    """Runs those of a user's files, if the subject reads any."""
    tabulation: Callable[[], Tabulation[Config, Any]]
    """Loads its figures."""
    claims: Callable[[], Sequence[Claim]]
    """Loads the checks that become rows of claims.csv."""
    statements: Callable[[], Sequence[Statement]] = lambda: ()
    """Loads the statements, in plain words, that become rows of findings.csv."""
    studies: Callable[[], StudySpec[Config]] = _NO_METRICS
    """Loads what a sweep follows, beside the claims' errors."""
    survey: Survey | None = None
    """Its figures are among the `studies`."""
    save: Callable[[Config, Trials, int, Path, Sequence[Path]], None] | None = None
    """Writes one trial's data to a path, which is none of the config's inputs."""

    needs: Callable[[Config, int, Sequence[Path]], Needs] = lambda _config, _trials, _files: Needs()
    """Estimates the threads and memory for so many trials, on these files."""
    work: Callable[[Config], int] = lambda _config: 0
    """Counts the items of one trial, so that a config that would take days is refused."""
    check: Callable[[Config, Trials], None] = lambda _config, _trials: None
    """Raises an InputError for a workload that its seed makes impossible."""

    examples: Subject[WorkloadConfig] | None = None
    """Worked examples: one more folder of figures, with nothing to set or to simulate."""
