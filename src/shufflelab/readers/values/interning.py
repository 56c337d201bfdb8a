"""Number keys from 0 in order of first appearance, exactly.

Each key is reduced to a 64-bit word and a kind:

- a whole number, or the plain decimal text of one, is its own word;
- other text of up to eight bytes is packed into the word, and its kind is its length;
- longer text is hashed, and checked byte for byte against a stored copy.

Small numbers index an array. Every other key goes to an open-addressing table.
"""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from shufflelab.base.compiled import compiled
from shufflelab.base.errors import InputError
from shufflelab.base.intrinsics import prefetch
from shufflelab.base.limits import MOST_KEYS
from shufflelab.readers.values.columns import Column, Texts, joined_text_at

NUMBER, _LONG = 9, 10
_SMALL = np.uint64(1 << 24)
_AHEAD = 16
_NO_TEXTS = Texts.of([])

u64 = np.uint64
_EACH_BYTE = u64(0x0101010101010101)
_MIXER = u64(0x9E3779B97F4A7C15)


class Interner:
    """Assigns equal ids to equal keys, across calls.

    >>> Interner().ids(Texts.of(["7", "007", "7", "a long name"])).tolist()
    [0, 1, 0, 2]
    """

    def __init__(self) -> None:
        # Stores id + 1. The system supplies only the pages that are touched.
        self._small = np.zeros(_SMALL, np.uint32)
        # Pairs: a word, then payload * 16 + kind. The payload is an id, or a place in _copies.
        self._slots = np.zeros(32, u64)
        # For each long key: id * 2^32 + length, then its bytes.
        self._copies = np.empty(16, u64)
        self._used = np.zeros(3, np.int64)  # ids, slots, words of _copies

    def __len__(self) -> int:
        return int(self._used[0])

    def ids(self, column: Column) -> np.ndarray:
        """Return each value's id, as uint32."""
        texts = column if isinstance(column, Texts) else _NO_TEXTS
        words, kinds = fingerprints(column)
        words = words.view()
        words.flags.writeable = False  # One compiled signature serves users' arrays too.
        ids = np.empty(len(words), np.uint32)
        done = 0
        while True:
            tables = self._small, self._slots, self._copies, self._used
            done = _intern(words, kinds, texts.data, texts.starts, texts.ends, *tables, ids, done)
            if len(self) > MOST_KEYS:
                raise InputError(
                    f"there are more than {MOST_KEYS:,} distinct keys, the limit; "
                    "keep a sample of the keys, chosen by their hash"
                )
            if done == len(ids):
                return ids
            self._grow()

    def _grow(self) -> None:
        if self._used[1] >= len(self._slots) // 4:
            slots = np.zeros(2 * len(self._slots), u64)
            _rehash(self._slots, slots)
            self._slots = slots
        else:
            copies = np.empty(2 * len(self._copies), u64)
            copies[: self._used[2]] = self._copies[: self._used[2]]
            self._copies = copies


class KeyInterner:
    """Numbers keys that span columns. It pairs ids, so ("ab", "c") is never ("a", "bc")."""

    def __init__(self, width: int) -> None:
        self._interners = [Interner() for _ in range(2 * width - 1)]

    def ids(self, columns: Sequence[Column]) -> np.ndarray:
        """Return each row's id, as uint32."""
        interners = iter(self._interners)
        ids = next(interners).ids(columns[0])
        for column in columns[1:]:
            pairs = ids.astype(u64) << u64(32) | next(interners).ids(column)
            ids = next(interners).ids(pairs)
        return ids


def spellings(columns: Sequence[Column]) -> tuple[list[str], np.ndarray]:
    """Return each distinct value as text, and each row's number among those values.

    So a column that repeats a few values can be parsed in Python, a value at a time.

    >>> texts, numbers = spellings([Texts.of(["b", "b", "a", "b"])])
    >>> texts, numbers.tolist()
    (['b', 'a'], [0, 0, 1, 0])
    """
    # Only a row that differs from the one above it is looked up.
    is_changed = reduce(np.logical_or, map(_changes, columns))
    changes = np.flatnonzero(is_changed)
    ids = KeyInterner(len(columns)).ids([column[changes] for column in columns])
    is_first = np.diff(np.maximum.accumulate(ids.astype(np.int64)), prepend=-1) > 0
    texts = [joined_text_at(columns, row) for row in changes[is_first].tolist()]
    return texts, ids.repeat(np.diff(changes, append=len(is_changed)))


def _changes(column: Column) -> np.ndarray:
    is_changed = np.ones(len(column), bool)
    if isinstance(column, Texts):
        _compare_neighbours(column.data, column.starts, column.ends, is_changed)
    else:
        is_changed[1:] = column[1:] != column[:-1]
    return is_changed


def fingerprints(column: Column) -> tuple[np.ndarray, np.ndarray]:
    """Return each value's word and kind. Where the kind is NUMBER, the word is the value."""
    if not isinstance(column, Texts):
        return column, np.full(len(column), NUMBER, np.uint8)
    words, kinds = np.empty(len(column), u64), np.empty(len(column), np.uint8)
    _fingerprint(column.data, column.starts, column.ends, words, kinds)
    return words, kinds


def _load_word(_typing: Any, data: Any, _offset: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        first = context.make_array(data)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(first, [arguments[1]]), ir.IntType(64).as_pointer())
        return builder.load(address, align=1)

    return types.uint64(data, types.intp), generate


_load: Any = intrinsic(_load_word)
"""_load(data, offset): eight bytes as a little-endian uint64."""


@compiled
def _first_bytes(word: np.uint64, count: int) -> np.uint64:
    return word & (~u64(0) >> u64(64 - 8 * min(count, 8)))


@compiled
def _compare_neighbours(
    data: np.ndarray, starts: np.ndarray, ends: np.ndarray, is_changed: np.ndarray
) -> None:
    for row in range(1, len(starts)):
        start, above, length = starts[row], starts[row - 1], ends[row] - starts[row]
        differences = u64(length != ends[row - 1] - above)
        for at in range(0, 0 if differences else length, 8):
            differences |= _first_bytes(
                _load(data, start + at) ^ _load(data, above + at), length - at
            )
        is_changed[row] = differences != 0


@compiled
def _digits(word: np.uint64, count: int) -> tuple[np.uint64, bool]:
    """Read a word's first 1 to 8 bytes as decimal digits at once; also tell if they are."""
    digits = (word ^ u64(ord("0")) * _EACH_BYTE) << u64(64 - 8 * count)
    over_nine = (digits | digits + u64(6) * _EACH_BYTE) & u64(0xF0) * _EACH_BYTE
    twos = (digits * u64(10) + (digits >> u64(8))) & u64(0x00FF00FF00FF00FF)
    fours = (twos * u64(100) + (twos >> u64(16))) & u64(0x0000FFFF0000FFFF)
    return (fours * u64(10_000) + (fours >> u64(32))) & u64(0xFFFFFFFF), over_nine == 0


@compiled
def _mix(word: np.uint64) -> np.uint64:
    word *= _MIXER
    return (word ^ word >> u64(32)) * _MIXER


@compiled
def _home(word: np.uint64, slots: int) -> int:
    """Choose a key's first slot by the hash's top bits, so that rehashing writes in order."""
    return 2 * int((_mix(word) >> u64(32)) * u64(slots // 2) >> u64(32))


@compiled
def _fingerprint(
    data: np.ndarray, starts: np.ndarray, ends: np.ndarray, words: np.ndarray, kinds: np.ndarray
) -> None:
    for row in range(len(starts)):
        start, end = starts[row], ends[row]
        length, first = end - start, _load(data, start)
        if 0 < length <= 20 and (first & u64(255) != ord("0") or length == 1):
            at = start + ((length - 1) & 7) + 1
            word, is_number = _digits(first, at - start)
            while is_number and at < end:
                low, is_number = _digits(_load(data, at), 8)
                is_number &= bool(word <= (~u64(0) - low) // u64(10**8))
                word, at = word * u64(10**8) + low, at + 8
            if is_number:
                words[row], kinds[row] = word, NUMBER
                continue
        if 0 < length <= 8:
            words[row], kinds[row] = _first_bytes(first, length), length
            continue
        word = u64(length)
        for at in range(start, end, 8):
            word = (word ^ word >> u64(29) ^ _first_bytes(_load(data, at), end - at)) * _MIXER
        words[row], kinds[row] = word, _LONG


@compiled
def _intern(
    words: np.ndarray,
    kinds: np.ndarray,
    data: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    small: np.ndarray,
    slots: np.ndarray,
    copies: np.ndarray,
    used: np.ndarray,
    ids: np.ndarray,
    first_row: int,
) -> int:
    """Fill in ids from first_row on. Return the row at which a table was full, or the end."""
    count, last = used[0], len(words) - 1
    for row in range(first_row, len(words)):
        word, kind = words[u64(row)], kinds[u64(row)]
        later = words[u64(min(row + 2 * _AHEAD, last))]
        if kind == NUMBER and word < _SMALL:
            prefetch(small, np.int64(later & _SMALL - u64(1)))
            is_new = small[word] == 0
            count += is_new
            small[word] += is_new * count
            ids[u64(row)] = small[word] - 1
            continue

        prefetch(slots, _home(later, len(slots)))
        start = end = 0
        if kind == _LONG:
            start, end = starts[row], ends[row]
            soon = np.int64(slots[_home(words[min(row + _AHEAD, last)], len(slots)) + 1] >> u64(4))
            prefetch(copies, soon)
            prefetch(copies, soon + 8)

        slot, key_id = _home(word, len(slots)), -1
        while key_id < 0 and slots[u64(slot + 1)] != 0:
            entry = int(np.int64(slots[u64(slot + 1)]))
            if slots[u64(slot)] == word and entry & 15 == kind:
                key_id = place = entry >> 4
                if kind == _LONG:
                    header, at = int(np.int64(copies[place])), start
                    same = header & 0xFFFFFFFF == end - start
                    while same and at < end:
                        place += 1
                        same = copies[u64(place)] == _first_bytes(_load(data, at), end - at)
                        at += 8
                    key_id = header >> 32 if same else -1
            slot = slot if key_id >= 0 else (slot + 2) & (len(slots) - 1)

        if key_id < 0:
            if used[1] >= len(slots) // 4 or used[2] + 2 + (end - start) // 8 > len(copies):
                used[0] = count
                return row
            key_id = payload = count
            if kind == _LONG:
                payload = used[2]
                copies[payload] = count << 32 | end - start
                used[2] += 1
                for at in range(start, end, 8):
                    copies[used[2]] = _first_bytes(_load(data, at), end - at)
                    used[2] += 1
            slots[slot], slots[slot + 1] = word, payload << 4 | kind
            used[1] += 1
            count += 1
        ids[u64(row)] = key_id
    used[0] = count
    return len(words)


@compiled
def _rehash(old: np.ndarray, new: np.ndarray) -> None:
    for at in range(0, len(old), 2):
        if old[at + 1]:
            slot = _home(old[at], len(new))
            while new[slot + 1]:
                slot = (slot + 2) & (len(new) - 1)
            new[slot], new[slot + 1] = old[at], old[at + 1]
