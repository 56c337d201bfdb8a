"""A test network on one Linux machine: a namespace for each host, all on one bridge.

Nothing is connected to the machine's own interfaces. Needs root, iproute2 and nftables.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from shufflelab.base.units import parse_rate

INTERFACE = "eth0"
# Left alone, MPI sees one machine and goes through shared memory.
_OVER_TCP = {
    "MPIR_CVAR_NOLOCAL": "1",
    "MPIR_CVAR_CH4_NETMOD": "ofi",
    "FI_PROVIDER": "tcp",
    "FI_TCP_IFACE": INTERFACE,
}


@dataclass(frozen=True)
class Network:
    """The link between the hosts."""

    link: str | None
    """Its speed, such as 100Mbit/s, or no limit."""
    shared: bool = True
    """One link for all traffic; or else one for each host, with that speed in each direction."""
    loss_percent: int = 0
    """Each host drops this share of the UDP datagrams that reach it, at random."""


@dataclass(frozen=True)
class Testbed:
    """The hosts of a running network, by their namespaces' names."""

    hosts: list[str]

    def mpiexec(self, command: Sequence[str | Path], timeout: float = 300) -> str:
        """Run a command with one rank on each host, and give its output."""
        line: list[str | Path] = [_beside_python("mpiexec")]
        for host in self.hosts:
            line += ["-n", "1", "ip", "netns", "exec", host, *command, ":"]
        environment = os.environ | _OVER_TCP
        done = subprocess.run(
            line[:-1], env=environment, stdout=subprocess.PIPE, timeout=timeout, check=True
        )
        return done.stdout.decode()

    def wire_bytes(self) -> int:
        """Sum what the hosts' interfaces have sent so far, with every header."""
        states = (_run(f"ip -n {host} -json -stats link show {INTERFACE}") for host in self.hosts)
        return sum(json.loads(state)[0]["stats64"]["tx"]["bytes"] for state in states)


def obstacle() -> str | None:
    """Say why the network cannot be built here, if it cannot."""
    if sys.platform != "linux" or os.geteuid() != 0:
        return "network namespaces need root, on Linux"
    for program in ("ip", "tc", "nft", "unshare", _beside_python("mpiexec")):
        if not shutil.which(program):
            return f"{Path(program).name} is missing; install iproute2, nftables and the extra mpi"
    if subprocess.run(["unshare", "--net", "true"], capture_output=True).returncode:
        return "this container may not make network namespaces"
    return None


@contextmanager
def built(network: Network, hosts: int) -> Iterator[Testbed]:
    """Build the network, and remove it afterwards."""
    switch, *names = (f"shufflelab{os.getpid()}-{name}" for name in ["switch", *range(hosts)])
    with ExitStack() as cleanup:
        for namespace in (switch, *names):
            _run(f"ip netns add {namespace}")
            cleanup.callback(_run, f"ip netns delete {namespace}")
        # No snooping: multicast goes to every port, as on a shared medium.
        _run(f"ip -n {switch} link add name lan up type bridge mcast_snooping 0")
        if network.link and network.shared:
            _run(f"ip -n {switch} link add name medium up type ifb")
            _limit(switch, "medium", network.link)
        for number, host in enumerate(names):
            _attach(switch, host, number, network)
        yield Testbed(names)


def _attach(switch: str, host: str, number: int, network: Network) -> None:
    port = f"port{number}"
    _run(f"ip -n {switch} link add name {port} type veth peer name {INTERFACE} netns {host}")
    _run(f"ip -n {switch} link set dev {port} master lan up")
    _run(f"ip -n {host} address add 10.20.15.{number + 1}/24 dev {INTERFACE}")
    # One frame at a time, or TCP's 64 KiB bundles would be counted with a single header.
    _run(f"ip -n {host} link set dev {INTERFACE} gso_max_segs 1 addrgenmode none")
    _run(f"ip -n {host} link set dev {INTERFACE} up")
    _run(f"ip -n {host} link set dev lo up")
    if network.link and network.shared:
        # Every frame passes the one queue once, before the bridge copies it.
        _run(f"tc -n {switch} qdisc add dev {port} ingress")
        _run(
            f"tc -n {switch} filter add dev {port} ingress protocol all u32 match u32 0 0 "
            "action mirred egress redirect dev medium"
        )
    elif network.link:
        _limit(host, INTERFACE, network.link)
        _limit(switch, port, network.link)
    if network.loss_percent:
        _run(
            f"ip netns exec {host} nft add table ip lossy ; "
            "add chain ip lossy input { type filter hook input priority 0 ; } ; "
            "add rule ip lossy input meta l4proto udp "
            f"numgen random mod 100 < {network.loss_percent} drop"
        )


def _limit(namespace: str, device: str, link: str) -> None:
    speed = parse_rate(link)
    # Each frame is charged its checksum, preamble and gap, as on Ethernet: 24 bytes.
    # The queue is deep, so that TCP's losses do not handicap the conventional scheme.
    _run(
        f"tc -n {namespace} qdisc add dev {device} root tbf rate {8 * speed:.0f}bit "
        f"burst {max(speed / 200, 3028):.0f} latency 200ms overhead 24"
    )


def _beside_python(program: str) -> str:
    return str(Path(sys.executable).with_name(program))


def _run(command: str) -> str:
    return subprocess.run(command.split(), stdout=subprocess.PIPE, text=True, check=True).stdout
