"""Write a file that the user named: whole or not at all, and without harm to an existing one."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from shufflelab.base.errors import InputError
from shufflelab.base.files import temporary


def check(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that would destroy something or cannot be written."""
    if output.exists():
        if not output.is_file():
            raise InputError(f"{output}: this is a folder, pipe or device; name a plain file")
        if any(path.exists() and output.samefile(path) for path in inputs):
            raise InputError(f"{output}: the output would overwrite an input; name another file")
        # Root may write anything, so the mode is asked too.
        if not (os.access(output, os.W_OK) and output.stat().st_mode & 0o222):
            raise InputError(f"{output}: it is read-only; make it writable, or name another file")
    folder = next(filter(Path.exists, output.resolve().parents))
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{output}: {folder} is not a folder that you can write to; name another")


@contextmanager
def writing(output: Path, inputs: Iterable[Path]) -> Iterator[Path]:
    """Yield a new file, which takes the output's place if the block succeeds.

    `inputs` are the files that it is made from. A link is followed, and a file that is replaced
    passes on its mode and, where allowed, its owner.
    """
    check(output, inputs)
    scratch = new_file(target := output.resolve())
    with temporary(scratch):
        yield scratch
        if target.exists():
            _take_over_access(target, scratch)
        scratch.replace(target)


def new_file(target: Path) -> Path:
    """Make a file under a name that nothing has. If it is to replace one, it starts private."""
    target.parent.mkdir(parents=True, exist_ok=True)
    path = target.with_name(f".shufflelab-{os.urandom(8).hex()}.partial")
    path.touch(0o600 if target.exists() else 0o666, exist_ok=False)
    return path


def _take_over_access(old: Path, new: Path) -> None:
    status = old.stat()
    # Only root can give a file away, and only a member can give it to a group.
    for owner in (-1, status.st_uid) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(new, owner, status.st_gid)
    # The old group's rights must not pass to another.
    new.chmod(status.st_mode & (0o777 if new.stat().st_gid == status.st_gid else 0o707))
