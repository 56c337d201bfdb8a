"""Write a build's own files so that a crash never leaves one half-written under its real name."""

import errno
import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # A fixed name, so that the next run clears what a killed one left.
    scratch = path.with_name(f".{path.name}.partial")
    with temporary(scratch):
        yield scratch
        scratch.replace(path)


@contextmanager
def temporary(scratch: Path) -> Iterator[None]:
    """Remove a file at the end of the block. If its disk fills up, let the error name it."""
    try:
        yield
    except OSError as error:
        if is_out_of_room(error) and not error.filename:  # a failed write names no file
            error.filename = str(scratch.parent)
        raise
    finally:
        scratch.unlink(missing_ok=True)


def is_out_of_room(error: BaseException) -> bool:
    """Tell a full disk, or a quota, from other errors."""
    return getattr(error, "errno", None) in _NO_ROOM


def write(path: Path, content: str | bytes) -> None:
    """Write a whole file, or nothing."""
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def write_if_changed(path: Path, text: str) -> None:
    """Write a file, but leave its date alone if it already contains the text."""
    if not path.exists() or path.read_bytes() != text.encode():
        write(path, text)


def checksum(path: Path) -> str:
    """Return a file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def version(path: Path) -> tuple[int, ...]:
    """Return numbers that change whenever a file does, without reading it."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@contextmanager
def locked(path: Path, wait: bool) -> Iterator[None]:
    """Hold a lock that a kill releases. If it is taken, wait or raise BlockingIOError."""
    import fcntl  # Windows has none, and only a build needs it

    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except OSError as error:
            # Some network file systems have no locks, and work goes on without one.
            if error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.ENOTSUP):
                raise
        yield


def explained(error: BaseException) -> str:
    """Return an error's message; that of a full disk names the folder."""
    if not is_out_of_room(error):
        return str(error)
    return full_disk(getattr(error, "filename", None) or _fullest())


def full_disk(folder: Path | str | None = None) -> str:
    """Say that a folder's disk is full. With none, check the temporary and working folders."""
    if folder is None and shutil.disk_usage(_fullest()).free > 2**20:
        return ""
    folder = Path(folder or _fullest()).absolute()
    is_temporary = str(folder) == tempfile.gettempdir()
    cure = "set TMPDIR to a folder on another disk" if is_temporary else "work on another disk"
    cause = f"the disk that contains {folder} is full, or you are at your quota"
    return f"{cause}; free some space, or {cure}"


def _fullest() -> str:
    return min(tempfile.gettempdir(), ".", key=lambda folder: shutil.disk_usage(folder).free)
