"""What a user waits for after an edit or a small command, against release 0.2.0. In CPU seconds."""

from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from races import Row, race
from timing import Run, process
from versions import ROOT, Version, released

ZIPF = "zipf: {keys: 10000, frequency: {law: zipf, exponent: 0.8, mean: 10}}"


class Copy:
    """One version of the package, with a folder to build in."""

    def __init__(self, version: Version, folder: Path) -> None:
        self._version = version
        self._config, self._edits = folder / "config.yaml", count(1)
        folder.mkdir()

    def command(self, *words: object) -> Run:
        """Run `shufflelab`, and give the processor's time of it and its jobs."""
        run = process([*self._version.command, *words], self._version.environment)
        return run._replace(seconds=run.cpu_seconds, answer=0)

    def build(self, config: str) -> Run:
        """Build all of a config."""
        self._config.write_text(config)
        return self.command("build", self._config, "--cores", 2)

    def edit(self, config: str) -> Run:
        """Give the stream `zipf` an exponent that it has not had, and build."""
        assert ZIPF in config
        return self.build(config.replace(ZIPF, ZIPF.replace("0.8", f"0.8{next(self._edits)}")))

    def dry_run(self) -> Run:
        """Plan a build that has nothing to do."""
        return self.command("build", self._config, "--dry-run")


def waits(inputs: Path) -> Iterator[Row]:
    """Both versions take turns, with their loops compiled."""
    release = released("dfca2c1", inputs)
    ours, theirs = Copy(Version(ROOT), inputs / "ours"), Copy(release, inputs / "theirs")

    def both(work: str, act: Callable[[Copy], Run], rounds: int) -> Row:
        return race(f"CPU: {work}", lambda: act(ours), "0.2.0", lambda: act(theirs), 0, rounds)

    # Both must do the same work, so the default config is the release's.
    one_stream, default = f"streams:\n  {ZIPF}\n", (release.root / "config.yaml").read_text()
    for copy in ours, theirs:
        copy.command("lru", inputs / "small.txt")
        copy.build(one_stream)
    yield both("lru, 1,000 requests", lambda copy: copy.command("lru", inputs / "small.txt"), 9)
    yield both("an edit, in a config of one stream", lambda copy: copy.edit(one_stream), 3)
    yield both("a dry run of that config", Copy.dry_run, 9)
    for copy in ours, theirs:
        copy.build(default)
    yield both("an edit, in the default config", lambda copy: copy.edit(default), 1)
    yield both("a dry run of the default config", Copy.dry_run, 5)


ALL = {"waits": waits}
