"""Theorem 2 for a stream of bursts, and Theorems 1, 3 and 4 from it. Ours, not the talk's.

A key's I requests are cut into bursts of b, and one of I mod b. A burst's requests fall at random
in a window, a share w of the stream, that starts anywhere and wraps round the end. The other
symbols are those of `model`. Compare the shot-noise model of arXiv 1305.7114.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shufflelab.base.histograms import Frequencies
from shufflelab.streams.model import lru_miss_ratio

_FEWEST_IN_A_WINDOW = 100
_HALVINGS = 50
_INSTANT = 0.05  # items


def outside_its_range(keys: int, window: float) -> str:
    """Say so if the model is not claimed for n keys and this window; otherwise return ""."""
    if keys * window >= _FEWEST_IN_A_WINDOW:
        return ""
    return (
        "Our model of bursts needs many keys to be active at once: the number of keys times the "
        f"window should be at least {_FEWEST_IN_A_WINDOW}, and here it is {keys * window:.3g}."
    )


class Bursts(NamedTuple):
    """The models of a stream with these frequencies, window w and burst b."""

    stream: Frequencies
    window: float
    burst: int

    def seen(self, t: ArrayLike) -> np.ndarray:
        """Predict the distinct keys in any t items: f = Σ_keys [1 − g_b^⌊I/b⌋ g_(I mod b)].

        >>> float(Bursts(Frequencies.of(np.array([2])), window=0.5, burst=16).seen(0.2).round(6))
        0.181333
        """
        share = np.clip(np.divide(t, self.stream.items), 0, 1)[..., np.newaxis]
        whole, rest = np.divmod(self.stream.frequency, self.burst)
        unseen = self._absent(share, self.burst) ** whole * self._absent(share, rest)
        return (1 - unseen) @ self.stream.keys

    def uniqueness(self, t: ArrayLike) -> np.ndarray:
        """Predict the chance that the item at t is new, which is the slope of f."""
        before, after = (np.clip(np.add(t, d), 0, self.stream.items) for d in (-_INSTANT, _INSTANT))
        return (self.seen(after) - self.seen(before)) / (after - before)

    def miss_ratio(self, sizes: ArrayLike, warmup: int = 0) -> np.ndarray:
        """Predict LRU's miss ratio by Theorem 3, with this f."""
        fills_at = self._time_to_see(np.asarray(sizes))
        return lru_miss_ratio(self.seen, self.uniqueness, self.stream, sizes, fills_at, warmup)

    def _time_to_see(self, amount: np.ndarray) -> np.ndarray:
        low, high = np.zeros(amount.shape), np.full(amount.shape, float(self.stream.items))
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            is_past = self.seen(middle) > amount
            low, high = np.where(is_past, low, middle), np.where(is_past, middle, high)
        return np.where(amount < self.stream.distinct, high, self.stream.items)

    def _absent(self, share: np.ndarray, k: np.ndarray | int) -> np.ndarray:
        """Return g_k, the chance that a burst of k has no request in a stretch of this length."""
        window = self.window
        overlap = np.maximum(share + window - 1, 0)  # the least that window and stretch share
        most, least = np.maximum(1 - overlap / window, 0), 1 - np.minimum(share, window) / window
        apart = np.maximum(1 - share - window, 0) + overlap * most**k
        partly = 2 * window * (most ** (k + 1) - least ** (k + 1)) / (k + 1)
        return np.where(k == 0, 1, apart + np.abs(window - share) * least**k + partly)
