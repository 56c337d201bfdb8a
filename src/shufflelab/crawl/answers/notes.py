"""What a reader must be told beside a frontier's size."""

from shufflelab.base.functions import Function
from shufflelab.base.histograms import Degrees
from shufflelab.crawl import model


def spelled(order: Function) -> str:
    """Name an order in a sentence. Ours are acronyms."""
    return order.name.upper() if order.is_ours else order.name


def why_no_model(graph: Degrees, order: Function | None = None) -> str:
    """Explain why the frontier has no prediction, or return "". By default, for BFS and FRN."""
    if order and order.name not in model.FRONTIERS:
        return f"No theorem predicts the frontier of {spelled(order)}."
    if model.has_giant(graph):
        return ""
    return (
        "The formula for the frontier does not apply. It needs a giant component, in which a link "
        "leads on average to more than one further link, and here that average is "
        f"{model.branching(graph):.3g}."
    )


def peak_note(reached: Degrees, order: Function, seed: int, has_starts: bool) -> str:
    """Explain what was random in a single crawl, and why it has no model if it has none."""
    from shufflelab.crawl.simulators import orders  # loads the compiler, which tables seldom need

    if not has_starts:
        chance = f"No start node was given, so the start and restarts are random (seed {seed})."
    elif orders.may_be_random(order):
        chance = f"The order {'is' if order.is_ours else 'may be'} random; the seed is {seed}."
    else:
        chance = ""
    return f"{chance} {why_no_model(reached, order)}".strip()
