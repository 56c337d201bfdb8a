"""The LRU stack, from which every measurement of a stream follows.

A request's distance is its key's place in the stack of keys by latest use: 1 for an
immediate repeat, COLD for a first use. A cache of C keys holds the top C, so it misses
when the distance exceeds C (Mattson, Gecsei, Slutz and Traiger, 1970).
"""

from collections.abc import Iterable, Iterator

import numpy as np

from shufflelab.base.ahead import read_ahead
from shufflelab.base.arrays import grown
from shufflelab.base.chunks import Chunk
from shufflelab.base.compiled import compiled
from shufflelab.base.intrinsics import LANES, increment_before, popcount, prefetch

COLD = np.iinfo(np.uint32).max
_MOST_SLOTS = COLD - 64
_OUT_OF_CACHE = 10_000_000
_AHEAD = 32  # how many requests ahead to prefetch


class LruStack:
    """Computes exact stack distances, chunk by chunk, in memory proportional to the number of keys.

    Each request takes the next slot of a timeline, and leaves a hole in its key's previous slot.
    Its distance is the number of slots since that one, minus the holes among them. The holes are
    kept in a bitmap, with a wide tree of counts above it. When the timeline is full, it is
    compacted to remove them.
    """

    def __init__(self, keys: int = 0) -> None:
        self._slot_of = np.zeros(keys, np.uint32)  # 0 for a key not yet seen
        self._next_slot = 1
        self._clear(0)

    def distances(self, ids: np.ndarray) -> np.ndarray:
        """Process the next requests, given as uint32 key ids, and return their stack distances."""
        self._slot_of = grown(self._slot_of, int(ids.max(initial=0)) + 1)
        if self._next_slot + len(ids) > 64 * len(self._holes):
            self._next_slot = _squeeze(self._slot_of, self._next_slot, *self._line)
            room = max(len(ids), min(3 * len(self._slot_of), 1 << 30))
            self._clear(min(self._next_slot + room, _MOST_SLOTS))
        distances = np.empty(len(ids), np.uint32)
        _take_slots(ids, self._slot_of, self._next_slot, distances)
        _slots_to_distances(distances, self._next_slot, *self._line)
        self._next_slot += len(ids)
        return distances

    def _clear(self, slots: int) -> None:
        self._holes = np.zeros(slots // 64 + 1, np.uint64)
        starts, nodes = [0], len(self._holes)
        while nodes > 1 or len(starts) < 3:
            nodes = -(-nodes // LANES)
            starts.append(starts[-1] + nodes * LANES)
        self._line = (self._holes, np.zeros(starts[-1], np.uint32), np.array(starts[:-1]))


def with_distances(
    chunks: Iterable[np.ndarray], keys: int = 0
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Pair each chunk of ids with its distances. A large stack gets a thread of its own."""
    stack = LruStack(keys)
    pairs = ((ids, stack.distances(ids)) for ids in chunks)
    return read_ahead(pairs) if keys > _OUT_OF_CACHE else pairs


def request_distances(chunks: Iterable[Chunk]) -> Iterator[np.ndarray]:
    """Yield each chunk's distances, for requests only. Fills (writes) still update the stack."""
    stack = LruStack()
    return (chunk.of_requests(stack.distances(chunk.ids)) for chunk in chunks)


@compiled
def _take_slots(ids: np.ndarray, slot_of: np.ndarray, first: int, before: np.ndarray) -> None:
    for i in range(len(ids)):
        prefetch(slot_of, ids[min(i + _AHEAD, len(ids) - 1)])
        before[i] = slot_of[ids[i]]
        slot_of[ids[i]] = first + i


@compiled
def _slots_to_distances(
    slots: np.ndarray, first: int, holes: np.ndarray, later: np.ndarray, levels: np.ndarray
) -> None:
    """Replace each request's previous slot by its stack distance, and mark that slot as a hole.

    later[levels[level] + node] counts the holes under the node's later siblings in the tree.
    """
    for i in range(len(slots)):
        coming = slots[min(i + _AHEAD, len(slots) - 1)] >> 6
        prefetch(holes, coming)
        prefetch(later, coming)
        prefetch(later, levels[1] + coming // LANES)
        slot = np.uint64(slots[i])
        if slot == 0:
            slots[i] = COLD
            continue
        node, bit = slot >> np.uint64(6), slot & np.uint64(63)
        skipped = popcount(holes[node] >> bit)
        holes[node] |= np.uint64(1) << bit
        for level in range(len(levels)):
            place = np.uint64(levels[level]) + node
            skipped += later[place]
            increment_before(later, place)
            node //= np.uint64(LANES)
        slots[i] = first + i - np.int64(slot) - skipped


@compiled
def _squeeze(
    slot_of: np.ndarray, next_slot: int, holes: np.ndarray, later: np.ndarray, _levels: np.ndarray
) -> int:
    """Renumber the slots without their holes, and return the first free one."""
    earlier, total = later, 0  # the tree is no longer needed, so its memory is reused
    for word in range(len(holes)):
        earlier[word] = total
        total += popcount(holes[word])
    for key in range(len(slot_of)):
        word, bit = slot_of[key] >> 6, np.uint64(slot_of[key] & 63)
        slot_of[key] -= earlier[word] + popcount(holes[word]) - popcount(holes[word] >> bit)
    return next_slot - total
