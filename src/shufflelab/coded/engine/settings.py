"""What a user chooses about a run, apart from its job."""

from dataclasses import dataclass
from ipaddress import IPv4Address
from numbers import Real
from typing import Literal, get_args

from shufflelab.base.errors import InputError

SchemeName = Literal["conventional", "uncoded", "coded"]
"""`coded` uses the balanced split. The series `coded` of a job's tables is the equal split."""
SCHEMES: tuple[SchemeName, ...] = get_args(SchemeName)

SEED = 2015
LARGEST_MESSAGE = 1 << 30
"""The default. Before version 4, MPI cannot count past 2^31 − 1."""
ADDRESS = "239.255.20.15:20150"
"""The default, in the block that is reserved for use within one site."""


@dataclass(frozen=True)
class Race:
    """Assign each subfile to p servers, of which the first r to finish hold it."""

    assigned: int
    """p, the servers that each subfile is assigned to. With p = r there is no race."""
    seed: int = SEED
    """In one process it draws the winners; under MPI, only the order of each server's maps."""
    pack: bool | None = None
    """Whether to pack values across groups; by default, after a race, where that saves time."""

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise InputError(f"the seed is {self.seed}; choose 0 or more")


@dataclass(frozen=True)
class Multicast:
    """Settings for sending coded packets by IP multicast: the `multicast` of `map_reduce`.

    Each packet then goes out once, as UDP datagrams, and not once for each receiver. Lost ones are
    sent again over MPI. This needs Linux and `mpiexec`; creating the settings opens no socket.

    The datagrams are never routed, but they are neither encrypted nor authenticated: any host on
    that network can read them.

    Parameters
    ----------
    interface : str
        The only network interface that is used, such as "eth0".
    link : float
        The bytes per second that all servers together may send. There is no congestion control, so
        give less than the link's speed if others need it.
    address : str, default "239.255.20.15:20150"
        The IPv4 multicast group and the port that all packets go to.

    Raises
    ------
    InputError
        If `link` is not above 0, or `address` is not a multicast address and port.

    Examples
    --------
    A link of 100 Mbit/s:

    >>> import shufflelab
    >>> shufflelab.Multicast("eth0", link=100e6 / 8)
    Multicast(interface='eth0', link=12500000.0, address='239.255.20.15:20150')
    """

    interface: str
    link: float
    address: str = ADDRESS

    def __post_init__(self) -> None:
        if not (isinstance(self.link, Real) and self.link > 0):
            raise InputError(f"the link's speed is {self.link!r}; give it in bytes per second")
        try:
            host, port = self.destination
            valid = IPv4Address(host).is_multicast and 0 < port < 2**16
        except ValueError:
            valid = False
        if not valid:
            raise InputError(
                f"{self.address!r} is not a multicast address and port; write one such as {ADDRESS}"
            )

    @property
    def destination(self) -> tuple[str, int]:
        """The address as (host, port), as a socket takes it."""
        host, _, port = self.address.partition(":")
        return host, int(port)
