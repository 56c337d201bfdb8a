"""The facts of a graph."""

from typing import ClassVar, Literal

from shufflelab.streams.facts import FileAccount, StreamLikeFacts

_OFTEN = 0.01
"""So many repeats of a typical link can move a rate by its tolerance."""


class GraphFacts(StreamLikeFacts):
    """A graph's summary, in which the items are links and a key's frequency is an in-degree.

    Inherited facts are repeated to give them their place in the file.
    """

    SAMPLE: ClassVar[str] = "a single random graph with the same degrees"

    kind: Literal["graph"] = "graph"
    origin: str
    nodes: int
    out_degrees: str | None = None
    """A generated graph's, in a few words: "shuffled"."""
    account: FileAccount | None = None
    loops: int | None = None
    """The links of a file that lead back to their own node."""
    simple: bool
    """Whether its random graphs have no loops or repeated links."""
    link_repeats: float | None = None
    """If they have none, how often random wiring would repeat a typical link: about O·I/T."""
    hub_repeats: float | None = None
    """The same for a link between the largest hubs."""
    top_out_degree: int | None = None
    """If they have none, the most links that leave one node."""
    constant_degrees: str | None = None
    """The directions, `in` and `out`, in which every destination has the same degree."""
    note: str | None = None

    @property
    def population(self) -> int:
        """n, the number of nodes."""
        return self.nodes

    def settings(self) -> list[str]:
        """List its size, its degrees, and whether it is simple."""
        sizes = f"n = {self.nodes:,}", f"mean degree {round(self.items / self.nodes, 2):,g}"
        out_degrees = self.out_degrees and f"out-degrees {self.out_degrees}"
        parts = *sizes, self.distribution, out_degrees, "simple graph" if self.simple else None
        return list(filter(None, parts))

    @property
    def untested(self) -> str:
        """A crowded graph can break many theorems for one cause, so it is counted once."""
        if not self.is_crowded:
            return ""
        return (
            "This is a simple graph, but its degrees would often give duplicate links if links "
            "were placed at random. That can break many theorems at once, so we report its "
            "results together, under the statement on simple graphs."
        )

    @property
    def is_crowded(self) -> bool:
        """Whether it is a simple graph that random wiring would give many repeated links."""
        return (self.hub_repeats or 0) >= 1 or (self.link_repeats or 0) >= _OFTEN
