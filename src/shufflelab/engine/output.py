"""Write the output file. Each server writes its own part, so none of it crosses the link."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from shufflelab.engine.world import World
from shufflelab.errors import InputError
from shufflelab.files import replacing


def check(world: World, output: Path, inputs: Sequence[Path]) -> None:
    """Refuse, before any work, an output that would destroy something or cannot be written."""
    if output.exists():
        if not output.is_file():
            raise InputError(f"{output}: this is a folder, pipe or device; name a plain file")
        if any(path.exists() and output.samefile(path) for path in inputs):
            raise InputError(f"{output}: the output would overwrite an input; name another file")
    folder = next(filter(Path.exists, output.resolve().parents))
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{output}: {folder} is not a folder that you can write to; name another")
    if len(world.ranks) < world.servers:
        _check_shared(world, output)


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
    if world.leads:
        with replacing(output.resolve()) as scratch:
            scratch.write_bytes(b"")
            yield world.broadcast(scratch)
            world.barrier()
    else:
        scratch = world.broadcast(None)
        try:
            yield scratch
        except BaseException:
            scratch.unlink(missing_ok=True)  # the leader will be ended before it can
            raise
        world.barrier()
    world.barrier()


def _check_shared(world: World, output: Path) -> None:
    marker = world.broadcast(output.resolve().with_name(f".{os.urandom(8).hex()}.partial"))
    if world.leads:
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()
    world.barrier()
    seen = world.gather([marker.exists()])
    if world.leads:
        marker.unlink()
        if not all(seen):
            raise InputError(
                f"{output}: server {seen.index(False)} does not share this folder with server 0; "
                "put the output on a file system that every host mounts"
            )
