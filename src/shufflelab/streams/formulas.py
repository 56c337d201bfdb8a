"""The `model` rows of a stream's tables. Nothing is simulated."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shufflelab.config.stream import StreamConfig
from shufflelab.config.workload import StreamLikeConfig
from shufflelab.errors import InputError
from shufflelab.histograms import Frequencies
from shufflelab.streams import model
from shufflelab.streams.merging import disk_pairs
from shufflelab.streams.probes import Probes
from shufflelab.streams.sampling import frequencies
from shufflelab.tables import join, rows
from shufflelab.trials import Trials

Curves = Iterator[pd.DataFrame]
USUAL_PAIR_BYTES = 16
"""What `disk_io` takes a key and its value to be, if the workload does not say."""


def model_table(
    workload: StreamConfig, trials: Trials, figure: str, x: ArrayLike | None = None
) -> pd.DataFrame:
    """Give a generated stream's formulas for one figure: at x, or else the build's own rows."""
    stream = frequencies(workload, trials)
    return StreamFormulas(workload, stream, Probes.of(workload, stream), x).table(figure)


class StreamFormulas:
    """Each figure is a method.

    At the probes, a rate is its mean over each bin, since that is what a simulation measures.
    At a given x, it is the formula's value there.
    """

    figures: tuple[str, ...] = ("uniqueness", "seen", "lru_time", "lru_size", "spill", "disk_io")

    def __init__(
        self,
        workload: StreamLikeConfig,
        stream: Frequencies,
        probes: Probes,
        x: ArrayLike | None = None,
    ) -> None:
        self.stream, self.probes = stream, probes
        self.pair_bytes = workload.pair_bytes or USUAL_PAIR_BYTES
        self.x = None if x is None else _numbers(x)

    def table(self, figure: str) -> pd.DataFrame:
        """Give one figure's rows."""
        if figure not in self.figures:
            raise InputError(f"{figure!r} is not a figure here; they are {', '.join(self.figures)}")
        return join(*getattr(self, figure)())

    def uniqueness(self) -> Curves:
        """p(t), which is the miss rate of a cache that never fills."""
        yield rows("uniqueness", "model", *self._miss_rate(self.stream.items))

    def seen(self) -> Curves:
        """f(t)/n."""
        x, t = self.moments()
        yield rows("seen", "model", x, model.seen(self.stream, t) / self.stream.population)

    def lru_time(self) -> Curves:
        """The miss rate, for a few sizes."""
        for size in self.probes.followed_sizes:
            yield rows(f"C={size}", "model", *self._miss_rate(model.time_to_see(self.stream, size)))

    def lru_size(self) -> Curves:
        """The miss ratio of the run, after any warm-up."""
        sizes, warmup = self.sizes(self.probes.cache_sizes), int(self.probes.warmup)
        yield rows("lru", "model", sizes, model.miss_ratio(self.stream, sizes, warmup))
        yield rows("che", "model", sizes, model.che_miss_ratio(self.stream, sizes))

    def spill(self) -> Curves:
        """L, in pairs."""
        stream, m = self.stream, self.sizes(self.probes.buffers)
        yield rows("spill", "model", m, model.spill(partial(model.seen, stream), stream.items, m))
        yield rows("as_transcribed", "model", m, model.spill_as_transcribed(stream, m))
        yield rows("linear_ratio", "model", m, model.linear_ratio_spill(stream, m))

    def disk_io(self) -> Curves:
        """W, in bytes."""
        return map(self.as_disk_io, self.spill())

    def as_disk_io(self, spill: pd.DataFrame) -> pd.DataFrame:
        """Turn a curve of L, in pairs, into one of W, in bytes."""
        numbers = ["value", "low", "high"]
        pairs = disk_pairs(self.stream.items, self.stream.distinct, spill[numbers].T)
        return spill.assign(**dict(zip(numbers, self.pair_bytes * pairs, strict=True)))

    def moments(self) -> tuple[np.ndarray, np.ndarray]:
        """Give x, as fractions of the stream, and the times that it stands for."""
        if self.x is None:
            return self.probes.edges, self.probes.times
        if self.x.min() < 0 or self.x.max() > 1:
            raise InputError("this figure's x is t/T, so it must lie between 0 and 1")
        return self.x, self.x * self.stream.items

    def sizes(self, usual: np.ndarray) -> np.ndarray:
        """Give x, as sizes."""
        if self.x is not None and self.x.min() < 1:
            raise InputError("this figure's x is a size, so it must be at least 1")
        return usual if self.x is None else self.x

    def _miss_rate(self, fills_at: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        x, t = self.moments()
        if self.x is None:
            return self.probes.middles, np.diff(model.misses(self.stream, fills_at, t)) / np.diff(t)
        return x, model.uniqueness(self.stream, np.minimum(t, fills_at))


def _numbers(x: ArrayLike) -> np.ndarray:
    try:
        numbers = np.array(x, float, ndmin=1)
    except (TypeError, ValueError):
        numbers = np.array([])
    if numbers.ndim > 1 or not numbers.size or not np.isfinite(numbers).all():
        raise InputError(f"x is {x!r:.60}; give a finite number, or a list of them")
    return numbers
