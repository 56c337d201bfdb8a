"""The facts of a graph."""

from math import sqrt
from typing import ClassVar, Literal

from shufflelab.streams.facts import FileAccount, StreamLikeFacts


class GraphFacts(StreamLikeFacts):
    """A graph's summary, in which the items are links and a key's frequency is an in-degree.

    Inherited facts are repeated to give them their place in the file.
    """

    SAMPLE: ClassVar[str] = "random wiring"

    kind: Literal["graph"] = "graph"
    origin: str
    nodes: int
    account: FileAccount | None = None
    loops: int | None = None
    """The links of a file that lead back to their own node."""
    simple: bool
    """Whether its random graphs have no loops or repeated links."""
    constant_degrees: str | None = None
    """The directions, `in` and `out`, in which every destination has the same degree."""
    note: str | None = None

    @property
    def population(self) -> int:
        """n, the number of nodes."""
        return self.nodes

    @property
    def hub_ratio(self) -> float:
        """A simple graph's largest in-degree over √T; or 0, if links may repeat."""
        return self.top_frequency / sqrt(self.items) if self.simple else 0
