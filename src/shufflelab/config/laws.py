"""Distributions of frequencies and degrees. To add one, write a class and list it in `Law`."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, ValidationInfo, model_validator

from shufflelab.config.distribution import Distribution
from shufflelab.config.fields import Count, Real, Section, histogram_in


class _MeanLaw(Section):
    mean: Real = Field(gt=0)
    """The mean count of a key, or degree of a node. For n of them, the sum is round(n · mean)."""

    def total(self, keys: int) -> int:
        """Return the sum of the counts of `keys` keys: the number of items, or of links."""
        return round(keys * self.mean)

    def describe(self) -> str:
        """Name it for a reader: "zipf (mean 10, exponent 0.8)"."""
        settings = self.model_dump()
        name = settings.pop("law")
        return f"{name} ({', '.join(f'{key} {value:g}' for key, value in settings.items())})"


class WeightLaw(_MeanLaw):
    """A law whose counts are in proportion to weights."""

    def weights(self, ranks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Return the weights of the keys with these ranks, which count from 1."""
        raise NotImplementedError


class Constant(WeightLaw):
    """Every key has the mean count. If the mean is not whole, counts are rounded up or down."""

    law: Literal["constant"]

    def weights(self, ranks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return np.ones(len(ranks))


class Binomial(_MeanLaw):
    """Each item picks a key at random. Poisson counts with a fixed sum are the same."""

    law: Literal["binomial", "poisson"]


class Zipf(WeightLaw):
    """The count of the v-th most frequent key is proportional to v^(−exponent)."""

    law: Literal["zipf"]
    exponent: Real = Field(ge=0)
    """The skew: 0 is none, and web traffic has about 0.8."""

    def weights(self, ranks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return ranks**-self.exponent


class Pareto(WeightLaw):
    """Counts are proportional to random weights with P(weight > w) = w^(−exponent)."""

    law: Literal["pareto"]
    exponent: Real = Field(1.5, ge=0.1)
    """The tail's exponent, or shape. Below 2 the variance is unbounded."""

    def weights(self, ranks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return 1 + rng.pareto(self.exponent, len(ranks))


class Scipy(WeightLaw, Distribution):
    """Counts are proportional to random weights from a distribution of scipy.stats."""

    law: Literal["scipy"]

    def weights(self, ranks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return self.frozen().rvs(len(ranks), random_state=rng).astype(float)

    def describe(self) -> str:
        """Name it for a reader: "lognorm(s=1.5) weights (mean 10)"."""
        return f"{Distribution.describe(self)} weights (mean {self.mean:g})"


class Histogram(Section):
    """The counts come from a histogram, which is useful for data that cannot be shared."""

    law: Literal["histogram"]
    counts: dict[Count, Count] = {}  # noqa: RUF012 (pydantic copies a default)
    """How many keys have each count. With {1: 500, 2: 120}, 500 keys occur once and 120 twice."""
    path: str | None = None
    """A file in which each row has a count and its number of keys, in place of `counts`."""

    @model_validator(mode="before")
    @classmethod
    def _read(cls, section: Any, info: ValidationInfo) -> Any:
        if not isinstance(section, dict):
            return section
        if (section.get("path") is None) == (section.get("counts") is None):
            raise ValueError("a histogram needs either counts or a path, and not both")
        if isinstance(section.get("path"), str):
            counts = dict(zip(*histogram_in(section["path"], info, "frequencies"), strict=True))
            return section | {"path": None, "counts": counts}
        return section

    @property
    def keys(self) -> int:
        """The number of keys in the histogram."""
        return sum(self.counts.values())

    def total(self, keys: int) -> int:
        """Return the sum of all keys' counts. `keys` is ignored: the histogram has its own."""
        return sum(count * number for count, number in self.counts.items())

    def describe(self) -> str:
        """Name it for a reader."""
        return "a histogram"


Law = Annotated[Constant | Binomial | Zipf | Pareto | Scipy | Histogram, Field(discriminator="law")]


def population(setting: str, number: int | None, *laws: Law) -> int:
    """Return the number of keys or nodes, from `number` and any histogram in `laws`.

    Raises ValueError, naming `setting`, if they disagree or none gives a number.
    """
    sizes = {law.keys for law in laws if isinstance(law, Histogram)} | (
        {number} if number else set()
    )
    if not sizes:
        raise ValueError(f"{setting} is missing")
    if len(sizes) > 1:
        raise ValueError(
            f"the number of {setting} is given as {' and '.join(map(str, sorted(sizes)))}; "
            f"a histogram sets its own number of {setting}, so make them agree"
        )
    return sizes.pop()
