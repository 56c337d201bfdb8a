"""The locality-aware model: Theorems 3 and 4 with a measured f(t). Ours, not the talk's.

f(t) becomes the mean number of distinct keys over all windows of t requests, which the
cache literature calls the average footprint.
"""

import numpy as np
from numpy.typing import ArrayLike

from shufflelab.base.histograms import Frequencies, Gaps


def footprint(stream: Frequencies, gaps: Gaps, t: ArrayLike) -> np.ndarray:
    """Return the mean number of distinct keys in a window of t requests.

    A gap of g between uses of a key holds g − t windows that lack the key.
    """
    return np.interp(np.asarray(t), *_footprints(stream, gaps))


def miss_ratio(stream: Frequencies, gaps: Gaps, sizes: ArrayLike, warmup: int = 0) -> np.ndarray:
    """Predict the miss ratio: a request hits if its key was used within τ = f⁻¹(C) requests."""
    windows, distinct = _footprints(stream, gaps)
    # The nudge puts a size that f stays at for a while at the far end of that stretch.
    longest_hit = np.floor(np.interp(np.add(sizes, 1e-7), distinct, windows))
    hits = np.interp(longest_hit, gaps.shortest[1:] - 1, gaps.reuses[:-1].cumsum())
    return 1 - hits / (stream.items - warmup)


def _footprints(stream: Frequencies, gaps: Gaps) -> tuple[np.ndarray, np.ndarray]:
    """The gaps may be the mean of several streams', so they give the number of keys themselves."""
    inside = gaps.shortest < stream.items
    t, keys = gaps.shortest[inside], gaps.number.sum() - stream.items
    number, length = (np.cumsum(a[::-1])[::-1][inside] for a in (gaps.number, gaps.length))
    in_all_windows = gaps.length.sum() - length + t * (number - keys)
    distinct = np.minimum(in_all_windows / (stream.items - t + 1), stream.distinct)
    return np.append(t, stream.items), np.maximum.accumulate(np.append(distinct, stream.distinct))
