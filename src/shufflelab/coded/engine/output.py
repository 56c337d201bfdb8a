"""Write the output file. Each server writes its own part, so none of it crosses the link."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

import numpy as np

from shufflelab.base import outputs
from shufflelab.base.errors import InputError
from shufflelab.coded.engine.world import World


def check(world: World, output: Path, inputs: Sequence[Path]) -> None:
    """Refuse, before any work, an output that would destroy something or cannot be written."""
    outputs.check(output, inputs)
    if len(world.ranks) == world.servers:
        return
    # Every server must see a file that server 0 makes beside the output.
    marker = world.broadcast(outputs.new_file(output.resolve()) if world.leads else None)
    seen = world.gather([marker.exists()])
    if world.leads:
        marker.unlink()
        if not all(seen):
            raise InputError(
                f"{output}: server {seen.index(False)} does not share this folder with server 0; "
                "put the output on a file system that every host mounts"
            )


def write(world: World, output: Path, parts: Sequence[np.ndarray]) -> None:
    """Write the servers' parts in order: all of them, or no file at all."""
    sizes = world.broadcast(world.gather([len(part) for part in parts]))
    try:
        with _scratch(world, output) as scratch, scratch.open("r+b") as file:
            # A server that fails removes the file, which the others would then blame.
            world.barrier()
            file.seek(sum(sizes[: world.ranks[0]]))
            for part in parts:
                file.write(part.data)
    except OSError as error:
        raise InputError(
            f"{output}: it cannot be written ({error.strerror}); make room, or name another place"
        ) from None


@contextmanager
def _scratch(world: World, output: Path) -> Iterator[Path]:
    """Yield a new file beside the output, which takes its place once every server has written."""
    # The inputs were checked before the work began.
    with outputs.writing(output, inputs=()) if world.leads else nullcontext() as created:
        scratch = world.broadcast(created)
        try:
            yield scratch
            world.barrier()
        except BaseException:
            scratch.unlink(missing_ok=True)  # by whoever fails, since that ends the others
            raise
    world.barrier()
