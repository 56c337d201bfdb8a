"""Whether any simple graph has given degrees."""

import numpy as np

from shufflelab.base.errors import InputError
from shufflelab.base.histograms import Frequencies


def check_simple(in_degree: np.ndarray, out_degree: np.ndarray) -> None:
    """Refuse degrees that need a loop or a repeated link."""
    if not has_simple_graph(in_degree, out_degree):
        raise _refusal(int(in_degree.max()), int(out_degree.max()), len(in_degree))


def check_room(into: Frequencies, out: Frequencies) -> None:
    """Refuse degrees that need a repeated link, from their histograms alone (Gale and Ryser).

    The k nodes with the most links can send each node at most min(I, k). Loops are not seen.
    """
    by_out, by_in = np.argsort(-out.frequency), np.argsort(into.frequency)
    k, sent = out.keys[by_out].cumsum(), (out.keys * out.frequency)[by_out].cumsum()
    below = into.frequency[by_in].searchsorted(k)
    nodes, links = (
        np.append(0, a[by_in].cumsum()) for a in (into.keys, into.keys * into.frequency)
    )
    most_in, most_out = int(into.frequency.max()), int(out.frequency.max())
    room = links[below] + k * (nodes[-1] - nodes[below])
    if max(most_in, most_out) >= into.population or np.any(sent > room):
        raise _refusal(most_in, most_out, into.population)


def has_simple_graph(in_degree: np.ndarray, out_degree: np.ndarray) -> bool:
    """Apply the test of Fulkerson, Chen and Anstee.

    The k nodes with the most links must find room for them: each other node takes at most
    min(I, k), and each of the k themselves at most min(I, k − 1).

    >>> has_simple_graph(np.array([1, 1, 1]), np.array([1, 1, 1]))
    True
    >>> has_simple_graph(np.array([2, 0]), np.array([0, 2]))
    False
    """
    nodes = len(in_degree)
    if in_degree.sum() != out_degree.sum() or max(in_degree.max(), out_degree.max()) >= nodes:
        return False
    order = np.lexsort((-in_degree, -out_degree))
    into, place = in_degree[order], np.arange(1, nodes + 1)
    at_least = np.bincount(into, minlength=nodes + 1)[::-1].cumsum()[::-1]
    # A node loses one place, its loop, at each k from its own place up to its I.
    loses = place <= into
    lost = np.bincount(place[loses], minlength=nodes + 1)
    lost -= np.bincount(into[loses] + 1, minlength=nodes + 1)
    return bool(np.all(out_degree[order].cumsum() <= at_least[1:].cumsum() - lost.cumsum()[1:]))


def _refusal(most_in: int, most_out: int, nodes: int) -> InputError:
    return InputError(
        f"no simple graph has these degrees (up to {most_in:,} in and {most_out:,} out, on "
        f"{nodes:,} nodes); lower the mean or the skew, add nodes, or remove simple: true"
    )
