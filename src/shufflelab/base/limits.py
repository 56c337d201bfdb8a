"""How large a stream or graph may be."""

MOST_KEYS = 2_000_000_000
MOST_ITEMS = 100_000_000_000

MOST_TRIALS = 100_000
MOST_WORK = 10**12
"""Trials times items, for one workload or sweep: days of computing."""

LARGEST_STORED = 50_000_000
"""Above this many keys, items, nodes or links, a workload is *unstored*: generated on the fly."""

MOST_SEARCHED = 500_000_000
"""The most items of a generated stream for which a target cache or buffer size is searched for."""

MOST_NETWORKX_NODES = 5_000_000
"""The largest number of nodes, `n`, that may be asked of a networkx generator."""

MOST_NETWORKX_LINKS, NETWORKX_BYTES_A_LINK = 50_000_000, 400


def is_unstored(keys: int, items: int) -> bool:
    """Tell whether a stream or graph is too large to store."""
    return max(keys, items) > LARGEST_STORED
