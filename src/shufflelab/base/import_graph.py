"""Which of the package's source files a module depends on.

Neither Snakemake nor numba's cache watches imported code, so both are keyed by this.
"""

import hashlib
import inspect
import pkgutil
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

PACKAGE = Path(__file__).parents[1]

# Every process asks at its start, and parsing the files would take it many times as long.
_IMPORT = re.compile(r"^[ \t]*(?:from ([\w.]+) )?import (\([^)]*|.*)", re.M)
_FOR_TYPES_ONLY = re.compile(r"^if TYPE_CHECKING:\n(?:[ \t].*\n|\n)*", re.M)
_DEFERRED = re.compile(r"^([ \t]*)@deferred\n\1def .*\n(?:\1[ \t)].*\n|\n)*", re.M)
_DEFERRED_NAME = re.compile(r'Deferred\(\s*"([\w.]+):')


def deferred(function: Function) -> Function:
    """Mark a function whose imports count only for the build steps that call it.

    So one record can refer to a simulation, a model and a drawing, while an edit of one of them
    reruns only its own step. It must stand directly above the `def`.
    """
    return function


@dataclass(frozen=True)
class Deferred:
    """A name, as "package.module:name", whose import counts only for the steps that call this.

    It is the short form of a `@deferred` function that only calls that name, or returns its value.
    """

    name: str

    def __call__(self, *arguments: Any) -> Any:
        """Import the name. Call it if it can be called, and otherwise return it."""
        target = pkgutil.resolve_name(self.name)
        return target(*arguments) if callable(target) else target


def digest(paths: Iterable[Path]) -> str:
    """Hash source files of the package."""
    return hashlib.sha256(b"".join(sorted(map(_named_source, paths)))).hexdigest()


@cache
def _named_source(path: Path) -> bytes:
    return path.relative_to(PACKAGE).as_posix().encode() + b"\0" + path.read_bytes()


def dependencies(*modules: str, with_deferred: bool = False) -> set[Path]:
    """Find the modules' files and those they import, without running any."""
    paths: set[Path] = set()
    waiting = list(modules)
    while waiting:
        path = _file_of(waiting.pop())
        if path and path not in paths:
            paths.add(path)
            waiting += imports(path, with_deferred)
    return paths


@cache
def imports(path: Path, with_deferred: bool = False) -> list[str]:
    """Name the modules that a source file, or a notebook's source, imports."""
    source = _FOR_TYPES_ONLY.sub("", path.read_text("utf-8", errors="replace"))
    if with_deferred:
        return [*_imports_in(source, path), *_DEFERRED_NAME.findall(source)]
    return _imports_in(_DEFERRED.sub("", source), path)


@cache
def modules_behind(function: Callable[..., Any]) -> list[str]:
    """Name the modules that a call depends on: a deferred function's imports, or else its own."""
    if isinstance(function, Deferred):
        return [function.name.partition(":")[0]]
    source = inspect.getsource(function)
    if _DEFERRED.match(source):
        return _imports_in(source, Path(inspect.getfile(function)))
    return [function.__module__]


def _imports_in(source: str, path: Path) -> list[str]:
    modules = []
    for module, names in _IMPORT.findall(source):
        if module.startswith(".") and path.is_relative_to(PACKAGE):
            package = ".".join(path.parent.relative_to(PACKAGE.parent).parts)
            module = resolve_name(module, package)
        for name in re.findall(r"(?:^|[(,])\s*([\w.*]+)", re.sub("#.*", "", names)):
            modules += [module, f"{module}.{name}"] if module else [name]
            # The package's own names, such as shufflelab.stream, lead on from its __init__.
            if (module or name) == PACKAGE.name and not _file_of(modules[-1]):
                modules.append(f"{PACKAGE.name}.__init__")
    return modules


@cache
def _file_of(module: str) -> Path | None:
    top, *parts = module.split(".")
    if top != PACKAGE.name or not parts:
        return None
    stem = PACKAGE.joinpath(*parts)
    return next((p for p in (stem.with_suffix(".py"), stem / "__init__.py") if p.is_file()), None)
