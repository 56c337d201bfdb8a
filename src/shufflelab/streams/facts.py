"""The facts of a stream, and those that a crawl's stream of destinations shares."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, model_validator

from shufflelab.base.limits import MOST_WORK
from shufflelab.results.facts import Facts


class FileAccount(BaseModel):
    """What became of the rows of a user's file."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, defer_build=True)

    rows_read: int
    rows_dropped: int
    read_as: str = ""
    files_read: int | None = None
    files_joined: str | None = None
    why_dropped: str | None = None
    lines_skipped: str | None = None


class StreamLikeFacts(Facts):
    """The facts of a stream of keys, whether those are requests or a crawl's destinations."""

    origin: str
    """Its distribution or generator, or its files' names."""
    distribution: str | None = None
    """The shape of a generated one's frequencies or in-degrees, in a few words: "Zipf 0.8"."""
    account: FileAccount | None = None
    items: int
    """T, the length of the stream."""
    distinct_keys: int
    """The keys that occur at least once."""
    top_frequency: int
    """How often the most frequent key occurs."""
    warmup: int
    pair_bytes: int
    merge_factor: int | None = None

    @model_validator(mode="before")
    @classmethod
    def _gather_account(cls, stored: dict[str, Any]) -> dict[str, Any]:
        return {**stored, "account": stored} if "rows_read" in stored else stored

    @property
    def population(self) -> int:
        """n: the keys or nodes, with those that never occur."""
        raise NotImplementedError

    @property
    def is_file(self) -> bool:
        """Whether it was read from a user's file."""
        return self.account is not None

    @property
    def skew(self) -> float:
        """The count of the most frequent key."""
        return self.top_frequency

    def describe(self) -> str:
        """Name its distribution, generator or files."""
        return self.origin

    def trials_of(self, figure: str, series: str, trials: int) -> int:
        """Every series gets all the trials, as far as the limit on work allows."""
        return min(trials, MOST_WORK // self.items)


class StreamFacts(StreamLikeFacts):
    """A stream's summary. Inherited facts are repeated to give them their place in the file."""

    kind: Literal["stream"] = "stream"
    keys: int
    origin: str
    own_order: Literal["bursts", "generator"] | None = None
    """What gives each trial an order of its own, if anything does."""
    window: float | None = None
    """The share of the stream that one burst is spread over."""
    account: FileAccount | None = None
    fills: int | None = None
    """The rows that put a key in the cache, and are not requests."""
    keys_with_fills: int | None = None
    """The distinct keys of requests and fills together."""
    recorded_trials: Literal["exact"] | None = None
    note: str | None = None
    distinct_bytes: int | None = None
    """The bytes of a cache that stores every key, if the trace has sizes."""

    @property
    def population(self) -> int:
        """n: the keys, with those that never occur."""
        return self.keys

    def settings(self) -> list[str]:
        """List its sizes, its distribution and any bursts."""
        bursts = f"bursts with w = {self.window:g}" if self.window else None
        parts = f"n = {self.keys:,}", f"T = {self.items:,}", self.distribution, bursts
        return list(filter(None, parts))

    @property
    def has_one_order(self) -> bool:
        """Whether it is a trace."""
        return self.is_file
