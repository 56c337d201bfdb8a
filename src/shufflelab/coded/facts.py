"""The facts of a job."""

from typing import Literal

from shufflelab.results.facts import Facts


class JobFacts(Facts):
    """A job's summary. Inherited facts are repeated to give them their place in the file."""

    kind: Literal["job"] = "job"
    servers: int
    keys: int
    subfiles: int
    assigned: int
    map_rate: float
    map_time: str
    """The law of one map's time."""
    map_time_variance: Literal["finite", "infinite"]
    trials: int
    convergence_trials: int
    """The trials in which N grows, which may be fewer."""
    packed_trials: int
    """The trials in which values are packed, which may be fewer."""
    note: str | None = None

    def describe(self) -> str:
        """Give its sizes."""
        return f"K = {self.servers}, N = {self.subfiles}, p = {self.assigned}"
