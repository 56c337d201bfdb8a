"""The engine's race, with one real process for each server. It needs the extra `mpi`.

python benchmarks/cluster/race.py slow        the Map phase with one slow server
python benchmarks/cluster/race.py payload     a sort's payload at K = 10, p = 7, r = 5
python benchmarks/cluster/race.py map_time    Fig 6, measured; rewrites map_time.* here

Maps are slowed by sleeps, so that ten servers fit on two cores.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from sort_job import ASSIGNED, RECORD_BYTES, SERVERS

from shufflelab import map_reduce
from shufflelab.coded.engine import launch, phases
from shufflelab.coded.engine.jobs.sort import Sort
from shufflelab.coded.engine.report import Report
from shufflelab.coded.engine.settings import Race

RUNS = 3
SECONDS_FOR_A_SHARE = 0.5
"""What a server sleeps, on average, to map a K-th of the input."""
FEW_SERVERS, LINES, SECONDS_FOR_A_LINE, SLOWER = 6, 1200, 0.002, 5


def slow(folder: Path) -> Iterator[Report]:
    """Server 0 maps five times as slowly as the rest."""
    nap = SECONDS_FOR_A_LINE * (SLOWER if launch.launched_rank() == 0 else 1)

    def mapper(line: str) -> Iterator[tuple[str, int]]:
        time.sleep(nap)
        yield line, 1

    for seed in range(RUNS):
        for assigned in (2, 3):
            options: dict[str, Any] = {"repeat": 2, "assigned": assigned, "seed": seed}
            done = map_reduce(
                folder / "lines", mapper, lambda _, ones: sum(ones), servers=FEW_SERVERS, **options
            )
            assert done.results in (None, {f"{n:04}": 1 for n in range(LINES)})
            yield done.report


def payload(folder: Path) -> Iterator[Report]:
    """Nothing is slowed."""
    return _sorts(Sort(), folder, [5])


def map_time(folder: Path) -> Iterator[Report]:
    """Each map also sleeps for an exponential time, in proportion to its bytes."""
    rng = np.random.default_rng(launch.launched_rank())

    class SleepySort(Sort):
        def partition(self, content: Any, splitters: list[int], servers: int) -> list[np.ndarray]:
            shares = sum(piece.stop - piece.start for piece in content) * servers / RECORD_BYTES
            time.sleep(rng.exponential(shares * SECONDS_FOR_A_SHARE))
            return super().partition(content, splitters, servers)

    return _sorts(SleepySort(), folder, range(1, ASSIGNED + 1))


def _sorts(job: Sort, folder: Path, repeats: Any) -> Iterator[Report]:
    """Sort in turn with and without packing, and check each output against Python's."""
    wanted = np.memmap(folder / "sorted", mode="r")

    def check(parts: list[np.ndarray]) -> None:
        lengths = world.broadcast(world.gather([len(parts[0])]))
        start = sum(lengths[: world.ranks[0]])
        assert sum(lengths) == len(wanted)
        assert np.array_equal(parts[0], wanted[start : start + len(parts[0])])

    with launch.joined(SERVERS, 1) as world:
        for seed in range(RUNS):
            for r in repeats:
                for pack in (False, True):
                    race = Race(ASSIGNED, seed, pack)
                    yield phases.run(world, job, [folder / "records"], r, "coded", check, race)


EXPERIMENTS = {run.__name__: run for run in (slow, payload, map_time)}


def _launch(name: str) -> list[dict]:
    with tempfile.TemporaryDirectory() as folder:
        content = np.random.default_rng(0).bytes(RECORD_BYTES)
        records = [content[start : start + 100] for start in range(0, len(content), 100)]
        Path(folder, "records").write_bytes(content)
        Path(folder, "sorted").write_bytes(b"".join(sorted(records, key=lambda one: one[:10])))
        Path(folder, "lines").write_text("".join(f"{n:04}\n" for n in range(LINES)))
        ranks = FEW_SERVERS if name == "slow" else SERVERS
        mpiexec = Path(sys.executable).with_name("mpiexec")
        command = [mpiexec, "-n", str(ranks), sys.executable, __file__, name, "--rank-in", folder]
        return json.loads(subprocess.check_output(command))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("experiment", choices=EXPERIMENTS)
    parser.add_argument("--rank-in", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.rank_in:
        reports = [
            asdict(report) for report in EXPERIMENTS[arguments.experiment](arguments.rank_in)
        ]
        if launch.launched_rank() == 0:
            print(json.dumps(reports))
    else:
        import results  # pandas and matplotlib, which the ranks can do without

        getattr(results, arguments.experiment)(_launch(arguments.experiment))
