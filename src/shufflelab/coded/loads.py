"""The values that a shuffle sends, by the name of its scheme."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from shufflelab.base.trials import Measurement, prefixed, section


class Loads(NamedTuple):
    """Each scheme's load: a number for one shuffle, or an array for many."""

    uncoded: Any
    equal: Any
    """The talk's coded scheme, in which each holder of some values sends an equal share."""
    balanced: Any
    """Ours, in which the shares are cut so that the parts of a packet match."""

    @classmethod
    def stacked(cls, shuffles: Iterable["Loads"]) -> "Loads":
        """Join several, along a new first axis."""
        return cls(*map(np.array, zip(*shuffles, strict=True)))

    @classmethod
    def stored_in(cls, measurements: Measurement, name: str) -> "Loads":
        """Undo `named`."""
        arrays = section(name, measurements)
        return cls(*(arrays[scheme] for scheme in cls._fields))

    def named(self, name: str) -> Measurement:
        """File the loads in a measurement, as `name.uncoded` and so on."""
        return prefixed(name, self._asdict())

    def at(self, index: Any) -> "Loads":
        """Index each scheme's array alike."""
        return Loads(*(loads[index] for loads in self))
