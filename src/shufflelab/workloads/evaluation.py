"""Call a user's formula: with the whole array of x, or with each x, and never by a guess."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from shufflelab.base.arrays import thinned
from shufflelab.base.errors import InputError
from shufflelab.base.functions import Function, Role

_FORMULA = Role("formula(x, data, **args)", "a number for each x")
_MOST_COMPARED = 64
"""Enough for each point of a curve. A bin's mean takes dozens of x, and a call may be slow."""
_LIMIT_X = "If it is meant for only some x, give their range: `x: [low, high]`, or judge's `x`."

Call = Callable[[Any], np.ndarray]


def evaluate(
    function: Function,
    data: object,
    vectorized: bool | None,
    x: np.ndarray,
    is_needed: np.ndarray,
) -> np.ndarray:
    """Return a formula's value at each x, or NaN where it has none and none `is_needed`.

    With None for `data`, it is called as `formula(x)`.
    """

    def call(at: Any) -> np.ndarray:
        arguments = [at] if data is None else [at, deepcopy(data)]
        return function.call(_FORMULA, _as_numbers, *arguments)

    if not len(x):
        return x
    x = x.astype(float)  # an array of integers would overflow, or round, in silence
    try:
        values, took_the_array = _values(function, call, vectorized, x, is_needed)
        if len(undefined := x[is_needed & ~np.isfinite(values)]):
            raise InputError(f"{function} gives no finite number at x = {undefined[0]:g}")
    except InputError as error:
        is_a_slip = isinstance(_first_cause(error), TypeError | AttributeError | NameError)
        raise InputError(error if is_a_slip else f"{error}\n{_LIMIT_X}") from None
    if took_the_array and vectorized is None:
        _refuse_two_answers(function, call, x, values)
    return values


def _values(
    function: Function, call: Call, vectorized: bool | None, x: np.ndarray, is_needed: np.ndarray
) -> tuple[np.ndarray, bool]:
    """Call the formula as `vectorized` says, or either way. Also return if it took the array."""
    with_array = None
    if vectorized in (True, None):
        try:
            return _all_at_once(function, call, x), True
        except InputError as error:
            if vectorized:
                raise InputError(f"as `vectorized` is true, it was called {error}") from error
            with_array = error
    try:
        return _one_by_one(function, call, x, is_needed), False
    except InputError as error:
        if with_array is None or str(with_array.__cause__) == str(error.__cause__):
            raise
        raise InputError(f"{error}\nIt also fails {with_array}") from error


def _all_at_once(function: Function, call: Call, x: np.ndarray) -> np.ndarray:
    try:
        values = call(x.copy())
        if values.size != len(x) or np.squeeze(values).ndim > 1:
            raise InputError(f"{function} gave {_described(values)}, and not one number for each")
    except InputError as error:
        raise InputError(
            f"with an array of {len(x):,} x, from {x.min():g} to {x.max():g}: {error}"
        ) from error
    return values.ravel()


def _one_by_one(function: Function, call: Call, x: np.ndarray, is_needed: np.ndarray) -> np.ndarray:
    values = np.full(len(x), np.nan)
    for place, at in enumerate(x.tolist()):
        try:
            if (value := _with_one(call, at)).size != 1:
                raise InputError(f"{function} gave {_described(value)}, and not one number")
            values[place] = value.item()
        except InputError as error:
            if is_needed[place]:
                raise InputError(f"at x = {at:g}, {error}") from error
    return values


def _with_one(call: Call, at: float) -> np.ndarray:
    """Call the formula with one x, and retry with an int, which math.comb for one needs."""
    try:
        return call(at)
    except InputError as error:
        if not (at.is_integer() and isinstance(error.__cause__, TypeError | IndexError)):
            raise
        return call(int(at))


def _first_cause(error: BaseException) -> BaseException:
    return _first_cause(error.__cause__) if error.__cause__ else error


def _refuse_two_answers(function: Function, call: Call, x: np.ndarray, values: np.ndarray) -> None:
    """Refuse a formula whose value for one x differs from its value for the whole array.

    A running sum is right only for the array, and a sum over keys only for one x.
    """
    noise = 1e-6 * np.abs(values[np.isfinite(values)]).max(initial=0)
    for place in thinned(np.arange(len(x)), _MOST_COMPARED):
        try:
            alone = _with_one(call, float(x[place]))
        except InputError:
            continue  # it has no second answer here
        if alone.size > 1 or not np.allclose(alone, values[place], atol=noise, equal_nan=True):
            raise InputError(
                f"{function} gives two answers at x = {x[place]:g}: {values[place]:.6g} when it "
                f"is called with the array of all x, and {_described(alone)} when it is called "
                "with that x alone. Set `vectorized: true` if it is written for the array, or "
                "`vectorized: false` if for one number (in judge, vectorized=True or False)"
            )


def _described(values: np.ndarray) -> str:
    return f"{values.item():.6g}" if values.size == 1 else f"an array of shape {values.shape}"


def _as_numbers(result: Any) -> np.ndarray:
    values = np.asarray(result)
    if values.dtype.kind not in "biuf" and (result is None or values.dtype.kind != "O"):
        raise InputError(f"it gave {result!r:.60}")
    return values.astype(float)
