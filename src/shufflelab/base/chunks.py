"""A piece of a trace, as readers yield it to simulations."""

from typing import NamedTuple

import numpy as np


class Chunk(NamedTuple):
    """One or more consecutive accesses of a trace, as arrays with an entry for each."""

    ids: np.ndarray
    """Each access's key, as a uint32. The trace's keys are numbered consecutively from 0."""
    sizes: np.ndarray | None
    """Each access's size in bytes, as an int64. None if the trace has no sizes."""
    fills: np.ndarray | None = None
    """True for a fill: a write that caches its key, and is not a request. None means no fills."""

    def of_requests(self, values: np.ndarray) -> np.ndarray:
        """Filter an array with an entry for each access, dropping the entries of the fills."""
        return values if self.fills is None else values[~self.fills]
