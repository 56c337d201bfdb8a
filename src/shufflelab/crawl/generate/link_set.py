"""A set of links, for compiled code. A link is a uint64: its source, then its target.

Among few nodes it is a matrix of bits, which needs no search. Among many it is an open-addressed
hash table, and `nodes` is None. numba compiles each case apart.
"""

from typing import Any

import numpy as np

from shufflelab.base.compiled import compiled

HALF, LOW = np.uint64(32), np.uint64(0xFFFFFFFF)
MOST_IN_A_MATRIX = 16_384  # 32 MiB
_EMPTY = np.uint64(0)  # a loop, so never a member
_ONE, _SIX, _BIT = np.uint64(1), np.uint64(6), np.uint64(63)


def of(links: np.ndarray, nodes: int) -> tuple[np.ndarray, Any]:
    """Return the `table` and `nodes` of a set of distinct links that are not loops."""
    if nodes <= MOST_IN_A_MATRIX:
        table, width = np.full(nodes * nodes // 64 + 1, _EMPTY), np.uint64(nodes)
    else:
        table, width = np.full(1 << (4 * len(links)).bit_length(), _EMPTY), None
    _add_all(table, width, links)
    return table, width


@compiled
def home(table: np.ndarray, nodes: Any, link: Any) -> Any:
    """Return the word of the table where the link is, or where the search for it starts."""
    if nodes is not None:
        return _cell(nodes, link) >> _SIX
    mixed = (link ^ link >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
    return mixed >> np.uint64(34) & np.uint64(len(table) - 1)


@compiled
def has(table: np.ndarray, nodes: Any, link: Any) -> bool:
    """Return whether the link is a member."""
    if nodes is not None:
        return table[home(table, nodes, link)] & _mask(nodes, link) != 0
    return table[_slot(table, link)] != _EMPTY


@compiled
def replace(table: np.ndarray, nodes: Any, old: Any, new: Any) -> None:
    """Take a member out, and put a link in that is not one."""
    if nodes is not None:
        table[home(table, nodes, old)] ^= _mask(nodes, old)
    else:
        last, gap = np.uint64(len(table) - 1), _slot(table, old)
        probe = (gap + _ONE) & last
        while table[probe] != _EMPTY:  # close the gap, so that later entries are still found
            if (probe - home(table, None, table[probe])) & last >= (probe - gap) & last:
                table[gap], gap = table[probe], probe
            probe = (probe + _ONE) & last
        table[gap] = _EMPTY
    _add(table, nodes, new)


@compiled
def _add(table: np.ndarray, nodes: Any, link: Any) -> None:
    if nodes is not None:
        table[home(table, nodes, link)] |= _mask(nodes, link)
    else:
        table[_slot(table, link)] = link


@compiled
def _add_all(table: np.ndarray, nodes: Any, links: np.ndarray) -> None:
    for link in links:
        _add(table, nodes, link)


@compiled
def _slot(table: np.ndarray, link: Any) -> Any:
    slot = home(table, None, link)
    while (table[slot] != link) & (table[slot] != _EMPTY):
        slot = (slot + _ONE) & np.uint64(len(table) - 1)
    return slot


@compiled
def _cell(nodes: Any, link: Any) -> Any:
    return (link >> HALF) * nodes + (link & LOW)


@compiled
def _mask(nodes: Any, link: Any) -> Any:
    return _ONE << (_cell(nodes, link) & _BIT)
