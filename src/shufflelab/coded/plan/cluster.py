"""The cluster whose run time is predicted."""

from pydantic import Field

from shufflelab.config.fields import Bytes, Rate, Real, Section


class Cluster(Section):
    """The data, servers and network of a job, for the figure `run_time`."""

    data: Bytes = 12_000_000_000
    """The size of the input, such as 12GB."""
    intermediate: Real = Field(1, ge=0, le=1e6)
    """Bytes that Map puts out for each byte of input: 1 for a sort, less for a word count."""
    map_speed: Rate = "20MB/s"
    """How fast one server maps input."""
    reduce_speed: Rate | None = None
    """How fast one server reduces intermediate data and writes it; by default, as it maps."""
    coding_speed: Rate = "2GB/s"
    """How fast one server passes bytes through an XOR or a checksum."""
    link: Rate = "100Mbit/s"
    """The speed of the network."""
    shared_link: bool = True
    """Whether all servers share one link, as in the talk; if not, each has one to a switch."""
    multicast: bool = True
    """Whether one transmission can reach many servers."""
    unicast_speed: Rate = "1GB/s"
    """How fast one server's processor takes in MPI messages, were the link no limit."""
    multicast_speed: Rate = "200MB/s"
    """How fast one server's processor takes in datagrams, were the link no limit."""
    storage: Bytes | None = None
    """The most input that one server can hold; it needs r/K of the data. By default, no limit."""
    step_seconds: Real = Field(1e-6, ge=0, le=1)
    """The time to handle one segment, however short. A group takes 2r(r + 1) on each server."""
    startup_seconds: Real = Field(0, ge=0, le=1e6)
    """The time to launch the job and end it."""
