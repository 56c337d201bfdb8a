"""Compare a stored build with a fresh one."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from shufflelab import tables
from shufflelab.files import checksum
from shufflelab.pipeline import manifest
from shufflelab.pipeline.layout import CLAIMS, FIGURES, FINDINGS, MANIFEST

# Tables print six digits, and another processor may round the last the other way.
_LAST_DIGIT = 1.001e-5
# Other code may give the same results, and other software is allowed for.
_COMPARED_APART = {"artifacts", "left_over", "code", "environment"}
# The columns that name a row, and the one that holds its outcome.
_OUTCOMES = {CLAIMS: (["claim", "workload"], "verdict"), FINDINGS: (["id"], "status")}
# A last digit can move a verdict's worst point, or a rounded estimate, by any amount.
_FRAGILE = ["at", "trials_needed", "why"]
# An error's interval stretches those of its points, and their last digits, by up to about this.
_MOST_WIDENING = 20


class Verification:
    """What differs between the artifacts in two folders."""

    def __init__(self, stored: Path, fresh: Path) -> None:
        self._stored, self._fresh = stored, fresh
        self._old, self._new = (manifest.read(folder / MANIFEST) for folder in (stored, fresh))
        self.paths = list(self._new["artifacts"])
        self.tables = [path for path in self.paths if path.endswith(".csv")]
        self.same_bytes_expected = self._old.get("environment") == self._new["environment"]
        found = (p.relative_to(stored) for p in (stored / FIGURES).rglob("[!.]*") if p.is_file())
        self.others = sorted(set(found) - {MANIFEST, *map(Path, self.paths)})
        """The files in figures/ that this config does not make."""

    def differences(self) -> Iterator[str]:
        """Describe each artifact that is missing, stale or changed, and each false record."""
        listed = self._old.get("artifacts", {})
        for path in self.paths:
            if not (self._stored / path).is_file():
                yield f"{path}: missing"
                continue
            now = self._new["artifacts"][path] | {"sha256": checksum(self._stored / path)}
            identical = now == self._new["artifacts"][path]
            if not identical and path in self.tables and (found := [*self._in_table(path)]):
                yield from (f"{path}: {difference}" for difference in found)
            elif listed.get(path) != now:
                yield f"{path}: not the file that the manifest lists"
            elif self.same_bytes_expected and not identical:
                yield f"{path}: differs from a fresh one"
        yield from (f"{p}: in the manifest, but not made" for p in listed if p not in self.paths)
        for key in sorted({*self._old, *self._new} - _COMPARED_APART):
            if (self._old.get(key) or 0) != (self._new.get(key) or 0):
                yield f"{MANIFEST}: `{key}` is not what the config gives"
        known = {Path(path).parent for path in [*self.paths, *self._old.get("left_over", {})]}
        for folder in sorted({FIGURES / p.parts[1] for p in self.others if p.parts[2:]} - known):
            yield f"{folder}/: no build made this folder; move it out of {FIGURES}/"

    def _in_table(self, path: str) -> Iterator[str]:
        try:
            stored, fresh = (tables.read(folder / path) for folder in (self._stored, self._fresh))
        except ValueError:
            yield "cannot be read as a table"
            return
        if list(stored.columns) != list(fresh.columns):
            yield f"has the columns {', '.join(stored.columns)}, not {', '.join(fresh.columns)}"
            return
        if Path(path) in _OUTCOMES:
            names, outcome = _OUTCOMES[Path(path)]
            both = stored.merge(fresh, "outer", names).astype(object).fillna("absent")
            for *name, old, new in both[[*names, f"{outcome}_x", f"{outcome}_y"]].to_numpy():
                if old != new:
                    yield f"{', on '.join(name)}: stored {old}, now {new}"
            stored, fresh = (table.drop(columns=outcome) for table in (stored, fresh))
        if "trials_needed" in fresh:
            stored, fresh = (table.drop(columns=_FRAGILE) for table in (stored, fresh))
        if len(stored) != len(fresh):
            yield f"has {len(stored)} rows, and a fresh one {len(fresh)}"
            return
        # An error is a difference of two printed values, so it is only as exact as they are.
        of_errors = Path(path).stem in ("claims", "verdicts", "model_error", "points")
        slack = 2 * _LAST_DIGIT if of_errors else 1e-11
        widened = dict.fromkeys(["low", "high"], _MOST_WIDENING * slack) if of_errors else {}
        found = (_in_column(stored[c], fresh[c], widened.get(c, slack)) for c in fresh)
        yield from filter(None, found)


def _in_column(stored: pd.Series, fresh: pd.Series, slack: float) -> str:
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
