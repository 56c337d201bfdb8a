"""Open a file or standard input as plain bytes, whatever compresses it."""

import io
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shufflelab.errors import InputError
from shufflelab.readers import compression

BLOCK_BYTES = 1 << 20
STANDARD_INPUT = Path("-")
_ARCHIVE = re.compile(rb"PK\x03\x04|7z\xbc\xaf|.{257}ustar(\x00|  \x00)", re.DOTALL)

Advance = Callable[[int], Any]


@dataclass(frozen=True)
class Source:
    """An open input."""

    name: str
    stream: Any
    plain_file: Path | None
    """Where these same bytes lie on disk, if they do."""
    advance: Advance
    cleanup: ExitStack

    def error(self, message: str, line: int | None = None) -> InputError:
        """Make an error that names this input."""
        return InputError(f"{self.name}{f', line {line:,}' if line else ''}: {message}")

    def blocks(self, multiple_of: int = 1) -> Iterator[bytes]:
        """Read to the end. Only the last block can be short."""
        size = max(BLOCK_BYTES // multiple_of, 1) * multiple_of
        try:
            while block := self.stream.read(size):
                yield block
        except compression.ERRORS as error:
            raise self.error(f"is cut short or damaged ({error}); copy it again") from None

    def on_disk(self) -> Path:
        """Give the bytes as a file, for formats that cannot be read front to back."""
        return self.plain_file or self.scratch_file(self.blocks())

    def scratch_file(self, blocks: Iterable[bytes]) -> Path:
        """Write a temporary file, which lasts until this input is closed."""
        folder = self.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="shufflelab-"))
        path = Path(folder, "input")
        with path.open("wb") as file:
            file.writelines(blocks)
        return path

    def advance_share(self, share: float) -> None:
        """Report progress through a file that a library reads by itself."""
        if self.plain_file:
            self.advance(int(share * self.plain_file.stat().st_size))


def name_of(path: Path) -> str:
    """Name an input in a message."""
    return "standard input" if path == STANDARD_INPUT else str(path)


def check_exists(path: Path) -> None:
    """Refuse a wrong path now, and not after the files before it have been read."""
    if path != STANDARD_INPUT and (path.is_dir() or not path.exists()):
        cause = (
            "is a folder; name the files in it" if path.is_dir() else "no such file; check the path"
        )
        raise InputError(f"{path}: {cause}")


@contextmanager
def opened(path: Path, advance: Advance = lambda _: None) -> Iterator[Source]:
    """Open an input. `advance` hears of each read of its stored bytes."""
    with ExitStack() as stack:
        try:
            if path == STANDARD_INPUT:
                # Python aborts if it exits while a thread waits inside the buffered stream.
                file = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
            else:
                file = stack.enter_context(path.open("rb", buffering=0))
            stored = _Previewed(file, advance)
        except OSError as error:
            raise InputError(f"{name_of(path)}: {error.strerror}; check the path") from None
        stream: Any = io.BufferedReader(stored)
        plain_file = path if path != STANDARD_INPUT and path.is_file() else None
        if decompressed := compression.decompressor_for(stored.head):
            stream, plain_file = stack.enter_context(decompressed(stream)), None
        yield Source(name_of(path), stream, plain_file, advance, stack)


def refuse_archive(source: Source, head: bytes) -> None:
    """Stop at a container of several files, since nothing says which one to read."""
    if _ARCHIVE.match(head):
        raise source.error("is an archive or a workbook; unpack it, or save the sheet as CSV")


@contextmanager
def progress_bar(paths: Iterable[Path], wanted: bool) -> Iterator[Advance]:
    """Show the bytes read, on a terminal, once a read has lasted a second."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda _: None
        return
    from tqdm import tqdm

    sizes = [path.stat().st_size if path.is_file() else 0 for path in paths]
    total = sum(sizes) if all(sizes) else None
    with tqdm(total=total, desc="reading", unit="B", unit_scale=True, delay=1, leave=False) as bar:
        yield bar.update


class _Previewed(io.RawIOBase):
    """A stream whose first bytes can be seen before they are read, even on a pipe."""

    def __init__(self, file: Any, advance: Advance) -> None:
        self._file, self._advance, self.head = file, advance, b""
        while more := file.read(compression.SIGNATURE_BYTES - len(self.head)):
            self.head += more
        self._unread = io.BytesIO(self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._unread.readinto(buffer) or self._file.readinto(buffer)
        self._advance(count)
        return count
