"""The threads and memory that a graph's trials take, from its size or from its file's."""

from collections.abc import Sequence
from pathlib import Path

from shufflelab.base.limits import NETWORKX_BYTES_A_LINK
from shufflelab.base.needs import Needs
from shufflelab.crawl.config import GraphConfig
from shufflelab.streams.needs import expected_size, of_unstored, policy_bytes

_SIMPLE_BYTES_A_LINK = 100
_SIMPLE_SLOWNESS = 5
"""A trial takes about so many times as long if its graph must be simple."""
_OWN_ORDER_BYTES_A_NODE = 400
"""Python's containers, in the crawl and in the user's queue."""


def needs(config: GraphConfig, trials: int, files: Sequence[Path]) -> Needs:
    """Estimate a graph's needs."""
    nodes, links = expected_size(config, files)
    if config.is_unstored:
        return of_unstored(nodes, links * trials, bytes_a_key=10)
    thread_bytes = 24 * links + 100 * nodes + policy_bytes(config, links)
    if not all(order.is_ours for order in config.orders):
        thread_bytes += _OWN_ORDER_BYTES_A_NODE * nodes
    if config.simple:
        thread_bytes += _SIMPLE_BYTES_A_LINK * links
    if config.generator:
        thread_bytes += NETWORKX_BYTES_A_LINK * links
        trials = 1  # it holds the GIL
    items = links * _SIMPLE_SLOWNESS if config.simple else links
    return Needs.of_trials(items, trials, 24 * links + 60 * nodes, thread_bytes)
