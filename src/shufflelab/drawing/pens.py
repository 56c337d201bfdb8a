"""Tell a study's curves apart: numbers by an ordered scale of colours, and names by the palette."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_hex

from shufflelab.base.arrays import thinned
from shufflelab.drawing.marks import Pen

_MOST_NAMED = 12


def as_numbers(values: Sequence[str]) -> np.ndarray | None:
    """Read values as numbers, if all of them are."""
    numbers = pd.to_numeric(pd.Series(values), errors="coerce").to_numpy(float)
    return numbers if np.isfinite(numbers).all() else None


def pens_for(values: Sequence[str], ordered: bool = True) -> dict[str, Pen]:
    """Return a pen for each value. Numbers are sorted, from dark to light."""
    numbers = as_numbers(values) if ordered else None
    if numbers is None:
        return {value: Pen.number(index) for index, value in enumerate(values)}
    # Viridis reads in grey and to the colour-blind; its last yellows are too pale on white.
    shades = colormaps["viridis"](np.linspace(0, 0.8, len(values)))
    return {
        values[place]: Pen(to_hex(shades[rank]), marker=Pen.number(rank).marker)
        for rank, place in enumerate(numbers.argsort())
    }


def worth_naming(values: Sequence[str]) -> list[str]:
    """Choose a legend's entries: a long scale of numbers needs only some of its steps named."""
    if as_numbers(values) is None:
        return list(values)
    return thinned(np.array(values), _MOST_NAMED).tolist()
