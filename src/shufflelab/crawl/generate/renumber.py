"""Number a graph's nodes as they first appear in its links, as a reader of its file would."""

from collections.abc import Iterable, Iterator

import numpy as np

from shufflelab.base.compiled import compiled


def renumbered(
    links: Iterable[tuple[np.ndarray, np.ndarray]], nodes: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Give the same links. Nodes that have none are left the last numbers."""
    place, met = np.zeros(nodes, np.uint32), 0  # from 1; 0 for a node not yet met
    for sources, targets in links:
        ends = np.array([sources, targets], np.uint32)
        met = _renumber(ends, place, met)
        yield ends[0], ends[1]


@compiled
def _renumber(ends: np.ndarray, place: np.ndarray, met: int) -> int:
    for link in range(ends.shape[1]):
        for end in range(2):
            node = ends[end, link]
            if not place[node]:
                place[node] = met = met + 1
            ends[end, link] = place[node] - 1
    return met
