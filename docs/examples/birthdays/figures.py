"""A room's figure, and the number that a sweep follows."""

from typing import NamedTuple

import numpy as np
from shufflelab.birthdays.config import RoomConfig, RoomFacts

from shufflelab.base.trials import Measurement
from shufflelab.drawing.plot import Plot, Series, Trend
from shufflelab.results.figures import Curves, Tabulation, figure
from shufflelab.results.metrics import Members, StudySpec
from shufflelab.results.tables import mean_rows, rows


class RoomData(NamedTuple):
    """What the figures are made from."""

    room: RoomConfig
    measurements: Measurement


@figure(
    Plot(
        "The birthday problem",
        "The chance that two people in the room share a birthday.",
        "people",
        "chance of a shared birthday",
        {"shared": Series("shared birthday")},
    ),
    is_share=True,
)
def shared(data: RoomData) -> Curves:
    """The formula, and the share of the trials in which it happened."""
    people = np.arange(data.room.people) + 1
    all_differ = np.cumprod(1 - (people - 1) / data.room.days)
    yield rows("shared", "model", people, 1 - all_differ)
    samples = data.measurements["is_shared"].astype(float)
    yield mean_rows("shared", "simulated", people, samples, step=1, within=(0, 1))


@figure(Trend("A full room", "The chance of a shared birthday, once all have entered.", "chance"))
def full_room(members: Members[RoomConfig]) -> Curves:
    """The last point of each member's figure."""
    for label, (room, tables) in members.items():
        table = tables[shared.name]
        yield table[table.x == room.people].assign(workload=label, at="shared")


TABULATION = Tabulation[RoomConfig, RoomData](
    figures=[shared],
    measured=RoomData,
    facts=lambda room, _data, trials: RoomFacts(days=room.days, trials=trials),
)
STUDIES = StudySpec[RoomConfig](metrics=[full_room])
