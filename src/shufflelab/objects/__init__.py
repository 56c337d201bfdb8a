"""A workload as a Python object: its formulas, its simulation, its plots and its verdicts."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from shufflelab.errors import InputError
from shufflelab.objects.workloads import GraphWorkload, JobWorkload, StreamWorkload
from shufflelab.trials import DEFAULT_SEED

LawSettings = Mapping[str, Any]
"""As in a config: {"law": "zipf", "exponent": 0.8, "mean": 10}."""


def stream(
    *,
    keys: int | None = None,
    frequency: LawSettings | None = None,
    name: str = "stream",
    seed: int = DEFAULT_SEED,
    **more: Any,
) -> StreamWorkload:
    """Describe a stream by a config's keys. With a build's name and seed, it gives its numbers.

    >>> flat = stream(keys=100, frequency={"law": "constant", "mean": 2})
    >>> flat.model("seen", x=[0.5]).value.tolist()
    [0.75]
    """
    _refuse_data("keys", keys, "lru_curve or spill_curve")
    return StreamWorkload(name, seed, {"keys": keys, "frequency": frequency, **more})


def graph(
    *,
    nodes: int | None = None,
    in_degree: LawSettings | None = None,
    out_degree: LawSettings | Literal["same", "shuffled"] | None = None,
    name: str = "graph",
    seed: int = DEFAULT_SEED,
    **more: Any,
) -> GraphWorkload:
    """Describe a graph by a config's keys. With a build's name and seed, it gives its numbers."""
    _refuse_data("nodes", nodes, "crawl_frontier")
    keys = {"nodes": nodes, "in_degree": in_degree, "out_degree": out_degree}
    return GraphWorkload(name, seed, keys | more)


def job(
    *,
    servers: int | None = None,
    keys: int | None = None,
    subfiles: int | None = None,
    assigned: int | None = None,
    name: str = "job",
    seed: int = DEFAULT_SEED,
    **more: Any,
) -> JobWorkload:
    """Describe a job by a config's keys. With a build's name and seed, it gives its numbers."""
    sizes = {"servers": servers, "keys": keys, "subfiles": subfiles, "assigned": assigned}
    return JobWorkload(name, seed, sizes | more)


def _refuse_data(key: str, value: object, functions: str) -> None:
    if (
        isinstance(value, Iterable)
        and not isinstance(value, str)
        and getattr(value, "shape", None) != ()
    ):
        raise InputError(
            f"{key} is how many {key} to generate, not the data itself; "
            f"pass data in memory to shufflelab.{functions}, or name a file as path"
        )
