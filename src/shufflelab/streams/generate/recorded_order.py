"""A stream with an order of its own: a generator makes it afresh for each trial."""

from collections.abc import Callable
from typing import Any

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.base.functions import Role
from shufflelab.base.import_graph import deferred
from shufflelab.base.limits import LARGEST_STORED
from shufflelab.base.trials import Trials
from shufflelab.streams.config import StreamConfig
from shufflelab.streams.generate.sampling import frequencies

_GENERATOR = Role(
    "generator(rng, **args)", "its keys in order, as a list or an array", LARGEST_STORED
)


def own_order(config: StreamConfig, trials: Trials) -> Callable[[int], np.ndarray]:
    """Return a function that gives a trial's keys, numbered from 0 as they first appear."""
    generator, fixed = config.trial_generator, {}
    assert generator
    if config.locality:
        fixed = {"counts": frequencies(config, trials).counts()}

    def keys_of(trial: int) -> np.ndarray:
        rng = trials.generator("generator", trial)
        return generator.call(_GENERATOR, _as_ids, rng, **fixed)

    return keys_of


@deferred
def _as_ids(keys: Any) -> np.ndarray:
    from shufflelab.readers.traces.memory import requests

    chunks, items = [], 0
    for chunk in requests(keys, None):
        chunks.append(chunk.ids)
        if (items := items + len(chunk.ids)) > LARGEST_STORED:
            raise InputError(f"it gave more than {LARGEST_STORED:,} keys, which is the limit")
    if not items:
        raise InputError("it gave none")
    return np.concatenate(chunks)
