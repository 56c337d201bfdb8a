"""The threads and memory that a workload asks of the scheduler."""

from typing import NamedTuple

IMPORTS_MB = 700
"""The libraries, and the compiler at work."""

_MOST_THREADS = 8
# Below so many items over all trials, a core is better spent on another workload.
_WORTH_THREADS = 50_000_000


class Needs(NamedTuple):
    """Upper estimates for one simulation. Its results are the same with any number of threads."""

    threads: int = 1
    mem_mb: int = IMPORTS_MB
    tabulating_mb: int = IMPORTS_MB
    """The memory that its tables then take to make."""
    work: int = 0
    """The items of all its trials, which tell roughly how long it takes."""

    @classmethod
    def of_trials(cls, items: int, trials: int, shared_bytes: int, thread_bytes: int) -> "Needs":
        """Estimate trials of so many items each, which run side by side if they are long."""
        threads = min(trials, _MOST_THREADS) if items * trials > _WORTH_THREADS else 1
        mem_mb = IMPORTS_MB + (shared_bytes + threads * thread_bytes) // 2**20
        return cls(threads, mem_mb, work=items * trials)
