"""The format of a multicast datagram: checksum, job, sender, number, then data."""

import struct
import zlib

_CHECKSUM = struct.Struct("!I")
_HEADER = struct.Struct("!8sHI")
_DATA_START = _CHECKSUM.size + _HEADER.size

JOB_BYTES = 8
LARGEST = 1472
"""What UDP carries in one Ethernet frame, with the usual MTU of 1500."""
DATA = LARGEST - _DATA_START
ON_WIRE = 1538
"""The link's time for a full frame, in bytes: with headers, preamble and the gap after it."""


def pack(job: bytes, sender: int, number: int, data: bytes | memoryview) -> bytes:
    """Wrap the number-th piece of a sender's stream."""
    body = _HEADER.pack(job, sender, number) + data
    return _CHECKSUM.pack(zlib.crc32(body)) + body


def unpack(job: bytes, datagram: bytes) -> tuple[int, int, bytes] | None:
    """Return the sender, number and data; or nothing, if damaged or of another job.

    >>> unpack(b"this job", pack(b"this job", 2, 7, b"abc"))
    (2, 7, b'abc')
    """
    if len(datagram) < _DATA_START:
        return None
    its_job, sender, number = _HEADER.unpack_from(datagram, _CHECKSUM.size)
    (checksum,) = _CHECKSUM.unpack_from(datagram)
    if its_job != job or checksum != zlib.crc32(datagram[_CHECKSUM.size :]):
        return None
    return sender, number, datagram[_DATA_START:]
