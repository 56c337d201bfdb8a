"""What a reader must be told beside a frontier's size."""

from shufflelab.base.histograms import Degrees
from shufflelab.crawl import model


def why_no_model(graph: Degrees, order: str) -> str:
    """Say why the frontier is not predicted. Where it is, say nothing."""
    if order not in model.FRONTIERS:
        return f"No theorem predicts the frontier of {order.upper()}."
    if model.has_giant(graph):
        return ""
    return (
        "The frontier's model does not apply: it needs a giant component, in which a link leads "
        f"on average to more than one more, and here that is {model.branching(graph):.3g}."
    )


def peak_note(reached: Degrees, order: str, seed: int, has_starts: bool) -> str:
    """Say what chance went into a single crawl, and why it has no model if it has none."""
    from shufflelab.crawl.orders import ORDERS  # loads the compiler, which tables seldom need

    if not has_starts:
        chance = f"No start was given, so it is random, as are the restarts; the seed is {seed}."
    else:
        chance = f"The order is random; the seed is {seed}." if ORDERS[order].is_random else ""
    return f"{chance} {why_no_model(reached, order)}".strip()
