"""A server that encodes and decodes packets.

Source: Li, Maddah-Ali and Avestimehr, 2015.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from shufflelab.coded.scheme.packets import PacketLayout, Servers, without


class Arithmetic(NamedTuple):
    """How the bytes of segments are combined, and how a known one is taken out again."""

    combine: np.ufunc
    cancel: np.ufunc


XOR = Arithmetic(np.bitwise_xor, np.bitwise_xor)
ADDITION = Arithmetic(np.add, np.subtract)
"""Addition modulo 256, as in the talk's Fig 3."""


class Server:
    """One server in the shuffle. It knows what it mapped, and the packets that it is given.

    held[holders][k] is what server k needs of the subfiles that exactly `holders` mapped.
    `decoded` gathers this server's own values, by the holders that they came from.
    """

    def __init__(
        self, rank: int, held: Mapping[Servers, Sequence[np.ndarray]], arithmetic: Arithmetic = XOR
    ) -> None:
        self.rank = rank
        self.held = held
        self.arithmetic = arithmetic
        self.decoded: dict[Servers, np.ndarray] = {}

    def encode(self, layout: PacketLayout) -> np.ndarray:
        """Make the payload of a packet that this server sends."""
        group = layout.group
        parts = [
            self.held[without(group, k)][k][start:stop] for k, start, stop, _ in layout.segments
        ]
        if len(parts) == 1 and len(parts[0]) == layout.length:
            return parts[0]
        payload = np.empty(layout.length, np.uint8)
        _fold(self.arithmetic.combine, parts, out=payload)
        return payload

    def decode(self, layout: PacketLayout, payload: np.ndarray) -> None:
        """Recover this server's segment of a packet, by cancelling the others."""
        parts = [payload]
        for segment in layout.segments:
            k, start, stop, _ = segment
            if k == self.rank:
                wanted = segment
            else:
                parts.append(self.held[without(layout.group, k)][k][start:stop])
        holders = without(layout.group, self.rank)
        if len(parts) == 1 and wanted.stop - wanted.start == wanted.whole:
            self.decoded[holders] = payload[: wanted.whole]
            return
        if holders not in self.decoded:
            self.decoded[holders] = np.empty(wanted.whole, np.uint8)
        _fold(self.arithmetic.cancel, parts, out=self.decoded[holders][wanted.start : wanted.stop])


def _fold(operation: np.ufunc, parts: Sequence[np.ndarray], out: np.ndarray) -> None:
    """Fold the parts from the left, each cut to the length of `out` or padded with zeros."""
    length = len(out)
    result = parts[0] if parts else out[:0]
    if len(result) != length:
        result = result[:length] if len(result) > length else _padded(result, out)
    for part in parts[1:]:
        if len(part) >= length:
            # Straight from the first two parts into `out`, so that no pass is spent on a copy.
            result = operation(result, part if len(part) == length else part[:length], out)
        else:
            operation(result[: len(part)], part, out[: len(part)])
            out[len(part) :] = result[len(part) :]
            result = out
    if result is not out:
        out[:] = result


def _padded(part: np.ndarray, out: np.ndarray) -> np.ndarray:
    out[: len(part)] = part
    out[len(part) :] = 0
    return out
