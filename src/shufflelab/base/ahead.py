"""Run a generator a few steps ahead of its consumer, in a thread."""

import threading
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from queue import Empty, Queue
from typing import Any, TypeVar

Item = TypeVar("Item")
_END = object()
_DEPTH = 8


def read_ahead(items: Generator[Item, None, None]) -> Iterator[Item]:
    """Yield the same items and raise the same error. Leaving early closes the generator."""
    ready: Queue[Any] = Queue(_DEPTH)
    abandoned = threading.Event()

    def produce() -> None:
        try:
            with closing(items):
                for item in items:
                    ready.put(item)
                    if abandoned.is_set():
                        break
            ready.put(_END)
        except BaseException as error:
            ready.put(error)

    thread = threading.Thread(target=produce, name="shufflelab-reader", daemon=True)
    thread.start()
    try:
        while (item := ready.get()) is not _END:
            if isinstance(item, BaseException):
                raise item
            yield item
    finally:
        abandoned.set()
        with suppress(Empty):
            while True:
                ready.get_nowait()
        # Not for ever: the thread may be waiting on a silent pipe.
        thread.join(timeout=1)
