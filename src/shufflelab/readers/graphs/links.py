"""A graph as every reader returns it, and how its ends and nodes are named."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from shufflelab.base.errors import InputError
from shufflelab.base.units import counted
from shufflelab.readers.account import Account
from shufflelab.readers.files.opening import Input
from shufflelab.readers.tables.table import plain_name, quoted

Lookup = Callable[[Any], int | None]
Direction = Literal["directed", "undirected", "partly undirected"]
_SOURCE = re.compile(r"(source|src|from|start|citing|follower)[ _]?(node)?[ _]?(id)?")
_TARGET = re.compile(r"(target|dst|dest|destination|to|end|cited|followee)[ _]?(node)?[ _]?(id)?")
_MOST_ISOLATED = 50_000_000
_PARTS = 16
_ID_OR_LABEL = (
    "A start node is one node's id and another's label, and was taken as the {}; to choose, put "
    "id: or label: before it"
)


@dataclass(frozen=True)
class EdgeList:
    """Directed links in file order, as uint32. Node 0 is the first in the file."""

    nodes: int
    sources: np.ndarray
    targets: np.ndarray
    lookup: Lookup = field(default=lambda _: None, repr=False)
    name: str = "the graph"
    lines: Account = field(default_factory=Account, repr=False)
    direction: Direction | None = None
    """What the file or the user said of the links, if anything."""

    def account(self) -> str:
        """Say how the graph was read."""
        return self.lines.told(
            f"{counted(self.nodes, 'node')}, {counted(len(self.sources), 'link')}"
        )

    def facts(self) -> dict[str, int | str]:
        """Return the same facts for summary.csv, and how many links lead from a node to itself."""
        return self.lines.facts() | {"loops": int(np.count_nonzero(self.sources == self.targets))}

    def noted(self, source: Input, names: Sequence[Any]) -> "EdgeList":
        """Enter in the account a file that is parsed whole. By default, a row is a link."""
        source.account.kept = source.account.kept or len(self.sources)
        if len(self.sources):
            ends = (quoted(str(names[ends[0]])) for ends in (self.sources, self.targets))
            source.account.example = f"the first link is {' -> '.join(ends)}"
        return self

    def find(self, name: Any) -> int:
        """Return the number of the node with this id."""
        node = self.lookup(name)
        if node is None or not 0 <= node < self.nodes:
            raise InputError(
                f"{self.name} has no node {name!r}; write the id exactly as the graph does"
            )
        return node

    def both_ways(self, which: np.ndarray | bool = True) -> "EdgeList":
        """Follow each link, or each marked one, with its reverse. A loop stays single."""
        kept = np.ones((len(self.sources), 2), bool)
        kept[:, 1] = (self.sources != self.targets) & which
        pairs = np.column_stack((self.sources, self.targets))
        both = replace(self, sources=pairs[kept], targets=pairs[:, ::-1][kept])
        return both.stated(which)

    def stated(self, is_undirected: ArrayLike = False) -> "EdgeList":
        """Note what is said of the direction of each link, or of all. This adds no link."""
        if not np.any(is_undirected):
            return replace(self, direction="directed")
        return replace(
            self, direction="undirected" if np.all(is_undirected) else "partly undirected"
        )

    def has_a_link_both_ways(self) -> bool:
        """Tell whether any link has its reverse. Search in parts; a pair falls in the same part."""
        part_of_link = (self.sources ^ self.targets).astype(np.uint8) % _PARTS
        for part in range(_PARTS):
            among = np.flatnonzero(part_of_link == part)
            sources, targets = self.sources[among], self.targets[among]
            low, high = np.minimum(sources, targets), np.maximum(sources, targets)
            links = _sorted_pairs(low, 2 * high + (sources < targets))  # the last bit is the way
            if (links[1:] ^ links[:-1] == 1).any():
                return True
        return False

    def undirected(self) -> "EdgeList":
        """Make every link go both ways, unless each already has its reverse."""
        degrees = np.bincount(self.sources), np.bincount(self.targets)
        if np.array_equal(*degrees) and np.array_equal(
            _sorted_pairs(self.sources, self.targets), _sorted_pairs(self.targets, self.sources)
        ):
            return self.stated(is_undirected=True)
        return self.both_ways()


def end_columns(names: Sequence[str], or_first: bool = True) -> tuple[int, int] | None:
    """Find the source's and the target's column: by name, or with no header the first two."""
    plain = [plain_name(name) for name in names]
    sources = [index for index, name in enumerate(plain) if _SOURCE.fullmatch(name)]
    targets = [index for index, name in enumerate(plain) if _TARGET.fullmatch(name)]
    named = (sources[0], targets[0]) if len(sources) == len(targets) == 1 else None
    if not named and not any(plain[1:]):  # No header, or a title alone.
        return (0, 1) if or_first else None
    first, second, *_ = [index for index, name in enumerate(plain) if name] * 2
    is_numbered = re.fullmatch(r"u v|(\D*)0 (\1)1|(\D*)1 (\3)2", f"{plain[first]} {plain[second]}")
    if named and is_numbered:  # as in u,v,start,end
        return None
    return (first, second) if is_numbered else named


def type_column(names: Sequence[str]) -> list[int]:
    """Find the column in which Gephi says whether each link is directed, if there is one."""
    return [index for index, name in enumerate(names) if plain_name(name) == "type"][:1]


def by_name(
    source: Input, by_id: Lookup, names: Sequence[Sequence[Any]], ids_are_names: bool = False
) -> Lookup:
    """Find a node by a name or label that it alone has, or else by its id; "id:7" is an id.

    Where ids are only positions, a name wins. Where users choose them too, a clash is refused.
    """

    def lookup(node: Any) -> int | None:
        text = str(node).strip()
        typed = text.removeprefix("label:")
        named = {
            n for column in names for n, name in enumerate(column) if name in (text, typed) and name
        }
        if not named and text.startswith("id:"):
            return by_id(text[3:]) if by_id(text) is None else by_id(text)
        if (with_id := by_id(text)) is None and len(named) > 1:
            raise source.error(f"has {len(named)} nodes named {text!r}; name one as id:ITS_ID")
        if named and with_id is not None and named != {with_id}:
            if ids_are_names and len(named) == 1:
                raise source.error(
                    f"has a node with the id {text!r}, and another with that label; "
                    f"write id:{text} or label:{text}"
                )
            taken = "label" if len(named) == 1 else "id"
            source.account.doubt(_ID_OR_LABEL.format(taken))
        return named.pop() if len(named) == 1 else with_id

    return lookup


def by_number(node: Any) -> int | None:
    """Find a node where they are numbered from 1."""
    return int(node) - 1 if re.fullmatch(r"[0-9]{1,18}", str(node).strip()) else None


def check_declared(source: Input, nodes: int, rows: int) -> None:
    """Refuse a small file that would fill the memory with nodes that it only counts."""
    if nodes > 2 * rows + _MOST_ISOLATED:
        raise source.error(
            f"declares {nodes:,} nodes, and at most {_MOST_ISOLATED:,} may have no link; "
            "correct the count, or list the links alone"
        )


def _sorted_pairs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.sort(first.astype(np.uint64) << np.uint64(32) | second)
