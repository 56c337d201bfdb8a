"""What a job's figures are made from: its models, and any trials."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shufflelab.base.errors import InputError
from shufflelab.base.trials import Measurement
from shufflelab.coded.config import JobConfig
from shufflelab.coded.facts import unequal_shares_note
from shufflelab.coded.finite import FiniteShuffle
from shufflelab.coded.loads import Loads
from shufflelab.coded.model import Shuffle
from shufflelab.results.figures import figure
from shufflelab.results.tables import mean_rows, rows

LARGEST_X = 10**15
figure_of_loads = partial(figure, remark=unequal_shares_note)
"""Declares a figure whose models need the servers to share the keys equally."""

R_AXIS = "computation load r (servers that map each subfile)"


@dataclass(frozen=True)
class JobData:
    """With no measurements, as for a job too large to simulate, a figure has its models alone."""

    job: JobConfig
    measurements: Measurement = field(default_factory=dict)
    x: list[int] | None = None
    """Where to evaluate the models, if not at the build's own points."""

    @property
    def is_simulated(self) -> bool:
        """Whether the job itself was run. Its placements may have been priced all the same."""
        return "coded.map_time" in self.measurements

    @property
    def limit(self) -> Shuffle:
        """The talk's loads, for very many subfiles."""
        return Shuffle(self.job.servers, self.job.keys, self.job.subfiles)

    @property
    def finite(self) -> FiniteShuffle:
        """Our model of the loads at the job's own number of subfiles."""
        job = self.job
        return FiniteShuffle(job.servers, job.keys, job.subfiles, job.assigned)

    def loads(self, run: str) -> Loads:
        """Return the loads that one of the simulation's runs measured, by trial."""
        return Loads.stored_in(self.measurements, run)

    def points(self, usual: np.ndarray | None = None) -> list[int]:
        """Return the x that were asked for; or else the usual ones, which are by default each r."""
        if self.x is not None:
            return self.x
        return list(range(1, self.job.servers + 1)) if usual is None else usual.tolist()

    def over_r(self, series: str, predict: Callable[[int], float], last: int) -> pd.DataFrame:
        """Lay out a model of r, as far as the last r at which it is defined."""
        return model_rows(series, predict, [r for r in self.points() if r <= last])

    def simulated(
        self, series: str, samples: np.ndarray, r: np.ndarray | None = None
    ) -> pd.DataFrame:
        """Average over the trials, at each r from 1 unless told. A step is one subfile's share."""
        r = np.arange(samples.shape[1]) + 1 if r is None else r
        step = np.where(self.is_random(series, r), samples.mean(axis=0) / self.job.subfiles, 0)
        return mean_rows(series, "simulated", r, samples, step, (0, np.inf))

    def is_random(self, series: str, r: ArrayLike) -> np.ndarray:
        """Mark the r at which who wins a race can change a series. Elsewhere it is exact.

        With equal shares of keys, what is not coded costs the same whoever holds it. Batches that
        go to just r servers have no race.
        """
        job, r, is_conventional = self.job, np.asarray(r), series.startswith("conventional")
        is_uncoded = (r == 1) | (series in ("uncoded", "repetition"))
        has_no_race = (
            is_conventional or series == "no_race" or (r == job.assigned) & (series != "random")
        )
        return ~(has_no_race | is_uncoded & (job.keys % job.servers == 0))


def model_rows(series: str, predict: Callable[[int], float], x: list[int]) -> pd.DataFrame:
    """Lay out a model of a whole number."""
    return rows(series, "model", x, list(map(predict, x)))


def time_rows(series: str, times: np.ndarray, subfiles: int) -> pd.DataFrame:
    """Average times[trial, r − 1]. With few subfiles they are skewed, so the step is a long one."""
    step = times.max(axis=0) / np.sqrt(subfiles)
    return mean_rows(series, "simulated", np.arange(len(step)) + 1, times, step, (0, np.inf))


def checked_x(x: ArrayLike | None) -> list[int] | None:
    """Read the x at which a user asks for a model."""
    if x is None:
        return None
    points = np.ravel(np.asarray(x, float))
    if not np.all((points >= 1) & (points <= LARGEST_X) & (points == points.round())):
        raise InputError("a job's x counts servers or subfiles; give whole numbers from 1 to 10^15")
    return points.astype(int).tolist()


@dataclass(frozen=True)
class JobSizes:
    """What a user's formula is told of a job: K, Q, N and p."""

    servers: int
    keys: int
    subfiles: int
    assigned: int
