"""The simulation. It knows no formula."""

import numpy as np
from shufflelab.birthdays.config import RoomConfig

from shufflelab.base.trials import Measurement, Trials


def measure(room: RoomConfig, trials: Trials) -> Measurement:
    """Note, as each person enters, whether two in the room share a birthday."""

    def trial(rng: np.random.Generator) -> Measurement:
        birthdays = rng.integers(room.days, size=room.people).tolist()
        distinct = np.array([len(set(birthdays[: n + 1])) for n in range(room.people)])
        return {"is_shared": distinct <= np.arange(room.people)}

    return trials.run("birthdays", trial)
