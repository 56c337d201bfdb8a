"""The cluster whose run time is predicted."""

from pydantic import Field

from shufflelab.config.fields import Bytes, Rate, Real, Section


class Cluster(Section):
    """The data, servers and network of a job, for the figure `run_time`."""

    data: Bytes = 12_000_000_000
    """The size of the input, such as 12GB."""
    intermediate: Real = Field(1, ge=0, le=1e6)
    """The size of Map's output divided by its input: 1 for a sort, less for a word count."""
    map_speed: Rate = "20MB/s"
    """How fast one server maps input."""
    reduce_speed: Rate | None = None
    """How fast one server reduces intermediate data and writes it; by default, `map_speed`."""
    coding_speed: Rate = "2GB/s"
    """How fast one server computes XORs and checksums."""
    link: Rate = "100Mbit/s"
    """The speed of the network."""
    shared_link: bool = True
    """Whether all servers share one link, as in the talk; if not, each has one to a switch."""
    multicast: bool = True
    """Whether one transmission can reach many servers."""
    unicast_speed: Rate = "1GB/s"
    """How fast one server can receive ordinary (MPI) messages, however fast the link is."""
    multicast_speed: Rate = "200MB/s"
    """How fast one server can receive multicast packets, however fast the link is."""
    storage: Bytes | None = None
    """The most input that one server can store. By default, no limit."""
    step_seconds: Real = Field(1e-6, ge=0, le=1)
    """A server's fixed cost for each segment of a packet that it handles, however short."""
    startup_seconds: Real = Field(0, ge=0, le=1e6)
    """The time to launch the job and end it."""
