"""End a build on Ctrl-C with one line, and no traceback. It is set up before any slow import."""

import atexit
import signal
import sys
import threading
import time
from contextlib import suppress

_REPEAT_SECONDS = 2
_received_at: list[float] = []


def stop_quietly() -> None:
    """Handle Ctrl-C in this process, unless something else already does, or ignores it."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        with suppress(ValueError):  # only the main thread may set a handler
            signal.signal(signal.SIGINT, _stop)


def is_stopping() -> bool:
    """Tell whether Ctrl-C has been pressed."""
    return bool(_received_at)


def _stop(number: int, _frame: object) -> None:
    if not threading.main_thread().is_alive():
        return  # the build has ended, and Python is only waiting for Snakemake's timers
    _received_at.append(time.monotonic())
    if len(_received_at) == 1:
        atexit.register(print, "Stopped. Build again to finish what is left.", file=sys.stderr)
    elif _received_at[-1] < _received_at[0] + _REPEAT_SECONDS:
        return  # both the terminal and `shufflelab build` pass one Ctrl-C on
    raise SystemExit(128 + number)  # on which Snakemake cancels its jobs
