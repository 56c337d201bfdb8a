"""A trace's kept rows, as numbers: what is put in time order, and then turned into requests."""

from typing import NamedTuple

import numpy as np


class Rows(NamedTuple):
    """Each array has an entry for each row, and is None where the trace has no such thing."""

    ids: np.ndarray
    sizes: np.ndarray | None = None
    """sizes[row, part]: the parts of a sum."""
    is_partial: np.ndarray | None = None
    """Marks the responses that did not carry their whole object."""
    is_fill: np.ndarray | None = None
    repeats: np.ndarray | None = None
    """Each row's first block, its blocks, and its requests."""
    times: np.ndarray | None = None
    """Each row's whole seconds and billionths."""

    @classmethod
    def of(cls, records: np.ndarray) -> "Rows":
        """Undo `records`."""
        return cls(**{name: records[name].copy() for name in records.dtype.names or ()})

    def records(self) -> np.ndarray:
        """Pack the arrays into one, with a record for each row."""
        columns = {name: values for name, values in self._asdict().items() if values is not None}
        fields = [(name, values.dtype, values.shape[1:]) for name, values in columns.items()]
        records = np.empty(len(self.ids), fields)
        for name, values in columns.items():
            records[name] = values
        return records

    def requests(self) -> np.ndarray:
        """Count the requests that each row stands for. A fill counts as 0."""
        counts = np.ones(len(self.ids), np.int64) if self.repeats is None else self.repeats[:, 2]
        return counts if self.is_fill is None else np.where(self.is_fill, 0, counts)
