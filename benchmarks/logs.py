"""What time order costs: against release 0.3.0, which left one file's rows as they stood."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from races import Row, alone, race
from timing import Run, call, process
from versions import ROOT, Version, released

ROWS, MANY_ROWS = 4_000_000, 40_000_000
_ONE_SIZE = "--sizes", "10k", "--csv"


def _lru(version: Version, path: Path, *flags: str) -> Run:
    """Its answer is the miss ratio."""
    run = process([*version.command, "lru", path, *flags, *_ONE_SIZE], version.environment)
    return run._replace(answer=float(run.answer.splitlines()[1].split(",")[2]))


def logs(inputs: Path) -> Iterator[Row]:
    """Race on logs that are nearly in order, as servers write them. Then sort shuffled ones."""
    ours, theirs = Version(ROOT), released("fddd138", inputs)
    busy, quiet, table = inputs / "busy.log", inputs / "quiet.log", inputs / "sized.csv"
    call("inputs.write_access_log", str(busy), ROWS, 100, False)
    call("inputs.write_access_log", str(quiet), ROWS, 1, False)
    call("inputs.write_sized_trace", str(table), 5 * ROWS)

    def both(work: str, path: Path, *flags: str) -> Row:
        contenders = [partial(_lru, version, path, *flags) for version in (ours, theirs)]
        for contender in contenders:
            contender()  # once untimed, to compile its loops
        return race(work, contenders[0], "0.3.0", contenders[1], agree=0.01, rounds=7)

    yield both("an access log, 100 rows a second", busy)
    yield both("an access log, 1 row a second", quiet)
    yield both("an access log, in bytes", busy, "--size-column", "bytes")
    yield both("a CSV with no times", table, "--column", "key")
    yield both("a CSV with no times, in bytes", table, "--column", "key", "--size-column", "size")
    for rows in ROWS, MANY_ROWS:
        call("inputs.write_access_log", str(busy), rows, 100, True)
        yield alone(f"an access log of {rows // 10**6}M shuffled rows", _lru(ours, busy))
    for path in busy, quiet, table:
        path.unlink()


ALL = {"logs": logs}
