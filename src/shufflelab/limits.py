"""How large a stream or graph may be."""

MOST_KEYS = 2_000_000_000
MOST_ITEMS = 100_000_000_000

LARGEST_STORED = 50_000_000
"""Past so many items, links or nodes, a generated order is computed as it is needed."""

MOST_SEARCHED = 500_000_000
"""The longest generated stream on which a target's cache or buffer is searched for."""
