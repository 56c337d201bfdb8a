"""Compile hot loops, with a disk cache that cannot go stale."""

import atexit
import os
import pickle
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from shufflelab.base import import_graph

Function = TypeVar("Function", bound=Callable[..., Any])


class _Cache(FunctionCache):
    """Loads quickly, and treats a truncated file, as from a full disk, as a cache miss."""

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
    if folder := _cache_folder(_version_of(function.__module__)):
        with _caching_in(folder):
            dispatcher._cache = _Cache(function)  # all that cache=True does, with numba's own class
    return cast(Function, dispatcher)


def caching_version(version: str) -> AbstractContextManager[None]:
    """Cache the user's functions that are decorated inside the block under this version."""
    return _caching_in(_cache_folder(version) or _temporary_folder(version))


@contextmanager
def _caching_in(folder: str) -> Iterator[None]:
    # numba reads this setting as it decorates; other programs' functions keep their own.
    theirs = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    numba.config.CACHE_DIR = folder  # type: ignore[attr-defined]
    try:
        yield
    finally:
        numba.config.CACHE_DIR = theirs  # type: ignore[attr-defined]


@cache
def _version_of(module: str) -> str:
    return import_graph.digest(import_graph.dependencies(module))[:16]


@cache
def _cache_folder(version: str) -> str:
    """Return the folder, or "" if it is unwritable: numba would then write beside the source."""
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("shufflelab")
    folder = Path(root, version).absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return ""
    return str(folder)


@cache
def _temporary_folder(version: str) -> str:
    folder = tempfile.mkdtemp(prefix=f"shufflelab-{version}-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
