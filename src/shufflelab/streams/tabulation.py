"""From a stream's measurements to its figures' data, its facts and its answers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from shufflelab.base.histograms import Frequencies
from shufflelab.base.trials import Measurement, Trials, section
from shufflelab.results.figures import Tabulation
from shufflelab.results.tables import Tables
from shufflelab.streams.answers_table import answers
from shufflelab.streams.config import StreamConfig
from shufflelab.streams.data import StreamData, checked_x
from shufflelab.streams.facts import StreamFacts
from shufflelab.streams.figures import FIGURES
from shufflelab.streams.generate.sampling import frequencies
from shufflelab.streams.probes import Probes

if TYPE_CHECKING:
    import pandas as pd

NO_MODEL_WITH_FILLS = (
    "Theorem 3 has no place for fills, so the cache's figures show the recorded order alone. "
    "The other figures are of the requests."
)


def shared_facts(data: StreamData, trials: int, *notes: str) -> dict[str, Any]:
    """Return the facts that streams and graphs share, with what a file's reader reported."""
    reading = {name: value.item() for name, value in section("reading", data.measurements).items()}
    return reading | {
        "note": " ".join(filter(None, [reading.get("note"), *notes])) or None,
        "items": data.stream.items,
        "distinct_keys": data.stream.distinct,
        "top_frequency": int(data.stream.frequency[-1]),
        "warmup": data.warmup,
        "pair_bytes": data.pair_bytes,
        "trials": trials,
    }


def _measured(config: StreamConfig, measurements: Measurement) -> StreamData:
    return StreamData(
        config=config,
        stream=Frequencies(**section("frequencies", measurements)),
        probes=Probes(**section("probes", measurements)),
        measurements=measurements,
        has_fills=bool(config.fill),
    )


def _unmeasured(config: StreamConfig, trials: Trials, x: ArrayLike | None) -> StreamData:
    stream = frequencies(config, trials)
    probes = Probes.of(config, stream)
    return StreamData(config=config, stream=stream, probes=probes, x=checked_x(x))


def _facts(config: StreamConfig, data: StreamData, trials: int) -> StreamFacts:
    stream, sized, notes = data.stream, section("bytes", data.measurements), []
    if stream.distinct < stream.population:
        notes.append(
            f"Only {stream.distinct:,} of the {stream.population:,} keys occur; "
            "the others have a count of 0."
        )
    if data.has_fills:
        notes.append(NO_MODEL_WITH_FILLS)
    return StreamFacts(
        keys=stream.population,
        origin=config.frequency.describe() if config.frequency else config.file_label,
        recorded_trials="exact" if config.is_file else None,
        distinct_bytes=int(sized["sizes"].sum()) if sized else None,
        **shared_facts(data, trials, *notes),
    )


def _answers(_config: StreamConfig, data: StreamData, tables: Tables) -> pd.DataFrame:
    return answers(data, tables)


TABULATION = Tabulation(
    figures=FIGURES,
    measured=_measured,
    unmeasured=_unmeasured,
    facts=_facts,
    answers=_answers,
    groups_series=True,
)
