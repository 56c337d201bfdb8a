"""The one way to call a generator, a policy, a placement, a crawl order or a formula.

A function of the user's is promised this, by every command:

- It gets its args as they were typed, and a fresh copy of them in each call.
- It runs in the config's folder, so a relative path means what it does in the config.
- Its code is read once, so a job runs one version, whose checksums `code` has.
- Each file or folder that its args name is one of its `inputs`.
- An edit of any module of the user's that it imports is noticed.
- It runs as in a plain script: it imports the modules beside it, and numba's cache works.
"""

import re
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import chdir, contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import chain, count, islice
from operator import length_hint
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from shufflelab.base import named_files
from shufflelab.base.errors import InputError, TooLargeError
from shufflelab.base.imported import is_installed
from shufflelab.base.own_code import OwnCode

Result = TypeVar("Result")
Ours = Callable[[str], Callable[..., Any]]
"""Finds one of our functions by its name, or raises an InputError that lists the choices."""

_IN_A_FILE = re.compile(r"(.+\.py):(\w+)")
_NAME = re.compile(r"[^\W_][\w .,=+()%-]{0,59}")
"""A series' name stands in tables, figures and pages, and must be plain text in all of them."""
ENTRY_KEYS = ("function", "args", "name")
_HOW_TO_NAME = "name your own as FILE.py:function, with no space"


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
    target: Callable[..., Any] | None = None
    """The callable. None for a function in a file, which is run only when it is called."""
    code: OwnCode | None = None
    """The file that defines it, if any."""
    is_ours: bool = False
    folder: Path = Path()
    """The config's folder, in which a user's function runs."""
    args: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @classmethod
    def of(cls, value: object, folder: Path, ours: Ours) -> "Function":
        """Find a function, and run nothing of the user's. A file's path starts at the folder."""
        if callable(value):
            named = getattr(value, "func", value)  # through functools.partial
            name = getattr(named, "__name__", type(named).__name__).strip("<>")
            return cls(name, name, value, folder=folder.resolve())
        if not isinstance(value, str):
            raise InputError(
                f"{value!r:.60} is not a name; {_HOW_TO_NAME}. From Python, pass the function or "
                "the class itself, without calling it"
            )
        if not (parts := _IN_A_FILE.fullmatch(value)):
            try:
                return cls(value.lower(), value.lower(), ours(value.lower()), is_ours=True)
            except InputError as error:
                raise InputError(f"{error}; or {_HOW_TO_NAME}") from None
        file, name = folder / Path(parts[1]).expanduser(), parts[2]
        if not file.is_file():
            raise InputError(f"there is no file {parts[1]!r} in {folder.absolute()}")
        if not (code := OwnCode.read(file)).may_define(name):
            raise InputError(
                f"{file.name} defines no function or class {name!r}; check the spelling"
            )
        return cls(name, value, code=code, folder=folder.resolve())

    @classmethod
    def listed(cls, entry: object, folder: Path, ours: Ours) -> "Function":
        """Find a list's entry: a function, or a mapping that adds its `args` and a `name`."""
        if not isinstance(entry, Mapping):
            return cls.of(entry, folder, ours)
        if unknown := [key for key in entry if key not in ENTRY_KEYS]:
            raise InputError(
                f"{unknown[0]!r} is not one of the keys function, args and name; "
                f"write the function's arguments as args: {{{unknown[0]}: …}}"
            )
        if entry.get("function") is None:
            raise InputError("the key function is missing; write {function: mine.py:f, args: {…}}")
        function = cls.of(entry["function"], folder, ours)
        args, name = entry.get("args") or {}, entry.get("name")
        if function.is_ours and (args or name):
            raise InputError(f"{function} is built in, and takes neither args nor a name")
        if not isinstance(args, Mapping) or not all(isinstance(key, str) for key in args):
            raise InputError(
                f"args must contain names and values, as in {{q: 0.1}}, not {args!r:.60}"
            )
        if name is not None and not _NAME.fullmatch(str(name)):
            raise InputError(
                f"the name {name!r:.70} must start with a letter or digit, and have at most 60 "
                "letters, digits, spaces and _ . , = + - ( ) %"
            )
        return replace(function, args=dict(args), name=str(name or function.name).rstrip())

    def __str__(self) -> str:
        return named_files.without_folders(self.typed, self.folder)

    def describe(self) -> str:
        """Describe its call for a reader, without any secret or the folders of any file."""
        args = named_files.published(self.args, self.folder)
        shown = (f"{name}={value!s:.200}" for name, value in dict(args).items())
        return f"{self}({', '.join(shown)})"

    @property
    def texts(self) -> list[str]:
        """What may be a path in a user's function's args: each text, and what a pattern matches."""
        typed = [] if self.is_ours else list(named_files.texts_in(list(self.args.values())))
        typed = list(dict.fromkeys([*typed, *map(named_files.as_a_path, typed)]))
        matched = (name for text in typed for name in named_files.files_matching(text, self.folder))
        return list(dict.fromkeys([*typed, *matched]))

    @property
    def inputs(self) -> list[Path]:
        """Its code, and every file that its args name, or that is in a folder which they name."""
        paths = filter(None, (named_files.path_of(text, self.folder) for text in self.texts))
        named = (file for path in paths for file in named_files.files_at(path, self.folder))
        return [*(self.code.sources if self.code else ()), *named]

    def call(
        self, role: Role, read: Callable[[Any], Result], /, *args: Any, **kwargs: Any
    ) -> Result:
        """Call it, and pass the result to `read`, which raises an InputError for a wrong value."""
        # A function that changes a list must spoil no later call.
        kwargs |= {
            k: deepcopy(v) if isinstance(v, list | dict) else v for k, v in self.args.items()
        }
        if self.is_ours and self.target:
            return read(self.target(*args, **kwargs))
        has_returned = False
        try:
            with self._running() as function:
                result = function(*args, **kwargs)
                has_returned = True
                return read(self._limited(result, role.longest) if role.longest else result)
        except (MemoryError, TooLargeError):
            raise
        except (Exception, SystemExit) as error:
            if user_lines := _user_lines(error):
                raise InputError(f"{self} failed at\n{user_lines}") from error
            if has_returned:
                raise InputError(f"{self} must give {role.gives}, but {error}") from None
            raise InputError(
                f"{self} could not be called as {role.signature}:\n{_last_line(error)}"
            ) from error

    def _limited(self, result: Any, longest: int) -> Any:
        """Refuse a result by its length, if it tells that. Else take only one item too many."""
        if length_hint(result) > longest:
            raise TooLargeError(f"{self} gave more than {longest:,} items, which is the limit")
        return islice(result, longest + 1) if isinstance(result, Iterator) else result

    @contextmanager
    def _running(self) -> Iterator[Any]:
        with chdir(self.folder):
            if self.code is None:
                yield self.target
            else:
                with self.code.running() as module:
                    yield getattr(module, self.typed.rpartition(":")[2])


def several(
    entries: Iterable[object], folder: Path, ours: Ours, reserved: Collection[str]
) -> tuple[Function, ...]:
    """Find a list's entries, each once. One of the user's whose name is taken gets a number."""
    functions: list[Function] = []
    for entry in entries:
        function = Function.listed(entry, folder, ours)
        if not any(_is_same(function, other) for other in functions):
            functions.append(function)
    taken = set(reserved)
    for place, function in enumerate(functions):
        if not function.is_ours:
            functions[place] = replace(function, name=free_name(function.name, taken))
        taken.add(functions[place].name)
    return tuple(functions)


def free_name(name: str, taken: Collection[str]) -> str:
    """Return this name for a series; or, if it is taken, the name with a number.

    >>> free_name("fifo", ["fifo", "fifo_2"]), free_name("mine", ["fifo"])
    ('fifo_3', 'mine')
    """
    numbered = (f"{name}_{number}" for number in count(2))
    return next(candidate for candidate in chain([name], numbered) if candidate not in taken)


def _is_same(one: Function, other: Function) -> bool:
    """Entries with args are never merged: from Python those may be arrays, which == cannot tell."""
    return not (one.args or other.args) and one == other


def _user_lines(error: BaseException | None) -> str:
    """Show where in the user's own code an error arose, even if a reader has since reworded it."""
    while error:
        frames = [
            f"  {Path(frame.filename).name}, line {frame.lineno}, in {frame.name}\n    {frame.line}"
            for frame in traceback.extract_tb(error.__traceback__)
            if not frame.filename.startswith("<frozen")
            and not is_installed(frame.filename)
            and not frame.filename.endswith(".pyx")
        ]
        if frames:
            return "\n".join([*dict.fromkeys(frames), _last_line(error)])
        error = error.__context__
    return ""


def _last_line(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(error)).strip()
