"""Seeded trials, whose results do not depend on how many threads run them."""

import gc
import hashlib
import json
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

DEFAULT_SEED = 2015
_WORTH_COLLECTING = 0.5  # seconds; a shorter trial has no large arrays
Result = TypeVar("Result")
Measurement = dict[str, np.ndarray]
"""The results of a simulation: named arrays, stored as they are in an .npz file."""


@dataclass(frozen=True)
class Trials:
    """Runs `count` trials, whose random numbers depend only on the seed and the workload's name."""

    seed: int
    workload: str
    count: int
    threads: int = 1

    def generator(self, purpose: str, trial: int = 0) -> np.random.Generator:
        """Return an independent, reproducible random generator for this purpose and trial."""
        label = json.dumps([self.seed, self.workload, purpose, trial]).encode()
        return np.random.default_rng(int.from_bytes(hashlib.sha256(label).digest()))

    def each(self, trial: Callable[[int], Result]) -> list[Result]:
        """Call `trial` with each trial's number, on a thread pool; return the results in order."""

        def run(number: int) -> Result:
            started, result = time.monotonic(), trial(number)
            # Numba's compiler leaves reference cycles that hold its callers' frames, and so keep
            # the arrays of each thread's first trial alive.
            if number < self.threads and time.monotonic() - started > _WORTH_COLLECTING:
                gc.collect()
            return result

        with ThreadPoolExecutor(self.threads) as pool:
            return list(pool.map(run, range(self.count)))

    def run(self, purpose: str, trial: Callable[[np.random.Generator], Measurement]) -> Measurement:
        """Run every trial with its own random numbers, and stack the results."""
        return stacked(self.each(lambda number: trial(self.generator(purpose, number))))


def spawned_seed(rng: np.random.Generator) -> int:
    """Draw a seed without changing what `rng` draws next."""
    return int(rng.spawn(1)[0].integers(2**63))


def stacked(measurements: Sequence[Measurement]) -> Measurement:
    """Join the trials' measurements, so that the first axis is the trial."""
    return {name: np.stack([one[name] for one in measurements]) for name in measurements[0]}


def prefixed(prefix: str, measurement: Mapping[str, Any]) -> Measurement:
    """Rename each array to "prefix.name", so that several measurements fit in one dict."""
    return {f"{prefix}.{name}": np.asarray(values) for name, values in measurement.items()}


def section(prefix: str, measurement: Measurement) -> dict[str, Any]:
    """Undo `prefixed`. A prefix that is absent gives an empty measurement."""
    start = f"{prefix}."
    return {k.removeprefix(start): v for k, v in measurement.items() if k.startswith(start)}
