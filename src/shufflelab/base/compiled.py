"""Compile hot loops, with a disk cache that cannot go stale."""

import atexit
import os
import pickle
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from shufflelab.base import import_graph

Function = TypeVar("Function", bound=Callable[..., Any])

_UNTIL_EXIT = ExitStack()
atexit.register(_UNTIL_EXIT.close)


class _Cache(FunctionCache):
    """Loads quickly, and takes a file that was cut short, as by a full disk, for no file."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba's own first imports all that it could compile, which takes longer than a small
        # command does. Machine code needs only its memory manager, and compiling imports the rest.
        rtsys.initialize(context)
        try:
            with self._guard_against_spurious_io_errors():
                return self._load_overload(signature, context)
        except (pickle.UnpicklingError, EOFError):
            self.flush()
            return None


def compiled(function: Function) -> Function:
    """Compile a function on first use. It releases the GIL, so threads run it in parallel."""
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy")(function)
    with caching_in(_version_of(function.__module__)):
        dispatcher._cache = _Cache(function)  # all that cache=True does, with numba's own class
    return cast(Function, dispatcher)


@contextmanager
def caching_in(version: str) -> Iterator[None]:
    """Give the functions that are decorated meanwhile the cache of this version of their source."""
    # numba reads this setting as it decorates; other programs' functions keep their own.
    theirs = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    numba.config.CACHE_DIR = _cache_folder(version)  # type: ignore[attr-defined]
    try:
        yield
    finally:
        numba.config.CACHE_DIR = theirs  # type: ignore[attr-defined]


@cache
def _version_of(module: str) -> str:
    return import_graph.digest(import_graph.dependencies(module))[:16]


@cache
def _cache_folder(version: str) -> str:
    """If it cannot be written, lend a temporary one, since numba would write beside the source."""
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("shufflelab")
    folder = Path(root, version).absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return _UNTIL_EXIT.enter_context(tempfile.TemporaryDirectory(prefix="shufflelab-"))
    return str(folder)
