"""Open a file or standard input as plain bytes, whatever compresses it."""

import io
import sys
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shufflelab.base.errors import InputError
from shufflelab.readers.account import Account
from shufflelab.readers.files import compression
from shufflelab.readers.options import Options, files_in

BLOCK_BYTES = 1 << 20
STANDARD_INPUT = Path("-")

Advance = Callable[[int], Any]


@dataclass(frozen=True)
class Input:
    """An open file, how to read it, and the account of what has been read."""

    name: str
    stream: Any
    plain_file: Path | None
    """Where these same bytes lie on disk, if they do."""
    advance: Advance
    cleanup: ExitStack
    options: Options
    account: Account

    def error(self, message: str, line: int | None = None) -> InputError:
        """Make an error that names this input."""
        return InputError(f"{self.name}{f', line {line:,}' if line else ''}: {message}")

    def doubt(self, key: str, text: str, row: str = "") -> None:
        """Record another plausible reading, unless the user gave the setting that decides."""
        if key not in self.options.non_default:
            self.account.doubt(text, row)

    def blocks(self, multiple_of: int = 1) -> Iterator[bytes]:
        """Read to the end. Only the last block can be short."""
        size = max(BLOCK_BYTES // multiple_of, 1) * multiple_of
        try:
            while block := self.stream.read(size):
                yield block
        except compression.ERRORS as error:
            raise self.error(f"is cut short or damaged ({error}); copy it again") from None

    def on_disk(self) -> Path:
        """Return the bytes as a file, for formats that cannot be read front to back."""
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


def files_of(paths: Iterable[Path], options: Options) -> list[Path]:
    """List the files to read. Refuse a wrong path or setting now, not after some are read."""
    files = [file for path in paths for file in files_in(Path(path))]
    for file in files:
        if file != STANDARD_INPUT and not file.exists():
            raise InputError(f"{file}: no such file; check the path")
    options.check(files)
    return files


def name_of(path: Path) -> str:
    """Name an input in a message."""
    return "standard input" if path == STANDARD_INPUT else str(path)


def each_opened(
    paths: Sequence[Path], options: Options, account: Account, progress: bool = False
) -> Generator[tuple[str, Input], None, None]:
    """Yield each file's format and its bytes, and close it before the next."""
    with _progress_bar(paths, progress) as advance:
        for path in paths:
            account.files.append(name_of(Path(path.name)))
            with _opened(path, options, account, advance) as source:
                yield options.format_of(path), source


@contextmanager
def _opened(path: Path, options: Options, account: Account, advance: Advance) -> Iterator[Input]:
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
        yield Input(name_of(path), stream, plain_file, advance, stack, options, account)


@contextmanager
def _progress_bar(paths: Sequence[Path], wanted: bool) -> Iterator[Advance]:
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
