"""Cut text into blocks of whole lines, in UTF-8, each line ending in LF."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.readers.files.opening import Input
from shufflelab.readers.options import setting
from shufflelab.readers.values.columns import Texts

LONGEST_LINE = 16 << 20
_HEAD_BYTES = 1 << 20
_SAMPLE = re.compile(rb"(([#%].*)?\n){0,5000}(.*\n){0,200}")
_ARCHIVE = re.compile(rb"PK\x03\x04|7z\xbc\xaf|.{257}ustar(\x00|  \x00)", re.DOTALL)


class Block(NamedTuple):
    """Whole lines."""

    data: bytes
    first_line: int

    def lines(self) -> Texts:
        """Return each line, without the blanks around it."""
        ends = np.flatnonzero(np.frombuffer(self.data, np.uint8) == ord("\n"))
        starts = np.zeros_like(ends)
        np.add(ends[:-1], 1, out=starts[1:])
        return Texts.within(self.data, starts, ends).trim()


class Text:
    """A text input, which `blocks` reads once. Its first lines can be seen before that."""

    def __init__(self, source: Input) -> None:
        self.source, self._rest = source, blocks_of(source)
        self._read: list[Block] = []
        size = 0
        while size <= _HEAD_BYTES and (block := next(self._rest, None)):
            self._read.append(block)
            size += len(block.data)
        head = b"".join(block.data for block in self._read)
        self.head = Block(head[: head.find(b"\n", _HEAD_BYTES) + 1 or None], 1)
        self.sample = Block(next(_SAMPLE.finditer(self.head.data))[0], 1)
        """Any opening comments, and 200 lines more. These decide the layout."""
        self.lines = self.sample.data.decode().split("\n")[:-1]

    def blocks(self, skip_lines: int = 0) -> Iterator[Block]:
        """Read every line after the first few."""
        for block in chain(self._read, self._rest):
            if (extra := skip_lines + 1 - block.first_line) <= 0:
                yield block
            elif rest := b"".join(block.data.split(b"\n", extra)[extra:]):
                yield Block(rest, skip_lines + 1)


def blocks_of(source: Input, breaks: bytes = b"\n") -> Iterator[Block]:
    """Read to the end, cutting after any of these bytes."""
    line, rest = 1, b""
    for more in _as_utf8(source):
        if line == 1 and not rest and _ARCHIVE.match(more):
            raise source.error("is an archive or a workbook; unpack it, or save the sheet as CSV")
        # A final CR may be the first half of a CRLF.
        cut = 1 + max(more.rfind(b"\r", 0, -1), *map(more.rfind, breaks))
        if cut:
            block = _checked(source, rest + memoryview(more)[:cut], line)
            yield block
            line += int(np.count_nonzero(np.frombuffer(block.data, np.uint8) == ord("\n")))
            rest = b""
        rest += more[cut:]
        if len(rest) > LONGEST_LINE:
            raise source.error(
                f"is longer than the limit of 16 MiB; check {setting('format')}", line
            )
    if rest:
        yield _checked(source, rest + b"\n", line)


def _as_utf8(source: Input) -> Iterator[bytes]:
    if not (encoding := source.options.encoding):
        yield from source.blocks()
        return
    try:
        yield from map(str.encode, codecs.iterdecode(source.blocks(), encoding))
    except UnicodeError:
        raise _not_text(source) from None


def _checked(source: Input, data: bytes, line: int) -> Block:
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    fault = data.find(b"\0")
    if not data.isascii():
        # Files that were joined keep their marks in the middle.
        data = data.removeprefix(codecs.BOM_UTF8).replace(b"\n" + codecs.BOM_UTF8, b"\n")
        try:
            data.decode()
        except UnicodeDecodeError as error:
            fault = error.start
    if fault >= 0:
        raise _not_text(source, line + data.count(b"\n", 0, fault))
    return Block(data, line)


def _not_text(source: Input, line: int | None = None) -> InputError:
    return source.error(
        f"is not {source.options.encoding or 'UTF-8'} text; save it as UTF-8, or set "
        f"{setting('encoding')} to its encoding, such as cp1252 or utf-16; "
        f"if it is binary, name its format with {setting('format')}",
        line,
    )
