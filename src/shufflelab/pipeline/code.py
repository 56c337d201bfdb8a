"""The param `code`: what Snakemake does not watch, the source that a job runs and the libraries."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from shufflelab.base import import_graph
from shufflelab.base.functions import Function
from shufflelab.pipeline import manifest
from shufflelab.subject import Subject
from shufflelab.workloads.subjects import RECORD_MODULES

Code = dict[str, str]
"""A hash under `source`, and each library's version."""

Part = Callable[..., Any] | None
"""A field of a subject's record."""


def of_step(action: str, subjects: Iterable[Subject[Any]] = (), *parts: Part) -> Code:
    """Hash an action, these subjects' records, and the parts of them that the action calls."""
    records = (RECORD_MODULES[subject] for subject in subjects)
    return _code(action, frozenset([*records, *_modules(parts)]), frozenset())


def of_calls(
    action: str, subject: Subject[Any], functions: Sequence[Function], *parts: Part
) -> Code:
    """Hash the code of a step that calls these functions.

    A function of the user's that imports this package may run any part of it.
    """
    if not functions:
        return of_step(action, [subject], *parts)
    versions = filter(None, (function.code for function in functions))
    sources = (source for version in versions for source in version.sources)
    imported = [name for source in sources for name in import_graph.imports(source)]
    if import_graph.dependencies(*imported):
        imported += RECORD_MODULES.values()
    record = frozenset([RECORD_MODULES[subject]])
    return _code(action, record, frozenset([*_modules(parts), *imported]))


def of_plots(subject: Subject[Any], *parts: Part) -> Code:
    """Hash the figures that these parts declare, with the drawing code that they defer."""
    return _code("plot", frozenset([RECORD_MODULES[subject]]), frozenset(_modules(parts)))


def of_notebook(source: Path) -> Code:
    """Hash what a notebook imports. It may run any part of any subject."""
    modules = [*import_graph.imports(source), *RECORD_MODULES.values()]
    standalone = "shufflelab.pipeline.actions.standalone"
    code = _code("notebook", frozenset([standalone]), frozenset(modules))
    return code | manifest.versions("simulate")  # its cells simulate too


def _modules(parts: Iterable[Part]) -> list[str]:
    return [module for part in parts if part for module in import_graph.modules_behind(part)]


@cache
def _code(action: str, modules: frozenset[str], with_deferred: frozenset[str]) -> Code:
    paths = import_graph.dependencies(f"shufflelab.pipeline.actions.{action}", *modules)
    paths |= import_graph.dependencies(*with_deferred, with_deferred=True)
    return {"source": import_graph.digest(paths)} | manifest.versions(action)
