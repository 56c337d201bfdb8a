"""Pack a run's values across groups, where that is worth its time."""

from collections.abc import Sequence

from shufflelab.coded.engine.worker import Worker
from shufflelab.coded.engine.world import World
from shufflelab.coded.scheme import packing
from shufflelab.coded.scheme.packing import Move, Sizes


def agree_on_moves(
    world: World, workers: Sequence[Worker], repeat: int, forced: bool
) -> list[Move]:
    """Have server 0 plan for all, since solvers on different hosts may differ."""
    if not 0 < packing.choices(world.servers, repeat) <= packing.MOST_CHOICES:
        return []
    by_server = world.gather([worker.sizes() for worker in workers])
    sizes = {holders: row for held in by_server for holders, row in sorted(held.items())}
    wanted = world.leads and (forced or pays(sizes, world.servers, repeat, world.link))
    return world.broadcast(_worth_making(sizes) if wanted else [])


def pays(sizes: Sizes, servers: int, repeat: int, link: float | None) -> bool:
    """Return whether the padding would take longer to send than the program takes to solve.

    With no link, as in one process, the payload is all that a shuffle is judged by.
    """
    lacking = sum(sum(row) - sum(row[k] for k in holders) for holders, row in sizes.items())
    padding = packing.load(sizes) - lacking / repeat
    return padding > (link or 0) * solving_seconds(packing.choices(servers, repeat))


def solving_seconds(moves: int) -> float:
    """Estimate the time to load the solver and run it, as fitted on one Arm core."""
    return 0.3 + (moves / 10_000) ** 1.7


def _worth_making(sizes: Sizes) -> list[Move]:
    moves = packing.in_whole_bytes(sizes, packing.best_moves(sizes))
    # With values of a few bytes, rounding can undo the gain.
    return moves if packing.load(sizes, moves) < packing.load(sizes) else []
