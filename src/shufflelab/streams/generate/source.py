"""How a trial's stream is made: shuffled from its frequencies, or by a generator."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from shufflelab.base.trials import Trials
from shufflelab.streams.config import StreamConfig
from shufflelab.streams.generate.recorded_order import own_order
from shufflelab.streams.generate.sampling import frequencies
from shufflelab.streams.generate.shuffles import in_chunks, shuffled

ORDER = "order"
"""The purpose of the random numbers that put a trial's keys in order."""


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
