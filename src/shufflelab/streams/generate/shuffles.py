"""Uniformly shuffled streams with given frequencies."""

from collections.abc import Generator, Iterator

import numpy as np

from shufflelab.base.ahead import read_ahead
from shufflelab.base.compiled import compiled
from shufflelab.base.histograms import Frequencies
from shufflelab.base.limits import is_unstored
from shufflelab.streams.generate.permutation import draw_key, permuted_range

CHUNK = 1 << 18


def shuffled(stream: Frequencies, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Return the stream's uint32 key ids in a random order, chunk by chunk."""
    if is_unstored(stream.population, stream.items):
        return read_ahead(keyed_shuffle(stream, rng))
    return in_chunks(shuffle(stream.counts(), rng))


def shuffle(counts: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Repeat each key by its count, and shuffle."""
    # NumPy shuffles 8-byte items sooner, and into the same order. A long stream spares the memory.
    wide = np.int64 if counts.sum() <= CHUNK else np.uint32
    ids = np.repeat(np.arange(len(counts), dtype=wide), counts)
    rng.shuffle(ids)
    return ids.astype(np.uint32, copy=False)


def in_chunks(ids: np.ndarray) -> Iterator[np.ndarray]:
    """Cut a stored stream into pieces that stay in the processor's cache."""
    return (ids[start : start + CHUNK] for start in range(0, len(ids), CHUNK))


def keyed_shuffle(
    stream: Frequencies, rng: np.random.Generator
) -> Generator[np.ndarray, None, None]:
    """Shuffle without storing: item t is the one at place π(t) of the sorted stream."""
    items = stream.items
    key = draw_key(items, rng)
    first_item = np.concatenate([[0], np.cumsum(stream.frequency * stream.keys)])
    first_key = np.cumsum(stream.keys) - stream.keys
    # The class at every 2^shift-th place, so that a look-up starts close to its answer.
    shift = max(items.bit_length() - 17, 0)
    guide = np.searchsorted(first_item, np.arange(0, items, 1 << shift), side="right") - 1
    for start in range(0, items, CHUNK):
        places = permuted_range(start, min(start + CHUNK, items), key)
        yield _keys_at(places, guide, shift, first_item, first_key, stream.frequency)


@compiled
def _keys_at(
    places: np.ndarray,
    guide: np.ndarray,
    shift: int,
    first_item: np.ndarray,
    first_key: np.ndarray,
    frequency: np.ndarray,
) -> np.ndarray:
    ids = np.empty(len(places), np.uint32)
    for i in range(len(places)):
        group = guide[places[i] >> shift]
        while first_item[group + 1] <= places[i]:
            group += 1
        within = np.uint64(places[i] - first_item[group]) // np.uint64(frequency[group])
        ids[i] = first_key[group] + np.int64(within)
    return ids
