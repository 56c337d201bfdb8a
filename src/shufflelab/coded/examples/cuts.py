"""Read a lower bound off the table of a cut, by counting."""

import pandas as pd


def repeats(cut: pd.DataFrame) -> int:
    """Return r. The servers inside a cut share no chapter, and each maps r/K of them."""
    return round((cut.shuffle == 0).mean() * cut.word.nunique() / cut.inside.iloc[0])


def counted_bound(cut: pd.DataFrame) -> float:
    """Return the least load that the cut allows.

    The first cut holds for each of the K servers, and what one sends is heard by K − 1.
    """
    servers = cut.word.nunique()
    # The values that must reach the servers inside the cut, in an average shuffle.
    heard = float((cut.shuffle > 0).sum() / cut.shuffle.max())
    return heard * (servers / (servers - 1) if cut.cut.iloc[0] == "first" else 1)
