"""From a stream's measurements to its figures' data, its facts and its answers."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shufflelab.base.histograms import Frequencies
from shufflelab.base.named_files import is_pattern
from shufflelab.base.trials import Measurement, Trials, section
from shufflelab.base.units import counted
from shufflelab.config.laws import Histogram, Law, Pareto, Zipf
from shufflelab.results.figures import Tabulation
from shufflelab.streams.answers.table import answers
from shufflelab.streams.config import StreamConfig
from shufflelab.streams.data import StreamCounts, StreamData, checked_x
from shufflelab.streams.facts import StreamFacts
from shufflelab.streams.figures import FIGURES
from shufflelab.streams.generate.recorded_order import own_order
from shufflelab.streams.generate.sampling import frequencies
from shufflelab.streams.other_models.burst_model import Bursts, outside_its_range
from shufflelab.streams.simulators.probes import Probes

NO_MODEL_WITH_FILLS = (
    "Theorem 3 does not model writes (the rows that fill selects), so the cache figures show only "
    "the recorded order. The other figures use the requests and ignore the writes."
)


def shared_facts(data: StreamData, trials: int, *notes: str) -> dict[str, Any]:
    """Return the facts that streams and graphs share, with what a file's reader reported."""
    reading = {name: value.item() for name, value in section("reading", data.measurements).items()}
    if any(map(is_pattern, data.config.path)):
        notes = f"`path` matched {counted(reading['files_read'], 'file')}.", *notes
    return reading | {
        "note": " ".join(filter(None, [reading.get("note"), *notes])) or None,
        "items": data.stream.items,
        "distinct_keys": data.stream.distinct,
        "top_frequency": int(data.stream.frequency[-1]),
        "warmup": data.warmup,
        "pair_bytes": data.pair_bytes,
        "merge_factor": data.config.merge_factor,
        "trials": trials,
    }


def shape_of(law: Law | None, of: str = "") -> str | None:
    """Name a distribution `of` something without its mean, which a figure gives apart."""
    if isinstance(law, Zipf | Pareto):
        return f"{law.law.capitalize()} {law.exponent:g}"
    name = law and ("listed" if isinstance(law, Histogram) else law.describe().split(" (mean")[0])
    return f"{name} {of}".strip() if name else None


def doubts_about_file(data: StreamData) -> list[str]:
    """Return what a file's reader was unsure of, if anything."""
    cautions = data.measurements.get("reading.cautions")
    return [] if cautions is None else [cautions.item()]


def _measured(config: StreamConfig, measurements: Measurement) -> StreamData:
    stream = Frequencies(**section("frequencies", measurements))
    probes, packed = Probes(**section("probes", measurements)), section("each", measurements)
    histograms = Frequencies.unpacked(**packed) if packed else ()
    of_trials = {"measurements": measurements, "trial_histograms": histograms}
    return _data(config, stream, probes, has_fills=bool(config.fill), **of_trials)


def _unmeasured(config: StreamConfig, trials: Trials, x: ArrayLike | None) -> StreamData:
    """A generator's frequencies are those of its trials, whose streams must be made."""
    if config.generator:
        keys_of = own_order(config, trials)
        histograms = trials.each(lambda trial: Frequencies.of(np.bincount(keys_of(trial))))
        first, stream = histograms[0], Frequencies.mean(histograms)
    else:
        histograms = []
        first = stream = frequencies(config, trials)
    probes = Probes.of(config, first).stretched(stream.items)
    return _data(config, stream, probes, x=checked_x(x), trial_histograms=histograms)


def _data(config: StreamConfig, stream: Frequencies, probes: Probes, **fields: Any) -> StreamData:
    bursts = Bursts(stream, **config.locality.model_dump()) if config.locality else None
    return StreamData(config=config, stream=stream, probes=probes, bursts=bursts, **fields)


def _facts(config: StreamConfig, data: StreamData, trials: int) -> StreamFacts:
    stream, sized, notes = data.stream, section("bytes", data.measurements), []
    if stream.distinct < stream.population:
        notes.append(
            f"Only {stream.distinct:,} of the {stream.population:,} keys occur; "
            "the others have a count of 0."
        )
    if data.bursts:
        notes.append(outside_its_range(stream.distinct, data.bursts.window))
    if data.has_fills:
        notes.append(NO_MODEL_WITH_FILLS)
    return StreamFacts(
        keys=stream.population,
        origin=_origin(config),
        distribution=shape_of(config.frequency, "frequencies"),
        own_order="bursts" if config.locality else "generator" if config.generator else None,
        window=config.locality.window if config.locality else None,
        recorded_trials="exact" if config.is_file else None,
        distinct_bytes=int(sized["sizes"].sum()) if sized else None,
        **shared_facts(data, trials, *notes),
    )


def _origin(config: StreamConfig) -> str:
    if not config.frequency:
        return config.trial_generator.describe() if config.trial_generator else config.file_label
    if not (locality := config.locality):
        return config.frequency.describe()
    return (
        f"{config.frequency.describe()}, in bursts of up to {locality.burst:,} "
        f"that each span {100 * locality.window:g}% of the stream"
    )


TABULATION = Tabulation(
    figures=FIGURES,
    measured=_measured,
    unmeasured=_unmeasured,
    facts=_facts,
    other_tables={"answers": answers},
    cautions=lambda _config, data: doubts_about_file(data),
    for_formulas=lambda _config, data: StreamCounts(*data.stream),
    groups_series=True,
)
