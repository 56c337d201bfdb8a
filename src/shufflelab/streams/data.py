"""What a stream's figures are made from: its frequencies, its probes, and any trials."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from shufflelab.base.errors import InputError
from shufflelab.base.histograms import Frequencies, Gaps
from shufflelab.base.trials import Measurement, section
from shufflelab.results.spans import Span
from shufflelab.results.tables import MEASURED, Source
from shufflelab.streams.answers.questions import StreamLikeConfig
from shufflelab.streams.other_models.burst_model import Bursts
from shufflelab.streams.simulators.probes import Probes

USUAL_PAIR_BYTES = 16
"""What `disk_io` takes a key and its value to be, if the workload does not say."""
_MOST_MODELLED = 200


@dataclass(frozen=True, kw_only=True)
class StreamData:
    """With no measurements, a figure has its models alone.

    At the probes, a model's rate is its mean over each bin, since that is what a simulation
    measures. At a given `x`, it is the formula's value there.
    """

    config: StreamLikeConfig
    stream: Frequencies
    probes: Probes
    measurements: Measurement = field(default_factory=dict)
    x: np.ndarray | None = None
    has_fills: bool = False
    """Neither the models nor a shuffle can handle fills, so a cache has only its recorded curve."""
    bursts: Bursts | None = None
    trial_histograms: Sequence[Frequencies] = ()
    """Every trial's frequencies, if they may differ. `stream` is then their mean."""

    def mean(
        self, predict: Callable[["StreamData"], ArrayLike], most: int = _MOST_MODELLED
    ) -> np.ndarray:
        """Evaluate a model on each trial's own frequencies, and average it as the trials are.

        Past `most` trials, those of the nearest lengths are pooled.
        """
        if not self.trial_histograms:
            return np.asarray(predict(self))
        by_length = sorted(self.trial_histograms, key=lambda stream: stream.items)
        pools = np.array_split(np.arange(len(by_length)), min(most, len(by_length)))
        streams = (Frequencies.mean(by_length[pool[0] : pool[-1] + 1]) for pool in pools)
        parts = (replace(self, stream=s, probes=self.probes.stretched(s.items)) for s in streams)
        return np.average(np.array(list(map(predict, parts))), 0, list(map(len, pools)))

    @property
    def pair_bytes(self) -> int:
        """The size of a key and its value."""
        return self.config.pair_bytes or USUAL_PAIR_BYTES

    @property
    def warmup(self) -> int:
        """The first requests, which a miss ratio leaves out."""
        return int(self.probes.warmup)

    @property
    def gaps(self) -> Gaps | None:
        """The gaps between a key's uses, if the stream has an order of its own."""
        arrays = section("gaps", self.measurements)
        return Gaps(**arrays) if arrays else None

    def sources(self) -> Iterator[tuple[Source, Measurement]]:
        """Yield the trials of each source that was measured."""
        for source in MEASURED:
            if trials := section(source, self.measurements):
                yield source, trials

    def cache_sources(self) -> Iterator[tuple[Source, Measurement]]:
        """Yield those of them that a cache's figure shows."""
        return (each for each in self.sources() if each[0] == "recorded" or not self.has_fills)

    def times(self) -> tuple[np.ndarray, np.ndarray]:
        """Return x, as fractions of the stream, and the times that it stands for."""
        if self.x is None:
            return self.probes.edges, self.probes.times
        if self.x.min() < 0 or self.x.max() > 1:
            raise InputError("this figure's x is a fraction, so it must lie between 0 and 1")
        return self.x, self.x * self.stream.items

    def sizes(self, usual: np.ndarray) -> np.ndarray:
        """Return x, as sizes."""
        if self.x is not None and self.x.min() < 1:
            raise InputError("this figure's x is a size, so it must be at least 1")
        return usual if self.x is None else self.x

    def over_bins(
        self, starts: ArrayLike | None = None, samples_by: Callable | None = None
    ) -> list[Span]:
        """Return the spans of the bins; or of stretches of them, from these first bins."""
        times = self.probes.times
        edges = (times if starts is None else times[np.append(starts, -1)]) / times[-1]
        by_share = samples_by and (lambda x: samples_by(x * times[-1]))
        return [Span(start, stop, by_share) for start, stop in pairwise(edges)]

    def at_edges(self) -> list[Span]:
        """Return the moments that the bins' edges stand for, which are whole items."""
        return [Span(x, x) for x in self.probes.times / self.probes.times[-1]]


@dataclass(frozen=True)
class StreamCounts:
    """What a user's formula is told of a stream: keys[i] keys occur frequency[i] times each."""

    frequency: np.ndarray
    keys: np.ndarray


def checked_x(x: ArrayLike | None) -> np.ndarray | None:
    """Read the x at which a user asks for a model."""
    if x is None:
        return None
    try:
        numbers = np.array(x, float, ndmin=1)
    except (TypeError, ValueError):
        numbers = np.array([])
    if numbers.ndim > 1 or not numbers.size or not np.isfinite(numbers).all():
        raise InputError(f"x is {x!r:.60}; give a finite number, or a list of them")
    return numbers
