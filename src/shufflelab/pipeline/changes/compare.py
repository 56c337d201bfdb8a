"""Say in words how two builds' tables differ, for `diff` and `verify`. Rows are matched by name."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from shufflelab.base.units import counted
from shufflelab.pipeline.changes.stored import Stored
from shufflelab.results import tables

_NUMBERS = ["value", "low", "high"]
_ROW_NAMES = ["workload", "claim", "fact", "question", "study", "id"]
_SELF_EVIDENT = ("workload", "series", "metric", "source")
_MOST_ROWS = 12
_LAST_DIGIT = 1.001e-5  # of six
_NOISE = 1e-11
_OF_ERRORS = ("claims", "verdicts", "model_error", "points")
# A last digit can move a verdict's worst point, or a rounded estimate, by any amount.
_FRAGILE = ["at", "trials_needed", "why"]
# An error's interval stretches those of its points, and their last digits, by up to about this.
_MOST_WIDENING = 20


class Change(NamedTuple):
    """How one table differs; or a whole folder, if only one build has it."""

    name: str
    lines: list[str]
    old: pd.DataFrame | None = None
    new: pd.DataFrame | None = None
    flipped: int = 0
    moved: int = 0


def changes(old: Stored, new: Stored) -> list[Change]:
    """List what differs: the verdicts first."""
    by_name = {}
    folders = [{name.rpartition("/")[0] for name in stored} for stored in (old, new)]
    for name in sorted(old | new, key=lambda name: ("/" in name, name)):
        folder = name.rpartition("/")[0]
        if name not in old or name not in new:
            whole = f"{folder}/" if folder and folder in folders[0] ^ folders[1] else name
            by_name[whole] = Change(whole, ["new" if name in new else "gone"])
        elif old[name] != new[name]:
            by_name[name] = compare_table(name, old[name], new[name])
    return [change for change in by_name.values() if change.lines]


def tally(differences: Sequence[Change], revision: str) -> str:
    """Summarise the changes in one sentence."""
    if not differences:
        return f"The tables and verdicts are those of {revision}."
    flipped, moved = sum(c.flipped for c in differences), sum(c.moved for c in differences)
    verdicts, curves = counted(flipped, "verdict"), counted(moved, "curve")
    return f"Since {revision}: {verdicts} flipped, and {curves} moved."


def curve_columns(table: pd.DataFrame) -> tuple[list[str], str] | None:
    """Name the columns that tell a table's curves apart, and the one that they run along."""
    if not {"source", *_NUMBERS} <= set(table):
        return None
    along = "x" if "x" in table else table.columns[0]  # a sweep's metric runs along its first key
    return [column for column in table if column not in (along, *_NUMBERS)], along


def curve_name(keys: Sequence[str], values: Iterable[object]) -> str:
    """Name a curve by its cells in those columns.

    >>> curve_name(["subfiles", "metric", "at", "source"], [1200, "job_time", 2, "model"])
    'subfiles=1200, job_time, at=2, model'
    """
    cells = zip(keys, map(_text, values), strict=True)
    return ", ".join(cell if key in _SELF_EVIDENT else f"{key}={cell}" for key, cell in cells)


def compare_table(
    name: str, old_bytes: bytes, new_bytes: bytes, allow_rounding: bool = False
) -> Change:
    """Compare two files of the table at this path in figures/, given without its extension."""
    stem = name.rpartition("/")[2]
    try:
        old, new = tables.parse(old_bytes, stem), tables.parse(new_bytes, stem)
    except ValueError:
        return Change(name, ["differs, and one of the two cannot be read as a table"])
    if allow_rounding:
        old, new = _without_rounding(stem, old, new)
    lines = [
        f"{verb} the column {column}"
        for verb, one, other in (("gains", new, old), ("loses", old, new))
        for column in one.columns.difference(other.columns, sort=False)
    ]
    curves = curve_columns(new)
    if curves and not lines and all(map(_holds_numbers, (old, new))):
        lines, moved = _of_curves(old, new, *curves)
        # points.csv holds the metrics' tables again.
        if stem == "points" and lines:
            return Change(name, ["differs, as the tables of its metrics do"])
        return Change(name, lines, old, new, moved=moved)
    shared = [column for column in new if column in old]
    keys = [column for column in shared if column in _ROW_NAMES]
    if not keys or old.duplicated(keys).any() or new.duplicated(keys).any():
        return Change(name, [*lines, *_of_unnamed_rows(old[shared], new[shared])])
    before, after = (_by_name(table[shared], keys) for table in (old, new))
    if {"verdict", "error"} <= set(shared):
        flips = list(_flips(before, after))
        return Change(name, [*flips, *_other_verdicts(before, after), *lines], flipped=len(flips))
    if {"statement", "status"} <= set(shared):
        return Change(name, [*_of_findings(before, after), *lines])
    return Change(name, [*lines, *_at_most(list(_of_rows(before, after)))])


def _holds_numbers(table: pd.DataFrame) -> bool:
    return table.empty or set(_NUMBERS) <= set(table.select_dtypes("number"))


def _of_curves(
    old: pd.DataFrame, new: pd.DataFrame, keys: list[str], along: str
) -> tuple[list[str], int]:
    before, after = _curves(old, keys, along), _curves(new, keys, along)
    lines, moved = [], 0
    for name in after | before:
        if name not in before or name not in after:
            lines.append(f"{name}: {'new' if name in after else 'gone'}")
            continue
        one, other = before[name], after[name]
        shared = [x for x in other if x in one]
        a, b = (np.array([c[x] for x in shared]).reshape(-1, len(_NUMBERS)) for c in (one, other))
        words = []
        if (a[:, 0] != b[:, 0]).any():
            words.append(_movement(a, b, [f"{along} = {x}" for x, _ in shared]))
            moved += 1
        elif not np.array_equal(a, b, equal_nan=True):
            words.append("the same values, with other intervals")
        elif len(shared) < max(len(one), len(other)):
            words.append(
                f"the same at {counted(len(shared), 'point')}" if shared else "no shared x"
            )
        for curve, word in ((other, "new"), (one, "gone")):
            if extra := len(curve) - len(shared):
                words.append(f"{counted(extra, 'point')} {word}")
        if words:
            lines.append(f"{name}: {'; '.join(words)}")
    return lines, moved


def _curves(table: pd.DataFrame, keys: list[str], along: str) -> dict[str, dict]:
    """Return each curve's numbers by x and by occurrence, since a damaged table may repeat x."""
    curves: dict[str, dict] = {}
    seen: Counter[tuple[str, str]] = Counter()
    for *names, x, value, low, high in table[[*keys, along, *_NUMBERS]].itertuples(index=False):
        place = curve_name(keys, names), _text(x)
        curves.setdefault(place[0], {})[place[1], seen[place]] = value, low, high
        seen[place] += 1
    return curves


def _movement(old: np.ndarray, new: np.ndarray, places: Sequence[str]) -> str:
    """Describe the largest step between two arrays of value, low and high."""
    step = new[:, 0] - old[:, 0]
    worst = np.nan_to_num(abs(step), nan=np.inf).argmax()
    before, after = old[worst, 0], new[worst, 0]
    share = f" ({100 * step[worst] / before:+.3g}%)" if before else ""
    words = f"moved by up to {step[worst]:+.3g}{share}, at {places[worst]}"
    words += f": {_text(before)} → {_text(after)}"
    overlap = (old[:, 1] <= new[:, 2]) & (new[:, 1] <= old[:, 2])
    return f"{words}; the intervals overlap throughout" if overlap[step != 0].all() else words


Rows = dict[tuple[str, ...], dict[str, str]]


def _by_name(table: pd.DataFrame, keys: list[str]) -> Rows:
    keys = sorted(keys, key=_ROW_NAMES.index)
    return {
        tuple(_text(row[key]) for key in keys): {c: _text(row[c]) for c in row if c not in keys}
        for row in table.to_dict("records")
    }


def _flips(old: Rows, new: Rows) -> Iterator[str]:
    for name, row in new.items():
        if name in old and old[name]["verdict"] != row["verdict"]:
            verdict, error = (f"{old[name][c]} → {row[c]}" for c in ("verdict", "error"))
            yield f"{': '.join(name)}: {verdict} (error {error})"


def _other_verdicts(old: Rows, new: Rows) -> Iterator[str]:
    for one, other, word in ((new, old, "new"), (old, new, "gone")):
        workloads = {name[0] for name in other}
        whole: dict[str, Counter[str]] = {}
        for name, row in one.items():
            if name[0] not in workloads:
                whole.setdefault(name[0], Counter())[row["verdict"]] += 1
            elif name not in other:
                yield f"{': '.join(name)}: {word} ({row['verdict']})"
        for workload, counts in whole.items():
            yield f"{workload}: {word} ({', '.join(f'{v}: {n}' for v, n in counts.items())})"
    kept = [name for name in new if name in old and old[name]["verdict"] == new[name]["verdict"]]
    if moved := [name for name in kept if old[name] != new[name]]:
        columns = dict.fromkeys(c for n in moved for c in new[n] if old[n][c] != new[n][c])
        yield f"{counted(len(moved), 'verdict')} did not flip, but changed in: {', '.join(columns)}"


def _of_findings(old: Rows, new: Rows) -> Iterator[str]:
    """Compare the findings. Cells other than the status are long, so they are only named."""
    for name in new | old:
        if name not in old or name not in new:
            yield f"{name[0]}: {'new' if name in new else 'gone'} ({(old | new)[name]['status']})"
        elif old[name]["status"] != new[name]["status"]:
            yield f"{name[0]}: {old[name]['status']} → {new[name]['status']}"
        elif differing := [c for c in new[name] if old[name][c] != new[name][c]]:
            yield f"{name[0]}: the same status, with another {' and '.join(differing)}"


def _of_rows(old: Rows, new: Rows) -> Iterator[str]:
    for name in new | old:
        if name not in old or name not in new:
            yield f"{': '.join(name)}: {'new' if name in new else 'gone'}"
        elif differing := [c for c in new[name] if old[name][c] != new[name][c]]:
            cells = (f"{c} {old[name][c]} → {new[name][c]}" for c in differing)
            yield f"{': '.join(name)}: {'; '.join(cell.removeprefix('value ') for cell in cells)}"


def _of_unnamed_rows(old: pd.DataFrame, new: pd.DataFrame) -> list[str]:
    before, after = (Counter(",".join(map(_text, row)) for row in t.to_numpy()) for t in (old, new))
    return _at_most(
        [*(f"gone: {row}" for row in before - after), *(f"new: {row}" for row in after - before)]
    )


def _at_most(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_ROWS
    return lines if more <= 1 else [*lines[:_MOST_ROWS], f"and {more:,} more rows"]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return "(blank)" if np.isnan(cell) else f"{cell:.15g}"
    return str(cell) or "(blank)"


def _without_rounding(
    name: str, old: pd.DataFrame, new: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return two forms of a table, made equal wherever rounding could explain a difference.

    This looks past the last printed digit, which another processor may round the other way.
    """
    if old.shape != new.shape or list(old) != list(new):
        return old, new
    if "trials_needed" in new:
        old, new = old.drop(columns=_FRAGILE), new.drop(columns=_FRAGILE)
    # An error is a difference of two printed values, so it is only as exact as they are.
    slack = dict.fromkeys(new, 2 * _LAST_DIGIT if name in _OF_ERRORS else _NOISE)
    if name in _OF_ERRORS:
        slack |= dict.fromkeys(["low", "high"], _MOST_WIDENING * 2 * _LAST_DIGIT)
    columns = {
        column: np.where(
            _is_close(old[column], new[column], slack[column]), new[column], old[column]
        )
        for column in new
    }
    return pd.DataFrame(columns), new


def _is_close(old_cells: pd.Series, new_cells: pd.Series, slack: float) -> pd.Series:
    old, new = (
        pd.to_numeric(cells, errors="coerce").astype(float) for cells in (old_cells, new_cells)
    )
    # A count is printed in full, so it must match in full.
    counts_differ = (old % 1 == 0) & (new % 1 == 0) & ((old - new).abs() > 1)
    return ~counts_differ & np.isclose(old, new, rtol=_LAST_DIGIT, atol=slack)
