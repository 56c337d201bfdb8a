"""Sort 100-byte records by their first 10 bytes, as TeraSort does. Ties keep their order."""

from collections.abc import Sequence

import numpy as np

from shufflelab.coded.engine.inputs import Piece, Subfile, mapped
from shufflelab.coded.engine.jobs import spaced

# Big-endian and unsigned, so that the numbers compare as the bytes do.
_KEY = np.dtype([("head", ">u8"), ("tail", ">u2"), ("rest", "V90")])
# numpy copies a plain block of bytes much faster than a record with fields.
_RECORD = np.dtype(f"V{_KEY.itemsize}")


class Sort:
    """A record goes to a server by the first 8 bytes of its key."""

    unit = _RECORD.itemsize
    expansion = 1

    def read(self, subfile: Subfile) -> Subfile:
        return subfile

    def sample(self, content: Subfile, count: int) -> list[int]:
        total = sum(piece.stop - piece.start for piece in content)
        heads: list[int] = []
        for piece in content:
            keys = _records(piece).view(_KEY)
            share = -(-count * keys.nbytes // total)
            heads += keys["head"][spaced(len(keys), share)].tolist()
        return heads

    def partition(self, content: Subfile, splitters: list[int], servers: int) -> list[np.ndarray]:
        records = _records(content[0]) if len(content) == 1 else _gathered(content)
        heads = records.view(_KEY)["head"].astype(np.uint64)
        owners = np.array(splitters, np.uint64).searchsorted(heads, "right")
        # A stable sort of 16-bit numbers is a radix sort.
        grouped = records.take(owners.astype(np.uint16).argsort(kind="stable")).view(np.uint8)
        ends = np.bincount(owners, minlength=servers).cumsum() * self.unit
        return np.split(grouped, ends[:-1])

    def reduce(self, values: Sequence[np.ndarray]) -> np.ndarray:
        records = np.concatenate(values).view(_RECORD)
        return records.take(_stable_order(records.view(_KEY))).view(np.uint8)


def _records(piece: Piece) -> np.ndarray:
    count = (piece.stop - piece.start) // _RECORD.itemsize
    return np.frombuffer(mapped(piece.path), _RECORD, count, piece.start)


def _gathered(subfile: Subfile) -> np.ndarray:
    # One by one, since each mapped file holds a descriptor.
    joined = bytearray()
    for piece in subfile:
        joined += _records(piece).view(np.uint8).data
    return np.frombuffer(joined, _RECORD)


def _stable_order(keys: np.ndarray) -> np.ndarray:
    """Sort the keys' top bits with the index packed below them, then settle the few ties.

    numpy sorts plain numbers several times faster than it finds their order.
    """
    index_mask = np.uint64((1 << len(keys).bit_length()) - 1)
    packed = keys["head"] & ~index_mask | np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    order = (packed & index_mask).view(np.int64)
    same = (packed[1:] ^ packed[:-1]) <= index_mask
    tied = np.zeros(len(keys), bool)
    tied[1:] = same
    tied[:-1] |= same
    rivals = order[tied]
    order[tied] = rivals[np.lexsort((keys["tail"][rivals], keys["head"][rivals]))]
    return order
