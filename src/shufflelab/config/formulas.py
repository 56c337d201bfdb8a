"""An entry of `models`: the user's formula for one measured curve."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

import pydantic

from shufflelab.base.errors import InputError
from shufflelab.base.functions import ENTRY_KEYS, Function
from shufflelab.config.fields import Real, Section, Text, folder_of
from shufflelab.config.functions import as_typed


def none_of_ours(name: str) -> Callable[..., Any]:
    """Refuse a formula that is named without its file."""
    raise InputError(f"{name!r} does not name a file")


def range_of_x(bounds: Any) -> tuple[float, float] | None:
    """Read the range of x to which a formula is limited, if it is."""
    if bounds is None:
        return None
    try:
        low, high = map(float, [] if isinstance(bounds, str) else bounds)
    except (TypeError, ValueError):
        raise InputError("give a range of two numbers for x, as in [0, 0.5]") from None
    if not low <= high:
        raise InputError("give the lower end of x first")
    return low, high


class Formula(Section):
    """Your formula for a measured curve. It is drawn beside the curve, and judged against it."""

    function: Annotated[Any, pydantic.WithJsonSchema({"type": "string"})]
    """FILE.py:function. It is called as f(x, data, **args), and gives the prediction at x."""
    args: Annotated[dict[str, Any], pydantic.BeforeValidator(as_typed)] = {}  # noqa: RUF012 (pydantic copies a default)
    """The function's extra arguments, by name: {q: 0.1}."""
    name: Text | None = None
    """The name of the formula's series in tables and figures. By default, the function's name."""
    figure: str
    """The figure that has the curve, such as lru_size."""
    series: Text
    """The measured series that the formula predicts, such as lru. The figure's table lists them."""
    tolerance: Real = pydantic.Field(0.01, ge=0)
    """The formula holds if its error at the curve's worst point is at most this."""
    relative: bool = False
    """Whether the error is measured as a fraction of the formula's value."""
    source: Literal["simulated", "recorded"] | None = None
    """Judge it only on the random trials (simulated), or only on the data's own order (recorded).

    By default it gets a verdict on each of them that the workload has.
    """
    vectorized: bool | None = None
    """Whether to call it once with the array of all x (true), or with each x in turn (false).

    Needed only if it gives different answers in the two ways.
    """
    x: tuple[float, float] | None = None
    """A range [low, high]. Only the points with x in it are judged and drawn."""
    _called: Function = pydantic.PrivateAttr()

    @property
    def called(self) -> Function:
        """The function, with its args and its name."""
        return self._called

    @pydantic.field_validator("x", mode="before")
    @classmethod
    def _is_a_range(cls, bounds: Any) -> Any:
        return range_of_x(as_typed(bounds))

    @pydantic.model_validator(mode="before")
    @classmethod
    def _is_a_mapping(cls, entry: Any) -> Any:
        if isinstance(entry, str) or callable(entry):
            raise ValueError(
                "a formula needs the curve that it predicts, as in "
                "{function: mine.py:formula, figure: lru_size, series: lru}"
            )
        return entry

    @pydantic.model_validator(mode="after")
    def _is_found(self, info: pydantic.ValidationInfo) -> Self:
        entry = {key: getattr(self, key) for key in ENTRY_KEYS}
        self._called = Function.listed(entry, folder_of(info), none_of_ours)
        return self
