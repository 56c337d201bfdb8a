"""A Coded MapReduce job."""

from typing import Self

from pydantic import Field, model_validator

from shufflelab.config.cluster import Cluster
from shufflelab.config.fields import Positive, Real, Section, TrialCount


class Job(Section):
    """A MapReduce job on servers that share one multicast link."""

    servers: Positive = Field(ge=2, le=1000)
    """K, the number of servers."""
    keys: Positive = Field(le=10**9)
    """Q, the number of output keys."""
    subfiles: Positive = Field(le=10**12)
    """N, the number of pieces of the input."""
    assigned: Positive
    """p: each subfile is assigned to p servers, and mapped by the first r of them to finish."""
    map_rate: Real = Field(500, gt=0)
    """μ: subfiles that one server maps in a unit of time."""
    cluster: Cluster = Cluster.model_validate({})
    """The data and the hardware, for the figure `run_time`."""
    trials: TrialCount | None = None
    """Trials for this workload, in place of the config's."""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.assigned > self.servers:
            raise ValueError(
                f"assigned ({self.assigned}) is more than servers ({self.servers}); "
                "a subfile cannot go to more servers than there are"
            )
        return self
