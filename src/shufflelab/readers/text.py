"""Cut UTF-8 text into blocks of whole lines."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from shufflelab.readers.options import setting
from shufflelab.readers.source import Source, refuse_archive

LONGEST_LINE = 16 << 20
_SAMPLE_LINES = 200
_SAMPLE_BYTES = 1 << 18
_OPENING = re.compile(rb"(([#%].*|\r?)\n){1,5000}")


class Block(NamedTuple):
    """Whole lines. Each ends in LF or CRLF."""

    data: bytes
    first_line: int

    def line_at(self, offset: int) -> int:
        """Give the number of the line that holds a byte."""
        return self.first_line + self.data.count(b"\n", 0, offset)


class Text:
    """A text input: `sample` shows its first lines, and `blocks` reads it once."""

    def __init__(self, source: Source, breaks: bytes = b"\n") -> None:
        self.source = source
        self._rest = _blocks(source, breaks)
        self.head: list[Block] = []
        for block in self._rest:
            self.head.append(block)
            if sum(len(block.data) for block in self.head) >= _SAMPLE_BYTES:
                break
        head = b"".join(block.data for block in self.head)
        opening = _OPENING.match(head)
        comments = opening[0].count(b"\n") if opening else 0
        lines = head.split(b"\n", comments + _SAMPLE_LINES)[:-1]
        self.sample = [line.decode().removesuffix("\r") for line in lines]

    def blocks(self, skip_lines: int = 0) -> Iterator[Block]:
        """Read every line after the first few."""
        for block in chain(self.head, self._rest):
            if (extra := skip_lines + 1 - block.first_line) <= 0:
                yield block
            elif rest := b"".join(block.data.split(b"\n", extra)[extra:]):
                yield Block(rest, skip_lines + 1)


def _blocks(source: Source, breaks: bytes) -> Iterator[Block]:
    line, rest = 1, b""
    for more in source.blocks():
        if line == 1 and not rest:
            refuse_archive(source, more)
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


def _checked(source: Source, data: bytes, line: int) -> Block:
    if b"\r" in data and _has_lone_return(data):
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    fault = data.find(b"\0")
    if not data.isascii():
        # Files that were joined keep their marks in the middle.
        data = data.removeprefix(BOM_UTF8).replace(b"\n" + BOM_UTF8, b"\n")
        try:
            data.decode()
        except UnicodeDecodeError as error:
            fault = error.start
    block = Block(data, line)
    if fault >= 0:
        raise source.error(
            "is not UTF-8 text; save the file as UTF-8 or, if it is binary, "
            f"name its format with {setting('format')}",
            block.line_at(fault),
        )
    return block


def _has_lone_return(data: bytes) -> bool:
    codes = np.frombuffer(data, np.uint8)
    return data.endswith(b"\r") or bool(np.any((codes[:-1] == 13) & (codes[1:] != 10)))
