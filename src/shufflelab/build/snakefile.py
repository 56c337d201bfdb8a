"""What the Snakefile asks of the package, so that no rule holds any logic."""

import fcntl
import re
import sys
from functools import cache
from pathlib import Path
from typing import IO, Any

from shufflelab import files
from shufflelab.build import layout, ownership
from shufflelab.build.kinds import Kind
from shufflelab.build.needs import IMPORTS_MB, Needs, needs
from shufflelab.build.plan import ALL, Plan
from shufflelab.config.load import load
from shufflelab.errors import InputError


class Build:
    """The names and sizes that the rules need."""

    imports_mb = IMPORTS_MB

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.names = list(plan.kinds)
        self.kinds = list(dict.fromkeys(plan.kinds.values()))

    @classmethod
    def start(cls, workflow: Any) -> "Build":
        """Read the config; then, unless this is a job on a cluster's node, prepare the folder."""
        try:
            # Read by us, alone: Snakemake would merge it into the defaults, and turn 007 into 7.
            given = workflow.overwrite_configfiles or ["config.yaml"]
            if len(given) > 1:
                raise InputError("--configfile takes one file here, since configs are not merged")
            path = Path(given[0])
            plan = Plan(load(path, workflow.config_settings.config), path.parent)
            if workflow.is_main_process:
                _prepare(plan)
        except (InputError, OSError) as error:
            print(f"shufflelab: {error}", file=sys.stderr)
            raise SystemExit(2) from None
        return cls(plan)

    def pattern(self, kind: Kind) -> str:
        """Match the names of one kind's workloads."""
        return "|".join(re.escape(name) for name, its in self._plan.kinds.items() if its == kind)

    def receipts(self, *actions: str) -> list[Path]:
        """List the receipts of the steps of some actions, or of all."""
        names = {
            "simulate": list(self._plan.settings.workloads),
            "tabulate": self.names,
            "plot": self.names,
            "judge": [ALL],
            "notebook": list(layout.NOTEBOOK_NAMES),
            "manifest": [ALL],
        }
        return [layout.step_file(a, name, "done") for a in actions or names for name in names[a]]

    def needs(self, name: str) -> Needs:
        """Size a workload's simulation."""
        plan = self._plan
        return needs(plan.settings.workloads[name], plan.trials(name), plan.inputs(name))

    def tabulating_mb(self, name: str) -> int:
        """Size its tables. Only the model of a cache in bytes goes key by key."""
        return (
            self.needs(name).mem_mb if "lru_bytes" in self._plan.kinds[name].tables else IMPORTS_MB
        )

    @staticmethod
    def caption(kind: Kind, figure: str) -> str:
        """Name the file that holds a figure's caption, for `snakemake --report`."""
        return str(layout.step_file("captions", f"{kind.name}.{figure}", "rst").absolute())


def _prepare(plan: Plan) -> None:
    _lock(layout.RESULTS.absolute() / "lock")
    published = [path for step in plan.steps if step.action != "simulate" for path in step.outputs]
    for message in ownership.protect(published, ownership.written()):
        print(f"shufflelab: {message}", file=sys.stderr)
    for step in plan.steps:
        step.refresh()
    for kind in set(plan.kinds.values()):
        for figure, drawing in kind.figures.items():
            files.write_if_changed(Path(Build.caption(kind, figure)), drawing.caption + "\n")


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
