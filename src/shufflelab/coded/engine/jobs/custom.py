"""A user's own map and reduce, over lines of text."""

import io
import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.coded.engine.inputs import NEWLINE, Subfile, texts
from shufflelab.coded.engine.jobs import as_array

Key = str | int
Mapper = Callable[[str], Iterable[tuple[Key, Any]]]
Reducer = Callable[[Any, list], Any]


@dataclass
class Custom:
    """Values travel as JSON: unlike a pickle, it is the same on every server and runs no code."""

    mapper: Mapper
    reducer: Reducer
    combiner: Reducer | None
    unit: int = 1
    expansion: int = 0

    def read(self, subfile: Subfile) -> Subfile:
        return subfile

    def sample(self, content: Subfile, count: int) -> list:
        return []

    def partition(self, content: Subfile, splitters: list, servers: int) -> list[np.ndarray]:
        shares: list[list] = [[] for _ in range(servers)]
        for key, values in self._map(content).items():
            kept = [self.combiner(key, values)] if self.combiner else values
            # Python's own hash of a string differs from one process to the next.
            shares[zlib.crc32(ascii(key).encode()) % servers].append((key, kept))
        return [as_array(_to_json(share) if share else b"") for share in shares]

    def reduce(self, values: Sequence[np.ndarray]) -> dict[Key, Any]:
        groups: dict[Key, list] = defaultdict(list)
        for value in filter(len, values):
            for key, mapped in json.loads(value.tobytes()):
                groups[key] += mapped
        return {key: self.reducer(key, group) for key, group in groups.items()}

    def _map(self, subfile: Subfile) -> dict[Key, list]:
        groups = defaultdict(list)
        for text in texts(subfile, NEWLINE):
            for line in io.StringIO(text, newline=None):
                for key, value in self.mapper(line.removesuffix("\n")):
                    # Exact types, since 1, 1.0 and True are one key here but three in JSON.
                    if type(key) is not str and type(key) is not int:
                        raise InputError(f"map gave the key {key!r}; make each a str or an int")
                    groups[key].append(value)
        return groups


def _to_json(share: list) -> bytes:
    try:
        return json.dumps(share, separators=(",", ":")).encode()
    except TypeError as error:
        raise InputError(
            f"map or combine gave a value that cannot be sent ({error}); "
            "use numbers, strings, None, lists and dicts"
        ) from None
