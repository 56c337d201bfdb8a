"""What the Snakefile asks of the package, so that no rule holds any logic."""

import fcntl
import re
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import IO, Any, NamedTuple

from shufflelab import files
from shufflelab.config.load import load
from shufflelab.errors import InputError
from shufflelab.pipeline import layout, ownership
from shufflelab.pipeline.kinds import Kind
from shufflelab.pipeline.needs import IMPORTS_MB, Needs, needs
from shufflelab.pipeline.steps import ALL, Pipeline


class Group(NamedTuple):
    """Workloads with the same outputs.

    Where a name needs a stand-in (see `layout.wildcard`), the tables and figures are made all
    the same, but Snakemake is told only of their receipts.
    """

    name: str
    pattern: str
    simulated: bool
    tables: list[str]
    captions: dict[str, str]
    """For each figure, the file that holds its caption for `snakemake --report`."""


class Build:
    """The names and sizes that the rules need."""

    imports_mb = IMPORTS_MB

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self.names = list(pipeline.kinds)
        self._names = {layout.wildcard(name): name for name in pipeline.kinds}

    @classmethod
    def start(cls, workflow: Any) -> "Build":
        """Read the config; then, unless this is a job on a cluster's node, prepare the folder."""
        try:
            # Read by us, alone: Snakemake would merge it into the defaults, and turn 007 into 7.
            given = workflow.overwrite_configfiles or ["config.yaml"]
            if len(given) > 1:
                raise InputError("--configfile takes one file here, since configs are not merged")
            path = Path(given[0])
            pipeline = Pipeline(load(path, workflow.config_settings.config), path.parent)
            if workflow.is_main_process:
                _prepare(pipeline)
        except (InputError, OSError) as error:
            print(f"shufflelab: {error}", file=sys.stderr)
            raise SystemExit(2) from None
        return cls(pipeline)

    @property
    def groups(self) -> list[Group]:
        """Gather the workloads that one pair of rules can serve."""
        members = defaultdict(list)
        for wildcard, name in self._names.items():
            members[self._pipeline.kinds[name], wildcard == name].append(re.escape(wildcard))
        return [
            Group(
                name=kind.name if addressable else f"odd_{kind.name}",
                pattern="|".join(patterns),
                simulated=kind.settings is not None,
                tables=kind.tables if addressable else [],
                captions={f: str(_caption(kind, f)) for f in kind.figures if addressable},
            )
            for (kind, addressable), patterns in members.items()
        ]

    def receipts(self, *actions: str) -> list[Path]:
        """List the receipts of the steps of some actions, or of all."""
        names = {
            "simulate": list(self._pipeline.settings.workloads),
            "tabulate": self.names,
            "plot": self.names,
            "judge": [ALL],
            "notebook": list(layout.NOTEBOOK_NAMES),
            "manifest": [ALL],
        }
        return [
            layout.step_file(a, layout.wildcard(name), "done")
            for a in actions or names
            for name in names[a]
        ]

    def needs(self, wildcard: str) -> Needs:
        """Size a workload's simulation."""
        pipeline, name = self._pipeline, self._names[wildcard]
        return needs(
            pipeline.settings.workloads[name], pipeline.trials(name), pipeline.inputs(name)
        )

    def tabulating_mb(self, wildcard: str) -> int:
        """Size its tables. Only the model of a cache in bytes goes key by key."""
        by_key = "lru_bytes" in self._pipeline.kinds[self._names[wildcard]].tables
        return self.needs(wildcard).mem_mb if by_key else IMPORTS_MB


def _caption(kind: Kind, figure: str) -> Path:
    return layout.step_file("captions", f"{kind.name}.{figure}", "rst").absolute()


def _prepare(pipeline: Pipeline) -> None:
    _lock(layout.RESULTS.absolute() / "lock")
    published = [
        path for step in pipeline.steps if step.action != "simulate" for path in step.outputs
    ]
    for message in ownership.protect(published, ownership.written()):
        print(f"shufflelab: {message}", file=sys.stderr)
    for refusal in layout.refusals():
        refusal.unlink()
    for step in pipeline.steps:
        step.refresh()
    for kind in set(pipeline.kinds.values()):
        for figure, drawing in kind.figures.items():
            files.write_if_changed(_caption(kind, figure), drawing.caption + "\n")


@cache
def _lock(path: Path) -> IO[str]:
    """Hold the folder until this process ends. Unlike Snakemake's lock, a kill releases it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("a")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError("another build is running in this folder; wait for it to end") from None
    return file
