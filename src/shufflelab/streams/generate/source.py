"""How a trial's stream is made: shuffled from its frequencies, or by a generator."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from shufflelab.base.histograms import Frequencies
from shufflelab.base.limits import is_unstored
from shufflelab.base.trials import Trials
from shufflelab.streams.config import StreamConfig
from shufflelab.streams.generate.recorded_order import own_order
from shufflelab.streams.generate.sampling import frequencies
from shufflelab.streams.generate.shuffles import in_chunks, shuffled

ORDER = "order"
"""The purpose of the random numbers that put a trial's keys in order."""


@dataclass(frozen=True)
class StreamSource:
    """Streams that have the same frequencies, each in an order of its own."""

    frequencies: Frequencies
    draw: Callable[[np.random.Generator], Iterator[np.ndarray]]
    """Yields one stream's keys, as uint32, in pieces."""

    @property
    def is_unstored(self) -> bool:
        """Whether one stream is too large to keep."""
        return is_unstored(self.frequencies.population, self.frequencies.items)

    def replayable(self, rng: np.random.Generator) -> Callable[[], Iterable[np.ndarray]]:
        """Draw one stream, and return a function that gives it as often as it is called."""
        seed = rng.integers(2**63)
        if self.is_unstored:
            return lambda: self.draw(np.random.default_rng(seed))
        chunks = list(self.draw(np.random.default_rng(seed)))
        return lambda: chunks


def shuffles_of(stream: Frequencies) -> StreamSource:
    """Return the talk's source: these frequencies, with every order equally likely."""
    return StreamSource(stream, partial(shuffled, stream))


class TrialKeys(NamedTuple):
    """One trial's stream, which can be read once."""

    keys: int
    items: int
    chunks: Iterator[np.ndarray]


def keys_of_trial(config: StreamConfig, trials: Trials, trial: int) -> TrialKeys:
    """Return the exact keys that a trial measures: in their own order, if they have one."""
    if config.trial_generator:
        ids = own_order(config, trials)(trial)
        return TrialKeys(int(ids.max()) + 1, len(ids), in_chunks(ids))
    rng = trials.generator(ORDER, trial)
    return TrialKeys(*config.size, shuffled(frequencies(config, trials), rng))
