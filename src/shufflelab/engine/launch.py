"""Find out how this process was started, and join the other servers."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from shufflelab.engine import limits
from shufflelab.engine.settings import LARGEST_MESSAGE, Multicast
from shufflelab.engine.world import World
from shufflelab.errors import InputError

# What the launchers of MPICH, Intel MPI, Open MPI and Slurm set in each process.
_RANK_VARIABLES = ("PMI_RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK")


def launched_rank() -> int | None:
    """Give this process's rank, if an MPI launcher started it."""
    return next((int(os.environ[name]) for name in _RANK_VARIABLES if name in os.environ), None)


@contextmanager
def joined(
    servers: int,
    repeat: int,
    multicast: Multicast | None = None,
    largest_message: int = LARGEST_MESSAGE,
) -> Iterator[World]:
    """Be one server under an MPI launcher, and otherwise all of them.

    Under MPI, an exception in the block is printed and ends every rank.
    """
    launched = launched_rank() is not None
    limits.check(servers, repeat, in_this_process=1 if launched else servers)
    if not 1 <= largest_message < 2**31:
        raise InputError(
            f"the largest message is {largest_message} bytes; choose from 1 to 2^31 − 1"
        )
    if not launched:
        if multicast:
            raise InputError(f"multicast needs a process for each server; use mpiexec -n {servers}")
        yield World(servers)
        return

    os.environ.setdefault("MPIR_CVAR_SUPPRESS_ABORT_MESSAGE", "1")  # ours says more
    try:
        from shufflelab.engine.mpi import MpiWorld
        from shufflelab.engine.multicast import MulticastWorld
    except (ImportError, RuntimeError) as error:  # the second, if mpi4py finds no MPI library
        raise InputError(
            f"started by an MPI launcher, but mpi4py does not load ({error}); "
            "install it with: pip install mpi4py mpich"
        ) from None
    world = MulticastWorld(largest_message, multicast) if multicast else MpiWorld(largest_message)
    try:
        if world.servers != servers:
            raise InputError(
                f"servers is {servers}, but the number of MPI ranks is {world.servers}; "
                f"use mpiexec -n {servers}, from the MPI that mpi4py loads"
            )
        if isinstance(world, MulticastWorld):
            world.check()
        yield world
    except BaseException as error:
        world.abort(error)
    world.close()
