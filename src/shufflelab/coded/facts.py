"""The facts of a job."""

from typing import Literal

from shufflelab.base.limits import MOST_WORK
from shufflelab.base.units import counted
from shufflelab.coded import limits
from shufflelab.coded.config import JobConfig
from shufflelab.results.facts import Facts


class JobFacts(Facts):
    """A job's summary. Inherited facts are repeated to give them their place in the file."""

    kind: Literal["job"] = "job"
    servers: int
    keys: int
    subfiles: int
    assigned: int
    map_rate: float
    map_time: str
    """The distribution of one map's time."""
    map_time_variance: Literal["finite", "infinite"]
    speed_ratio: float | None = None
    """The fastest server's speed over the slowest's, if they differ."""
    cluster: str | None = None
    """The size of the input and the main speeds, which `run_time` assumes."""
    trials: int
    convergence_trials: int
    """The trials in which N grows, which may be fewer."""
    most_convergence_trials: int | None = None
    """The most that those can be, however many the config asks for."""
    packed_trials: int
    """The trials in which values are packed, which may be fewer."""
    placement_trials: int | None = None
    """The trials of its placements, which may be fewer too."""
    note: str | None = None

    @property
    def has_unequal_shares(self) -> bool:
        """Whether some servers reduce one key more than others, which the talk does not allow."""
        return self.keys % self.servers > 0

    @property
    def untested(self) -> str:
        """Tell of unequal shares of the keys, or else of unequal speeds."""
        if self.speed_ratio and not self.has_unequal_shares:
            return "The talk assumes equal `speeds`, so this job does not count for or against it."
        return unequal_shares_note(self)

    def trials_of(self, figure: str, series: str, trials: int) -> int:
        """The series that are slow to measure get only some of the trials."""
        if figure.startswith("placement"):
            return limits.placement_trials(self.servers, self.assigned, self.subfiles, trials)
        trials = min(trials, MOST_WORK // (self.subfiles * self.assigned))
        if figure == "convergence" or series == "coding_large_n":
            return min(trials, self.most_convergence_trials or self.convergence_trials)
        return limits.packed_trials(trials) if series == "packed" else trials

    def settings(self, symbols: str = "KQNp") -> list[str]:
        """List these of its sizes, in the talk's symbols, and any unequal speeds in its race."""
        sizes = {"K": self.servers, "Q": self.keys, "N": self.subfiles, "p": self.assigned}
        speeds = ["unequal speeds"] if self.speed_ratio and "p" in symbols else []
        return [*(f"{symbol} = {sizes[symbol]:,}" for symbol in symbols), *speeds]

    def describe(self) -> str:
        """Return its sizes."""
        speeds = f", speeds up to {self.speed_ratio:.3g} times apart" if self.speed_ratio else ""
        subfiles = counted(self.subfiles, "subfile")
        return f"{subfiles}, each assigned to {self.assigned} of {self.servers} servers{speeds}"


def unequal_shares_note(job: JobFacts | JobConfig) -> str:
    """Tell of keys that the servers cannot share equally, with the cure; or return ""."""
    if not (left_over := job.keys % job.servers):
        return ""
    more_keys = job.keys - left_over + job.servers
    return (
        f"The setting `servers` ({job.servers}) does not divide `keys` ({job.keys}), so the "
        "theorem is not tested. When servers reduce unequal numbers of keys, packets need extra "
        f"padding that no formula here includes. Setting `keys: {more_keys}` would test it."
    )


def has_equal_servers(facts: Facts) -> bool:
    """Tell whether a workload's servers are of one speed, as the talk and all the models assume."""
    return not (isinstance(facts, JobFacts) and facts.speed_ratio)
