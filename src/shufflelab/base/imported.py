"""The modules of a user's that only running their code reveals, such as those on its `sys.path`.

Each is noted as it is loaded, so that a later edit of it leaves no stale result.
"""

import hashlib
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from shufflelab.base import files
from shufflelab.base.import_graph import PACKAGE

_NOT_THE_USER_S = PACKAGE, Path(sysconfig.get_path("stdlib"))


class Module(NamedTuple):
    """A module of the user's that was loaded."""

    name: str
    path: Path
    checksum: str
    mentions_numba: bool

    @property
    def is_edited(self) -> bool:
        """Whether its file has changed since. One that is gone was temporary."""
        return self.path.is_file() and files.checksum(self.path) != self.checksum


class Imported:
    """A finder of `sys.meta_path` that notes what the finders after it find."""

    def __init__(self) -> None:
        self.ever: list[Module] = []
        self.forgotten = 0
        """How many of those have been unloaded. It grows with every edit that is noticed."""
        self._on_load: list[Callable[[], None]] = []

    @property
    def current(self) -> list[Module]:
        """The noted modules that are still loaded."""
        return self.ever[self.forgotten :]

    def forget_if_edited(self) -> bool:
        """Unload them all if one was edited, since the others may have taken names from it."""
        if not any(module.is_edited for module in self.current):
            return False
        for module in self.current:
            sys.modules.pop(module.name, None)
        self.forgotten = len(self.ever)
        return True

    @contextmanager
    def noting(self, on_load: Callable[[], None]) -> Iterator[None]:
        """Note the modules that are imported meanwhile, and call back before each runs."""
        self._on_load.append(on_load)
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            self._on_load.pop()

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        """Find a module as Python would."""
        others = (
            finder
            for finder in sys.meta_path
            if finder is not self and hasattr(finder, "find_spec")
        )
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and spec.origin and Path(spec.origin).is_file() and not is_installed(spec.origin):
            source = self._note(name, file := Path(spec.origin))
            if type(spec.loader) is SourceFileLoader:
                spec.loader = AsRead(name, spec.origin, {file: source})
            self._on_load[-1]()
        return spec

    def note_loaded_by_path(self, values: Iterable[object]) -> None:
        """Note any modules among these that passed no finder, as by spec_from_file_location."""
        for module in (value for value in values if type(value) is ModuleType):
            loader = vars(module).get("__loader__")
            if type(loader) is SourceFileLoader and not is_installed(loader.path):
                file = Path(loader.path).resolve()
                if file.is_file() and file not in (noted.path for noted in self.current):
                    self._note(module.__name__, file)

    def _note(self, name: str, file: Path) -> bytes:
        source = file.read_bytes()
        checksum = hashlib.sha256(source).hexdigest()
        self.ever.append(Module(name, file.resolve(), checksum, b"numba" in source))
        return source


IMPORTED = Imported()
"""There is one for the process, as there is one `sys.modules`."""


def is_installed(file: str) -> bool:
    """Tell a file of Python, of a library or of this package from one of the user's."""
    path = Path(file)
    is_a_library_s = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return is_a_library_s or any(path.is_relative_to(top) for top in _NOT_THE_USER_S)


class AsRead(SourceFileLoader):
    """Runs the bytes that were read: neither the file as it is now, nor any cached bytecode."""

    def __init__(self, name: str, path: str, sources: Mapping[Path, bytes]) -> None:
        super().__init__(name, path)
        self._sources = sources

    def get_data(self, path: str) -> bytes:
        """Return a file's bytes."""
        source = self._sources.get(Path(path))
        return super().get_data(path) if source is None else source

    def path_stats(self, path: str) -> Any:
        """Raise OSError, since a loader with no modification time uses no cached bytecode."""
        raise OSError
