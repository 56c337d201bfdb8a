"""The tables behind the figures: `series,source,x,value,low,high`."""

import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
import scipy  # it loads each part on first use
from numpy.typing import ArrayLike

from shufflelab.results.spans import Span

Source = Literal["model", "simulated", "recorded"]
Tables = Mapping[str, pd.DataFrame]
"""One workload's tables, by figure name; `summary` holds its facts."""

MEASURED: tuple[Source, ...] = ("simulated", "recorded")
COLUMNS = ["series", "source", "x", "value", "low", "high"]
_NAMES = ("series", "workload", "claim", "study", "name")
CONFIDENCE = 0.95
# If no trial of k showed some event, its chance may still be this over k: −log(2.5%).
UNSEEN = -np.log((1 - CONFIDENCE) / 2)
Range = tuple[ArrayLike, ArrayLike]
# Apostrophes of the text's own count too, so that the guard can be undone exactly.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)


def rows(
    series: str,
    source: Source,
    x: ArrayLike,
    value: ArrayLike,
    margin: ArrayLike = np.nan,
    within: Range = (-np.inf, np.inf),
) -> pd.DataFrame:
    """Lay out one curve, with intervals cut to what is possible. An undefined point is left out."""
    x, value, margin = np.broadcast_arrays(*np.atleast_1d(x, value, margin))
    with np.errstate(invalid="ignore"):
        low = np.maximum(value - margin, np.minimum(within[0], value))
        high = np.minimum(value + margin, np.maximum(within[1], value))
    kept = np.flatnonzero(np.isfinite(value))
    numbers = (column[kept].astype(float) for column in (x, value, low, high))
    return pd.DataFrame(dict(zip(COLUMNS, (series, source, *numbers), strict=True)), index=kept)


def mean_rows(
    series: str,
    source: Source,
    x: ArrayLike,
    samples: np.ndarray,
    step: ArrayLike = 0,
    within: Range = (-np.inf, np.inf),
) -> pd.DataFrame:
    """Average samples[trial, point] over the trials, with Student's interval.

    `step` is what one event, such as one more miss, does to a trial's sample. The interval leaves
    room for such events though no trial had one, so trials that agree do not close it.
    """
    return rows(series, source, x, samples.mean(axis=0), _margin(samples, step), within)


def share_rows(
    series: str, source: Source, x: ArrayLike, counts: np.ndarray, out_of: np.ndarray
) -> pd.DataFrame:
    """Average counts[trial, point] / out_of[trial, point], a share from 0 to 1."""
    return mean_rows(series, source, x, counts / out_of, 1 / out_of.mean(axis=0), (0, 1))


def ratio_rows(
    series: str,
    source: Source,
    x: ArrayLike,
    totals: np.ndarray,
    counts: np.ndarray,
    unit: float = 1,
    within: Range = (0, np.inf),
    fading: bool = False,
) -> pd.DataFrame:
    """Average, over all trials' samples, a whole number that each takes counts[trial, point] times.

    The interval is the delta method's, for a ratio of means. A point may have missed a rare, large
    sample, so its step is the largest surprise that any trial had at any point. If large samples
    come early, as hubs do among new nodes, `fading` looks only at this point and later ones.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = totals.sum(axis=0) / counts.sum(axis=0)
        surprises = totals - ratio * counts
        largest = np.fmax.reduce(np.abs(surprises), initial=1)
        step = np.maximum.accumulate(largest[::-1])[::-1] if fading else largest.max()
        margin = _margin(surprises, step) / counts.mean(axis=0)
    return rows(series, source, x, ratio / unit, margin / unit, within)


def spanning(curve: pd.DataFrame, spans: Sequence[Span]) -> pd.DataFrame:
    """Add a span to each point of a new curve. That column is not stored."""
    return curve.assign(span=pd.Series(spans, dtype=object)[curve.index])


def join(*parts: pd.DataFrame) -> pd.DataFrame:
    """Put curves into one table."""
    return pd.concat(parts, ignore_index=True)


def by_series(table: pd.DataFrame) -> pd.DataFrame:
    """Keep each series' rows together, in the order of their first rows."""
    order = np.argsort(pd.factorize(table.series)[0], kind="stable")
    return table.iloc[order].reset_index(drop=True)


def curve(table: pd.DataFrame, series: str, source: Source) -> pd.DataFrame:
    """Pick one curve, indexed by x."""
    return table[(table.series == series) & (table.source == source)].set_index("x")


def summary(**facts: object) -> pd.DataFrame:
    """Lay out a workload's facts as `fact,value`."""
    values = [format_number(v) if isinstance(v, float) else str(v) for v in facts.values()]
    return pd.DataFrame({"fact": list(facts), "value": values})


def summary_text(tables: Tables) -> dict[str, str]:
    """Return a workload's facts as they are printed. `Facts.read` gives them their types."""
    return dict(zip(tables["summary"].fact, tables["summary"].value.astype(str), strict=True))


def format_number(number: float) -> str:
    """Keep six digits, or every digit of the whole part. Below 1e-12 is rounding noise.

    >>> [format_number(x) for x in (2 / 3, 6_800_000_001.0, -1e-17)]
    ['0.666667', '6800000001', '0']
    """
    number = round(number, 12) + 0.0
    return f"{number:.6g}" if abs(number) < 1e5 else f"{number:.0f}"


def to_csv(table: pd.DataFrame) -> str:
    """Print a table as it is stored. Text that looks like a formula gets a leading apostrophe."""
    guarded = _with_text(table.drop(columns="span", errors="ignore"), as_text)
    return guarded.to_csv(index=False, float_format=format_number, lineterminator="\n")


def to_files(tables: Tables) -> dict[str, bytes]:
    """Print each table, under the name of its file."""
    return {f"{name}.csv": to_csv(table).encode() for name, table in tables.items()}


def read(path: Path) -> pd.DataFrame:
    """Read a stored table. Names come back as typed, even `NA`, `007` or `=1+1`."""
    return parse(path.read_bytes(), path.stem)


def parse(stored: bytes, name: str) -> pd.DataFrame:
    """Read the table of that name from its file's bytes."""
    how: dict[str, Any] = {"dtype": dict.fromkeys(_NAMES, str), "na_values": [""]}
    if name == "summary":
        how = {"dtype": str}
    return _with_text(pd.read_csv(io.BytesIO(stored), keep_default_na=False, **how), as_typed)


def as_stored(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """Return a table as it would be read back, rounded to its printed digits, with any spans."""
    stored = parse(to_csv(table).encode(), name)
    return stored.assign(span=table.span.to_numpy()) if "span" in table else stored


def as_text(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would take for a formula.

    >>> [as_text(cell) for cell in ("=1+1", "a=b", "-3")]
    ["'=1+1", 'a=b', '-3']
    """
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def as_typed(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def _with_text(table: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    def changes(cells: Iterable[object]) -> dict[str, str]:
        return {
            cell: change(cell) for cell in cells if isinstance(cell, str) and change(cell) != cell
        }

    if renamed := changes(table.columns):
        table = table.rename(columns=renamed)
    for name, dtype in table.dtypes.items():
        if dtype.kind == "O" and (changed := changes(table[name].unique())):
            table = table.assign(**{str(name): table[name].replace(changed)})
    return table


def student_quantile(trials: int, points: int = 1) -> float:
    """Return the half-width, in standard errors, that covers all points at once (Bonferroni)."""
    return float(scipy.special.stdtrit(trials - 1, 1 - (1 - CONFIDENCE) / (2 * points)))


def _margin(samples: np.ndarray, step: ArrayLike) -> np.ndarray:
    trials = len(samples)
    if trials < 2:
        return np.full(samples.shape[1:], np.nan)
    students = student_quantile(trials) * samples.std(axis=0, ddof=1) / np.sqrt(trials)
    return np.hypot(students, UNSEEN * np.asarray(step) / trials)
