"""A distribution of scipy.stats, by name: for weights and times, so never negative."""

import math
from difflib import get_close_matches
from typing import Any, Self

from pydantic import model_validator

from shufflelab.config.fields import Real, Section


class Distribution(Section):
    """A distribution of scipy.stats, such as {name: lognorm, args: {s: 1.5}}."""

    name: str
    """The distribution's name in scipy.stats, such as lognorm."""
    args: dict[str, Real] = {}  # noqa: RUF012 (pydantic copies a default)
    """The distribution's shape parameters, `loc` and `scale`, as scipy names them."""

    def frozen(self) -> Any:
        """Return scipy's object, with its `rvs`, `cdf` and `mean`.

        >>> float(Distribution(name="pareto", args={"b": 3}).frozen().mean())
        1.5
        """
        # Some, such as binom, cannot draw with 10.0 for 10.
        args = {k: int(v) if v.is_integer() and abs(v) < 2**53 else v for k, v in self.args.items()}
        return _family(self.name)(**args)

    def describe(self) -> str:
        """Name it for a reader: "lognorm(s=1.5)"."""
        return f"{self.name}({', '.join(f'{key}={value:g}' for key, value in self.args.items())})"

    @model_validator(mode="after")
    def _exists(self) -> Self:
        family = _family(self.name)
        shapes = (family.shapes or "").replace(",", " ").split()
        optional = ["loc", "scale"] if hasattr(family, "pdf") else ["loc"]
        if not set(shapes) <= self.args.keys() <= {*shapes, *optional}:
            needed = f"needs the args {', '.join(shapes)}, and " if shapes else ""
            raise ValueError(
                f"{self.name} {needed}may have {' and '.join(optional)}; "
                f"it was given {', '.join(self.args) or 'none'}"
            )
        try:
            lowest = float(self.frozen().support()[0])
        except (TypeError, ValueError):  # a shape that must be an array
            lowest = math.nan
        if math.isnan(lowest):
            raise ValueError(
                f"{Distribution.describe(self)} is not a valid distribution; see "
                f"scipy.stats.{self.name} for the range of each of its args"
            )
        if lowest < 0:
            raise ValueError(
                f"{Distribution.describe(self)} can be negative; "
                "choose a distribution that cannot, such as lognorm, gamma or truncnorm"
            )
        try:
            self.frozen().rvs(random_state=0)
        except (ValueError, TypeError, OverflowError, RuntimeError, MemoryError) as error:
            raise ValueError(
                f"scipy cannot draw from {Distribution.describe(self)} ({error}); "
                "choose less extreme args"
            ) from None
        return self


def _family(name: str) -> Any:
    from scipy import stats  # slow, so only for the configs that need it

    kinds = stats.rv_continuous | stats.rv_discrete
    families = {key: value for key, value in vars(stats).items() if isinstance(value, kinds)}
    if name not in families:
        nearest = get_close_matches(name.lower(), families, n=1)
        cure = f"did you mean {nearest[0]!r}?" if nearest else "name one such as lognorm or gamma"
        raise ValueError(f"scipy.stats has no distribution of one variable named {name!r}; {cure}")
    return families[name]
