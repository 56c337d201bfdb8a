"""Spare a short process the garbage collector's work among its libraries' modules."""

import atexit
import gc


def collect_seldom() -> None:
    """Collect after many more new objects than is usual, and not at all as the process ends.

    Importing makes many objects and little garbage. Only a program's entry point may call this.
    """
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
