"""Number Python objects. They are the same key if Python finds them equal."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count, islice
from typing import Any

import numpy as np

from shufflelab.base.errors import InputError


class Numbering(defaultdict[Any, int]):
    """Assigns ids to Python objects in order of first appearance."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def ids(self, keys: Iterable[Any]) -> np.ndarray:
        """Return each key's id, as uint32."""
        count_before = len(self)
        try:
            ids = np.fromiter(map(self.__getitem__, keys), np.uint32)
        except TypeError as error:
            raise InputError(
                f"a key cannot be used ({error}); pass numbers, text or tuples"
            ) from None
        for key in islice(reversed(self), len(self) - count_before):
            if _is_missing(key):
                raise missing_key(key)
        return ids


def _is_missing(key: Any) -> bool:
    # pandas' NA compares as itself, and NaN and NaT as unequal.
    return key is None or ((same := key == key) is not True and (str(same) == "<NA>" or not same))


def missing_key(key: Any) -> InputError:
    """Make the error for a key that is None, NaN or the like."""
    return InputError(
        f"a key is missing ({key}); drop or fill such rows. If pandas read the text NA or null "
        "as missing, pass keep_default_na=False to it"
    )
