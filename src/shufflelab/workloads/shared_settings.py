"""The line of settings under the title of a figure that shows several workloads."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, zip_longest

from shufflelab.base.units import first_few

_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]\d+)?")


def shared_settings(
    of_members: Mapping[str, Sequence[str]], name_the_others: bool = False
) -> tuple[str, ...]:
    """List the settings that every member has. Where only a number differs, give its range.

    With `name_the_others`, the other settings follow, each with the members that have it.

    >>> shared_settings({"a": ["n = 1,000", "simple graph"], "b": ["n = 900"]}, True)
    ('n = 900 to 1,000', 'simple graph (a)')
    """
    by_words: dict[tuple[str, ...], dict[str, list[str]]] = defaultdict(dict)
    for label, settings in of_members.items():
        for setting in settings:
            by_words[tuple(_NUMBER.split(setting))][label] = _NUMBER.findall(setting)
    shared, others = [], []
    for words, numbers in by_words.items():
        ranges = map(_range, zip(*numbers.values(), strict=True))
        text = "".join(chain.from_iterable(zip_longest(words, ranges, fillvalue="")))
        if len(numbers) == len(of_members):
            shared.append(text)
        elif name_the_others:
            others.append(f"{text} ({first_few(numbers, 3)})")
    return (*shared, *others)


def _range(numbers: Sequence[str]) -> str:
    ordered = sorted(set(numbers), key=lambda number: float(number.replace(",", "")))
    return f"{ordered[0]} to {ordered[-1]}" if len(ordered) > 1 else ordered[0]
