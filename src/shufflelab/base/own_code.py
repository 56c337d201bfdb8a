"""One version of a user's Python file, with the modules beside it that it imports.

They are read once, and only those bytes are ever run, whatever is saved meanwhile.
"""

import ast
import atexit
import gc
import hashlib
import io
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from importlib.machinery import FileFinder, ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from itertools import islice, takewhile
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from shufflelab.base.errors import InputError
from shufflelab.base.import_graph import PACKAGE
from shufflelab.base.imported import IMPORTED, AsRead

_INSTALLED = [str(PACKAGE.parent), *map(sysconfig.get_path, ("purelib", "platlib"))]


@dataclass(frozen=True)
class OwnCode:
    """What the files contained when they were read. Reading runs none of them."""

    file: Path
    digest: str
    """Tells this version from any other."""
    sources: Mapping[Path, bytes] = field(compare=False, repr=False)
    """The file, and then each module beside it that it imports, directly or through others."""

    @classmethod
    def read(cls, file: Path) -> "OwnCode":
        """Read the files. Their paths are made absolute, since a call changes the folder."""
        if IMPORTED.forget_if_edited():
            _modules_of.cache_clear()
        file = file.parent.resolve() / file.name
        sources, waiting = {}, [file]
        while waiting:
            if (path := waiting.pop(0)) not in sources:
                sources[path] = path.read_bytes()
                for level, module in _outline(path.name, sources[path]).imports:
                    starts = [file.parent, *path.parents]  # by the number of dots
                    waiting += _files_of(module, starts[min(level, len(starts) - 1)])
        return cls(file, _digest(sources), sources)

    @property
    def checksums(self) -> dict[Path, str]:
        """Each file's SHA-256."""
        return {path: hashlib.sha256(source).hexdigest() for path, source in self.sources.items()}

    def may_define(self, name: str) -> bool:
        """Tell whether any statement of the file could bind the name."""
        return not _outline(self.file.name, self.sources[self.file]).names.isdisjoint([name, "*"])

    @cached_property
    def imports_numba(self) -> bool:
        """Whether any of the files does."""
        outlines = (_outline(path.name, source) for path, source in self.sources.items())
        return any(name.split(".")[0] == "numba" for file in outlines for _, name in file.imports)

    @contextmanager
    def running(self) -> Iterator[ModuleType]:
        """Yield the file's module, run on first use. Inside the block, it imports its siblings."""
        with ExitStack() as stack:
            self._renew_cache(stack)
            modules = _modules_of(self)
            with IMPORTED.noting(partial(self._renew_cache, stack)), modules.importable():
                loaded_before = len(sys.modules)
                yield modules.main
                IMPORTED.note_loaded_by_path([*islice(sys.modules.values(), loaded_before, None)])

    def _renew_cache(self, stack: ExitStack) -> None:
        """numba's cache sees an edit of a function's own file, but not of one that it calls."""
        if self.imports_numba or any(module.mentions_numba for module in IMPORTED.current):
            from shufflelab.base.compiled import caching_version

            checksums = [self.digest, *(module.checksum for module in IMPORTED.current)]
            stack.enter_context(caching_version(_digest(checksums)))


def _digest(contents: object) -> str:
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:16]


class _Outline(NamedTuple):
    names: set[str]
    """The names that any statement binds."""
    imports: list[tuple[int, str]]
    """Each module that may be imported, after the number of dots before its name."""


@lru_cache(maxsize=256)
def _outline(file_name: str, source: bytes) -> _Outline:
    try:
        tree = ast.parse(source, file_name)
    except SyntaxError as error:
        line = f"\n    {error.text.strip()}" if error.text else ""
        raise InputError(f"{file_name}, line {error.lineno or 1}: {error.msg}{line}") from None
    outline = _Outline(set(), [])
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
                outline.names.add(name)
            case ast.alias(imported, renamed):
                outline.names.add(renamed or imported)
            case ast.Import(aliases):
                outline.imports.extend((0, alias.name) for alias in aliases)
            case ast.ImportFrom(module, aliases, level):
                outline.imports.extend((level, f"{module or ''}.{alias.name}") for alias in aliases)
    return outline


def _files_of(module: str, start: Path) -> Iterator[Path]:
    """Importing a.b runs both a and a.b."""
    stem = start
    for part in filter(None, module.split(".")):
        stem /= part
        yield from filter(Path.is_file, (stem.with_suffix(".py"), stem / "__init__.py"))


class _Modules:
    """The modules of one version. Those of another version or folder may have their names."""

    def __init__(self, code: OwnCode) -> None:
        self._code, self._folder = code, code.file.parent
        self._loader: Any = partial(AsRead, sources=code.sources)  # a finder only calls it
        self._imported: dict[str, ModuleType] = {}
        self._path_before: list[str] = []
        self._put_first: list[str] = []
        # Pickles and other processes know the file by its name, unless a library has that name.
        self._name = code.file.stem
        if self._name in sys.stdlib_module_names or PathFinder.find_spec(self._name, _INSTALLED):
            self._name += f"_{code.digest}"
        self._names = {self._name}
        for path in code.sources.keys() - {code.file}:
            if path.is_relative_to(self._folder):
                parts = path.relative_to(self._folder).with_suffix("").parts
                self._names.update(".".join(parts[: end + 1]) for end in range(len(parts)))

    @cached_property
    def main(self) -> ModuleType:
        """The file's own module."""
        name, path = self._name, str(self._code.file)
        spec = spec_from_file_location(name, path, loader=self._loader(name, path))
        assert spec and spec.loader
        sys.modules[name] = module = module_from_spec(spec)
        atexit.register(self._close_files, module)
        spec.loader.exec_module(module)
        IMPORTED.note_loaded_by_path(vars(module).values())
        return module

    def _close_files(self, main: ModuleType) -> None:
        """Save what the code wrote to files that it left open.

        Left to Python's last garbage collection, a file may be closed before its buffer is.
        """
        for module in main, *self._imported.values():
            while vars(module):
                vars(module).popitem()  # the latest first, while what it needs is still there
        for value in gc.get_objects():
            if type(value) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
                with suppress(OSError, ValueError):  # it is closed already
                    value.flush()

    @contextmanager
    def importable(self) -> Iterator[None]:
        """Put these modules in the place of any others with their names, for a while."""
        others = _taken_out(self._names)
        sys.modules.update(self._imported)
        sys.meta_path.insert(0, self)
        self._path_before, sys.path[:0] = sys.path[:], self._put_first
        # For the processes of multiprocessing alone. This one must find no unwatched module.
        entry = f"{self._folder}/."
        sys.path.append(entry)
        sys.path_importer_cache[entry] = None
        try:
            yield
        finally:
            sys.path[:] = [folder for folder in sys.path if folder is not entry]
            self._put_first = self._inserted()
            del sys.path[: len(self._put_first)]
            sys.meta_path.remove(self)
            self._imported = _taken_out(self._names)
            sys.modules.update(others)

    def find_spec(self, name: str, path: Any, _target: Any = None) -> ModuleSpec | None:
        """Find a module beside the file, as an entry of sys.meta_path does."""
        if name not in self._names:
            return None
        # As in a plain script, a folder that the code puts first on sys.path comes before its own.
        other = PathFinder.find_spec(name, self._inserted()) if path is None else None
        if other and other.origin and Path(other.origin).resolve() not in self._code.sources:
            return None
        folder = self._folder.joinpath(*name.split(".")[:-1])
        return FileFinder(str(folder), (self._loader, [".py"])).find_spec(name)

    def _inserted(self) -> list[str]:
        """List the folders that the code put first on sys.path, where they are while it runs."""
        return list(takewhile(lambda entry: entry not in self._path_before, sys.path))


_modules_of = lru_cache(maxsize=32)(_Modules)


def _taken_out(names: set[str]) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in names if name in sys.modules}
