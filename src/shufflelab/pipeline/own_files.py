"""The files of a workload's functions, and the one version of them that a build runs."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from shufflelab.base.errors import InputError
from shufflelab.base.functions import Function
from shufflelab.base.named_files import files_at, path_of
from shufflelab.config.workload import TypedPath, WorkloadConfig
from shufflelab.pipeline import ownership
from shufflelab.workloads.workload import Workload

_IF_IT_IS_AN_OUTPUT = (
    ". If it is a log that still grows, name a copy of it. If your function writes there, name it "
    "in the code, and not in args"
)


class Version(NamedTuple):
    """A file or folder, and what it held."""

    path: Path
    name: str
    """As it was typed, without folders."""
    checksum: str | None


class OwnFiles:
    """The code of some functions of a config, and the files and folders that their args name."""

    def __init__(self, functions: Sequence[Function], folder: Path) -> None:
        self._functions, self._folder = functions, folder.resolve()
        texts = dict.fromkeys(text for each in self._functions for text in each.texts if text)
        self.texts = [TypedPath(text, folder / text) for text in texts]
        """Whatever in their args could be a path."""
        paths = ((text, path_of(text, self._folder)) for text in texts)
        self._named = {text: _relative(path) for text, path in paths if path}

    @cached_property
    def code(self) -> dict[Path, str]:
        """Each file of code, with its checksum as it was read."""
        versions = (function.code for function in self._functions if function.code)
        return {_relative(path): sha for each in versions for path, sha in each.checksums.items()}

    def versions(self, made: Mapping[str, Path]) -> list[Version]:
        """List them as they were at the first call, but for those that a rule will have `made`."""
        names = {path: path.name for path in self.code}
        for text, path in self._named.items():
            if text not in made:
                names[path] = Path(text).name or "."
        return [Version(path, name, self._checksums[path]) for path, name in names.items()]

    def checksums(self, made: Mapping[str, Path]) -> dict[str, str | None]:
        """Return the checksum of each of those files, which a job passes to `check`."""
        return {str(each.path): each.checksum for each in self.versions(made)}

    def check(self, planned: Mapping[str, str | None]) -> None:
        """Refuse any version but the one that the build will record."""
        for path, checksum in planned.items():
            if self._checksums.get(Path(path)) != checksum:
                hint = "" if Path(path) in self.code else _IF_IT_IS_AN_OUTPUT
                raise InputError(f"{path} was changed after the build began; build again{hint}")

    @cached_property
    def _checksums(self) -> dict[Path, str | None]:
        return {path: self._checksum(path) for path in self._named.values()} | self.code

    def _checksum(self, path: Path) -> str | None:
        """That of a folder covers its files' names too, which may be private."""
        if not path.is_dir():
            return ownership.checksum(path)
        top = path.resolve()
        files = files_at(top, self._folder)
        listing = [(file.relative_to(top).as_posix(), ownership.checksum(file)) for file in files]
        return hashlib.sha256(json.dumps(listing).encode()).hexdigest()


@contextmanager
def as_planned(
    settings: dict[str, Any], called: Callable[[WorkloadConfig], Sequence[Function]]
) -> Iterator[Workload[Any]]:
    """Yield a job's workload. Refuse the job if its files differ from the plan at any time.

    Those are the files of the functions that are `called` by the job. The code is read here, once,
    so only the files that `args` name can change meanwhile.
    """
    workload, planned = Workload.from_json(settings), settings.get("checksums", {})
    OwnFiles(called(workload.config), workload.folder).check(planned)
    yield workload
    OwnFiles(called(workload.config), workload.folder).check(planned)


def _relative(path: Path) -> Path:
    """Start at the build's folder, so that a param is the same after a move."""
    return Path(os.path.relpath(path))
