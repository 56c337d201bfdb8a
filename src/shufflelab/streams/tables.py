"""A stream's tables: each model beside its measurements."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shufflelab.config.stream import StreamConfig
from shufflelab.histograms import Frequencies, Gaps
from shufflelab.spans import Span
from shufflelab.streams import locality, model, sized_model
from shufflelab.streams.answers_table import answers
from shufflelab.streams.formulas import Curves, StreamFormulas
from shufflelab.streams.probes import Probes
from shufflelab.tables import (
    MEASURED,
    Source,
    Tables,
    join,
    mean_rows,
    rows,
    share_rows,
    spanning,
    summary,
)
from shufflelab.trials import Measurement, section

NO_MODEL_WITH_FILLS = (
    "Theorem 3 has no place for fills, so the cache's figures show the recorded order alone. "
    "The other figures are of the requests."
)


def tabulate(workload: StreamConfig, found: Measurement, trials: int) -> Tables:
    """Lay out every figure's table."""
    stream, probes = (
        Frequencies(**section("frequencies", found)),
        Probes(**section("probes", found)),
    )
    formulas = StreamFormulas(workload, stream, probes)
    tables = StreamTables(formulas, found).all()
    facts: dict[str, object] = {"kind": "stream", "keys": stream.population}
    if workload.frequency:
        facts["origin"] = workload.frequency.describe()
    else:
        facts |= {"origin": workload.file_label, **section("reading", found)}
        facts["recorded_trials"] = "exact"
    if stream.distinct < stream.population:
        facts["note"] = (
            f"Only {stream.distinct:,} of the {stream.population:,} keys occur; "
            "the others have a count of 0."
        )
    if workload.fill:
        facts["note"] = f"{facts.get('note', '')} {NO_MODEL_WITH_FILLS}".strip()
        for figure in "lru_time", "lru_size":
            tables[figure] = tables[figure].query("source == 'recorded'").reset_index(drop=True)
    asked = probes.asked_sizes.tolist()
    if sized := section("bytes", found):
        tables["lru_bytes"] = join(*_lru_bytes(sized, int(probes.warmup)))
        facts["distinct_bytes"] = int(sized["sizes"].sum())
        asked += sized["asked"].tolist()
    tables["summary"] = summary(**facts, **stream_facts(formulas), trials=trials)
    return tables | {"answers": answers(workload, asked, tables, found)}


def stream_facts(formulas: StreamFormulas) -> dict[str, int]:
    """Give the facts that streams and graphs share."""
    stream = formulas.stream
    return {
        "items": stream.items,
        "distinct_keys": stream.distinct,
        "top_frequency": int(stream.frequency[-1]),
        "warmup": int(formulas.probes.warmup),
        "pair_bytes": formulas.pair_bytes,
    }


class StreamTables:
    """Each figure of the formulas is a method here too, which gives what was measured of it."""

    def __init__(self, formulas: StreamFormulas, found: Measurement) -> None:
        self.formulas, self.found = formulas, found
        self.stream, self.probes = formulas.stream, formulas.probes
        self.gaps = Gaps(**gaps) if (gaps := section("gaps", found)) else None

    def all(self, figures: tuple[str, ...] = ()) -> dict[str, pd.DataFrame]:
        """Give the tables of these figures, or else of all."""
        return {
            figure: _by_series(join(self.formulas.table(figure), *getattr(self, figure)()))
            for figure in figures or self.formulas.figures
        }

    def sources(self) -> Iterator[tuple[Source, Measurement]]:
        """Give the trials of each source that was measured."""
        return ((source, m) for source in MEASURED if (m := section(source, self.found)))

    def over_bins(
        self, starts: ArrayLike | None = None, samples_by: Callable | None = None
    ) -> list[Span]:
        """Give the spans of the bins; or of stretches of them, from these first bins."""
        times = self.probes.times
        edges = (times if starts is None else times[np.append(starts, -1)]) / times[-1]
        by_share = samples_by and (lambda x: samples_by(x * times[-1]))
        return [Span(start, stop, by_share) for start, stop in pairwise(edges)]

    def at_edges(self) -> list[Span]:
        """Give the moments that the bins' edges stand for, which are whole items."""
        return [Span(x, x) for x in self.probes.times / self.probes.times[-1]]

    def uniqueness(self) -> Curves:
        """The share of each bin's items that are new."""
        for source, trials in self.sources():
            new, items = np.diff(trials["seen"]), np.diff(trials["times"])
            shares = share_rows("uniqueness", source, self.probes.middles, new, items)
            yield spanning(shares, self.over_bins())

    def seen(self) -> Curves:
        """The share of the keys seen."""
        for source, trials in self.sources():
            seen, times, keys = trials["seen"], trials["times"], trials["keys"]
            fewest = np.maximum(seen[:, -1:] - (times[:, -1:] - times), times > 0) / keys
            most = np.minimum(seen[:, -1:], times) / keys
            possible = fewest.min(axis=0), most.max(axis=0)
            x, step = self.probes.edges, 1 / keys.mean()
            yield spanning(
                mean_rows("seen", source, x, seen / keys, step, possible), self.at_edges()
            )

    def lru_time(self) -> Curves:
        """The miss rate in each bin, for a few sizes."""
        for index, size in enumerate(self.probes.followed_sizes):
            for source, trials in self.sources():
                misses, items = (
                    np.diff(trials["running_misses"][:, index]),
                    np.diff(trials["times"]),
                )
                shares = share_rows(f"C={size}", source, self.probes.middles, misses, items)
                yield spanning(shares, self.over_bins())

    def lru_size(self) -> Curves:
        """The miss ratio of the run, after any warm-up, under every policy that was run."""
        sizes, warmup = self.probes.cache_sizes, int(self.probes.warmup)
        if self.gaps:
            predicted = locality.miss_ratio(self.stream, self.gaps, sizes, warmup)
            yield rows("locality", "model", sizes, predicted)
        for source, trials in self.sources():
            for policy, misses in section("misses", trials).items():
                yield share_rows(policy, source, sizes, misses, trials["times"][:, -1:] - warmup)

    def spill(self) -> Curves:
        """L, in pairs."""
        m = self.probes.buffers
        for source, trials in self.sources():
            possible = trials["seen"][:, -1].min(), trials["times"][:, -1].max()
            yield mean_rows("spill", source, m, trials["pairs"], 1, possible)
        if self.gaps:
            footprint = partial(locality.footprint, self.stream, self.gaps)
            yield rows("locality", "model", m, model.spill(footprint, self.stream.items, m))

    def disk_io(self) -> Curves:
        """W, in bytes."""
        return map(self.formulas.as_disk_io, self.spill())


def _by_series(table: pd.DataFrame) -> pd.DataFrame:
    """Keep each series' rows together, in the order of their first rows."""
    return table.iloc[np.argsort(pd.factorize(table.series)[0], kind="stable")].reset_index(
        drop=True
    )


def _lru_bytes(sized: Measurement, warmup: int) -> Curves:
    capacities = sized["capacities"]
    if "simulated" not in sized:  # with fills
        for series, ratios in zip(("requests", "bytes"), sized["recorded"][0], strict=True):
            yield rows(series, "recorded", capacities, ratios)
        return
    predicted = sized_model.miss_ratios(sized["counts"], sized["sizes"], capacities, warmup)
    step = 1 / (sized["counts"].sum() - warmup)
    for index, series in enumerate(("requests", "bytes")):
        yield rows(series, "model", capacities, predicted[index])
        for source in MEASURED:
            yield mean_rows(series, source, capacities, sized[source][:, index], step, (0, 1))
