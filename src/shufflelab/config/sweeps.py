"""Sweeps and comparisons, as the config states them."""

from math import prod
from typing import Annotated, Any, Self

from pydantic import AfterValidator, field_validator, model_validator

from shufflelab.config.fields import Section, Text

MOST_POINTS = 200


def paths_in(key: str) -> list[str]:
    """Split a key of `vary` into the workload's keys that take its values.

    >>> paths_in("servers = keys")
    ['servers', 'keys']
    """
    return [path.strip() for path in key.split("=")]


class Sweep(Section):
    """One workload, run again for each value of one of its keys, or on a grid of two."""

    of: Text
    """The name of a stream, graph or job of this config."""
    vary: dict[str, Any]
    """One or two keys of that workload, each with its values: {frequency.exponent: [0.5, 1]}.

    Write a nested key with dots. Keys joined by = take the same value, as in {servers=keys: [6,
    8]}.
    """
    label: Text = ""
    """The axis label for the first key of `vary`. By default, the key's name."""
    names: tuple[Text, ...] | dict[str, tuple[Text, ...]] = ()
    """Names for the first key's values. For either key, use a mapping: {where: [reads, writes]}."""

    @property
    def names_by_key(self) -> dict[str, tuple[str, ...]]:
        """The names, for each key that has them."""
        if isinstance(self.names, dict):
            return self.names
        return {next(iter(self.vary)): self.names} if self.names else {}

    @model_validator(mode="after")
    def _one_name_each(self) -> Self:
        for key, names in self.names_by_key.items():
            if key not in self.vary:
                raise ValueError(f"names has the key {key}, but vary does not; use a key of vary")
            if not len(set(filter(None, names))) == len(names) == len(self.vary[key]):
                raise ValueError(
                    f"names must have one name for each value of {key} ({len(self.vary[key])} in "
                    "all), and all must differ"
                )
        return self

    @field_validator("vary")
    @classmethod
    def _is_a_grid(cls, vary: dict[str, Any]) -> dict[str, Any]:
        if not 1 <= len(vary) <= 2:
            raise ValueError(f"must have one key, or two for a grid, not {len(vary)}")
        paths = [path for key in vary for path in paths_in(key)]
        if "" in paths or len(set(paths)) < len(paths):
            raise ValueError("name each key once; join those that move together as servers=keys")
        for key, values in vary.items():
            if not isinstance(values, list | tuple) or not values:
                raise ValueError(
                    f"{key} needs a list of values, as in [1, 2, 3]; a key inside another is "
                    "written with a dot, as in frequency.exponent"
                )
        if (points := prod(map(len, vary.values()))) > MOST_POINTS:
            raise ValueError(
                f"{points:,} points are past the limit of {MOST_POINTS}; "
                "drop some values, or split the sweep"
            )
        return vary


def _each_once(names: tuple[str, ...]) -> tuple[str, ...]:
    if len(names) < 2:
        raise ValueError("a comparison needs two workloads or more, as in [uniform, zipf]")
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"{twice[0]!r} is listed twice; remove one")
    return names


Comparison = Annotated[tuple[Text, ...], AfterValidator(_each_once)]
"""The names of workloads of one kind, whose curves are overlaid."""
