"""Print what race.py measured, and publish its Fig 6."""

from pathlib import Path
from types import SimpleNamespace

import pandas as pd
from matplotlib.figure import Figure
from sort_job import ASSIGNED, RECORD_BYTES, SERVERS

from shufflelab.base import files
from shufflelab.drawing.style import BLACK, BLUE, GREEN, save
from shufflelab.results import tables

HERE = Path(__file__).parent


def slow(reports: list[dict]) -> None:
    """Print the median Map time for each p."""
    runs = pd.DataFrame(reports).groupby("assigned")[["map_seconds", "subfiles", "maps"]].median()
    print(runs.round(2))
    print(
        f"p = 3 ends the Map phase {runs.map_seconds[2] / runs.map_seconds[3]:.2f} times as soon."
    )


def payload(reports: list[dict]) -> None:
    """Print the median payloads, and by how much they exceed the limit."""
    (row,) = _by_repeat(reports).itertuples()
    for name, size in (("balanced", row.balanced_bytes), ("packed", row.packed_bytes)):
        print(f"{name}: {size:,.0f} bytes, {size / row.limit_bytes - 1:.1%} over the limit")
    print(f"Packing took {row.packing_seconds:.2f} s.")


def map_time(reports: list[dict]) -> None:
    """Write the table, and draw the figure from it."""
    table = _by_repeat(reports)
    files.write(HERE / "map_time.csv", tables.to_csv(table))
    save(SimpleNamespace(draw=_draw), table, "", HERE / "map_time.png")
    print(table.round(2).to_string(index=False))


def _by_repeat(reports: list[dict]) -> pd.DataFrame:
    """The runs alternate: balanced, then packed."""
    runs = pd.DataFrame(reports)
    balanced, packed = (
        runs[first::2].groupby("repeat").median(numeric_only=True) for first in (0, 1)
    )
    seconds, r = runs.groupby("repeat").map_seconds, balanced.index.to_series()
    columns = {
        "subfiles": balanced.subfiles,
        "map_seconds": seconds.median(),
        "fastest": seconds.min(),
        "slowest": seconds.max(),
        "limit_bytes": RECORD_BYTES * (1 - r / SERVERS) / r,
        "balanced_bytes": balanced.payload_bytes,
        "packed_bytes": packed.payload_bytes,
        "packing_seconds": packed.encode_seconds - balanced.encode_seconds,
    }
    return pd.DataFrame(columns).reset_index()


def _draw(table: pd.DataFrame, _: str) -> Figure:
    figure = Figure()
    axes = figure.add_subplot(xlabel="Map phase (seconds)", ylabel="payload (MB)")
    axes.set_title(
        f"Fig 6, measured: {SERVERS} processes sort {RECORD_BYTES / 1e6:.0f} MB, p = {ASSIGNED}"
    )
    time = table.map_seconds
    axes.plot(time, table.limit_bytes / 1e6, "--", color=BLACK, linewidth=1, label="limit in N")
    spread = [time - table.fastest, table.slowest - time]
    style = {"markerfacecolor": "none", "linestyle": "none", "elinewidth": 0.9}
    for column, label, colour, marker in (
        ("balanced_bytes", "balanced split", GREEN, "^"),
        ("packed_bytes", "packed", BLUE, "o"),
    ):
        size = table[column] / 1e6
        axes.errorbar(time, size, xerr=spread, color=colour, marker=marker, label=label, **style)
    for row in table.itertuples():
        place = row.slowest, row.balanced_bytes / 1e6
        axes.annotate(f"r = {row.repeat}", place, xytext=(5, -2), textcoords="offset points")
    axes.set(xlim=(0, 1.12 * table.slowest.max()), ylim=(0, 1.1 * table.balanced_bytes.max() / 1e6))
    axes.legend()
    return figure
