"""Compare a stored build with a fresh one."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from shufflelab import tables
from shufflelab.files import checksum
from shufflelab.pipeline import manifest
from shufflelab.pipeline.layout import CLAIMS, MANIFEST

# Tables print six digits, and another processor may round the last the other way.
_LAST_DIGIT = 1.001e-5


class Comparison:
    """What differs between the artifacts in two folders."""

    def __init__(self, stored: Path, fresh: Path) -> None:
        self._stored, self._fresh = stored, fresh
        self._manifests = [manifest.read(folder / MANIFEST) for folder in (stored, fresh)]
        self.paths = list(self._manifests[1]["artifacts"])
        self.tables = [path for path in self.paths if path.endswith(".csv")]

    @property
    def same_bytes_expected(self) -> bool:
        """Whether the pictures can be compared: the same software drew the same tables."""
        stored, fresh = (found.get("environment") for found in self._manifests)
        return stored == fresh and all(map(self._identical, self.tables))

    def differences(self) -> Iterator[str]:
        """Describe each artifact that is missing, stale or changed."""
        vouched = manifest.checksums(self._manifests[0])
        by_bytes = self.same_bytes_expected
        for path in self.paths:
            if not (self._stored / path).is_file():
                yield f"{path}: missing"
            elif path in self.tables and (found := list(self._table_differences(path))):
                yield from (f"{path}: {difference}" for difference in found)
            elif vouched.get(path) != checksum(self._stored / path):
                yield f"{path}: not the file that the manifest lists"
            elif by_bytes and not self._identical(path):
                yield f"{path}: differs from a fresh one"

    def _identical(self, path: str) -> bool:
        stored = self._stored / path
        return stored.is_file() and checksum(stored) == checksum(self._fresh / path)

    def _table_differences(self, path: str) -> Iterator[str]:
        if self._identical(path):
            return
        try:
            stored, fresh = (tables.read(folder / path) for folder in (self._stored, self._fresh))
        except ValueError:
            yield "cannot be read as a table"
            return
        if list(stored.columns) != list(fresh.columns):
            yield f"has the columns {', '.join(stored.columns)}, not {', '.join(fresh.columns)}"
        elif Path(path) == CLAIMS:
            yield from _verdict_differences(stored, fresh)
        elif len(stored) != len(fresh):
            yield f"has {len(stored)} rows, and a fresh one {len(fresh)}"
        else:
            yield from filter(None, (_column_difference(stored[c], fresh[c]) for c in fresh))


def _verdict_differences(stored: pd.DataFrame, fresh: pd.DataFrame) -> Iterator[str]:
    both = stored.merge(fresh, "outer", ["claim", "workload"], suffixes=("", "_fresh"))
    before, after = both.verdict.fillna("absent"), both.verdict_fresh.fillna("absent")
    for row in both.index[before != after]:
        yield f"{both.claim[row]}, on {both.workload[row]}: stored {before[row]}, now {after[row]}"
    shared = both[(before != "absent") & (after != "absent")]
    for column in ("error", "tolerance"):
        # An error is a difference of two printed values, so it is only as exact as they are.
        found = _column_difference(shared[column], shared[f"{column}_fresh"], 2 * _LAST_DIGIT)
        yield from filter(None, [found])


def _column_difference(stored: pd.Series, fresh: pd.Series, slack: float = 1e-11) -> str:
    old, new = (pd.to_numeric(c, errors="coerce").astype(float) for c in (stored, fresh))
    same_text = (stored == fresh) | (stored.isna() & fresh.isna())
    # A count is printed in full, so it must match in full.
    counts = (old % 1 == 0) & (new % 1 == 0) & ((old - new).abs() > 1)
    differs = ~(same_text | (np.isclose(old, new, rtol=_LAST_DIGIT, atol=slack) & ~counts))
    if not differs.any():
        return ""
    gap = (old - new).abs()[differs]
    row = gap.fillna(np.inf).idxmax()
    amount = "" if np.isnan(gap[row]) else f", by up to {gap[row]:.3g}"
    return (
        f"{stored.name} differs in {differs.sum()} of {len(differs)} rows{amount} "
        f"(stored {stored[row]}, now {fresh[row]})"
    )
