"""The kinds of workload, and the package that serves each.

A subject's package has `measure.measure`, `tables.tabulate`, `figures` and `claims.CLAIMS`.
They are named here and not imported, so that a step depends on its own code alone.
"""

from importlib import import_module
from typing import Any, NamedTuple


class Kind(NamedTuple):
    """Workloads that have the same figures."""

    name: str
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

    def workload(self, settings: dict[str, Any], folder: str) -> Any:
        """Turn stored settings back into the config's class."""
        if self.settings is None:
            return None
        module, name = self.settings.split(".")
        model = getattr(import_module(f"shufflelab.config.{module}"), name)
        return model.model_validate(settings, context={"folder": folder})

    @property
    def figures(self) -> dict[str, Any]:
        """Each figure's `Drawing`, by name."""
        return self.load("figures", self.figure_list)

    @property
    def tables(self) -> list[str]:
        """The names of all its tables."""
        return [*self.figures, *self.other_tables]


KINDS = {
    kind.name: kind
    for kind in [
        Kind("examples", "examples", None, other_tables=("summary",)),
        Kind("job", "coded", "job.Job", other_tables=("summary",)),
        Kind("stream", "streams", "stream.Stream"),
        Kind("sized_stream", "streams", "stream.Stream", "WITH_SIZES"),
        Kind("graph", "crawl", "graph.Graph"),
        Kind("large_graph", "crawl", "graph.Graph", "UNSTORED"),
    ]
}
