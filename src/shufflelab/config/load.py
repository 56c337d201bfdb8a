"""Read a config file, or refuse it with the key, the cause and the cure."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from shufflelab.coded.limits import why_no_simulation
from shufflelab.config.graph import GraphConfig
from shufflelab.config.job import JobConfig
from shufflelab.config.messages import explain
from shufflelab.config.parsing import parse
from shufflelab.config.settings import Settings
from shufflelab.config.stream import StreamConfig
from shufflelab.crawl.degrees import check_possible
from shufflelab.errors import InputError
from shufflelab.readers.options import files_in
from shufflelab.studies.expand import expand
from shufflelab.trials import Trials

MOST_WORK = 10**12
"""Trials times items, for one workload or sweep: days of computing."""

# An address in the wrong place is quoted back, and may hold a password or a token.
_ADDRESS = re.compile(r"(\w+://)(?:[^\s'\"]*@)?([\w.-]+)[^\s'\"]*")


def load(
    path: Path, overrides: Mapping[str, Any] | None = None, must_exist: bool = True
) -> Settings:
    """Read and check a config, and expand its studies. `overrides` replace its top-level keys.

    Without `must_exist`, a workload's `path` may be one that is yet to be made.
    """
    given, inputs = parse(path) | dict(overrides or {}), [path]

    def check(keys: dict[str, Any]) -> Settings:
        found = checked(path.parent, keys, must_exist)
        inputs.extend(found.inputs)
        return found

    try:
        settings = check(given)
        settings.studies.update(expand(settings, check))
        _check_sweeps_work(settings)
    except InputError as error:
        raise InputError(f"{path}: " + _ADDRESS.sub(r"\1\2/…", str(error))) from None
    settings.inputs[:] = inputs
    return settings


def _items(workload: StreamConfig | GraphConfig | JobConfig) -> int:
    if not isinstance(workload, JobConfig):
        return workload.size[1]
    return 0 if why_no_simulation(workload) else workload.subfiles * workload.assigned


def _check_work(settings: Settings) -> None:
    for section in "streams", "graphs", "jobs":
        for name, workload in getattr(settings, section).items():
            trials, items = workload.trials or settings.trials, _items(workload)
            if trials * items > MOST_WORK:
                raise InputError(
                    f"{section}.{name}: {trials:,} trials of {items:,} items are past the limit of "
                    f"{MOST_WORK:,} in all; give it `trials: {MOST_WORK // items}` or fewer"
                )


def _check_sweeps_work(settings: Settings) -> None:
    for name in settings.sweeps:
        points = settings.studies[name].workloads.values()
        if (work := sum((p.trials or settings.trials) * _items(p) for p in points)) > MOST_WORK:
            raise InputError(
                f"sweeps.{name}: its points' trials come to {work:,} items, past the limit of "
                f"{MOST_WORK:,} in all; lower trials, or drop some values"
            )


def _histogram(of: str, path: Path) -> Any:
    from shufflelab.readers import histograms  # it brings the compiler, which few configs need

    return getattr(histograms, f"read_{of}")(path)


def checked(folder: Path, given: dict[str, Any], must_exist: bool = True) -> Settings:
    """Check a config's keys and values. Its paths start at the folder."""
    inputs: list[Path] = []
    context = {"folder": folder, "must_exist": must_exist, "inputs": inputs}
    context |= {of: partial(_histogram, of) for of in ("frequencies", "degrees")}
    try:
        settings = Settings.model_validate(given, context=context)
    except ValidationError as error:
        raise InputError(explain(error)) from None
    settings.inputs.extend(file for path in inputs for file in files_in(path))
    _check_work(settings)
    for name, graph in settings.graphs.items():
        try:
            check_possible(graph, Trials(settings.seed, name, 1))
        except InputError as error:
            raise InputError(f"graphs.{name}: {error}") from None
    return settings
