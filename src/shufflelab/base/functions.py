"""The one way in for a generator, a policy or a placement, whether it is ours or the user's.

A function of the user's is promised this, by every command:

- It gets its args as they were typed, and a fresh copy of them in each call.
- It runs in the config's folder, so a relative path means what it does in the config.
- Its code is read once, so a job runs one version, whose checksums `code` has.
- Each file or folder that its args name is one of its `inputs`.
- It runs as in a plain script: it imports the modules beside it, and numba's cache works.
"""

import re
import sysconfig
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import chdir, contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from shufflelab.base.errors import InputError, TooLargeError
from shufflelab.base.import_graph import PACKAGE
from shufflelab.base.named_files import files_at, files_matching, path_of, texts_in, without_folders
from shufflelab.base.own_code import OwnCode

Result = TypeVar("Result")
Ours = Callable[[str], Callable[..., Any]]
"""Finds one of our functions by its name, or raises an InputError that lists the choices."""

_IN_A_FILE = re.compile(r"(.+\.py):(\w+)")
_OWN = "name your own as FILE.py:function, with no space"


class Role(NamedTuple):
    """What is asked of a function."""

    signature: str
    gives: str
    longest: int = 0
    """The most items that it may give. Of a lazy result, only one more is ever taken."""


@dataclass(frozen=True)
class Function:
    """One of ours, by name; `FILE.py:function`; or a function that Python code has passed."""

    name: str
    """What its series is called."""
    typed: str
    """How a config names it."""
    given: Callable[..., Any] | None = None
    """None for one in a file, which is run only when it is called."""
    code: OwnCode | None = None
    """That file."""
    is_ours: bool = False
    folder: Path = Path()
    """The config's, in which one of the user's runs."""
    args: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @classmethod
    def of(cls, given: object, folder: Path, ours: Ours) -> "Function":
        """Find a function, and run nothing of the user's. A file's path starts at the folder."""
        if callable(given):
            named = getattr(given, "func", given)  # through functools.partial
            name = getattr(named, "__name__", type(named).__name__).strip("<>")
            return cls(name, name, given, folder=folder.resolve())
        if not isinstance(given, str):
            raise InputError(f"{given!r:.60} is not a name; {_OWN}")
        if not (parts := _IN_A_FILE.fullmatch(given)):
            try:
                return cls(given.lower(), given.lower(), ours(given.lower()), is_ours=True)
            except InputError as error:
                raise InputError(f"{error}; or {_OWN}") from None
        file, name = folder / Path(parts[1]).expanduser(), parts[2]
        if not file.is_file():
            raise InputError(f"there is no file {parts[1]!r} in {folder.absolute()}")
        if not (code := OwnCode.read(file)).may_define(name):
            raise InputError(f"{file.name} defines no function {name!r}; check the spelling")
        return cls(name, given, code=code, folder=folder.resolve())

    def __str__(self) -> str:
        return without_folders(self.typed, self.folder)

    def describe(self) -> str:
        """Spell its call for a reader, without the folders of any file."""
        shown = (f"{k}={without_folders(v, self.folder)!s:.200}" for k, v in self.args.items())
        return f"{self}({', '.join(shown)})"

    @property
    def texts(self) -> list[str]:
        """What may be a path in a user's function's args: each text, and what a pattern matches."""
        typed = [] if self.is_ours else list(texts_in(list(self.args.values())))
        matched = (name for text in typed for name in files_matching(text, self.folder))
        return list(dict.fromkeys([*typed, *matched]))

    @property
    def inputs(self) -> list[Path]:
        """Its code, and every file that its args name, or that is in a folder which they name."""
        paths = filter(None, (path_of(text, self.folder) for text in self.texts))
        named = (file for path in paths for file in files_at(path, self.folder))
        return [*(self.code.sources if self.code else ()), *named]

    def call(
        self, role: Role, read: Callable[[Any], Result], /, *args: Any, **kwargs: Any
    ) -> Result:
        """Call it, and `read` what it gives, which raises an InputError for a wrong value."""
        # A function that changes a list must spoil no later call.
        kwargs |= {
            k: deepcopy(v) if isinstance(v, list | dict) else v for k, v in self.args.items()
        }
        if self.is_ours and self.given:
            return read(self.given(*args, **kwargs))
        has_returned = False
        try:
            with self._running() as function:
                result = function(*args, **kwargs)
                has_returned, is_lazy = True, isinstance(result, Iterator) and role.longest
                return read(islice(result, role.longest + 1) if is_lazy else result)
        except (MemoryError, TooLargeError):
            raise
        except (Exception, SystemExit) as error:
            if own_lines := _own_lines(error):
                raise InputError(f"{self} failed at\n{own_lines}") from error
            if has_returned:
                raise InputError(f"{self} must give {role.gives}, but {error}") from None
            raise InputError(
                f"{self} could not be called as {role.signature}:\n{_last_line(error)}"
            ) from error

    @contextmanager
    def _running(self) -> Iterator[Any]:
        with chdir(self.folder):
            if self.code is None:
                yield self.given
            else:
                with self.code.running() as module:
                    yield getattr(module, self.typed.rpartition(":")[2])


def several(
    given: Iterable[object], folder: Path, ours: Ours, reserved: Collection[str]
) -> tuple[Function, ...]:
    """Find functions, each once. One of the user's whose name is taken gets a number: fifo_2."""
    functions, taken = [], set(reserved)
    for function in dict.fromkeys(Function.of(one, folder, ours) for one in given):
        if not function.is_ours and function.name in taken:
            numbered = (f"{function.name}_{number}" for number in count(2))
            function = replace(function, name=next(n for n in numbered if n not in taken))
        taken.add(function.name)
        functions.append(function)
    return tuple(functions)


def _own_lines(error: BaseException | None) -> str:
    """Show where in the user's own code an error arose, even if a reader has since reworded it."""
    libraries = [str(PACKAGE), *map(sysconfig.get_path, ("stdlib", "purelib", "platlib"))]
    while error:
        frames = [
            f"  {Path(frame.filename).name}, line {frame.lineno}, in {frame.name}\n    {frame.line}"
            for frame in traceback.extract_tb(error.__traceback__)
            if not frame.filename.startswith("<frozen")
            and not any(map(Path(frame.filename).is_relative_to, libraries))
            and not frame.filename.endswith(".pyx")
        ]
        if frames:
            return "\n".join([*dict.fromkeys(frames), _last_line(error)])
        error = error.__context__
    return ""


def _last_line(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(error)).strip()
