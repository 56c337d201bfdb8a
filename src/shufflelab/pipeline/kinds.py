"""The kinds of workload, and the package that serves each.

A subject's package has `measure.measure`, `tables.tabulate`, `figures` and `claims.CLAIMS`.
They are named here and not imported, so that a step depends on its own code alone.
"""

from importlib import import_module
from typing import Any, NamedTuple


class Kind(NamedTuple):
    """Workloads that have the same figures."""

    subject: str
    settings: str | None
    """Its class in the config, as module.Class; None if it has nothing to set or simulate."""
    figure_list: str = "FIGURES"
    other_tables: tuple[str, ...] = ("summary", "answers")

    def module(self, part: str) -> str:
        """Name one of the subject's modules."""
        return f"shufflelab.{self.subject}.{part}"

    def load(self, part: str, name: str) -> Any:
        """Import something from one of the subject's modules."""
        return getattr(import_module(self.module(part)), name)

    def workload(self, given: dict[str, Any]) -> Any:
        """Turn a rule's settings back into the config's class."""
        if self.settings is None:
            return None
        module, name = self.settings.split(".")
        model = getattr(import_module(f"shufflelab.config.{module}"), name)
        return model.model_validate(given["settings"], context={"folder": given["folder"]})


KINDS = {
    "examples": Kind("examples", None, other_tables=("summary",)),
    "job": Kind("coded", "job.JobConfig", other_tables=("summary",)),
    "stream": Kind("streams", "stream.StreamConfig"),
    "sized_stream": Kind("streams", "stream.StreamConfig", "WITH_SIZES"),
    "graph": Kind("crawl", "graph.GraphConfig"),
    "unstored_graph": Kind("crawl", "graph.GraphConfig", "UNSTORED"),
}


def figures_of(kinds: list[str]) -> dict[str, Any]:
    """Gather the `Drawing` of each figure that any of these kinds has, by name."""
    lists = (KINDS[kind].load("figures", KINDS[kind].figure_list) for kind in kinds)
    return {name: drawing for figures in lists for name, drawing in figures.items()}
