"""Draw a command's answer, for --plot."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from shufflelab.base.histograms import Degrees
from shufflelab.crawl import figures as crawl_figures
from shufflelab.crawl import model
from shufflelab.crawl.simulators.crawler import Crawl
from shufflelab.drawing.plot import Plot
from shufflelab.drawing.style import save
from shufflelab.results.figures import Drawing
from shufflelab.results.tables import Source, join, rows
from shufflelab.streams import figures
from shufflelab.streams.other_models.eviction_model import MISS_RATIOS

_MODELS = {"model": "", "che": "che", "locality": "locality"}
_MODELS |= {f"model_{policy}": policy for policy in MISS_RATIOS}
_POINTS = 60


def lru(columns: Mapping[str, Any], in_bytes: bool, files: Sequence[Path], path: Path) -> None:
    """Draw every miss ratio of the table against its sizes."""
    if not in_bytes:
        columns = {name: values for name, values in columns.items() if name != "byte_miss_ratio"}
    figure, main = (figures.lru_bytes, "requests") if in_bytes else (figures.lru_size, "lru")
    _draw(figure.drawing, columns, "size", "miss_ratio", {"": main, "byte": "bytes"}, files, path)


def spill(columns: Mapping[str, Any], files: Sequence[Path], path: Path) -> None:
    """Draw the table's pairs against its buffers."""
    _draw(figures.spill.drawing, columns, "buffer", "pairs", {"": "spill"}, files, path)


def frontier(done: Crawl | None, degrees: Degrees, order: str, file: Path, path: Path) -> None:
    """Draw the frontier of one crawl, beside the model for these degrees where it applies."""
    t = np.unique(np.linspace(0, degrees.destinations.items, _POINTS + 1).round())
    curves = [rows(order, "model", [], [])]
    if model.peak_frontier(degrees, order) is not None:
        curves.append(rows(order, "model", t, model.FRONTIERS[order](degrees, t)))
    if done:
        timeline = done.timeline()
        highest = timeline.joined_at[timeline.frontier(timeline.joined_at).argsort()[-1:]]
        t = np.union1d(t, highest)
        curves.append(rows(order, "recorded", t, timeline.frontier(t)))
    usual = crawl_figures.frontier.drawing
    assert isinstance(usual, Plot)
    plot = replace(usual, x_label="links followed", y_label="nodes in the frontier")
    save(plot, join(*curves), file.name, path, [file])


def _draw(
    plot: Drawing,
    columns: Mapping[str, Any],
    x: str,
    quantity: str,
    series_names: Mapping[str, str],
    files: Sequence[Path],
    path: Path,
) -> None:
    """A column is named for its series and its quantity, as in fifo_miss_ratio."""
    sizes, first = np.unique(columns[x], return_index=True)
    curves = []
    for name, values in columns.items():
        if name.endswith(quantity):
            prefix = name.removesuffix(quantity).rstrip("_")
            source: Source = "model" if prefix in _MODELS else "recorded"
            series = _MODELS.get(prefix, prefix)
            curves.append(
                rows(series_names.get(series, series), source, sizes, np.asarray(values)[first])
            )
    save(plot, join(*curves), ", ".join(file.name for file in files[:3]), path, files)
