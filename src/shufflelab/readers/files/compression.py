"""Decompress a stream. Joined archives are read through, and damage anywhere is an error."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable
from typing import Any

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

SIGNATURE_BYTES = 10
ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError)


def decompressor_for(head: bytes) -> Callable[[Any], Any] | None:
    """Choose by the first bytes: a pipe has no name, and browsers unpack without renaming."""
    return next((wrap for start, wrap in _COMPRESSIONS.items() if re.match(start, head)), None)


class _Joined(io.RawIOBase):
    """Needed since lzma.open and bz2.open stop in silence at a damaged second archive."""

    def __init__(self, stream: Any, new_decompressor: Callable[[], Any]) -> None:
        self._stream, self._new = stream, new_decompressor
        self._decompressor = new_decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        plain = b""
        while not plain:
            packed = b""
            if self._decompressor.eof:
                packed = self._decompressor.unused_data
                while not (packed := packed.lstrip(b"\0")):  # xz allows padding between archives
                    if not (packed := self._stream.read(1 << 16)):
                        return 0
                self._decompressor = self._new()
            elif self._decompressor.needs_input and not (packed := self._stream.read(1 << 16)):
                raise EOFError("it ends inside an archive")
            plain = self._decompressor.decompress(packed, len(buffer))
        buffer[: len(plain)] = plain
        return len(plain)


def _joined(new_decompressor: Callable[[], Any]) -> Callable[[Any], Any]:
    return lambda stream: io.BufferedReader(_Joined(stream, new_decompressor))


# `zstd --long` asks for a window of up to 2 GiB, past the library's own default.
_ZSTD: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}
_COMPRESSIONS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"\xfd7zXZ\x00": _joined(lzma.LZMADecompressor),
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": _joined(bz2.BZ2Decompressor),
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _joined(
        lambda: zstd.ZstdDecompressor(options=_ZSTD)
    ),
}
