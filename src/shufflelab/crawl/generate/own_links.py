"""A generator's graphs, a fresh one for each trial."""

from typing import Any

from shufflelab.base.errors import InputError
from shufflelab.base.functions import Role
from shufflelab.base.import_graph import deferred
from shufflelab.base.limits import LARGEST_STORED
from shufflelab.base.trials import Trials
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.simulators.graphs import Digraph

_GENERATOR = Role(
    "generator(rng, **args)",
    "its links, as a networkx graph or as (source, target) pairs",
    LARGEST_STORED,
)


def generated(workload: GraphConfig, trials: Trials, trial: int) -> Digraph:
    """Return a trial's graph. A link of an undirected one is followed both ways."""
    assert workload.trial_generator
    rng = trials.generator("generator", trial)
    return workload.trial_generator.call(_GENERATOR, _as_graph, rng)


@deferred
def _as_graph(returned: Any) -> Digraph:
    from shufflelab.readers.graphs.memory import graph_of

    links = graph_of(returned)
    if not 0 < len(links.targets) <= LARGEST_STORED:
        raise InputError(
            f"it gave {len(links.targets):,} links, and there must be from 1 to {LARGEST_STORED:,}"
        )
    return Digraph.from_links(links.nodes, links.sources, links.targets)
