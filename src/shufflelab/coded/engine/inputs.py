"""Cut the input files into subfiles, each of which can be read without the others."""

import codecs
import mmap
import re
import stat
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from shufflelab.base.errors import InputError

# What `str.split()` splits at, in UTF-8. No match can start inside another character.
WHITESPACE = re.compile(
    rb"[\t-\r\x1c- ]|\xc2[\x85\xa0]|\xe1\x9a\x80|\xe2\x80[\x80-\x8a\xa8\xa9\xaf]"
    rb"|\xe2\x81\x9f|\xe3\x80\x80"
)
NEWLINE = re.compile(rb"\n")
_LONGEST_SEPARATOR = 3
_BLOCK = 1 << 23


class Piece(NamedTuple):
    """Bytes `start` to `stop` of a file."""

    path: Path
    start: int
    stop: int


Subfile = list[Piece]


class Input:
    """The files of a job, end to end. Each is a whole number of `unit` bytes long."""

    def __init__(self, paths: Sequence[Path], unit: int) -> None:
        if not paths:
            raise InputError("there are no input files; name at least one")
        self.paths = paths
        self.unit = unit
        self.sizes = [_size(path, unit) for path in paths]
        self._starts = list(accumulate(self.sizes, initial=0))

    def subfile(self, number: int, subfiles: int) -> Subfile:
        """Return one of `subfiles` equal shares."""
        units = self._starts[-1] // self.unit
        start, stop = (units * n // subfiles * self.unit for n in (number, number + 1))
        pieces = []
        while start < stop:
            file = bisect_right(self._starts, start) - 1
            end = min(stop, self._starts[file + 1])
            offset = self._starts[file]
            pieces.append(Piece(self.paths[file], start - offset, end - offset))
            start = end
        return pieces


def mapped(path: Path) -> mmap.mmap:
    """Map a file into memory. Only the pages that are touched are read."""
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def texts(subfile: Subfile, separator: re.Pattern[bytes]) -> Iterator[str]:
    """Read a subfile as blocks of text, none of which ends inside a word or line.

    What follows a separator belongs to the piece in which that separator starts.
    """
    for path, start, stop in subfile:
        with mapped(path) as content:
            for low in range(start, stop, _BLOCK):
                yield _block(content, Piece(path, low, min(low + _BLOCK, stop)), separator)


def _block(content: mmap.mmap, piece: Piece, separator: re.Pattern[bytes]) -> str:
    if piece.start == 0:
        start = len(codecs.BOM_UTF8) if content[:3] == codecs.BOM_UTF8 else 0
    else:
        # The search is bounded, or every piece of one endless word would scan it all.
        first = separator.search(content, piece.start, piece.stop + _LONGEST_SEPARATOR - 1)
        if not first or first.start() >= piece.stop:
            return ""
        start = first.end()
    last = separator.search(content, piece.stop)
    try:
        return content[start : last.end() if last else None].decode()
    except UnicodeDecodeError as error:
        raise InputError(
            f"{piece.path}: byte {start + error.start} is not UTF-8 text; "
            "convert the file to UTF-8, or decompress it"
        ) from None


def _size(path: Path, unit: int) -> int:
    try:
        status = path.stat()
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file; check the path") from None
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{path}: this is a folder, pipe or device; name plain files")
    if status.st_size % unit:
        raise InputError(
            f"{path}: its {status.st_size} bytes are not a whole number of {unit}-byte records; "
            "give uncompressed records, as TeraSort's gensort writes them"
        )
    return status.st_size
