"""A Coded MapReduce job."""

import math
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from shufflelab.base.functions import Function
from shufflelab.coded.placements.designs import MOST_SUBFILES, chosen
from shufflelab.coded.plan.cluster import Cluster
from shufflelab.config.distribution import Distribution
from shufflelab.config.fields import Positive, Real
from shufflelab.config.functions import some_functions
from shufflelab.config.workload import WorkloadConfig

MOST_SERVERS = 1000
_RARE = 1e-4


class JobConfig(WorkloadConfig):
    """A MapReduce job on servers that share one multicast link."""

    servers: Positive = Field(ge=2, le=MOST_SERVERS)
    """K, the number of servers."""
    keys: Positive = Field(le=10**9)
    """Q, the number of output keys."""
    subfiles: Positive = Field(le=10**12)
    """N, the number of pieces of the input."""
    assigned: Positive
    """p, the number of servers that each subfile is assigned to. The first r to finish map it."""
    map_rate: Real = Field(500, gt=0)
    """μ, the number of subfiles that one server maps in a unit of time."""
    map_time: Distribution | None = None
    """The distribution of the time to map a subfile, with its mean set by `map_rate`.

    By default it is exponential.
    """
    speeds: tuple[Annotated[Real, Field(ge=1e-9, le=1e9)], ...] = ()
    """Each server's speed relative to the others. All are scaled so the mean is `map_rate`."""
    placements: Annotated[tuple[Function, ...], *some_functions(chosen)] = ()
    """Other ways to place subfiles on servers: random, ring, hypercube, or FILE.py:function."""
    packing_limit: Positive | None = None
    """Limits the size of the linear program that packs values into packets.

    The size is the number of ways to move a value to another packet. A larger program takes longer
    to solve. The default is 20,000 for the series `packed`, and 50,000 for a placement.
    """
    cluster: Cluster = Cluster.model_validate({})
    """The data and the hardware, for the figure `run_time`."""

    @property
    def functions(self) -> list[Function]:
        """The job's placement functions."""
        return list(self.placements)

    @property
    def unequal_speeds(self) -> tuple[float, ...]:
        """The servers' speeds over their mean; or none, if all are equal."""
        if len(set(self.speeds)) < 2:
            return ()
        mean = sum(self.speeds) / self.servers
        return tuple(speed / mean for speed in self.speeds)

    @field_validator("map_time")
    @classmethod
    def _can_be_scaled(cls, times: Distribution | None) -> Distribution | None:
        if times is None:
            return None
        law = times.frozen()
        mean = law.mean()
        if mean == 0:
            raise ValueError(f"{times.describe()} is always 0, and a map must take some time")
        # Markov's inequality. For some distributions, scipy gives a number where no mean exists.
        if not (0 < mean < math.inf and law.isf(_RARE) * _RARE <= mean):
            raise ValueError(
                f"{times.describe()} has no finite mean, so it cannot be scaled to map_rate, and "
                "the mean Map time would be infinite; choose a lighter tail, or a truncated "
                "distribution"
            )
        return times

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.assigned > self.servers:
            raise ValueError(
                f"assigned ({self.assigned}) is more than servers ({self.servers}); "
                "a subfile cannot go to more servers than there are"
            )
        if self.speeds and len(self.speeds) != self.servers:
            raise ValueError(
                f"speeds must have one entry for each of the {self.servers} servers, but it has "
                f"{len(self.speeds)}"
            )
        if self.placements and self.subfiles > MOST_SUBFILES:
            raise ValueError(f"placements are limited to {MOST_SUBFILES:,} subfiles")
        return self
