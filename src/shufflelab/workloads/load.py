"""Read a config file, or refuse it with the key, the cause and the cure."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from shufflelab.base.errors import InputError
from shufflelab.base.limits import MOST_WORK
from shufflelab.config.messages import explain, suggest
from shufflelab.config.parsing import Bare, parse, with_texts_changed
from shufflelab.readers.options import files_in
from shufflelab.workloads.expand import expand, surveys
from shufflelab.workloads.settings import Settings
from shufflelab.workloads.workload import Workload

# An address in the wrong place is quoted back, and may hold a password or a token.
_ADDRESS = re.compile(r"(\w+://)(?:[^\s'\"]*@)?([\w.-]+)[^\s'\"]*")


def load(
    path: Path, overrides: Mapping[str, Any] | None = None, must_exist: bool = True
) -> Settings:
    """Read and check a config, and expand its studies. `overrides` replace its top-level keys.

    Without `must_exist`, a workload's `path` may be one that is yet to be made.
    """
    raw_config, inputs = parse(path) | with_texts_changed(dict(overrides or {}), Bare), [path]

    def check(keys: dict[str, Any]) -> Settings:
        settings = checked(path.parent, keys, must_exist)
        inputs.extend(settings.inputs)
        return settings

    try:
        settings = check(raw_config)
        settings.studies.update(expand(settings, check))
        _check_sweeps_work(settings)
        if settings.figures.series:
            _check_figures_named(settings)
        _check_labels(settings)
    except InputError as error:
        raise InputError(f"{path}: " + _ADDRESS.sub(r"\1\2/…", str(error))) from None
    settings.inputs[:] = inputs
    return settings


def _check_workload(workload: Workload[Any]) -> None:
    items = workload.subject.work(workload.config)
    if workload.trials * items > MOST_WORK:
        raise InputError(
            f"{workload.trials:,} trials of {items:,} items are past the limit of "
            f"{MOST_WORK:,} in all; give it `trials: {MOST_WORK // items}` or fewer"
        )
    workload.subject.check(workload.config, workload.seeded())
    if workload.config.models:
        from shufflelab.workloads.formulas import check_formulas  # it brings the figures

        check_formulas(workload.config, workload.figures)


def _check_sweeps_work(settings: Settings) -> None:
    for name in settings.sweeps:
        points = settings.studies[name].members.values()
        if (work := sum(p.trials * p.subject.work(p.config) for p in points)) > MOST_WORK:
            raise InputError(
                f"sweeps.{name}: the trials of all its points add up to {work:,} items, past the "
                f"limit of {MOST_WORK:,}; lower trials, or drop some values"
            )


def _check_figures_named(settings: Settings) -> None:
    entries = (settings.workloads | settings.studies | surveys(settings)).items()
    folders = {name: entry.figure_names for name, entry in entries}
    figures = list(dict.fromkeys(figure for names in folders.values() for figure in names))
    paths = [f"{folder}/{figure}" for folder, names in folders.items() for figure in names]
    for name in settings.figures.series:
        if name not in (valid := paths if "/" in name else figures):
            raise InputError(f"figures.series: there is no figure {name!r}; {suggest(name, valid)}")


def _check_labels(settings: Settings) -> None:
    if settings.figures.parses_math:
        from shufflelab.drawing.math_labels import check_math  # it brings matplotlib

        for name, sweep in settings.sweeps.items():
            try:
                check_math(sweep.label)
            except InputError as error:
                raise InputError(f"sweeps.{name}.label: {error}") from None


def _histogram(of: str, path: Path) -> Any:
    from shufflelab.readers import histograms  # it brings the compiler, which few configs need

    return (histograms.read_degrees if of == "degrees" else histograms.read_frequencies)(path)


def checked(folder: Path, raw_config: dict[str, Any], must_exist: bool = True) -> Settings:
    """Check a config's keys and values. Its paths start at the folder."""
    inputs: list[Path] = []
    context = {"folder": folder, "must_exist": must_exist, "inputs": inputs}
    context |= {of: partial(_histogram, of) for of in ("frequencies", "degrees")}
    try:
        settings = Settings.model_validate(raw_config, context=context)
    except ValidationError as error:
        raise InputError(explain(error, Settings)) from None
    settings.inputs.extend(file for path in inputs for file in files_in(path))
    for name, workload in settings.workloads.items():
        try:
            for function in (*workload.config.functions, *workload.config.formulas):
                settings.inputs.extend(function.inputs)
            _check_workload(workload)
        except InputError as error:
            raise InputError(f"{workload.subject.section}.{name}: {error}") from None
    return settings
