"""Compare a stored build with a fresh one."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from shufflelab.base.files import checksum
from shufflelab.pipeline import manifest
from shufflelab.pipeline.changes.compare import compare_table
from shufflelab.pipeline.layout import FIGURES, INDEX, MANIFEST

# Other code may give the same results, and other software is allowed for.
_COMPARED_APART = {"artifacts", "left_over", "code", "environment"}


class Verification:
    """What differs between the artifacts in two folders."""

    def __init__(self, stored: Path, fresh: Path) -> None:
        self._stored, self._fresh = stored, fresh
        self._old, self._new = (manifest.read(folder / MANIFEST) for folder in (stored, fresh))
        self.paths = list(self._new["artifacts"])
        self.tables = [path for path in self.paths if path.endswith(".csv")]
        self.same_bytes_expected = self._old.get("environment") == self._new["environment"]
        self._should_repeat = set(self.paths if self.same_bytes_expected else ())
        if str(INDEX) not in self._old.get("artifacts", {}):  # a README there is the user's
            self.paths.remove(str(INDEX))
        elif any(Path(path).is_relative_to(FIGURES) for path in self._old.get("left_over", {})):
            self._should_repeat.discard(str(INDEX))  # it lists folders that a fresh build lacks
        present = (p.relative_to(stored) for p in (stored / FIGURES).rglob("[!.]*") if p.is_file())
        self.others = sorted(set(present) - {MANIFEST, *map(Path, self.paths)})
        """The files in figures/ that this config does not make."""

    def differences(self) -> Iterator[str]:
        """Describe each artifact that is missing, stale or changed, and each false record."""
        recorded = self._old.get("artifacts", {})
        for path in self.paths:
            if not (self._stored / path).is_file():
                yield f"{path}: missing"
                continue
            now = self._new["artifacts"][path] | {"sha256": checksum(self._stored / path)}
            identical = now == self._new["artifacts"][path]
            if not identical and path in self.tables and (lines := self._in_table(path)):
                yield from (f"{path}: {difference}" for difference in lines)
            elif recorded.get(path) != now:
                yield f"{path}: not the file that the manifest lists"
            elif path in self._should_repeat and not identical:
                yield f"{path}: differs from a fresh one"
        yield from (f"{p}: in the manifest, but not made" for p in recorded if p not in self.paths)
        for key in sorted({*self._old, *self._new} - _COMPARED_APART):
            if (self._old.get(key) or 0) != (self._new.get(key) or 0):
                yield f"{MANIFEST}: `{key}` is not what the config gives"
        built = {Path(path).parent for path in [*self.paths, *self._old.get("left_over", {})]}
        for folder in sorted({FIGURES / p.parts[1] for p in self.others if p.parts[2:]} - built):
            yield f"{folder}/: no build made this folder; move it out of {FIGURES}/"

    def unrepeated(self, workloads: Iterable[str]) -> Iterator[str]:
        """Pick the workloads whose numbers changed, though nothing that is recorded did."""
        shared = "seed", "code", "environment", "figures"
        if any(self._old.get(key) != self._new.get(key) for key in shared):
            return
        for name in workloads:
            old, new = (
                {path: one for path, one in build["artifacts"].items() if one["of"] == name}
                for build in (self._old, self._new)
            )
            if old != new and self._old["workloads"].get(name) == self._new["workloads"].get(name):
                yield name

    def _in_table(self, path: str) -> list[str]:
        stored, fresh = ((folder / path).read_bytes() for folder in (self._stored, self._fresh))
        return compare_table(path.removesuffix(".csv"), stored, fresh, allow_rounding=True).lines
