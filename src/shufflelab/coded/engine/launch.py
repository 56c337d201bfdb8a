"""Find out how this process was started, and join the other servers."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from shufflelab.base.errors import InputError
from shufflelab.coded.engine import limits
from shufflelab.coded.engine.settings import LARGEST_MESSAGE, Multicast, Race
from shufflelab.coded.engine.world import World

# What the launchers of MPICH (also with -pmi-port), Intel MPI, Open MPI and Slurm set.
_RANK_VARIABLES = ("PMI_RANK", "PMI_ID", "OMPI_COMM_WORLD_RANK", "PMIX_RANK")


def launched_rank() -> int | None:
    """Return this process's rank, if a launcher started it as one of several."""
    names = (*_RANK_VARIABLES, "SLURM_PROCID") if _slurm_tasks() > 1 else _RANK_VARIABLES
    return next((int(os.environ[name]) for name in names if name in os.environ), None)


def _slurm_tasks() -> int:
    """Count the copies of this process that srun started.

    A batch script has no such variable. A command typed in the shell of `srun --pty` has it,
    but runs once.
    """
    if "SLURM_PTY_PORT" in os.environ and os.environ.get("SLURM_TASK_PID") != str(os.getpid()):
        return 1
    return int(os.environ.get("SLURM_STEP_NUM_TASKS", 1))


@contextmanager
def joined(
    servers: int,
    repeat: int,
    multicast: Multicast | None = None,
    largest_message: int = LARGEST_MESSAGE,
    race: Race | None = None,
) -> Iterator[World]:
    """Be one server under an MPI launcher, and otherwise all of them.

    Under MPI, an exception in the block is printed and ends every rank.
    """
    launched = launched_rank() is not None
    if launched and not any(name in os.environ for name in _RANK_VARIABLES):
        raise InputError(
            f"srun started {_slurm_tasks()} tasks with no MPI to join them, so each would run the "
            "whole job alone; use srun --mpi=pmi2, or mpiexec (or, if each task is meant to run "
            "a job of its own, unset SLURM_STEP_NUM_TASKS in it)"
        )
    in_this_process = 1 if launched else servers
    limits.check(servers, repeat, in_this_process)
    if race:
        limits.check_race(servers, repeat, race, in_this_process)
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
        from shufflelab.coded.engine.mpi import MpiWorld
        from shufflelab.coded.engine.multicast import MulticastWorld, open_socket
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
        if multicast:  # refuse a bad interface now, not after the Map phase
            open_socket(multicast).close()
        yield world
    except BaseException as error:
        world.abort(error)
    world.close()
