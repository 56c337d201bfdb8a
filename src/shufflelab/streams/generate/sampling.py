"""Draw a distribution's frequencies, in memory that does not grow with the number of keys."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.base.histograms import Frequencies
from shufflelab.base.trials import Trials
from shufflelab.config.laws import Binomial, Histogram, Law, WeightLaw
from shufflelab.streams.config import StreamConfig

BLOCK = 1 << 22
"""The number of keys that are drawn at a time."""


def frequencies(workload: StreamConfig, trials: Trials) -> Frequencies:
    """Return a generated stream's frequencies. They are drawn once; trials vary the order."""
    assert workload.frequency
    return draw(workload.frequency, workload.size[0], trials.generator("frequencies"))


def draw(law: Law, keys: int, rng: np.random.Generator) -> Frequencies:
    """Draw each key's count."""
    if isinstance(law, Histogram):
        return _from_mapping(law.counts)
    if isinstance(law, Binomial):
        blocks = _scatter(law.total(keys), keys, rng)
    else:
        blocks = _apportion(law.total(keys), keys, _repeatable_weights(law, rng))
    keys_by_count: Counter[int] = Counter()
    for counts in blocks:
        values, number = Frequencies.of(counts)
        keys_by_count.update(dict(zip(values.tolist(), number.tolist(), strict=True)))
    return _from_mapping(keys_by_count)


def _from_mapping(keys_by_count: Mapping[int, int]) -> Frequencies:
    classes = sorted(pair for pair in keys_by_count.items() if pair[1])
    return Frequencies(*np.array(classes, dtype=np.int64).T.copy())


def _scatter(total: int, keys: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Let each item pick a key at random."""
    sizes = np.diff([*range(0, keys, BLOCK), keys])
    for size, items in zip(sizes, rng.multinomial(total, sizes / keys), strict=True):
        yield rng.multinomial(items, np.full(size, 1 / size))


def _repeatable_weights(
    law: WeightLaw, rng: np.random.Generator
) -> Callable[[np.ndarray], np.ndarray]:
    """A block's random weights come out the same each time, so they need not be kept."""
    seed = int(rng.integers(2**63))
    return lambda ranks: law.weights(ranks, np.random.default_rng([seed, int(ranks[0])]))


def _apportion(
    total: int, keys: int, weights: Callable[[np.ndarray], np.ndarray]
) -> Iterator[np.ndarray]:
    """Share a total in proportion to weights(ranks), rounding by largest remainder.

    Remainders are compared to 20 binary places, and a tie goes to the lower rank.
    """
    steps = 1 << 20

    def blocks() -> Iterator[np.ndarray]:
        for start in range(0, keys, BLOCK):
            yield weights(np.arange(start + 1.0, min(start + BLOCK, keys) + 1))

    with np.errstate(all="ignore"):
        weight = sum(block.sum() for block in blocks())
        scale = total * steps / weight
    if not np.isfinite([weight, scale]).all():
        raise InputError(
            f"the weights drawn for the {keys:,} keys add up to {weight:g}, so no counts can be "
            "in proportion to them; choose less extreme args"
        )

    def shares() -> Iterator[tuple[np.ndarray, np.ndarray]]:
        return (np.divmod((block * scale).astype(np.int64), steps) for block in blocks())

    spare, remainders = total, np.zeros(steps, np.int64)
    for whole, remainder in shares():
        spare -= whole.sum()
        remainders += np.bincount(remainder, minlength=steps)
    above = keys - remainders.cumsum()
    cut = np.argmax(above <= spare)
    spare -= above[cut]
    for whole, remainder in shares():
        tied = np.flatnonzero(remainder == cut)[:spare]
        spare -= len(tied)
        whole[tied] += 1
        yield whole + (remainder > cut)
