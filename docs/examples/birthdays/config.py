"""What a config says of a room, and what its summary.csv says."""

from typing import Literal

from pydantic import Field

from shufflelab.config.fields import Positive
from shufflelab.config.workload import WorkloadConfig
from shufflelab.results.facts import Facts


class RoomConfig(WorkloadConfig):
    """People who enter a room one by one, each with a random birthday."""

    people: Positive = Field(le=1000)
    """How many enter."""
    days: Positive = 365
    """The days in a year."""


class RoomFacts(Facts):
    """A room's summary."""

    kind: Literal["room"] = "room"
    days: int
